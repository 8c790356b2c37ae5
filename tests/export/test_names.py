import random

import pytest

from pagebase.export.sql.names import column_names

AWKWARD = [
    *("Name", "name", "NAME", "order", "", " ", "a ", "é", "É", "e", "İ", "i", "ı", "ß", "ss"),
    *(
        "100%",
        "%s",
        "%(x)s",
        ":x",
        "a:b",
        "?",
        "$1",
        'q"q',
        "q'q",
        "q`q",
        "b\\",
        "a.b",
        ".a",
        "[x]",
    ),
    *('x"); DROP TABLE "rows"; --', "*/ /*", "line\nbreak", "😀", "😁", "0", "1"),
    *("x" * 70 + "a", "x" * 70 + "b", "名" * 30, "名" * 31, "名" * 64),
    *("xmin", "ctid", "rowid", "DB_ROW_ID", "row_place", "row_copy", "digest", "place", "t", "s"),
]


@pytest.mark.parametrize("key", [["100%", 'q"q', "", ".a"], []])
def test_every_name_gets_a_column_of_its_own_and_finds_it_again(target, key):
    row = {name: n for n, name in enumerate(AWKWARD)}
    target.export([{name: row[name] for name in key} or row], key)
    target.export([row], key)
    [stored] = target.rows()
    assert sorted(stored.values()) == list(row.values())
    assert all(stored[name] == row[name] for name in ("Name", "order", "100%", ":x", "q`q", "b\\"))
    changed = {name: n if name in key else f"n{n}" for name, n in reversed(row.items())}
    target.export([changed], key, prune=True)
    assert target.rows() == [{c: n if AWKWARD[n] in key else f"n{n}" for c, n in stored.items()}]


def test_awkward_table_names(target):
    names = ["a b", "100%s", ":x", "q\"`'\\", "a.b", "t", "s", "x" * 70 + "a", "x" * 70 + "b"]
    names += ["名" * 60, "sqlite_master", "pg_class", "pagebase_stage", "😀", "a "]
    for name in names:
        target.export([{"k": 1, "v": 1}], ["k"], table=name)
        done = target.export([{"k": 1, "v": name, "w": 2}], ["k"], table=name)
        assert target.tuples(done.table) == [(1, name, 2)]
    assert len(target.tables()) == len(names)
    assert set(names[:7]) < set(target.tables())


def test_a_name_keeps_its_column_whichever_others_a_run_has():
    chance = random.Random(5)
    columns = column_names(AWKWARD, [], lambda name: 0 < len(name.encode()) < 64)
    assert len({column.lower() for column in columns.values()}) == len(AWKWARD)
    for _ in range(50):
        some = chance.sample(AWKWARD, 8)
        assert column_names(some, columns.values(), bool) == {name: columns[name] for name in some}
