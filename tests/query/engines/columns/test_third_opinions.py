"""Faults are put into the engines, to see whose side BaseX and elementpath take."""

import shutil
from random import Random

import pytest

from benchmarks.basex import DEBIAN_JAR
from pagebase import Database
from pagebase.query.engines.columns.functions import registry
from pagebase.query.engines.saxon import engine as saxon
from pagebase.query.language.syntax.names import FN, Name
from tests.query.engines.columns import compare, sites
from tests.query.engines.columns.queries import Phrase
from tests.query.engines.columns.third_opinions import ThirdOpinions
from tests.requirements import absent


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The verdict on a query, and its last two lines."""
    if not (DEBIAN_JAR.exists() and shutil.which("java")):
        absent("apt-get install basex")
    folder = tmp_path_factory.mktemp("opinions")
    with Database(folder / "site.pb") as db, ThirdOpinions(db, folder / "basex") as opinions:
        sites.fill(db, Random(1), 15)

        def judged(query, **options):
            verdict = compare.judge(db, query, **options)
            detail = compare.with_opinions(db, query, verdict, options, opinions).detail
            return verdict.kind, *detail.splitlines()[-2:]

        yield judged


@pytest.fixture
def faulty_columns(monkeypatch):
    """reverse() changes nothing."""
    key = Name(FN, "reverse"), 1
    assert registry.is_known(*key)
    faulty = registry._functions[key]._replace(kernel=lambda _scope, items: items)
    monkeypatch.setitem(registry._functions, key, faulty)


def test_both_side_with_saxon_against_a_faulty_kernel(report, faulty_columns):
    kind, basex, elementpath = report("reverse(collection('pages') ! count(.//*[@n]))")
    assert kind == "different"
    assert basex.startswith("basex agrees with saxon: ")
    assert elementpath.startswith("elementpath agrees with saxon: ")


def test_both_side_with_columns_against_a_faulty_saxon(report, monkeypatch):
    read = saxon.read_result
    monkeypatch.setattr(
        saxon, "read_result", lambda text: [0 if it == 7 else it for it in read(text)]
    )
    assert report("(3 + 4, map { 'a': (1, 2.5) })") == (
        "different",
        "basex agrees with auto: 2 items: ['7', {'a': ['1', '2.5']}]",
        "elementpath agrees with auto: 2 items: ['7', {'a': ['1', '2.5']}]",
    )


def test_an_error_is_an_opinion(report, faulty_columns):
    assert report("1 idiv reverse((1, 0))[1]") == (
        "skipped an error",
        "basex agrees with saxon: an error",
        "elementpath agrees with saxon: an error",
    )


@pytest.mark.parametrize(
    ("query", "options", "basex_start", "elementpath_start"),
    [
        ("reverse((<a>1</a>, 2))", {}, "basex agrees", "elementpath has no opinion"),
        ("reverse(pb:history())", {}, "basex has no opinion", "elementpath has no opinion"),
        ("reverse((1, 2))", {"as_of": "2024-03-04"}, "basex has no opinion", "elementpath agrees"),
    ],
)
def test_one_that_cannot_run_the_query_says_so(
    report, faulty_columns, query, options, basex_start, elementpath_start
):
    _, basex, elementpath = report(query, **options)
    assert basex.startswith(basex_start)
    assert elementpath.startswith(elementpath_start)


def test_a_run_prints_the_opinions_with_the_difference(report, faulty_columns, monkeypatch, capsys):
    monkeypatch.setattr(compare, "operation", lambda _: Phrase("operation", ("reverse((1, 2))",)))
    monkeypatch.setattr("sys.argv", ["compare", "--cases", "1", "--operations", "1"])
    assert compare.main()
    assert capsys.readouterr().out.splitlines()[1:5] == [
        "auto: 2 items; from item 1: [1, 2]",
        "saxon: 2 items; from item 1: [2, 1]",
        "basex agrees with saxon: 2 items: ['2', '1']",
        "elementpath agrees with saxon: 2 items: ['2', '1']",
    ]
