import csv
import io
import random
from decimal import Decimal

import pytest
import turbohtml
from click.testing import CliRunner
from markdown_it import MarkdownIt

from pagebase import Database, Result
from pagebase.cli import main
from pagebase.rows.items import Node
from tests.ingest.files.samples import pdf

PAGE = """<title>Tea</title><base href="/shop/"><main><h1>Sencha</h1>
<p>From <b><a href="japan?x=1" title="noise">Japan</a></b>, $19<small>97</small> a m<sup>2</sup>.
<a href="javascript:buy()">Buy</a><span hidden>secret</span><script>x()</script>
<p style="display: none">tooltip<p><img src="leaf.png" alt="A leaf">
<div class="highlight-python"><pre>a = 1\n  b</pre></div></main>"""
EXPECTED = """# Sencha

From **[Japan](https://tea.example/shop/japan?x=1)**, $19 97 a m^2^. Buy

![A leaf](https://tea.example/shop/leaf.png)

```python
a = 1
  b
```
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markdown")
    for host in ("tea", "zen"):
        (folder / host).mkdir()
        (folder / host / "a.html").write_text(PAGE)
    with Database(folder / "shop.pb") as database:
        for host in ("tea", "zen"):
            database.add(folder / host, base_url=f"https://{host}.example/")
        yield database


def markdown(xml):
    return Result([Node("element", "_", xml)]).dumps("markdown")


def rendered(text):
    return turbohtml.parse(MarkdownIt().enable(["table", "strikethrough"]).render(text))


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_each_element_has_the_links_of_its_own_page(shop, engine):
    result = shop.query("declare variable $x := 1; (//main) (: end :)", engine=engine)
    assert result.dumps("markdown") == EXPECTED + "\n" + EXPECTED.replace("tea.", "zen.")


def test_pages_elements_and_rows_mix(shop):
    result = shop.query("collection()[1], map { 'a': 1 }, map { 'a': 2 }, <h2>Own</h2>")
    assert result.dumps("markdown") == f"{EXPECTED}\n| a |\n| ---: |\n| 1 |\n| 2 |\n\n## Own\n"


def test_a_spanning_cell_is_repeated():
    assert markdown(
        "<table><caption>Teas</caption><tr><th colspan='2'>a</th><th>c</th></tr>"
        "<tr><td rowspan='2'>1|</td><td>2</td><td>3</td></tr><tr><td>5</td></tr></table>"
    ).splitlines() == [
        *("Teas", "", "| a | a | c |", "| --- | --- | --- |"),
        *("| 1\\| | 2 | 3 |", "| 1\\| | 5 |  |"),
    ]


def test_a_table_that_lays_out_the_page_is_paragraphs():
    inner = "<table><tr><th>a</th><th>b</th></tr><tr><td>1</td><td>2</td></tr></table>"
    assert markdown(f"<table><tr><td><h1>Top</h1></td><td>{inner}</td></tr></table>") == (
        "# Top\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n"
    )


def test_spans_cannot_blow_a_table_up():
    rows = "<tr><td colspan='999' rowspan='999'>x</td></tr>" * 300
    assert markdown(f"<table>{rows}</table>").count("x") == 300


def test_a_link_around_a_card_keeps_the_heading():
    assert markdown("<a href='/x'><h2>Card</h2><p>text</p></a>") == "## [Card](/x)\n\ntext\n"


def test_emphasis_that_markdown_cannot_hold_is_dropped():
    assert markdown("<p><b>Note:</b>this <b>a </b>b <i>c<b>d</b></i></p>") == (
        "Note:this **a** b c**d**\n"
    )


def random_texts(seed, pieces):
    chance = random.Random(seed)
    return ["x" + "".join(chance.choices(pieces, k=chance.randrange(8))) + "y" for _ in range(400)]


def test_cells_stay_text():
    pieces = [*"\\`*_[]()<>|~&#!;a", "&amp;", "<b>", "](u)", "**", "__", " b "]
    texts = random_texts(1, pieces)
    page = rendered(Result([{"<i>": text} for text in texts]).dumps("markdown"))
    assert [cell.text for cell in page.select("th, td")] == ["<i>", *texts]
    assert not page.select("td *")


def test_tsv_reads_back():
    texts = random_texts(2, [*'\t\r\n",é ', "\r\n"])
    written = Result([{"a": text, "n": Decimal("1.5")} for text in texts]).dumps("tsv")
    rows = list(csv.reader(io.StringIO(written, newline=""), delimiter="\t"))
    assert rows == [["a", "n"], *([text, "1.5"] for text in texts)]
    assert Result([{"a": "=1+1", "b": "x,y"}]).dumps("tsv") == "a\tb\n'=1+1\tx,y\n"


def test_get_and_dump_give_a_page_as_markdown(shop, tmp_path):
    line = ["get", str(shop.path), "https://tea.example/a.html", "--markdown"]
    assert CliRunner().invoke(main, line).output == EXPECTED
    assert shop.dump(tmp_path / "out", markdown=True) == 2
    assert (tmp_path / "out" / "1-a.html.md").read_text() == EXPECTED


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.csv", "Unit price,b\n1,x|y\n", "| Unit price | b |\n| --- | --- |\n| 1 | x\\|y |"),
        ("a.json", '"```"', '````json\n"```"\n````'),
        ("a.html", "<img src='data:,' data-src='//cdn.test/a.png'>", "![](https://cdn.test/a.png)"),
    ],
)
def test_other_pages_as_markdown(db, tmp_path, name, content, expected):
    (tmp_path / name).write_text(content)
    db.add(tmp_path / name)
    assert db.get(tmp_path / name, markdown=True).decode() == expected


def test_a_view_s_elements_are_read_as_in_their_pages(shop):
    shop.view_save("main", "declare variable $site external; //main[starts-with(pb:url(.), $site)]")
    run = shop.view_run("main", variables={"site": "https://tea."})
    assert run.dumps("markdown") == EXPECTED


def test_links_and_bullets_with_nothing_to_read_are_left_out():
    icon = '<a href="/x"><i class="icon"/> </a>'
    assert markdown(f"<ul><li>{icon}</li><li>a{icon}b</li></ul>") == "- a b\n"


def test_one_long_row_does_not_widen_all_the_others():
    table = f"<table><tr>{'<td>x</td>' * 300}</tr>{'<tr><td>y</td></tr>' * 300}</table>"
    assert markdown(table).split() == ["x"] * 300 + ["y"] * 300


def test_a_pdf_is_its_paragraphs(db, tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf("Tea *costs* more"))
    db.add(tmp_path / "a.pdf")
    assert db.get(tmp_path / "a.pdf", markdown=True) == rb"Tea \*costs\* more"
