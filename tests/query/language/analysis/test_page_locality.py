"""Which expressions may run on a few pages at a time, and which give only each page's own nodes."""

import pytest

from pagebase.query.language.analysis.page_locality import gives_own_nodes, local_source
from tests.query.rewrite_fixtures import parsed

OWN_NODES = [
    "collection()",
    "pb:history('news')//a[1]/..",
    "collection()/(a | b)[last()]/.",
    "collection()/(a, root(.)/b)",
    "(collection()//a)[@id eq 'x']",
    "(collection()//a)[exists(b)]",
    "(collection()//a)[b[position() = last()]]",
]
LOCAL = [
    "collection()//a/string()",
    "collection()//a/concat(., $x)",
    "collection()//a/<b>{ $x }</b>",
    "collection()//a ! doc(@href)",
    "(collection()//a ! string())[starts-with(., 'x')]",
    "for $p in collection() let $n := count($p//a) where $n return $x",
    "for $p in collection() for tumbling window $w in $p/a start at $i when $i return $w",
]
# Two pages may lead to one node, which a path gives once.
LOCAL_IF_CLOSED = [
    "collection()//a/$x",
    "collection()//a/local:f(.)",
    "collection()//a/doc(@href)",
    "collection()//a/(@href ! doc#1(.))",
]
GLOBAL = [
    "(collection()//a)[1]",
    "(collection()//a)[$x]",
    "(collection()//a)[count(b)]",
    "(collection()//a)[local:contains(., 'x')]",
    "(collection()//a)[position() = 1]",
    "(collection()//a)[position#0() = 1]",
    "collection()//a/last()",
    "collection()//a ! (for $i in 1 return position())",
    "collection()/($x/a)/b",
    "collection()/(local:f(.)/a)/b",
    "collection()/(<a><b/></a>/b)/c",
    "(collection() ! a)/b",
    "collection(collection()/name)/a",
    "collection() ! count(collection())",
    "for $p at $i in collection() return $i",
    "for $p allowing empty in collection() return 1",
    "for $p in collection() count $i return $i",
    "for $p in collection() order by $p return $p",
    "for tumbling window $w in collection() start when true() return 1",
]


@pytest.mark.parametrize("query", [*OWN_NODES, *LOCAL, *LOCAL_IF_CLOSED, *GLOBAL])
def test_locality(query):
    expr = parsed(query).body
    assert bool(local_source(expr)) == (query in OWN_NODES + LOCAL)
    assert bool(local_source(expr, is_closed=True)) == (query not in GLOBAL)


@pytest.mark.parametrize("query", [*OWN_NODES, *LOCAL, *LOCAL_IF_CLOSED, *GLOBAL])
def test_own_nodes(query):
    is_own = query in OWN_NODES or query.startswith("collection(collection()")
    assert gives_own_nodes(parsed(query).body) == is_own


def test_a_predicate_that_lists_pages_keeps_the_nodes_but_needs_all_pages():
    expr = parsed("collection()//a[@href = collection()//b/@id]").body
    assert gives_own_nodes(expr)
    assert not local_source(expr)
