"""A given variable that the query has no use for is a slip."""

import pytest
from click.testing import CliRunner

from pagebase import UsageError
from pagebase.cli import main

LIMITED = "declare variable $limit external := 10; xs:integer($limit)"


@pytest.fixture(autouse=True)
def page(db, tmp_path):
    (tmp_path / "a.html").write_text("<p>a")
    db.add(tmp_path / "a.html")


@pytest.mark.parametrize("engine", ["auto", "columns", "saxon", "basex"])
@pytest.mark.parametrize("name", ["limt", "LIMIT"])
def test_a_mistyped_name_is_refused_with_the_right_one(db, engine, name):
    line = ["query", str(db.path), LIMITED, "--var", f"{name}=3", "--engine", engine]
    done = CliRunner().invoke(main, line)
    assert (done.exit_code, done.stdout) == (2, "")
    assert f"no parameter ${name}; it has $limit. Did you mean $limit?" in done.stderr


@pytest.mark.parametrize("query", ["1", "for $n in 1 return $n", "1 (: $n :)", "'$n'"])
def test_a_name_that_is_only_bound_or_mentioned_is_no_parameter(db, query):
    with pytest.raises(UsageError, match=r"no parameter \$n; it has none"):
        db.query(query, variables={"n": 3})


def test_a_query_takes_the_parameters_of_its_modules_and_views(db, tmp_path):
    db.view_save("inner", LIMITED)
    db.view_save("outer", "pb:view('inner')")
    (tmp_path / "m.xqm").write_text("module namespace m = 'm'; declare variable $m:n external;")
    query = f"import module namespace m = 'm' at '{tmp_path}/m.xqm'; pb:view('outer'), $m:n, $own"
    given = {"limit": 3, "m:n": 4, "own": 5}
    assert db.query(query, variables=given).items == [3, 4, 5]
    with pytest.raises(UsageError, match=r"Did you mean \$limit"):
        db.query(query, variables=given | {"limits": 1})
