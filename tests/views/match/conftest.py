import pytest


@pytest.fixture
def put(db, tmp_path):
    """Stores rows of `id`, `name` and more as a page, which the view of that name reads."""

    def store(view, rows, key="id", **keywords):
        cells = ("".join(f"<{k}>{v}</{k}>" for k, v in row.items()) for row in rows)
        page = "".join(f"<row>{each}</row>" for each in cells).replace("&", "&amp;")
        (file := tmp_path / f"{view}.xml").write_text(f"<rows>{page}</rows>", encoding="utf-8")
        db.add(file, url=f"https://{view}.test/", **keywords)
        db.view_save(view, f"doc('https://{view}.test/')/rows/row", key=key)

    return store
