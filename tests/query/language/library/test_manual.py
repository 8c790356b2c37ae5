"""The examples in docs/functions.md and docs/formats.md."""

import re

import pytest

from pagebase import QueryError
from pagebase.query.language.library import MODULE_OF, modules_for
from pagebase.query.language.syntax.names import PB, Name
from pagebase.query.language.syntax.tree import FunctionDeclaration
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


def test_the_list_of_modules_names_every_public_function():
    public = {
        declaration.name.local: declaration.span.source.file.name
        for module in modules_for(Name(PB, name) for name in MODULE_OF)
        for declaration in module.prolog
        if isinstance(declaration, FunctionDeclaration) and not declaration.annotations
    }
    assert public == MODULE_OF
