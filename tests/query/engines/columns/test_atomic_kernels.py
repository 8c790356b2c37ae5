"""Derived types, dates, maps, arrays and JSON run on columns alone, and give Saxon's answers."""

import json
from random import Random

import pytest

from pagebase import Database
from pagebase.query.engines.columns import declined
from tests.query.engines.columns.compare import exact

CASES = [
    ("sum(('18446744073709551615', '1') ! xs:integer(.)) idiv 2 - 1", "9223372036854775807"),
    ("(9223372036854775807 + 1) ! (. instance of xs:integer, . gt 1)", "true true"),
    ("sum(xs:byte(1)) instance of xs:byte", "true"),
    ("(xs:int(1), 1, xs:byte(1) + 0) ! (. instance of xs:long)", "true false false"),
    (
        "('127', '128', '99999999999999999999', ' +1 ') ! (. castable as xs:byte)",
        "true false false true",
    ),
    (
        "for $n in ('300', 'x', '7') return try { xs:unsignedByte($n) } catch err:FORG0001 { 0 }",
        "0 0 7",
    ),
    ("distinct-values((xs:int(1), 1, 1e0, xs:float(1), xs:token(' a '), 'a'))", "1 a"),
    (
        "xs:float('0.1') * 3, xs:float(16777217), xs:float('62298.1875')",
        "0.3 1.6777216E7 62298.187",
    ),
    ("sum((1, 2.5, xs:int(3))), max((1, 2.5e0)), sum((), 'none')", "6.5 2.5 none"),
    ("xs:date('2024-01-31') + xs:yearMonthDuration('P1M')", "2024-02-29"),
    ("xs:date('2024-03-01') - xs:date('2024-02-01+02:00')", "P29DT2H"),
    (
        "xs:dateTime('2023-12-31T24:00:00-00:00'), xs:duration('-P14MT90.50S')",
        "2024-01-01T00:00:00Z -P1Y2MT1M30.5S",
    ),
    (
        "sort(('10:00:00Z', '11:00:00+02:00', '09:30:00') ! xs:time(.))",
        "11:00:00+02:00 09:30:00 10:00:00Z",
    ),
    ("('2023-02-29', '2024-02-29', 'soon') ! (. castable as xs:date)", "false true false"),
    ("xs:dayTimeDuration('PT90M') div xs:dayTimeDuration('PT1H')", "1.5"),
    (
        "xs:gYearMonth(xs:date('2024-03-05')), days-from-duration(xs:duration('-PT50H'))",
        "2024-03 -2",
    ),
    (
        "format-date(xs:date('2021-01-03'), '[FNn,*-3] [D1o] [MNn] [Y01], week [W]')",
        "Sun 3rd January 21, week 53",
    ),
    (
        "format-number(2.675e0, '0.00'), format-number(-1234567, '#,##0')",
        "2.68 -1,234,567",
    ),
    (
        "format-integer(1999, 'I'), format-integer(28, 'a'), format-integer(7, '001')",
        "MCMXCIX ab 007",
    ),
    ("round(2.675e0, 2), round(-0.125e0, 2), round-half-to-even(1250, -2)", "2.67 -0.12 1200"),
    (
        "encode-for-uri('é /~'), codepoints-to-string(reverse(string-to-codepoints('a😀')))",
        "%C3%A9%20%2F~ 😀a",
    ),
    (
        "QName('u', 'p:a') eq QName('u', 'q:a'), prefix-from-QName(xs:QName('local:a'))",
        "true local",
    ),
    ("map { 1: 'a', xs:date('2024-03-05'): 'b' }?(1.0, '1', xs:date('2024-03-05Z'))", "a"),
    ("map:merge((1, 2, 1) ! map { .: position() }, map { 'duplicates': 'combine' })?1", "1 3"),
    ("map { 'a': 1, 'b': 2 } => map:put('a', 3) => map:remove('b') => map:find('a')", "3"),
    ("[1, (2, 3)] => array:insert-before(2, 4) => array:reverse() => array:tail()", "4 1"),
    ("""parse-json('{"a": [1, null, "\\u00e9"], "a": 2}')?a?*""", "1 é"),
    ("count(distinct-values((//b ! current-dateTime(), current-dateTime())))", "1"),
]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    page = tmp_path_factory.mktemp("atomic") / "a.xml"
    page.write_text("<r><b/><b/></r>")
    with Database(page.with_name("db")) as db:
        db.add(page)
        yield db


def on_both(site, query, **variables):
    ours, theirs = (
        site.query(query, engine=it, variables=variables) for it in ("columns", "saxon")
    )
    assert "Saxon" not in ours.plan
    assert exact(ours.items) == exact(theirs.items)
    return ours.items


@pytest.mark.parametrize(("query", "expected"), CASES)
def test_the_answer_is_the_specified_one(site, query, expected):
    assert on_both(site, f"string-join(({query}), ' ')") == [expected]


def test_numbers_have_saxons_last_digit(site):
    random = Random(1)
    numbers = [random.random() * random.choice((1, 1, 10, 300, -5, 1e-9)) for _ in range(500)]
    query = """$numbers ! (math:log(.), math:log10(.), math:exp(.), math:pow(., 2), round(., 3),
        xs:float(.), format-number(., '#.0##'), xs:integer(. * 1000) div 7)"""
    assert len(on_both(site, query, numbers=numbers)) == 4000


def test_a_large_map_is_not_copied_for_each_lookup(site, monkeypatch):
    monkeypatch.setattr(declined, "MAX_ITEMS", 10_000)
    query = """declare function local:at($map as map(xs:integer, item()), $key) { $map($key) };
        let $doubles := map:merge((1 to 2000) ! map { .: 2 * . })
        return sum(for $n in 1 to 3000 return local:at(($doubles, map {})[$n mod 2 + 1], $n))"""
    assert on_both(site, query) == [2 * sum(range(2, 2001, 2))]


def test_a_batch_to_saxon_sees_the_same_time(site):
    query = "format-dateTime(current-dateTime(), '[f000001]'), current-dateTime()"
    fraction, now = site.query(query).items
    assert now.text.removesuffix("Z").partition(".")[2].ljust(6, "0") == fraction


def test_json_ld_is_read_and_mended_without_saxon(site, capsys):
    texts = [json.dumps({"@graph": [{"a": "&eacute;"}]}), '{"a": 1.10,} {"a": "\\\'"}', "{"]
    scripts = "<p>{ $texts ! <script type='application/ld+json'>{ . }</script> }</p>"
    assert len(on_both(site, f"pb:json-ld({scripts})?a", texts=texts)) == 3
    notes = capsys.readouterr().err.splitlines()
    assert len(notes) == 4
    assert set(notes[:2]) == set(notes[2:])
