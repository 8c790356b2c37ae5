"""Files of examples, as people and spreadsheets save them."""

import pytest

from pagebase.errors import UsageError
from pagebase.learn.fields.examples import read_examples


def read(tmp_path, content, name="examples.csv"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [
        (example.url, {name: value.texts for name, value in example.values.items()})
        for example in read_examples(tmp_path / name)
    ]


@pytest.mark.parametrize(
    "content",
    [
        'url,name,price\na.html,"Thé, vert",4.50\n',
        "\ufeffURL;name;price\r\na.html;Thé, vert;4.50\r\n",
        "name\tUrl \tprice\rThé, vert\ta.html\t4.50",
        "url;name;price\r\na.html;Thé, vert;4.50\r\n".encode("cp1252"),
        "url\tname\tprice\r\na.html\tThé, vert\t4.50\r\n".encode("utf-16"),
        "sep=;\nurl;name;price\na.html;Thé, vert;4.50",
        "My examples;;;\n;;;\n;url;name;price\n;;;\n;a.html;Thé, vert;4.50\n;;;\n\n",
        '"url", "name", "price",\n"a.html", "Thé, vert", "4.50",\n',
        "[Draft] examples\nurl|name|price\na.html|Thé, vert|4.50\nurl|name|price\n",
        '[{"url": "a.html", "name": "Thé, vert", "price": 4.50}]',
        '\ufeff{"URL": "a.html", "name": "Thé, vert", "price": "4.50"}\r\n{}\r\n',
    ],
)
def test_every_spelling_gives_the_same(tmp_path, content):
    assert read(tmp_path, content) == [("a.html", {"name": ("Thé, vert",), "price": ("4.50",)})]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header with a column named url"),
        ("page,name\na,b", "no header with a column named url"),
        ("url,name\n", "no value to learn from"),
        ("url,name,name\na,b,c", "two columns named 'name'"),
        ("url,name\na,$1,299", "line 2: '299' is in a column without a name"),
        ("url,na\x1bme\na,Cup", "a plain name of its own"),
        ("url,name\n,Cup", "example 1 needs one url"),
        ('url,name\na,"Cup\nb,Jar', "line 3: unexpected end of data"),
        ('[{"url": "a", "name": }]', "not valid JSON"),
        ('[{"url": "a", "n": "1", "n": "2"}]', "names a field twice"),
        ('[{"url": "a", "n": {"x": 1}}]', "field 'n': give the value as the page shows it"),
        ("[1]", "example 1 must be an object"),
        pytest.param("[" * 100_000, "nests too deeply", id="deep"),
        (b"PK\x03\x04\x14\0\x06\0\x08\0\0\0!\0\xa4\xfe", "binary data"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(UsageError, match=cause):
        read(tmp_path, content)


def test_a_page_may_be_named_from_the_folder_of_the_examples(db, tmp_path):
    (tmp_path / "a b.html").write_text("<h1>Cup</h1>")
    (tmp_path / "examples.csv").write_text("url,name\na b.html,Cup")
    db.add(tmp_path / "a b.html")
    assert db.query(db.learn(tmp_path / "examples.csv").query).rows()[0]["name"] == "Cup"
