import json
import math
from datetime import UTC, date, datetime, time, timedelta, timezone
from decimal import Decimal

import pytest

from pagebase import Atomic, OutputError

DAY = Atomic("date", "2024-03-05")
INSTANT = Atomic("dateTime", "2024-03-05T10:00:00.5+02:00")
LOCAL = Atomic("dateTime", "2024-03-05T10:00:00")
LONG = Decimal("0.12345678901234567890123")
IN_UTC = datetime(2024, 3, 5, 8, 0, 0, 500_000)
TEXT = '\'; DROP TABLE "rows"; -- \\ \\N %s :x ? \r\n\\.\n\t😀 '

# A value, and what the drivers of SQLite, PostgreSQL and MariaDB read.
KEPT = [
    (TEXT, TEXT, TEXT, TEXT),
    ("00420", "00420", "00420", "00420"),
    ("", "", "", ""),
    (-(2**63), -(2**63), -(2**63), -(2**63)),
    (10**30 + 1, str(10**30 + 1), Decimal(10**30 + 1), Decimal(10**30 + 1)),
    (10**50 + 1, str(10**50 + 1), Decimal(10**50 + 1), str(10**50 + 1)),
    (
        Decimal(123456789012345 * 10**4),
        "1234567890123450000",
        *[Decimal("1234567890123450000")] * 2,
    ),
    (Decimal("4.55"), 4.55, Decimal("4.55"), Decimal("4.55")),
    (Decimal("1E-9"), 1e-9, Decimal("1E-9"), Decimal("1E-9")),
    (LONG, str(LONG), LONG, LONG),
    (0.1 + 0.2, 0.1 + 0.2, 0.1 + 0.2, 0.1 + 0.2),
    (1.5e300, 1.5e300, 1.5e300, 1.5e300),
    (-math.inf, -math.inf, -math.inf, "-INF"),
    (True, 1, True, 1),
    (DAY, "2024-03-05", date(2024, 3, 5), date(2024, 3, 5)),
    (Atomic("date", "-0044-03-15"), "-0044-03-15", "-0044-03-15", "-0044-03-15"),
    (LOCAL, LOCAL.text, datetime(2024, 3, 5, 10), datetime(2024, 3, 5, 10)),
    (INSTANT, "2024-03-05T08:00:00.500000+00:00", IN_UTC.replace(tzinfo=UTC), IN_UTC),
    (Atomic("time", "10:00:00"), "10:00:00", time(10), timedelta(hours=10)),
    (
        Atomic("time", "10:00:00+02:00"),
        "10:00:00+02:00",
        time(10, tzinfo=timezone(timedelta(hours=2))),
        "10:00:00+02:00",
    ),
    (Atomic("dayTimeDuration", "-PT2M"), "-PT2M", "-PT2M", "-PT2M"),
    (
        (TEXT, 2),
        *[json.dumps([TEXT, 2], ensure_ascii=False)],
        [TEXT, 2],
        json.dumps([TEXT, 2], ensure_ascii=False),
    ),
    ({"a": 1}, '{"a": 1}', '{"a": 1}', '{"a": 1}'),
]


def test_values_keep_their_types_and_serve_as_keys(target):
    row = {f"c{n}": case[0] for n, case in enumerate(KEPT)}
    rows = [row, dict.fromkeys(row)]
    notes = target.export(rows).notes
    assert any("'c5' is text" in note for note in notes) == (target.kind != "postgresql")
    expected = [case[1 + ["sqlite", "postgresql", "mariadb"].index(target.kind)] for case in KEPT]
    full, empty = target.rows()
    assert [(type(v), v) for v in full.values()] == [(type(v), v) for v in expected]
    assert set(empty.values()) == {None}
    for key in ([], list(row)):
        again = target.export(rows, key)
        assert (again.added, again.updated, again.kept, again.notes) == (0, 0, 0, ())


def test_nan_is_null_where_the_database_has_none(target):
    done = target.export([{"v": math.nan}, {"v": 1.5}])
    first, second = (row["v"] for row in target.rows())
    assert second == 1.5
    assert math.isnan(first) if target.kind == "postgresql" else first is None and done.notes


def comparable(value):
    if isinstance(value, str) and value.startswith("["):
        return json.loads(value)
    return Decimal(repr(value)) if isinstance(value, float) else value


