import json
import random
import re

import pytest

from pagebase import QueryError

GRID = "pb:table((//table)[1]) ! string-join(cell, '|')"


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>a<td><td>c", ["a||c"]),
        ("<tr><td>a<tr><td>b<td>c<tr>", ["a|", "b|c"]),
        ('<tr><td colspan="2px">a<td colspan="">b<td colspan=0>c<td colspan=-2>d', ["a|a|b|c|d"]),
        ("<tr><td rowspan=0>a<td>1<tr><td>2<tr><td>3<tbody><tr><td>4", ["a|1", "a|2", "a|3", "4|"]),
        ("<tr><td rowspan=9>a<td>1<tbody><tr><td>b<td>2", ["a|1", "b|2"]),
        ("<tr><td rowspan=2>a<td>1<tr><tr><td>b<td>2", ["a|1", "b|2"]),
        ("<tr><td>a<td>b<td rowspan=2>c<tr><td>d", ["a|b|c", "d||c"]),
        ("<tr><td>a<td><table><tr><td>x<tr><td>y</table>", ["a|x y"]),
        ("<tfoot><tr><td>sum<tbody><tr><td>1", ["1", "sum"]),
        ("<tr><td>a<td>b<tr><td colspan=100>note", ["a|b", "note|note"]),
        ("<tr><td colspan=99999999999999999999>a", ["|".join("a" * 1000)]),
        ("<tr><th>Size<td>M<tr><th>Cost<td>4", ["Size|M", "Cost|4"]),
        ("<tr><th>Size<td><tr><th>Cost<td>4", ["Size|", "Cost|4"]),
        ("<tr><th>a<th>b<tr><td>1<td>2<tr><th>a<th>b<tr><td>3<td>4", ["1|2", "3|4"]),
        ("<tr><th>a<th>b<tr><th colspan=2>Men<tr><td>1<td>2", ["Men|Men", "1|2"]),
        ("<tr><th>a<tr><th>b", ["b"]),
        ("", []),
        ('<tr><td>Cup<td style="display:none">id77<td>3', ["Cup|3"]),
        ('<tr><td>Cup<td style="visibility:hidden">id77<td>3', ["Cup||3"]),
        ("<tr><td rowspan=2>a<td>1<tr hidden><td>x<tr><td>2<tbody hidden><td>y", ["a|1", "a|2"]),
        ("<tr><td colspan=2>Men<tr><td>1<td>2<tr><td>3<td>4", ["Men|Men", "1|2", "3|4"]),
        ("<tr><td><b>Size</b><td>M<tr><td><b>Cost</b><td>4", ["Size|M", "Cost|4"]),
        ("<tr><td><b>Winner</b><td><b>12</b><tr><td>Second<td>9", ["Winner|12", "Second|9"]),
        ("<tr><td><b>a</b><td><b>b</b><tr><td><b>c</b><td><b>d</b>", ["a|b", "c|d"]),
        ("<tr><td><b>a</b><td><b>b</b><tr><td>1<td>2" * 2, ["1|2", "1|2"]),
    ],
)
def test_grid(page, rows, expected):
    assert list(page(f"<table>{rows}</table>")(GRID)) == expected


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("", ["column 1", "column 2", "column 3"]),
        ("<thead><tr><td>a<td>b<td>c<tbody>", ["a", "b", "c"]),
        ("<tr><td colspan=3>Teas<tr><th>a<th>b<th>c", ["a", "b", "c"]),
        ("<tr><td>Teas<tr><td><td>in stock<td><tr><th>a<th>b<th>c", ["a", "b", "c"]),
        ("<thead><tr><th colspan=3>Teas<tr><th>a<th>b<th>c<tbody>", ["a", "b", "c"]),
        ("<thead><tr><th colspan=3>Teas<tbody><tr><th>a<th>b<th>c", ["a", "b", "c"]),
        ("<tr><td><b>a</b><td><strong>b</strong><td><b>2019</b>", ["a", "b", "2019"]),
        ("<tr><th colspan=3>Teas<tr><td><td><b>b</b><td><b>c</b>", ["column 1", "b", "c"]),
        ("<tr><th>a<th hidden>id<th>b<th>c", ["a", "b", "c"]),
        ("<tr><td><th>b<th>c", ["column 1", "b", "c"]),
        ("<tr><th>a<th>a<th>a 2", ["a", "a 3", "a 2"]),
        ("<tr><th rowspan=2>k<th colspan=2>v<tr><th>x<th>y", ["k", "v x", "v y"]),
    ],
)
def test_column_names(page, header, expected):
    rows = page(f"<table>{header}<tr><td>1<td>2<td>3")("pb:table(//table)").rows()
    assert [list(row.items()) for row in rows] == [list(zip(expected, "123", strict=True))]


