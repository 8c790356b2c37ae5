"""Tables as variables."""

from datetime import date

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pagebase import UsageError
from pagebase.rows.items import Atomic, from_python

COLUMNS = {"code": ["a", None], "rate": [1.5, None], "day": [date(2024, 3, 5), None]}
COLUMNS |= {"tags": [["x", "y"], []]}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_a_table_is_a_sequence_of_maps(make):
    assert from_python(make(COLUMNS)) == (
        {"code": "a", "rate": 1.5, "day": Atomic("date", "2024-03-05"), "tags": ["x", "y"]},
        {"code": None, "rate": None, "day": None, "tags": []},
    )


@pytest.mark.parametrize("make", [pd.Series, pl.Series, pa.array])
def test_a_column_is_a_sequence(make):
    assert from_python(make(["a", None, "b"])) == ("a", "b")


def test_pandas_keeps_a_named_index_and_mixed_columns():
    frame = pd.DataFrame({"id": [1, "A2"], 7: pd.array([3, None], "Int64")}).set_index("id")
    assert from_python(frame) == ({"id": 1, "7": 3}, {"id": "A2", "7": None})
    assert from_python(frame[:0]) is None
    with pytest.raises(UsageError, match="two columns named 'a'"):
        from_python(pd.DataFrame([[1, 2]], columns=["a", "a"]))


@pytest.mark.parametrize("engine", ["columns", "saxon"])
def test_a_query_looks_up_in_it(db, engine):
    db.create()
    found = db.query(
        "$rates[?code = 'a']?rate * 2", variables={"rates": pl.DataFrame(COLUMNS)}, engine=engine
    )
    assert found.items == [3]
