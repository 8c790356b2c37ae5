"""pb:number on signs, scales, currencies and nodes. BaseX runs the same cases."""

import json
from decimal import Decimal

import pytest

from pagebase import QueryError
from tests.query.language.library.value_cases import (
    NUMBER_NODES,
    NUMBERS,
    REFUSED,
    outcomes,
    wrong_nodes,
)


def test_texts(ask):
    assert outcomes(ask, "number", NUMBERS, ["saxon"]) == NUMBERS


def test_columns_read_the_same(ask):
    texts = [text for text, value in NUMBERS.items() if value != REFUSED and isinstance(text, str)]
    assert len(ask("$texts ! pb:number(.)", ("saxon", "columns"), texts=texts)) == len(texts)


def test_nodes(page):
    assert not wrong_nodes(page, "number", NUMBER_NODES, ("saxon", "columns"))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("$24<sup>95</sup>", "24.95"),
        ('450<sup><a href="#n">2</a></sup>', "450"),
        ('450<sup><a href="#n">[2]</a></sup>', "450"),
        ("<span>$</span>19<span>97</span>", "19.97"),
        ("1.299<sup>95</sup> €", "1299.95"),
        ("24€<sup>95</sup>", "24.95"),
    ],
)
def test_a_node_and_its_text_agree(page, markup, expected):
    found = page(f"<p>{markup}")("pb:number(//p), pb:number(pb:text(//p))", ("saxon", "columns"))
    assert list(found) == [Decimal(expected)] * 2


def test_nodes_among_other_values(page):
    found = page("<p>$24<sup>95</sup>")("(//p, '3', 4, <a>5k</a>) ! pb:number(.)")
    assert list(found) == [Decimal("24.95"), 3, 4, 5000]


def test_a_refusal_names_the_word(ask):
    with pytest.raises(QueryError, match="'mil' may multiply the number; give the locale"):
        ask("pb:number('3 mil')")


def test_prices_of_real_shops(ask, data_set):
    gold = json.loads((data_set("prices") / "gold.json").read_text("utf-8"))
    found = outcomes(ask, "number", gold, ["saxon"])
    read = {text: Decimal(value) for text, value in found.items() if value != REFUSED}
    assert read == {text: Decimal(gold[text]) for text in read}
    assert len(read) >= 0.97 * len(gold)
