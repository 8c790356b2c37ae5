"""A cluster gives the answers that one machine gives."""

from random import Random

import pytest

from pagebase import Database
from pagebase.errors import QueryError
from pagebase.query.language.parameters import query_parameters
from pagebase.query.language.prepare import prepare
from pagebase.query.running import blame
from pagebase.query.running.cluster import excerpt, on_columns
from tests.manual import ROOT
from tests.query.engines.columns import sites
from tests.query.engines.columns.compare import exact, thresholds, variables_of
from tests.query.engines.columns.queries import Writer
from tests.query.running.cluster.rig import same_on

ON_WORKERS = "on 2 workers of the cluster at tcp://127.0.0.1:"
DEPTH = "declare function local:depth($n) { max((0, $n/* ! (local:depth(.) + 1))) };"


@pytest.mark.parametrize(
    "query",
    [
        "collection()//a",
        "collection()//*/@* ! (., string(.), 1, 2.5, 1e0, true())",
        "count(collection()//div)",
        "distinct-values(collection()//@class), min(collection()//@n), max(collection()//@price)",
        "collection() ! (pb:url(.), pb:fetched(.), pb:checked(.), base-uri(.))",
        "pb:history() ! pb:url(.)",
        "collection()//a ! pb:link(.)",
        "collection()//p ! map { 'node': ., 'all': [@*, <b>{ @n }</b>], 'map': map { 'a': 1 } }",
        "collection()//p ! <row>{ . }</row>",
        "(collection()//p ! <row><b>{ string(@n) }</b></row>/b) ! (., .., name(..))",
        "for $p in collection()//p let $r := <r><b/></r> let $b := $r/b"
        " order by $p/@n return ($b/.. is $r, $r, $p)",
        "let $x := <x><y/></x> return (collection() ! ($x, $x/y)) ! (. is $x or .. is $x)",
        "let $first := (collection()//b)[1] return collection()//b ! (. is $first, pb:url($first))",
        "for $e in collection()//* group by $n := name($e) order by $n return (count($e), $e[1])",
        "collection()//@n ! format-number(number(.), '000.0')",
        "collection()//@href ! doc-available(resolve-uri(., base-uri(.)))",
        "for $p in collection() return doc(doc(pb:url($p)) ! pb:url(.))/*/name()",
        "collection() ! count(uri-collection())",
        "for $p in collection() return pb:search(string(($p//p)[1]) || ' OR NOT x')[1]/*/name()",
        "collection()//p ! (try { xs:integer(@class) } catch * { $err:code })",
        "collection()//p ! random-number-generator(1)?permute(node())[1]/..",
        "let $bad := xs:integer('x') return collection()//none ! $bad",
        f"{DEPTH} collection() ! local:depth(.)",
        "let $fs := (1, 2) ! substring(?, .) return collection()//p ! (for $f in $fs return $f(.))",
        "reverse(for $p in collection()//p let $r := <r>{$p/@n}</r>/@n"
        " return function($n) { $p/name(), $r, $n }) ! .(1)",
    ],
)
def test_values_of_every_kind_come_back(cluster, site, query):
    plan = same_on(cluster, site, query, stream=True)
    assert plan.startswith("engine: columns") and ON_WORKERS in plan


@pytest.mark.parametrize(
    "query",
    [
        "collection() ! (pb:url(.), pb:fetched(.), local:depth(.), .)",
        "for $p in pb:history() order by local:depth($p), pb:url($p) return pb:url($p)",
        "sum(collection('pages')//div ! local:depth(.))",
    ],
)
@pytest.mark.usefixtures("all_declined")
def test_saxon_takes_its_page_local_part_on_the_workers(cluster, site, query):
    plan = same_on(cluster, site, DEPTH + query)
    assert plan.startswith("engine: saxon") and ON_WORKERS in plan


@pytest.mark.parametrize("start", ["", DEPTH])
def test_a_deeply_nested_query(cluster, site, start):
    last = "local:depth(.)" if start else "0"
    same_on(cluster, site, f"{start} collection() ! ({'count(*) + ' * 150}{last})")


