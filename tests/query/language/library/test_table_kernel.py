"""The column engine's pb:table, held equal to the definition that Saxon runs."""

import random

import pytest

BOTH = ("saxon", "columns")
TEXTS = ["", "", " ", "a", "a", "a 2", "b", "column 2", '&lt;"&amp;', "<p>x<br/>😀</p>", "&#160;"]
TEXTS += ["<b>a</b>", "<b>7</b>"]
BOLD = ["<b>a</b>", "<b>b</b> ", "<strong><i>2019</i></strong>", ""]
HIDING = [' hidden=""', ' style="display: none"', ' style="visibility:hidden"', ' style="top:0"']
SPANS = ["0", "1", "2", "2", "2", "3", "5", "2px", "", "-1", "-0", " +2", "x3", "0002"]


def hiding(chance):
    return chance.choice(HIDING) if chance.random() < 0.1 else ""


def random_row(chance, depth):
    kinds = chance.choice([["th"], ["td"], ["td"], ["th", "td"]])
    texts = chance.choice([TEXTS, ["a"], ["", "a"], BOLD])
    cells = ""
    for _ in range(chance.choice([0, 1, 1, 2, 2, 3, 4])):
        spans = [f' {side}span="{chance.choice(SPANS)}"' for side in ("row", "col")]
        attributes = "".join(span for span in spans if chance.random() < 0.2)
        content = (
            random_table(chance, 1) if chance.random() < 0.02 > depth else chance.choice(texts)
        )
        kind = chance.choice(kinds)
        cells += f"<{kind}{attributes}{hiding(chance)}>{content}</{kind}>"
    inner = random_row(chance, depth) if chance.random() < 0.02 else ""
    return f"<tr{hiding(chance)}>{cells}{inner}</tr>"


def random_table(chance, depth=0):
    parts = ""
    for _ in range(chance.randint(0, 4)):
        rows = "".join(random_row(chance, depth) for _ in range(chance.randint(0, 4)))
        group = chance.choice(["thead", "tbody", "tbody", "tfoot", "caption", None, None])
        parts += f"<{group}{hiding(chance)}>{rows}</{group}>" if group else rows
    return f"<table>{parts}</table>"


@pytest.mark.parametrize(
    "around",
    ["<!doctype html>{}", '<?xml version="1.0"?><all xmlns="urn:test">{}</all>'],
    ids=["html", "xml"],
)
def test_random_tables(page, around):
    chance = random.Random(around)
    ask = page(around.format("".join(random_table(chance) for _ in range(700))))
    assert len(ask("//*:table ! <t>{ pb:table(.) }</t>", BOTH)) >= 700
    assert len(ask("pb:table(reverse(//*:table)[position() < 50] ! (., .))", BOTH)) > 100


def test_one_table_at_a_time(page):
    chance = random.Random(5)
    ask = page("".join(random_table(chance) for _ in range(25)))
    assert sum(len(ask("pb:table((//table)[$n])", BOTH, n=n)) for n in range(26)) > 25


def test_each_call_makes_new_rows(page):
    ask = page("<table><tr><td>a")
    query = "count((for $i in (1, 2) return pb:table(collection()//table))/cell)"
    assert list(ask(query, BOTH)) == [2]
    assert list(ask("count(pb:table(//table)/..)", BOTH)) == [0]


def test_a_constructed_table(ask):
    query = "pb:table(<table><tr><th>k</th></tr><tr><td>{ 1 + 1 }</td></tr></table>)"
    assert ask(query, BOTH).rows() == [{"k": "2"}]


def test_wikipedia_tables(db, data_set):
    db.add(data_set("tables") / "pages")
    saxon, columns = (db.query("pb:table(//table)", engine=engine).items for engine in BOTH)
    assert columns == saxon and len(saxon) > 3000
