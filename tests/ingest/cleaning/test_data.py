import csv
import io
import random

import pytest
from lxml import etree

from pagebase.errors import InputError
from pagebase.ingest.cleaning import clean
from pagebase.xml_names import key_of

TABLE = 'name,price\r\nCafé crème,"1,50"\r\nThé glacé à la pêche,2\r\n'
TREE = (
    "<csv><row><name>Café crème</name><price>1,50</price></row>"
    "<row><name>Thé glacé à la pêche</name><price>2</price></row></csv>"
)
SEMICOLONS = "name;price\nCafé crème;1,50\nThé glacé à la pêche;2\n"


def tree(text, name="", content_type=None, codec="utf-8"):
    return clean(text.encode(codec), name=name, content_type=content_type).xml.decode()


@pytest.mark.parametrize(
    ("name", "content_type"),
    [
        ("a.json", None),
        ("", None),
        ("/api", "application/vnd.api+json"),
        ("/api.php", "text/html"),
        ("a.txt", "text/plain"),
    ],
)
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_known_under_any_label(name, content_type, codec):
    text = '{"a": "1<x and <meta charset=gbk>é"}'
    expected = "<json><a>1&lt;x and &lt;meta charset=gbk&gt;é</a></json>"
    assert tree(text, name, content_type, codec) == expected


@pytest.mark.parametrize(
    "text", ["[1] Smith, <i>Tea</i>", "{{ x }}<p>", '{"a": 1}<html>', "Hi, you"]
)
def test_text_that_only_starts_like_data_is_html(text):
    assert clean(text.encode()).kind == "html"


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", ""])
def test_json_lines(name):
    assert tree('{"a": 1}\r\n\r\n[2]\r\n', name) == (
        '<json kind="lines"><item><a>1</a></item><item kind="array"><item>2</item></item></json>'
    )


def test_a_guard_against_scripts_is_passed_over():
    assert tree(")]}',\n[]", "a.json") == '<json kind="array"/>'


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.json", '{\n"a": 1,\n}', "line (3, column 1: no|2, column 7: illegal trailing) comma"),
        ("a.json", '{"NaN":\nNaN}', "line 2, column 1: there is no NaN"),
        ("", '{"a":\n[1,', "line 2, column 4: it ends too early"),
        ("a.json", "<html>Log in", "line 1, column 1"),
        ("a.jsonl", '{}\n\n{"a" 1}\n{}', "line 3, column 6"),
        ("a.json", f'{{"{"k" * 10**5}": {[1] * 10**4}}}', "limit of 512 MiB"),
        ("a.json", "[" * 10**6, "limit of 500 levels"),
        ("a.csv", 'a,b\n"1\n1",2\n3,"4\n5,6', "line 4: a quote is never closed"),
        ("a.csv", "Title\na,b\n1,2\n1,2,3\n1,2", "line 4: it has 3 cells"),
        ("a.csv", "a,b\nx,1,5\ny,2,5", "line 2: it has 3 cells"),
        ("a.csv", "<!doctype html>Log in", "holds HTML"),
        ("a.pdf", "%PDF-1.4 and no more", "damaged"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(name, text, message):
    with pytest.raises(InputError, match=message):
        tree(text, name)


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        SEMICOLONS.replace("\n", "\r"),
        SEMICOLONS.replace("\n", ";;\n;;;\n"),
        SEMICOLONS.replace(";", "; "),
        "sep=;\n" + SEMICOLONS,
        "Prices\n" + SEMICOLONS,
        "Prices, with tax\n" + SEMICOLONS,
        "Prices;\nMarch 2024;\n;\n" + SEMICOLONS,
        "Prices\r\n\r\n" + TABLE,
        "Prices, with tax\r\n\r\n" + TABLE,
        "# from the shop\n" + TABLE + "\x1a",
    ],
)
def test_csv_as_people_save_it(text):
    assert {tree(text, "a.csv", codec=it) for it in ("utf-8-sig", "cp1252", "utf-16")} == {TREE}


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Export, March\nname,price\nCup,1\nPot,2", "<name>Cup</name><price>1</price>"),
        ("Export, March, draft\nname,price\nCup,1", "<name>Cup</name><price>1</price>"),
        ("name, city\nAnn,Rome\nBo,Oslo", "<name>Ann</name><city>Rome</city>"),
        ("price\n1,5\n2,5\n3,5", "<price>1,5</price>"),
        ("name\nLee, Ann\nBo\nCy", "<name>Lee, Ann</name>"),
        (",a\n0,x\n1,y", "<_EMPTY_>0</_EMPTY_><a>x</a>"),
        ("a,a,Unit price\n007,<b>", "<a>007</a><a>&lt;b&gt;</a><Unit_U0020_price/>"),
        ("Sales\nshop,2023,2024\nA,1,2", "<shop>A</shop><_U0032_023>1</_U0032_023>"),
    ],
)
def test_first_row(text, row):
    assert tree(text, "a.csv").startswith(f"<csv><row>{row}")


def test_any_table_comes_back_equal():
    rng = random.Random(1)
    for _ in range(300):
        header = rng.sample(["id", "Unit price", "a,b", "é", "@x", "x;y"], rng.randint(2, 5))
        rows = [
            [
                f"r{n}",
                *("".join(rng.choices('a1 ,;\t|"\n<&é', k=rng.randrange(5))) for _ in header[1:]),
            ]
            for n in range(rng.randint(2, 6))
        ]
        text = io.StringIO()
        quoting = csv.QUOTE_ALL if {"a,b", "x;y"} & {*header} else csv.QUOTE_MINIMAL
        csv.writer(text, delimiter=rng.choice(",;\t"), quoting=quoting).writerows([header, *rows])
        root = etree.fromstring(tree(text.getvalue(), "a.csv"))
        assert [[cell.text or "" for cell in row] for row in root] == rows, text.getvalue()
        assert [key_of(cell.tag) for cell in root[0]] == header


def pdf(*pages):
    """Each page has lines of (height, text), and a link over the word at the top right."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        drawn = "".join(f"BT /F 10 Tf 100 {y} Td ({text}) Tj ET\n" for y, text in lines)
        link = "<</Subtype/Link/Rect[161 697 177 710]/A<</S/URI/URI(http://a.test/?x&y)>>>>"
        objects += (
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<</F 3 0 R>>>>/Annots[{link}]>>",
            f"<</Length {len(drawn)}>>stream\n{drawn}endstream",
        )
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{it}\nendobj\n" for number, it in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_a_pdf_has_sections_paragraphs_and_links():
    lines = [(700, "A tea, or tea is a pop-"), (688, "ular drink, and it is"), (676, "< 5.")]
    assert tree(pdf([*lines, (650, "Another one.")], [])) == (
        '<html><head/><body><section id="page-1"><p>A tea, or <a href="http://a.test/?x&amp;y">tea'
        "</a> is a popular drink, and it is &lt; 5.</p><p>Another one.</p></section>"
        '<section id="page-2"><a href="http://a.test/?x&amp;y"/></section></body></html>'
    )
