"""The client computes the trees of pb:data and the like, and the workers read their index."""

import pytest

from tests.query.language.library.derived_pages import ANSWERS, fill


@pytest.mark.usefixtures("small_parts")
def test_on_columns(cluster, db):
    fill(db)
    results = {query: db.query(query, cluster=cluster.address) for query in ANSWERS}
    assert {query: result.items for query, result in results.items()} == ANSWERS
    assert "workers of the cluster" in results["collection() ! sum(pb:data(.)/price)"].plan


@pytest.mark.usefixtures("all_declined")
def test_on_saxon(cluster, db):
    fill(db)
    result = db.query("collection() ! string(pb:data(.)/name)", cluster=cluster.address)
    assert result.items == ["a", "b", "c"]
    assert result.plan.startswith("engine: saxon") and "workers of the cluster" in result.plan
