import random
from collections import Counter
from decimal import Decimal

import pytest

from pagebase.errors import NotFoundError, UsageError
from pagebase.rows.spool import batches_of
from pagebase.views import diff


def differences(old, new, key):
    return diff.Changes(batches_of(old), batches_of(new), key).items


def test_shows_old_and_new_values_by_key(db, shop):
    assert len(db.view_run("prices").changes()) == 0
    with pytest.raises(NotFoundError, match="nothing to compare"):
        db.view_diff("prices")
    shop.stock([1, 4], price="<span class=price>$1{}</span>")
    db.remove(shop.url(2))
    run, diff = db.view_run("prices"), db.view_diff("prices")
    assert [list(row.values()) for row in diff] == [
        ["changed", shop.url(1), "price", Decimal("4.5"), Decimal("14.5")],
        ["added", shop.url(4), None, None, {"name": "Matcha north", "price": Decimal("17.5")}],
        ["removed", shop.url(2), None, {"name": "Darjeeling north", "price": Decimal("5.5")}, None],
    ]
    assert list(diff.items[0]) == ["change", "url", "column", "old", "new"]
    assert run.changes().items == diff.items
    assert diff.counts() == {"added": 1, "removed": 1, "changed": 1}


def test_choosing_the_runs(db, shop):
    runs = []
    for number in range(4, 8):
        runs.append(db.view_run("prices"))
        shop.stock([number])

    def added(*numbers, **keywords):
        return db.view_diff("prices", *numbers, **keywords).counts()["added"]

    assert (added(), added(2), added(1, 3), added(4, 1)) == (1, 2, 2, 0)
    assert [added(since=time) for time in ("2020-01-01", runs[1].time, "2999-01-01")] == [3, 2, 0]
    assert "name" in db.view_diff("prices", key="name").items[0]
    with pytest.raises(UsageError, match="the key 'cost' is not a column"):
        added(key="cost")
    with pytest.raises(NotFoundError, match="no run 9"):
        added(9)


def test_without_a_key():
    def changes(old, new):
        return [(row["change"], row["old"], row["new"]) for row in differences(old, new, ())]

    assert changes(["a", "b", "b"], ["c", "b", "a"]) == [
        ("added", None, {"value": "c"}),
        ("removed", {"value": "b"}, None),
    ]
    assert changes([{"url": "u", "n": 1}], [{"url": "u", "n": 2}]) == [("changed", 1, 2)]
    nan = float("nan")
    assert changes([{"a": [nan], "b": None, "c": 1}], [{"c": 1, "a": [float("nan")]}]) == []


@pytest.mark.parametrize("key", [(), ("k",), ("k", "new")])
def test_the_differences_turn_the_old_rows_into_the_new(key):
    generator = random.Random(1)

    def rows():
        count = generator.randrange(6)
        return [{name: generator.randrange(3) for name in ("k", "new", "v")} for _ in range(count)]

    def cells(records):
        return Counter(
            (*(row[k] for k in key), name, value)
            for row in records
            for name, value in row.items()
            if name not in key or name == "k"
        )

    for _ in range(300):
        old, new = rows(), rows()
        left = cells(old)
        for line in differences(old, new, key):
            label = {name: line["key new" if name == "new" else name] for name in key}
            for side, update in (("old", left.subtract), ("new", left.update)):
                if line["change"] == "changed":
                    update([(*label.values(), line["column"], line[side])])
                elif line[side] is not None:
                    update(cells([label | line[side]]))
        assert left == cells(new)
        assert differences(old, generator.sample(old, len(old)), key) == []


def test_a_run_in_lines_of_json_is_compared_with_one_in_packed_columns(db, shop):
    rows = "for $n in {} return <r n='{{$n}}'><text>{{{}}}</text></r>"
    db.view_save("both", rows.format("1 to 600", "'a'"), key="n")
    db.view_run("both", engine="saxon")
    db.view_save("both", rows.format("2 to 601", "'a', 'b'[$n = 7]"), key="n")
    db.view_run("both", engine="columns")
    assert [tuple(row.values()) for row in db.view_diff("both").items] == [
        ("changed", "7", "text", "a", "a b"),
        ("added", "601", None, None, {"text": "a"}),
        ("removed", "1", None, {"text": "a"}, None),
    ]
