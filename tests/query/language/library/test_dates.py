"""pb:date on times, calendars, languages and nodes. BaseX runs the same cases."""

from datetime import date, timedelta

import pytest
from babel.dates import format_date, format_timedelta

from pagebase import QueryError
from scripts import cldr
from tests.query.language.library.value_cases import DATE_NODES, DATES, outcomes, wrong_nodes

BOTH = ("saxon", "columns")
LANGUAGES = "ar cs de el en es fi fr he hi hr hu id it ja ko lt lv nl pl pt ru sv tr uk vi zh"


def test_texts(ask):
    assert outcomes(ask, "date", DATES, ["saxon"]) == DATES


def test_nodes(page):
    assert not wrong_nodes(page, "date", DATE_NODES, BOTH)


def test_long_dates_of_each_language_come_back(ask):
    days = [date(2023, month, month + 9) for month in range(1, 13)]
    cases = {
        (format_date(day, "long", language), language): str(day)
        for language in LANGUAGES.split()
        for day in days
    }
    assert outcomes(ask, "date", cases, ["saxon"]) == cases


def test_days_ago_in_each_language(page):
    counts = (-5, -3, 4)
    ask = page(
        "".join(
            f"<p lang={language}>"
            + format_timedelta(timedelta(count), threshold=9, add_direction=True, locale=language)
            for language in LANGUAGES.split()
            for count in counts
        )
    )
    (fetched,) = ask("pb:fetched(collection())")
    expected = [fetched.date() + timedelta(count) for count in counts] * len(LANGUAGES.split())
    assert list(ask("//p ! pb:date(.)", BOTH)) == expected


def test_a_time_element_without_a_year_gives_its_attribute(page):
    ask = page(
        '<time datetime="2020-03-05T10:00Z">3 months ago</time><time datetime="PT5M">soon</time>'
        '<time datetime="2020-03-07T01:00Z">6 March 2020</time><time datetime="2020-03-07"></time>'
    )
    assert list(ask("//time ! pb:date(.)", BOTH)) == [date(2020, 3, day) for day in (5, 6, 7)]


def test_a_relative_text_asks_for_its_node(ask):
    with pytest.raises(QueryError, match="give pb:date the page's node"):
        ask("pb:date('2 days ago')")


def test_the_tables_are_current():
    for name, text in cldr.files().items():
        assert (cldr.LIBRARY / name).read_text("utf-8") == text, "run python -m scripts.cldr"
