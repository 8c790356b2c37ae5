import pytest

from tests.visual.styled_site import rendered_database


@pytest.mark.parametrize("step", ["pb:text(.)", "pb:text(.) || count(analyze-string(., '(a)\\1'))"])
def test_the_workers_know_the_layouts(cluster, small_parts, tmp_path_factory, step):
    db, _ = rendered_database(tmp_path_factory.getbasetemp())
    query = f"for $page in collection() return $page//body ! ({step})"
    assert list(db.query(query, cluster=cluster.address)) == list(db.query(query, engine="saxon"))
