import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest

from pagebase import Atomic, OutputError, UsageError
from pagebase.export.sql import tables
from tests.export.targets import NOON


def pairs(*tuples):
    return [{"k": k, "v": v} for k, v in tuples]


def counts(done):
    return done.added, done.updated, done.kept, done.removed


def test_rows_are_added_updated_and_kept_or_pruned(target):
    assert counts(target.export(pairs(("a", 1), ("b", 2), ("c", 3)), ["k"])) == (3, 0, 0, 0)
    later = pairs(("a", 1), ("b", None), ("d", 4))
    done = target.export(later, ["k"])
    assert counts(done) == (1, 1, 1, 0)
    assert "1 added, 1 updated, 1 kept that the view no longer has" in str(done)
    assert target.tuples() == [("a", 1), ("b", None), ("c", 3), ("d", 4)]
    assert counts(target.export(later, ["k"], prune=True)) == (0, 0, 0, 1)
    assert target.tuples() == [("a", 1), ("b", None), ("d", 4)]
    assert target.tables() == ["rows"]


def test_keys_are_exact_however_long_and_may_be_null(target):
    long = "https://site.example/" + "".join(random.Random(1).choices("abcdefgh", k=20_000))
    keys = ["a", "A", "á", "a ", "ß", "ss", "", " ", None, "NULL", "😀", "😁", long, long + "x"]
    target.export([{"k": k, "v": "x"} for k in keys[::2]], ["k"])
    done = target.export([{"k": k, "v": "x "} for k in keys], ["k"])
    assert counts(done) == (7, 7, 0, 0)
    assert Counter(target.tuples()) == Counter((k, "x ") for k in keys)


def test_the_parts_of_a_key_do_not_run_together(target):
    keys = [("a,b", "c"), ("a", "b,c"), (None, "a"), ("a", None), (None, None), ("a','b", "c")]
    rows = [{"x": x, "y": y} for x, y in keys]
    target.export(rows[::2], ["x", "y"])
    assert counts(target.export(rows, ["x", "y"])) == (3, 0, 0, 0)
    assert Counter(target.tuples()) == Counter(keys)


def test_a_repeated_key_is_refused(target):
    with pytest.raises(OutputError, match="2 rows have the key k = 'a'"):
        target.export(pairs(("a", 1), ("b", 1), ("a", 2)), ["k"])
    assert target.tables() == []
    target.export(pairs(("a", 1)), ["k"])
    with pytest.raises(OutputError, match="2 rows have the key k = 'b'"):
        target.export([{"k": "b", "new": 1}, {"k": "b", "new": 2}], ["k"], prune=True)
    assert (target.tables(), target.tuples()) == (["rows"], [("a", 1)])


def test_without_a_key_a_new_column_does_not_make_new_rows(target):
    target.export([{"k": "a"}, {"k": "a"}, {"k": "b"}])
    assert counts(target.export(pairs(("a", 1), ("a", 1), ("b", 2)))) == (0, 3, 0, 0)
    assert target.tuples() == [("a", 1), ("a", 1), ("b", 2)]


@pytest.mark.parametrize("key", [["k"], []])
def test_random_runs_leave_what_a_model_predicts(target, key):
    chance, model = random.Random(3), Counter()
    for _ in range(12):
        names = ["a", "A", "a ", None, "", "b'\\"]
        keys = (chance.sample if key else chance.choices)(names, k=chance.randint(1, 6))
        run = Counter((k, chance.choice([1, None])) for k in keys)
        prune = chance.random() < 0.4
        old = Counter({r: n for r, n in model.items() if r[0] not in keys}) if key else model - run
        done = target.export(pairs(*run.elements()), key, prune=prune)
        assert (done.removed if prune else done.kept) == old.total()
        assert done.added == (run + old).total() - model.total()
        model = run if prune else run + old
        assert Counter(target.tuples()) == model