# The value of a first run and of a later one, and what the table then has for both.
WIDENED = [
    (None, 5, None, 5),
    (1, 2.5, 1, Decimal("2.5")),
    (1, Decimal("2.25"), 1, Decimal("2.25")),
    (Decimal("1.5"), Decimal("2.125"), Decimal("1.5"), Decimal("2.125")),
    (Decimal("1.5"), 2.25, Decimal("1.5"), Decimal("2.25")),
    (2**60 + 1, 0.5, 2**60 + 1, Decimal("0.5")),
    (Decimal("1.5"), -2, Decimal("1.5"), -2),
    (1.5, 2, Decimal("1.5"), 2),
    (7, "007", "7", "007"),
    (0.1 + 0.2, "n/a", "0.30000000000000004", "n/a"),
    (0.5, 2**60 + 1, "0.5", str(2**60 + 1)),
    (Decimal("10.50"), "n/a", "10.5", "n/a"),
    (Decimal("1.5"), 10**90, "1.5", str(10**90)),
    (True, 2, "true", "2"),
    (DAY, "soon", "2024-03-05", "soon"),
    (LOCAL, INSTANT, LOCAL.text, INSTANT.text),
    (Atomic("dateTime", "2024-03-05T10:00:00Z"), DAY, "2024-03-05T10:00:00Z", DAY.text),
    ("a", 5, "a", "5"),
    ('a"', ("b", "c"), ['a"'], ["b", "c"]),
    (1, (2, 3), [1], [2, 3]),
    (False, (2, 3), [False], [2, 3]),
    (("a", "b"), "c", ["a", "b"], ["c"]),
]


def test_a_column_widens_and_loses_nothing(target):
    first, later = ({f"c{n}": case[at] for n, case in enumerate(WIDENED)} for at in (0, 1))
    target.export([{"k": 1, **first}], ["k"])
    target.run('CREATE UNIQUE INDEX mine ON "rows" (k)')
    done = target.export([{"k": 2, **later}], ["k"])
    assert any("changed the column 'c8' from" in note for note in done.notes)
    rows = [[comparable(v) for v in row.values()][1:] for row in target.rows()]
    assert list(zip(*rows, strict=True)) == [case[2:] for case in WIDENED]
    again = target.export([{"k": 2, **later}], ["k"])
    assert (again.updated, again.notes) == (0, ())
    with pytest.raises(Exception, match=r"(?i)unique|duplicate"):
        target.run('INSERT INTO "rows" (k) VALUES (1)')


def test_a_key_finds_its_row_after_its_type_changed(target):
    target.export([{"k": 1, "v": "old"}], ["k"])
    target.export([{"k": 1, "v": "new"}, {"k": "1b", "v": "new"}], ["k"])
    assert target.tuples() == [("1", "new"), ("1b", "new")]


def test_an_integer_past_64_bits_in_a_later_run(target):
    target.export([{"v": 1}])
    target.export([{"v": 2**70 + 1}])
    assert [int(row["v"]) for row in target.rows()] == [1, 2**70 + 1]


@pytest.fixture
def own_table(target):
    target.run(
        'CREATE TABLE "rows" (code varchar(5) PRIMARY KEY, price numeric(8,2), stock smallint '
        "CHECK (stock >= 0), since date, note varchar(20) DEFAULT 'none')",
        "INSERT INTO \"rows\" VALUES ('a', 1, 1, NULL, 'mine')",
    )
    return target


def test_the_users_table_keeps_its_types_defaults_and_other_columns(own_table):
    rows = [
        {"Code": "a", "Price": "4.50", "Stock": "", "Since": "2024-03-05", "new": True},
        {"Code": "b", "Price": "12", "Stock": "-0", "Since": None, "new": False},
    ]
    own_table.export(rows, ["Code"])
    a, b = own_table.tuples()
    assert (*a[:3], str(a[3]), *a[4:]) == ("a", 4.5, None, "2024-03-05", "mine", True)
    assert b == ("b", 12, 0, None, "none", False)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"stock": "007"}, "'stock' .* cannot hold '007'"),
        ({"stock": 1.5}, "cannot hold '1.5'"),
        ({"price": LONG}, "cannot hold '0.1234"),
        ({"since": "03/04/25"}, "cannot hold '03/04/25'"),
        ({"since": LOCAL}, "cannot hold '2024-03-05T10"),
        ({"stock": -1, "new": 1}, "(?i)constraint.*as it was"),
    ],
)
def test_what_the_users_table_cannot_hold_changes_nothing(own_table, row, message):
    before = own_table.rows()
    with pytest.raises(OutputError, match=message):
        own_table.export([{"code": "a", "note": "new"}, {"code": "b", **row}], ["code"])
    assert (own_table.rows(), own_table.tables()) == (before, ["rows"])


