import pytest

from pagebase import Database, QueryError
from tests.query.language.library.derived_pages import ANSWERS, fill


def test_the_functions_that_python_computes(address, tmp_path):
    with Database(tmp_path / "derived.pb") as db:
        fill(db)
        db.sync(str(address))
        assert {query: db.query(query, engine="basex").items for query in ANSWERS} == ANSWERS
        whole = "pb:data(collection()), pb:state(collection())"
        assert db.query(whole, engine="basex").items == db.query(whole).items
        with pytest.raises(QueryError, match="made or copied"):
            db.query("pb:data(<p/>)", engine="basex")