@pytest.mark.parametrize("key", [["k"], ["k", "v"], []])
def test_reading_the_table_ends_as_comparing_in_the_database_does(target, monkeypatch, key):
    chance, outcomes = random.Random(5), []
    compare = tables.merge_by_comparing

    def only_for_one(server, table, *arguments, **options):
        outcomes.append(compare(server, table, *arguments, **options) if table == "read" else None)
        return outcomes[-1]

    monkeypatch.setattr(tables, "merge_by_comparing", only_for_one)
    monkeypatch.setattr("pagebase.export.sql.sqlite._ROWS_PER_BATCH", 3)
    pools = {
        "v": [Decimal("1.50"), Decimal("2"), Decimal("-0.125")],
        "x": [0.0, -0.0, 0.1 + 0.2, 1e300],
        "on": [True, False, None],
        "at": [Atomic("dateTime", f"2024-03-05T10:00:00{end}") for end in ("Z", ".5+01:00")],
        "day": [Atomic("date", "2024-03-05"), None],
        "text": ["", "é ", 'É\n"\\𠀀', None],
    }
    rows = [{"k": k} | {name: pool[0] for name, pool in pools.items()} for k in range(12)]
    for _ in range(8):
        for row, name in zip(chance.sample(rows, 4), chance.sample(list(pools), 4), strict=True):
            row[name] = chance.choice(pools[name])
        run, prune = (chance.sample if key else chance.choices)(rows, k=10), chance.random() < 0.7
        done = [target.export(run, key, table=name, prune=prune) for name in ("read", "sent")]
        assert counts(done[0]) == counts(done[1])
        assert Counter(target.tuples("read")) == Counter(target.tuples("sent"))
    assert sum(map(bool, outcomes)) > 3 or target.kind == "postgresql"


@pytest.mark.parametrize("edit", ["x\x1fy", "", "b "])
def test_a_value_that_was_edited_in_the_table_is_put_right(target, edit):
    rows = pairs((1, "a"), (2, "b"), (3, None))
    target.export(rows, ["k"])
    target.run(f"UPDATE \"rows\" SET v = '{edit}' WHERE k > 1")
    assert counts(target.export(rows, ["k"])) == (0, 2, 0, 0)
    assert sorted(target.tuples()) == [(1, "a"), (2, "b"), (3, None)]


def test_a_column_that_every_row_lacks_is_emptied_but_not_those_of_others(target):
    target.export([{"k": 1, "sale": "yes"}], ["k"])
    target.export([{"k": 1, "stock": 5}], ["k"], view="stocks", table="rows")
    target.run('ALTER TABLE "rows" ADD note text', "UPDATE \"rows\" SET note = 'mine'")
    target.export([{"k": 1}], ["k"])
    assert target.rows() == [{"k": 1, "sale": None, "stock": 5, "note": "mine"}]


def test_a_run_without_rows(target):
    assert "no table was made" in target.export([]).notes[0]
    target.export([], ["k"])
    assert target.rows() == []
    target.export(pairs((1, 2)), ["k"])
    assert target.tuples() == [(1, 2)]
    assert counts(target.export([], ["k"])) == (0, 0, 1, 0)
    assert counts(target.export([], ["k"], prune=True)) == (0, 0, 0, 1)


def test_each_run_is_appended_once_with_its_time(target):
    later = NOON + timedelta(microseconds=1)
    assert target.export(pairs(("a", 1)), ["k"], append=True).added == 1
    assert target.export([{"k": "a", "w": 2}], ["k"], append=True, time=later).added == 1
    for time in (NOON, later):
        assert target.export(pairs(("a", 1)), ["k"], append=True, time=time).repeated
    assert [(str(row.pop("run_time"))[11:26], row) for row in target.rows()] == [
        ("12:00:00.000250", {"k": "a", "v": 1, "w": None}),
        ("12:00:00.000251", {"k": "a", "v": None, "w": 2}),
    ]
    with pytest.raises(UsageError, match="series of runs"):
        target.export(pairs(("a", 1)), ["k"], prune=True)


def test_appending_to_the_users_table_beside_a_column_named_like_the_time(target):
    target.run('CREATE TABLE "rows" (run_time integer)', 'INSERT INTO "rows" VALUES (1)')
    target.export([{"run_time": 90}], append=True)
    assert [(row["run_time"], bool(row["run_time_"])) for row in target.rows()] == [
        (1, False),
        (90, True),
    ]


def test_exports_at_the_same_time_take_turns(target):
    rows = pairs(*((n, n) for n in range(500)))
    with ThreadPoolExecutor(4) as pool:
        done = list(pool.map(lambda _: target.export(rows, ["k"]), range(4)))
    assert sorted(each.added for each in done) == [0, 0, 0, 500]
    assert len(target.rows()) == 500