@pytest.mark.parametrize("target", ["postgresql", "mariadb"], indirect=True)
def test_what_a_server_would_silently_round_is_refused(target):
    single = "real" if target.kind == "postgresql" else "float"
    target.run(f'CREATE TABLE "rows" (a numeric(8,2), b varchar(2), c time(0), d {single})')
    for row in {"a": 1.005}, {"b": "ab "}, {"c": Atomic("time", "10:00:00.5")}, {"d": 16777217}:
        with pytest.raises(OutputError, match="cannot hold"):
            target.export([row])
    row = {"a": 1.25, "b": "ab", "c": Atomic("time", "10:00:00"), "d": 0.1}
    assert [target.export([row]).added for _ in range(2)] == [1, 0]


@pytest.mark.parametrize("target", ["postgresql"], indirect=True)
def test_postgresqls_own_types(target):
    target.run('CREATE TABLE "rows" (id uuid, tags text[], more json)')
    row = {"id": "0" * 32, "tags": ('a"\\', "NULL"), "more": {"x": 1}}
    assert [target.export([row], ["id"]).added for _ in range(2)] == [1, 0]
    assert target.tuples()[0][1:] == (['a"\\', "NULL"], {"x": 1})


@pytest.mark.parametrize("target", ["sqlite", "mariadb"], indirect=True)
def test_keys_are_exact_in_a_table_that_passes_over_case(target):
    type = "text COLLATE NOCASE" if target.kind == "sqlite" else "varchar(9) CHARSET latin1"
    target.run(
        f'CREATE TABLE "rows" (k {type}, v int)', "INSERT INTO \"rows\" VALUES ('é', 0), ('a', 0)"
    )
    target.export([{"k": k, "v": 1} for k in ("é", "A", "a ")], ["k"])
    assert target.tuples() == [("A", 1), ("a ", 1), ("a", 0), ("é", 1)]


@pytest.mark.parametrize("target", ["sqlite"], indirect=True)
def test_sqlite_keeps_what_refers_to_a_rebuilt_table(target):
    target.export([{"k": 1, "v": 1}], ["k"])
    target.run(
        "CREATE TABLE log (v)",
        'CREATE VIEW seen AS SELECT v FROM "rows"',
        'CREATE TRIGGER logs AFTER INSERT ON "rows" BEGIN INSERT INTO log VALUES (new.v); END',
    )
    target.export([{"k": 2, "v": "02"}], ["k"])
    assert (target.tuples("seen"), target.tuples("log")) == ([("02",), ("1",)], [("02",)])


@pytest.mark.parametrize("target", ["mariadb"], indirect=True)
def test_mariadb_names_the_statement_for_a_table_that_it_cannot_swap(own_table):
    own_table.run('CREATE TABLE sales (code varchar(5) REFERENCES "rows" (code))')
    rows = [{"code": "a", "new": 1}]
    with pytest.raises(OutputError, match="foreign keys") as refusal:
        own_table.export(rows, ["code"])
    own_table.run(str(refusal.value).splitlines()[-1])
    assert own_table.export(rows, ["code"]).updated == 1


@pytest.mark.parametrize("target", ["mariadb"], indirect=True)
def test_a_table_without_transactions_changes_whole_or_not_at_all(target):
    target.run(
        'CREATE TABLE "rows" (id int AUTO_INCREMENT PRIMARY KEY, k int, v tinyint, '
        "twice int AS (v * 2)) ENGINE = MyISAM AUTO_INCREMENT = 50",
        'ALTER TABLE "rows" ADD UNIQUE (v)',
    )
    target.export([{"k": 1, "v": 1}], ["k"])
    with pytest.raises(OutputError, match="Duplicate"):
        target.export([{"k": 1, "v": 2}, {"k": 2, "v": 2}], ["k"])
    assert (target.tuples(), target.tables()) == ([(50, 1, 1, 2)], ["rows"])


@pytest.mark.parametrize("target", ["mariadb"], indirect=True)
def test_an_sql_view_is_refused_by_name(target):
    target.run("CREATE TABLE stock (k int)", 'CREATE VIEW "rows" AS SELECT k FROM stock')
    with pytest.raises(OutputError, match="rows is an SQL view"):
        target.export([{"k": 1}], ["k"])
    assert target.tuples() == []
