"""Operators and kernels are imported when a query first needs them."""

import subprocess
import sys

import pytest

from pagebase import Database
from pagebase.query.engines.columns import evaluator, loading
from pagebase.query.engines.columns.functions import registry

COLUMNS = "pagebase.query.engines.columns"


def test_the_table_of_homes_lists_what_is_registered():
    loading.load_all()
    registered = {kind.__name__ for kind in evaluator._handlers}
    registered |= {registry.label_of(name) for name, _ in registry._functions}
    listed = {name for names in loading.HOMES.values() for name in names.split()}
    assert {name for name in registered if name.startswith("pb:")} <= listed <= registered


@pytest.mark.parametrize(
    "query",
    [
        "//a[starts-with(@href, 'x')]/normalize-space()",
        "for $a in //a order by $a/@href return <a n='{count($a/*)}'>{string($a)}</a>",
        "//a ! map { 'text': pb:text(.), 'target': pb:link(@href) }",
    ],
)
def test_a_plain_query_imports_nothing_that_it_does_not_need(query, tmp_path):
    (tmp_path / "a.html").write_text("<a href=x>link</a>")
    with Database(tmp_path / "db") as db:
        db.add(tmp_path / "a.html")
    code = "import sys, pagebase.cli as c; c.main(standalone_mode=False); print(*sys.modules)"
    command = [sys.executable, "-c", code, "query", tmp_path / "db", query]
    output = subprocess.check_output(command, text=True)
    assert "link" in output.rsplit("\n", 2)[0]
    slow = {"pyarrow.compute", "numpy.ma", "pandas", "pagebase.store.index.indexer"}
    assert set(output.split()) & {*slow, f"{COLUMNS}.functions.tables"} == set()
