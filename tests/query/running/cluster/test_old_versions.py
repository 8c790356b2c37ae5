"""Workers index for themselves the old versions that no segment holds."""

import pytest

from tests.loading import put
from tests.query.running.cluster.rig import same_on


@pytest.fixture
def changed(db):
    for month in range(1, 5):
        for name in "ab":
            put(db, f"http://site.test/{name}", f"{name} {month}", at=f"2024-0{month}-01")
    db.compact()
    return db


def test_on_columns(cluster, changed):
    assert "workers of the cluster" in same_on(cluster, changed, "pb:history()//p ! (., string())")
    query = "collection()//p/string()"
    assert list(changed.query(query, cluster=cluster.address, as_of="2024-02-02")) == ["a 2", "b 2"]


@pytest.mark.usefixtures("all_declined")
def test_on_saxon(cluster, changed):
    plan = same_on(cluster, changed, "pb:history()//p ! string()")
    assert plan.startswith("engine: saxon") and "workers of the cluster" in plan