def test_extremes_of_parts_are_those_of_the_whole(cluster, site):
    for values in ("//@n", "//@n ! (xs:integer(.), 2.5)", "//@class ! number(.)", "//none"):
        for name in ("min", "max", "count", "distinct-values"):
            query = f"{name}(collection(){values})"
            answer = site.query(query, cluster=cluster.address).items
            assert exact(answer) == exact(site.query(query, engine="saxon").items), query


def test_a_view_runs_there(cluster, site):
    site.view_save("sizes", "collection() ! map { 'url': pb:url(.), 'size': count(.//*) }")
    run = site.view_run("sizes", cluster=cluster.address)
    assert list(run) == list(site.view_run("sizes")) and ON_WORKERS in run.plan


def test_an_error_names_its_line_and_page(cluster, site):
    errors = []
    for address in (None, cluster.address):
        with pytest.raises(QueryError) as caught:
            site.query("collection()//@class ! xs:integer(.)", cluster=address)
        errors.append(caught.value)
    assert errors[1].page and errors[1].position
    assert (errors[1].code, errors[1].position) == (errors[0].code, errors[0].position)


def test_a_worker_asks_for_what_its_task_did_not_bring(cluster, site, monkeypatch):
    monkeypatch.setattr(excerpt, "_COLUMN_READ_BY", {})
    same_on(cluster, site, "collection() ! (pb:url(.), pb:checked(.))")


@pytest.mark.usefixtures("all_declined")
def test_the_plan_says_when_saxon_ran_on_the_client(cluster, site):
    assert "whole query on the client" in same_on(
        cluster, site, DEPTH + "local:depth(collection()[1]) + count(collection())"
    )


def test_the_plan_says_what_ran_where(cluster, site, monkeypatch):
    plan = same_on(cluster, site, "collection()//@n ! math:atan(number(.))")
    assert plan.count("on the workers, batch to Saxon") == 1
    assert "all ran on the client" in same_on(cluster, site, "1 + 1")
    monkeypatch.setattr(on_columns, "LARGEST_SHARED_BYTES", 10_000)
    join = "let $all := 1 to 10000 return collection()//@n[number(.) = $all]"
    assert "on the client, as each" in same_on(cluster, site, join)


@pytest.mark.parametrize("options", [{"as_of": "2024-03-04"}, {"collection": "pages"}])
def test_the_view_of_the_database_holds_on_the_workers(cluster, site, options):
    same_on(cluster, site, "collection() ! (pb:url(.), count(.//*))", **options)
    same_on(cluster, site, DEPTH + "collection() ! local:depth(.)", **options)


def test_the_shipped_queries(cluster, db, small_parts):
    db.add(ROOT / "examples/university", base_url="https://university.example/")
    db.add(ROOT / "examples/university-update", base_url="https://university.example/")
    plans = []
    for file in sorted((ROOT / "queries").glob("*.xq")):
        names = query_parameters(prepare(file.read_text(), file=file))
        variables = {"word": "robot"} if "word" in names else {}
        plans.append(same_on(cluster, db, None, file=file, variables=variables))
    assert sum(ON_WORKERS in plan for plan in plans) > len(plans) * 0.7


def outcome(db, query, **options):
    variables = variables_of(query)
    result = db.query(query, variables=variables, **options)
    return exact(result.items), result.plan


@pytest.mark.parametrize("seed", range(2))
def test_random_queries(cluster, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(blame, "needed_pages", lambda *_: [])
    random, on_workers = Random(seed), 0
    with Database(tmp_path / "random.pb") as db:
        sites.fill(db, random, 15)
        for _ in range(5):
            with thresholds(random):
                for query in (Writer(random).query().query for _ in range(25)):
                    try:
                        local, _ = outcome(db, query, timeout=2)
                    except QueryError:
                        continue
                    remote, plan = outcome(db, query, cluster=cluster.address)
                    assert remote == local, query
                    on_workers += ON_WORKERS in plan
    assert on_workers > 50
