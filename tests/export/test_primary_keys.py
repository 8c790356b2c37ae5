import pytest
from sqlalchemy import inspect

from tests.export.targets import plain


@pytest.fixture
def export(db, target):
    db.create()

    def run(rows, key="id", **how):
        db.view_save("teas", rows, key=key)
        return db.export("teas", plain(target.url), accept=True, **how)

    return run


def primary_key(target):
    target.engine.dispose()  # Its connections may have another SQL mode by now.
    return inspect(target.engine).get_pk_constraint("teas")["constrained_columns"]


def maps(*ids):
    return ", ".join(f"map {{ 'id': {id}, 'n': {n} }}" for n, id in enumerate(ids))


def test_a_new_table_has_the_view_s_key_also_after_that_widens(export, target):
    export(maps(1, 2))
    assert primary_key(target) == ["id"]
    done = export(maps("'1'", "'a'", "'A'", "'a '"))
    assert (primary_key(target), done.added, done.kept) == (["id"], 3, 1)


def test_a_key_of_several_columns(export, target):
    export(maps("'a'", "'a'"), key=["id", "n"])
    assert primary_key(target) == ["id", "n"]


@pytest.mark.parametrize(("rows", "key"), [(maps(1, "()"), "id"), (maps(1, 1), "n")])
def test_the_key_goes_rather_than_refuse_rows(export, target, rows, key):
    export(maps(1))
    done = export(rows, key)
    assert (done.added, primary_key(target)) == (1, [])
    assert done.notes[0].startswith("dropped the primary key")
    assert export(rows, key).added == 0


def test_a_series_has_none(export, target):
    export(maps(1), append=True)
    assert primary_key(target) == []
