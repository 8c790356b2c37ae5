"""The examples in docs/functions.md and docs/formats.md."""

import re

import pytest

from pagebase import QueryError
from pagebase.query.language.library.functions import FUNCTIONS as TABLE
from pagebase.query.language.library.functions import Visibility
from pagebase.query.language.syntax.names import PB
from tests.manual import ROOT

DOCS = ROOT / "docs"
FUNCTIONS = (DOCS / "functions.md").read_text(encoding="utf-8")
FORMATS = (DOCS / "formats.md").read_text(encoding="utf-8")
EXAMPLES = [
    example
    for table in re.findall(r"\| Query \| Result \|\n(.*?)\n\n", FUNCTIONS, re.S)
    for example in re.findall(r"^\| `(.*?)` \| (.*) \|$", table, re.M)
]


@pytest.fixture(scope="module")
def ask(page):
    url, html = re.search(r"stored as `(.*?)`:\n\n```html\n(.*?)```", FUNCTIONS, re.S).groups()
    return page(html, url)


@pytest.mark.parametrize(("query", "result"), EXAMPLES)
def test_function_example(ask, query, result):
    expected = re.findall("`(.*?)`", result)
    if result.startswith("error"):
        with pytest.raises(QueryError) as raised:
            ask(query)
        assert [raised.value.code] == expected
    else:
        assert ask(query).dumps().splitlines() == expected


@pytest.mark.parametrize(
    ("format", "shown"), re.findall(r"As `(\w+)`:\n\n```\n(.*?)```", FORMATS, re.S)
)
def test_format_example(ask, format, shown):
    query = re.search("```xquery\n(.*?)```", FORMATS, re.S)[1]
    assert ask(query).dumps(format).splitlines() == shown.splitlines()


def test_the_manual_lists_the_public_functions():
    listed = set(re.findall(r"`pb:([\w-]+)\(", FUNCTIONS.partition("The examples below")[0]))
    public = (name for name, each in TABLE.items() if each.visibility is Visibility.PUBLIC)
    assert listed == {name.local for name in public if name.uri == PB}
