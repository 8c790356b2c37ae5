"""Every example in the guide gives what it says."""

import json
import re

import pytest

from pagebase import Database
from pagebase.mcp.tools.querying import guide_text
from tests.manual import blocks

GUIDE = guide_text()
PATTERNS, TRAPS = GUIDE.split("## Traps")


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guide")
    (folder / "tea.html").write_text(blocks(GUIDE, "html"))
    with Database(folder / "shop.pb") as db:
        db.add(folder / "tea.html", url="https://shop.test/tea")
        yield db


def test_the_queries_give_the_rows_in_their_comments(shop):
    examples = re.findall(r"(?s)```xquery\n(.*?)\(: (.*?) :\)\n```", GUIDE)
    assert len(examples) == GUIDE.count("```xquery") > 0
    for query, rows in examples:
        assert json.loads(shop.query(query).dumps("json")) == [*map(json.loads, rows.splitlines())]


@pytest.mark.parametrize(
    ("query", "shown"), re.findall(r"(?m)^\|.*\| `(.*)` \| (`.*`) \|$", PATTERNS)
)
def test_the_table_of_patterns(shop, query, shown):
    assert shop.query(query).dumps().splitlines() == re.findall("`(.*?)`", shown)


def test_the_remedies_of_the_traps_run(shop):
    remedies = re.findall(r"(?m)^\| `.*\|.*\| `([/('].*?)`", TRAPS)
    assert len(remedies) == TRAPS.count("\n| `") - 1  # The last row gives operators.
    assert [query for query in remedies if not shop.query(query)] == ["//*:entry"]
