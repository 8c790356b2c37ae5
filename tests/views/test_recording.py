import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from decimal import Decimal

import pytest

from pagebase import Atomic, Node
from pagebase.errors import ChecksFailedError, NotFoundError, StoreError
from pagebase.rows.batch import Batch
from pagebase.store.catalog import run_frames
from pagebase.views import row_format
from pagebase.views.runs import evaluation

ATOMS = [
    *("", "007", 'a\n"b\\\u2028𠀀', 0, -1, 2**63, -(10**5000), True, False),
    *(Decimal("1.50"), Decimal("1E+30"), 0.1, -0.0, 1e300, float("nan"), float("-inf")),
    *(Atomic("date", "2024-03-05"), Atomic("date", "2024-03-06Z"), Atomic("anyURI", "")),
]
NODES = [Node("element", "a", "<a>b</a>"), Node("element", "a", "<a/>"), Node("text", "", "x")]


def spelled(value):
    """With every type, and equal for two NaNs."""
    if type(value) in (list, tuple, dict):
        return type(value), [*map(spelled, value.items() if type(value) is dict else value)]
    return type(value), hex(value) if type(value) is int else repr(value)


def test_any_rows_come_back_exactly():
    generator = random.Random(1)

    def item(depth):
        size = generator.randrange(3)
        match generator.randrange(6) if depth else 2:
            case 0:
                return [value(depth - 1) for _ in range(size)]
            case 1:
                return {generator.choice(["a", "b", 1]): value(depth - 1) for _ in range(size)}
        return generator.choice(ATOMS + NODES)

    def value(depth):
        return generator.choice([None, item(depth), item(depth), (item(depth), item(depth))])

    for _ in range(600):
        pools = {name: [value(2), item(0), item(0)][: generator.randint(1, 3)] for name in "xyz"}
        maps = [{name: generator.choice(pool) for name, pool in pools.items()} for _ in range(4)]
        ragged = [dict(generator.sample([*row.items()], generator.randrange(4))) for row in maps]
        batches = [maps, ragged, [item(2) for _ in range(generator.randint(1, 3))]]
        data = b"".join(row_format.encode(Batch.of(batch)) for batch in batches)
        pieces = [data[start : start + 50] for start in range(0, len(data), 50)]
        assert spelled([it.items() for it in row_format.decode(pieces)]) == spelled(batches)


def test_the_first_format_stays_readable():
    lines = (
        '{"maps":{"n":{"values":[1,null]},"p":{"tag":["decimal"],"values":["1.50",null]},'
        '"d":{"tag":["atomic","date"],"values":[null,"2024-03-05"]}}}\n'
        '{"items":{"values":[["map",["k",["sequence",true,["double","inf"]]]],'
        '["array",["integer","7"],null],["node","element","a","<a/>"]]}}\n'
    )
    assert [it.items() for it in row_format.decode([lines.encode()])] == [
        [
            {"n": 1, "p": Decimal("1.50"), "d": None},
            {"n": None, "p": None, "d": Atomic("date", "2024-03-05")},
        ],
        [{"k": (True, float("inf"))}, [7, None], Node("element", "a", "<a/>")],
    ]


@pytest.fixture
def daily(db, shop, monkeypatch):
    """Runs a view of 3,000 rows, in several frames, of which one changes each day."""
    monkeypatch.setattr(run_frames, "PIECE_BYTES", 1 << 16)
    generator = random.Random(1)
    shop.put({"all": "".join(f"<li>{generator.randbytes(20).hex()}" for _ in range(3000))})

    def run(day):
        text = f"if ($n = {day}) then 'day {day}' else string($li)"
        query = f"for $li at $n in //li return map {{ 'n': $n, 'text': {text} }}"
        db.view_save("list", query, key="n")
        return db.view_run("list")

    return run


def test_a_run_like_the_last_takes_little_room(db, daily):
    runs = [daily(1)]
    first = db.info().run_bytes
    runs += map(daily, range(2, 8))
    assert db.info().run_bytes - first < first / 10
    assert all(db.view_rows("list", run=run.number).items == run.items for run in runs)


def test_erasing_old_rows_keeps_later_ones_and_the_checks(db, daily):
    runs = list(map(daily, range(1, 5)))
    assert db.compact(drop_history=True).erased_runs == 0
    report = db.compact(drop_runs_before=runs[1].time)
    assert (report.erased_runs, report.kept_runs, db.check().problems) == (2, 2, ())
    assert [db.view_rows("list", run=n).items for n in (3, 4)] == [runs[2].items, runs[3].items]
    with pytest.raises(NotFoundError, match="were erased"):
        db.view_diff("list", 1)
    db.compact(drop_runs=True)
    assert db.info().run_bytes < 1500
    db.remove(match="all")
    with pytest.raises(ChecksFailedError, match=r"3,000 to 0; see https://north\.test/all"):
        db.view_run("list")
    db.compact(drop_runs=True, drop_history=True)
    assert b"all.html" not in (db.path / "pagebase.sqlite").read_bytes()


def test_a_run_survives_the_erasure_of_its_base(db, daily, monkeypatch):
    daily(1)
    commit = evaluation.DraftRun.commit

    def late_commit(draft, store):
        db.compact(drop_runs=True)
        commit(draft, store)

    monkeypatch.setattr(evaluation.DraftRun, "commit", late_commit)
    assert daily(2).items == db.view_rows("list").items


def test_check_finds_damaged_rows_and_runs_go_on(db, daily):
    daily(1)
    with closing(sqlite3.connect(db.path / "pagebase.sqlite")) as catalog, catalog:
        catalog.execute("UPDATE run_frames SET frame = substr(frame, 1, 900) WHERE position = 1")
    assert "run 1 of the view 'list'" in db.check().problems[0]
    with pytest.raises(StoreError, match="--drop-runs"):
        db.view_rows("list")
    assert daily(2).items == db.view_rows("list").items
    db.compact(drop_runs=True)
    assert db.check().problems == ()


def test_a_killed_run_leaves_nothing(db, shop):
    db.view_run("prices")
    script = """
import os, sys, pagebase
from pagebase.store.catalog import run_frames
insert = run_frames.insert
run_frames.insert = lambda *given: (insert(*given), os.kill(os.getpid(), 9))
pagebase.Database(sys.argv[1]).view_run("prices")"""
    assert subprocess.run([sys.executable, "-c", script, db.path]).returncode == -signal.SIGKILL
    assert (db.view_run("prices").number, db.check().problems) == (2, ())
