"""Ruling nodes out by the heap never changes which of them have a label."""

import random

import pytest

from pagebase.query.engines.columns.functions import labels

PIECES = [
    "a",
    "a",
    "b",
    "ab",
    " ",
    "\n  ",
    "&#160;",
    "&#173;",
    "&#8203;",
    "€",
    "中",
    "。",
    "<!--a-->",
    "A",
    "&#x212A;",
]
TAGS = ["b", "i", "p", "div", "br", "script", "template", 'i hidden=""', 'b style="display:none"']
LABELS = ["a", "ab", "a b", "ba", "€", "a€", "中", "中。", "b 中", "aab", "k"]


def random_content(chance, depth):
    parts = ""
    for _ in range(chance.choice([0, 1, 1, 2, 3])):
        if depth and chance.random() < 0.6:
            tag = chance.choice(TAGS)
            parts += f"<{tag}>{random_content(chance, depth - 1)}</{tag.split()[0]}>"
        else:
            parts += chance.choice(PIECES)
    return parts


@pytest.mark.parametrize(
    "text", ["pb:text(.)", "normalize-space()", "lower-case(normalize-space(.))"]
)
@pytest.mark.parametrize("test", ["{} = {}", "starts-with({}, {})", "contains({}, {})"])
def test_random_trees(page, monkeypatch, test, text):
    monkeypatch.setattr(labels, "FEWEST_ROWS", 0)
    chance = random.Random(test)
    trees = "".join(f"<p>{random_content(chance, 4)}</p>" for _ in range(600))
    ask = page(f'<?xml version="1.0"?><all>{trees}</all>')
    tests = ", ".join(test.format(text, f"'{label}'") for label in LABELS)
    answers = list(ask(f"//(* | text()) ! ({tests})", ("saxon", "columns")))
    assert answers.count(True) > 300
