from datetime import date
from decimal import Decimal

import pytest

import pagebase
from tests.learn.records.pages import cards, each, framed


def test_different_sites_give_one_schema(site):
    site.put("en", framed(cards()), collection="en")
    rows = each(lambda n, tea: f"<tr><td>{n}7<td>1.20{n}<td>{tea}<td>Teehaus")
    table = f"<table><tr><th>Nr.<th>PREIS (EUR)<th>Bezeichnung<th>Hersteller{rows}</table>"
    site.put("de", f'<html lang="de">{table}', collection="de")
    items = each(lambda n, tea: f"<li><p>商品名称：{tea}</p><p>{n}8元</p><p>品牌：茶{n}</p>")
    site.put("zh", f"<ul>{items}</ul>", collection="zh")
    found = {
        name: site.rows(name, vocabulary="products", collection=name)[1]
        for name in ("en", "de", "zh")
    }
    assert {tuple(row) for row in found.values()} == {
        ("url", "name", "price", "brand", "availability", "image", "link")
    }
    assert [(row["name"], row["price"], row["brand"]) for row in found.values()] == [
        ("Matcha Uji 1", Decimal("1.5"), None),
        ("Matcha Uji", 1201, "Teehaus"),
        ("Matcha Uji", 18, "茶1"),
    ]
    assert found["en"]["link"] == site.base + "tea/1"


def test_the_vocabulary_picks_the_block(site):
    jobs = each(
        lambda n, tea: (
            f'<div><a href="/job/{n}">{tea} taster</a><p>Leaf {n} Ltd</p><p>Location: Town {n}</p>'
            f"<p>{n + 1} March 2024</p></div>"
        ),
        2,
    )
    site.put("", f"<main>{cards(12)}</main><aside>{jobs}</aside>")
    assert site.records("", vocabulary="products").region.number == 1
    assert site.values("", vocabulary="jobs")[1] == (
        *("Matcha Uji taster", "Leaf 1 Ltd", "Town 1", None, date(2024, 3, 2), "/job/1"),
    )
    query = site.records("", vocabulary="jobs").query
    assert site.db.query(query, engine="saxon").rows() == site.rows("", vocabulary="jobs")


def test_an_ambiguous_value_is_never_guessed(site, tmp_path):
    site.put(
        "", "<table><tr><th>Tea<th>Day" + each(lambda n, tea: f"<tr><td>{tea}<td>03/0{n + 1}/25")
    )
    file = tmp_path / "days.toml"
    file.write_text('[day]\ntype = "date"\n')
    assert "day is left as text" in site.records("", vocabulary=file).notes[0]
    assert site.values("", vocabulary=file)[0] == ("03/01/25",)
    file.write_bytes('\ufeff[day]\r\nType = "Date"\r\nlocale = "en-GB"\r\n'.encode())
    assert site.values("", vocabulary=file)[0] == (date(2025, 1, 3),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no concept"),
        ("[a]\n[b\n", "line 2, column 3"),
        ('[a]\npattern = "\\d"', "line 2.* single quotes"),
        ("[a]\n\n[b]\nlables = []", "line 4, concept 'b': .*did you mean labels"),
        ("[a]\ntype = 'text'\n[b]\ntype = 'money'", "line 4, .*choose text, number, date"),
        ("[a]\npattern = '('", "line 2, concept 'a': the pattern is no regular expression"),
        ("[a]\nlabels = [1]", "line 2, .*list of texts"),
        ("[a]\ntype = 3", "line 2, .*text in quotes"),
        ("[a]\nlocale = 'de'", "line 2, .*needs type"),
        ("labels = ['a']", "line 1, .*outside any concept"),
        ("[a]\n[URL]", "line 2, .*name the concept link"),
        ("[a]\n[A]", "only in case"),
    ],
)
def test_a_fault_is_named_with_its_place(site, tmp_path, text, message):
    site.put("", cards())
    (tmp_path / "v.toml").write_text(text)
    with pytest.raises(pagebase.UsageError, match=rf"v\.toml.*{message}"):
        site.records("", vocabulary=tmp_path / "v.toml")


def test_a_vocabulary_that_is_absent_or_does_not_fit(site, tmp_path):
    site.put("", cards())
    with pytest.raises(pagebase.UsageError, match="one of events, jobs, products"):
        site.records("", vocabulary="prodcts")
    (tmp_path / "v.toml").write_text("[magnitude]")
    with pytest.raises(pagebase.NotFoundError, match="whose columns are: title, title_url, price"):
        site.records("", vocabulary=tmp_path / "v.toml")