def test_a_header_that_spans_into_the_data(page):
    ask = page("<table><tr><th rowspan=2>k<th colspan=2>v<tr><td>1<td>2<tr><td>m<td>3<td>4")
    assert ask("pb:table(//table)").dumps("csv").splitlines() == ["k,v,v 2", "k,1,2", "m,3,4"]


def test_cells_are_exported_as_they_are_written(page):
    result = page("<table><tr><td>00420<td>7,5<td>123456789012345678901")("pb:table(//table)")
    assert result.dumps("csv").splitlines()[1] == '00420,"7,5",123456789012345678901'
    assert [*json.loads(result.dumps("json"))[0].values()] == [
        "00420",
        "7,5",
        "123456789012345678901",
    ]


def test_a_long_table(page):
    ask = page("<table>" + "<tr><td rowspan=2>a<td>1<tr><td>2" * 10_000)
    assert list(ask(GRID, engines=["auto"])) == ["a|1", "a|2"] * 10_000


def test_spans_cannot_blow_a_table_up(page):
    with pytest.raises(QueryError, match="over 5000000 cells"):
        page("<table>" + "<tr><td rowspan=0 colspan=1000>a" * 2000)(GRID)


def test_another_element_is_refused(ask):
    with pytest.raises(QueryError, match=r"takes table elements.*<p>"):
        ask("pb:table(//p)")


def test_random_tilings_come_back(page):
    chance = random.Random(4)
    tables, grids = [], []
    for _ in range(60):
        height, width = chance.randint(1, 6), chance.randint(2, 6)
        grid = {(y, 0): "k" for y in range(height)}
        html = ""
        for y in range(height):
            html += "<tr><td>k"
            for x in range(width):
                if (y, x) in grid:
                    continue
                across, down = 1, chance.randint(1, height - y)
                while x + across < width and (y, x + across) not in grid and chance.random() < 0.4:
                    across += 1
                html += f"<td rowspan={down} colspan={across}>{y}{x}"
                grid |= {(y + i, x + j): f"{y}{x}" for i in range(down) for j in range(across)}
        tables.append(f"<table>{html}</table>")
        grids += ["|".join(grid[y, x] for x in range(width)) for y in range(height)]
    assert list(page("".join(tables))("pb:table(//table) ! string-join(cell, '|')")) == grids


def test_wikipedia_tables_agree_with_their_reference(library_database, data_set):
    """The reference drops empty columns and footnote marks, so rows are compared without them."""

    def filled(cells):
        return tuple(filter(None, (re.sub(r"\[.*?\]|\W", "", cell) for cell in cells)))

    folder = data_set("tables")
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    library_database.add(folder / "pages", base_url="http://wiki.test/", collection="tables")
    query = """
        for $name in map:keys($places)
        let $tables := doc('http://wiki.test/' || $name)//table[contains-token(@class, 'wikitable')]
        return pb:table($tables[$places($name)]) ! [$name, cell ! string()]
    """
    places = {name: table["wikitable_index"] + 1 for name, table in gold.items()}
    result = library_database.query(query, variables={"places": places})
    found = {(name, filled(cells)) for name, cells in result}
    wanted = {(name, filled(row)) for name, table in gold.items() for row in table["rows"][1:]}
    assert len(wanted & found) / len(wanted) > 0.97
