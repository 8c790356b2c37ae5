import random

import pytest

from pagebase.ingest.cleaning import clean, html_input, huge_pages
from pagebase.ingest.cleaning.html_input import clean_whole
from pagebase.ingest.cleaning.huge_pages import clean_in_parts
from tests.ingest.cleaning.support import random_pages

BLOCKS = ["div", "p", "li", "ul", "dl", "dd", "dt", "table", "tr", "tr", "tbody", "td", "section"]
OTHERS = [
    "a",
    "b",
    "nobr",
    "font",
    "form",
    "th",
    "caption",
    "colgroup",
    "col",
    "thead",
    "object",
    "marquee",
    "template",
    "select",
    "option",
    "button",
    "svg",
    "math",
    "pre",
    "textarea",
    "script",
    "title",
    "h1",
    "span",
    "body",
    "html",
    "head",
    "frameset",
    "input",
    "br",
    "plaintext",
]


def block_soup(seed, count):
    chance = random.Random(seed)
    odd = [page.removeprefix(b"<html>") for page in random_pages(seed, 200)]

    def piece():
        name = chance.choice(BLOCKS if chance.random() < 0.8 else OTHERS)
        attribute = chance.choice(["", "", "", ' id="a"', " @x"])
        markup = [
            f"<{name}{attribute}>",
            f"</{name}>",
            f"<{name}>x</{name}>",
            "x",
            "\n",
            "<!--c-->",
        ]
        [text] = chance.choices(markup, [8, 4, 2, 1, 1, 1])
        return chance.choice(odd) if chance.random() < 0.02 else text.encode()

    for _ in range(count):
        doctype = chance.choice([b"", b"<!doctype html>"])
        yield doctype + b"".join(piece() for _ in range(chance.randrange(2, 40)))


def cleaned_and_largest_part(page):
    sizes = []

    def measured(part):
        sizes.append(len(part))
        return clean_whole(part)

    return clean_in_parts(page, measured), max(sizes, default=0)


@pytest.mark.parametrize("part_bytes", [0, 12, 64])
def test_parts_give_what_the_whole_page_gives(monkeypatch, part_bytes):
    monkeypatch.setattr(huge_pages, "PART_BYTES", part_bytes)
    in_parts = 0
    for page in block_soup(seed=part_bytes, count=1500):
        if xml := clean_in_parts(page, clean_whole):
            assert xml == clean_whole(page), page
            in_parts += 1
    assert in_parts > 1000


@pytest.mark.parametrize(
    ("start", "record"),
    [
        (b"<!doctype html><div id=a><table>", b"<tr><td>1</td><td><a href=x>2</a></td></tr>\n"),
        (b"<table>", b"<TR class=a><TD>1<TD>2"),
        (b"<main><ul>", b"<li><b>1</b> <i @x>2</i>\n"),
        (b"", b"<p>one <svg><g/></svg>"),
        (b"", b"<div></div>"),
    ],
)
def test_a_long_list_is_never_parsed_whole(monkeypatch, start, record):
    monkeypatch.setattr(huge_pages, "PART_BYTES", 500)
    xml, largest = cleaned_and_largest_part(page := start + record * 500)
    assert xml == clean_whole(page)
    assert largest < 700


@pytest.mark.parametrize("end", [b"stray text", b"</table><body class=late>"])
def test_a_page_whose_end_changes_its_start_is_cleaned_whole(monkeypatch, end):
    monkeypatch.setattr(huge_pages, "PART_BYTES", 500)
    monkeypatch.setattr(html_input, "_HUGE_BYTES", 1000)
    page = b"<table>" + b"<tr><td>1</td></tr>" * 200 + end
    assert clean_in_parts(page, clean_whole) is None
    assert clean(page).xml == clean_whole(page)
