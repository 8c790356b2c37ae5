"""Small real files."""

import io

from PIL import Image

FONT = b"wOF2" + bytes(range(200))


def picture(width, height, format="PNG", **options):
    stream = io.BytesIO()
    Image.new("RGB", (width, height), "red").save(stream, format, **options)
    return stream.getvalue()


def pdf(text):
    content = f"BT /F1 12 Tf 72 700 Td ({text}) Tj ET"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    return (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        f"/Resources<</Font<</F1{font}>>>>>>endobj\n"
        f"4 0 obj<</Length {len(content)}>>stream\n{content}\nendstream endobj\n"
        "trailer<</Root 1 0 R>>\n%%EOF\n"
    ).encode()


def served(body, type, **headers):
    return 200, {"Content-Type": type, **headers}, body


def files_of(db, prefix="", **view):
    return {row["url"].removeprefix(prefix): row for row in db.list(files=True, **view)}
