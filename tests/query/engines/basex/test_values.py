"""pb:number and pb:date give on BaseX what they give on Saxon."""

import pytest

from tests.query.language.library import value_cases
from tests.query.language.library.value_cases import outcomes, wrong_nodes


@pytest.fixture
def page(db, put, address):
    def ask(query, engines, **variables):
        return db.query(query, engine=engines[0], variables=variables)

    def store(content):
        put(db, page=f'<?xml version="1.0"?><html>{content}</html>')
        db.sync(str(address))
        return ask

    return store


@pytest.mark.parametrize(
    ("function", "texts", "nodes"),
    [
        ("number", value_cases.NUMBERS, value_cases.NUMBER_NODES),
        ("date", value_cases.DATES, value_cases.DATE_NODES),
    ],
)
def test_cases(page, function, texts, nodes):
    assert outcomes(page(""), function, texts, ["basex"]) == texts
    assert not wrong_nodes(page, function, nodes, ["basex"])


def test_distance(page):
    query = "for $b in ('sitting', '', 'kit𠀀en') return pb:distance('kitten', $b)"
    assert page("")(f"{query}, pb:distance((), 'a')", ["basex"]).items == [3, 6, 1]
