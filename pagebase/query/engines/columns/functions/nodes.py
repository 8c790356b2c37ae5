"""Functions on nodes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pagebase.arrays import Ints, Mask
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.navigation.document_order import in_document_order
from pagebase.query.engines.columns.navigation.steps import take_step
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import or_empty_string
from pagebase.query.engines.columns.values.column import STRING, URI, Nodes, Strings
from pagebase.query.engines.columns.values.node_values import name_parts
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree
from pagebase.store.index.nodes import NodeName


def _name(part: Callable[[NodeName], str], type: str, scope: Scope, value: Sequences) -> Strings:
    forest = scope.run.forest
    ids = forest.ids_of(value.optional().items)
    names = forest.read(ids, partial(name_parts, part=part))
    return or_empty_string(value.with_items(names)).typed(type)


function("name($node)")(partial(_name, lambda name: name.lexical, STRING))
function("local-name($node)")(partial(_name, lambda name: name.local, STRING))
function("namespace-uri($node)")(partial(_name, lambda name: name.uri, URI))


@function("root($node)")
def _root(scope: Scope, value: Sequences) -> Sequences:
    forest = scope.run.forest
    return value.with_items(Nodes(forest.roots(forest.ids_of(value.optional().items))))


@function("has-children($node)")
def _has_children(scope: Scope, value: Sequences) -> Mask:
    return take_step(value.optional(), tree.Step("child", tree.KindTest("node")), scope).any_of()


def _spans(scope: Scope, value: Sequences) -> tuple[Sequences, Ints, Ints]:
    """The nodes in order, with their subtrees' bounds on one line for all iterations."""
    forest = scope.run.forest
    nodes = in_document_order(scope.size, value.iterations, forest.ids_of(value.items), forest)
    ids, lift = forest.ids_of(nodes.items), nodes.iterations * (forest.node_count + 1)
    return nodes, ids + lift, forest.ends(ids) + lift


@function("outermost($nodes)")
def _outermost(scope: Scope, value: Sequences) -> Sequences:
    nodes, starts, stops = _spans(scope, value)
    return nodes.keep(starts >= np.append(0, np.maximum.accumulate(stops))[:-1])


@function("innermost($nodes)")
def _innermost(scope: Scope, value: Sequences) -> Sequences:
    nodes, starts, stops = _spans(scope, value)
    return nodes.keep(stops <= np.append(starts, np.iinfo(np.int64).max)[1:])
