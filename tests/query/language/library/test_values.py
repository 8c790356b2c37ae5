"""pb:number and pb:date."""

import random
from datetime import date, timedelta
from decimal import Decimal

import pytest

from pagebase import QueryError

NUMBERS = {
    "$1,299.50": "1299.5",
    "1.299,50 €": "1299.5",
    "−3": "-3",
    "1.2万": "12000",
    "$1,299": "1299",
    "£1.299": "1.299",
    "7,5": "7.5",
    "0.125": "0.125",
    "00420": "420",
    "123456789012345678901": "123456789012345678901",
    "1\u202f234\xa0567,89": "1234567.89",
    "CHF 1’234.50": "1234.5",
    "12,34,567": "1234567",
    "-.5": "-0.5",
    "No.5": "5",
    "It costs 5.": "5",
    "COVID-19": "19",
    "Price - 5": "5",
    "-US$ 5": "-5",
    "气温-3℃": "-3",
    "($1,234.50)": "-1234.5",
    "Reviews (12)": "12",
    "85 m²": "85",
    "1½": "1.5",
    "2E-3": "0.002",
    "5 eggs": "5",
    "1.2M views": "1200000",
    "$5m": "5000000",
    "5 m": "5",
    "5km": "5",
    "512B": "512",
    "5千克": "5",
    "１２３": "123",
    "٣٫٥": "3.5",
}
DATES = [
    "5 March 2024",
    "2024年3月5日",
    "2024/3/5",
    "March 5th, 2024",
    "the 5th of MARCH, 2024",
    "Tue, 05 Mar 2024 23:00:00 -0500",
    "Tue Mar 5 12:00:00 UTC 2024",
    "2024-03-05T23:00:00.5-05:00",
    "2024年03月05日10:30",
    "2024년 3월 5일",
    "２０２４．３．５",
    "20240305",
    "05-Mar-24",
    "mar. 5 mars 2024",
    "5 de marzo de 2024",
    "5\xa0марта 2024 г.",
    "Issue 12, March 5, 2024, 10 comments",
    "5 March 2024 (2024-03-05)",
]


def test_numbers(ask):
    found = ask("$texts ! pb:number(.)", texts=list(NUMBERS))
    assert dict(zip(NUMBERS, found, strict=True)) == {k: Decimal(v) for k, v in NUMBERS.items()}


def test_dates(ask):
    found = ask("$texts ! pb:date(.)", texts=DATES)
    assert dict(zip(DATES, found, strict=True)) == dict.fromkeys(DATES, date(2024, 3, 5))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("pb:number('N/A'), pb:number(()), pb:date('unknown'), pb:date(())", ""),
        ("pb:number(1.299), pb:date(xs:date('2024-03-05+01:00'))", "1.299 2024-03-05"),
        (
            "('en', 'de', 'de_CH', 'pt-BR', ',') ! pb:number('1,299', .)",
            "1299 1.299 1299 1.299 1.299",
        ),
        ("('en-GB', 'en-US', 'ja') ! pb:date('03/04/25', .)", "2025-04-03 2025-03-04 2003-04-25"),
        ("('%m/%d/%y %H:%M', '[D01]/[M01]/[Y]') ! pb:date('03/04/25', .)", "2025-03-04 2025-04-03"),
        ("pb:date('05032024', 'ddmmyyyy'), pb:date('1 Jan 69')", "2024-03-05 1969-01-01"),
    ],
)
def test_arguments(ask, query, expected):
    assert ask(query).dumps().split() == expected.split()


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("pb:number('Was 20, now 15')", "ambiguous: it holds several numbers"),
        ("pb:number('10³')", "ambiguous"),
        ("pb:number('1,299')", "may be 1299 or 1.299; give the locale"),
        ("pb:number('(12)')", "ambiguous.*parentheses"),
        ("pb:number('1.5', 'de')", "not a number with the decimal mark ','"),
        ("pb:number('1', 'xx')", "unknown locale 'xx'"),
        ("pb:date('03/04/25')", "ambiguous.*give a pattern or a locale"),
        ("pb:date('03/04/2025', 'en')", "ambiguous"),
        ("pb:date('5-7 March 2024')", "several dates"),
        ("pb:date('5 March to 7 April 2024')", "several dates"),
        ("pb:date('31 February 2024')", "not a day of the calendar"),
        ("pb:date('12/25/2024', 'de')", "in the order dmy"),
        ("pb:date('5 March 12:30')", "holds no date"),
        ("pb:date('14/06/2560')", "another calendar"),
    ],
)
def test_doubt_is_an_error(ask, query, message):
    with pytest.raises(QueryError, match=message):
        ask(query)


def test_an_error_points_at_the_call_and_names_the_page(page):
    with pytest.raises(QueryError) as raised:
        page("<p>1,299")("for $p in //p\nreturn pb:number($p)", engines=["auto"])
    assert (raised.value.position.line, raised.value.position.file) == (2, None)
    assert raised.value.page == "http://site.test/a/page?p=1"


@pytest.mark.parametrize(("locale", "marks"), [("en", ",."), ("de", ".,"), ("fr", "\u202f,")])
def test_written_numbers_come_back(ask, locale, marks):
    chance = random.Random(5)
    numbers = [
        Decimal(chance.randint(-(10**digits), 10**digits)).scaleb(-chance.randint(0, 4))
        for digits in chance.choices(range(1, 25), k=200)
    ]
    texts = [f"{number:,f}".translate(str.maketrans(",.", marks)) for number in numbers]
    assert list(ask("$texts ! pb:number(., $locale)", texts=texts, locale=locale)) == numbers


@pytest.mark.parametrize("pattern", ["%d/%m/%y", "%m-%d-%Y", "%Y.%m.%d", "%b %d, %Y", "%d %B %Y"])
def test_written_dates_come_back(ask, pattern):
    days = [date(1970, 1, 1) + timedelta(n) for n in random.Random(6).sample(range(35000), 100)]
    texts = [day.strftime(pattern) for day in days]
    assert list(ask("$texts ! pb:date(., $pattern)", texts=texts, pattern=pattern)) == days
