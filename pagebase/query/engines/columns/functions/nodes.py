"""Functions on nodes."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pagebase.arrays import Ints, Mask, texts_from
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.navigation.document_order import in_document_order
from pagebase.query.engines.columns.navigation.steps import take_step
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import or_empty_string, text_of, textual
from pagebase.query.engines.columns.values.column import (
    BOOLEAN,
    INTEGER,
    QNAME,
    STRING,
    URI,
    Column,
    Nodes,
    Scalars,
    Strings,
    map_types,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.namespaces import uris_in
from pagebase.query.engines.columns.values.node_values import name_parts, string_values
from pagebase.query.engines.columns.values.python_items import sequences_from
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.engines.columns.values.serializer import declarations_in_scope
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import XML, is_ncname
from pagebase.store.index.nodes import Kind, NodeName
from pagebase.store.snapshot import Snapshot


def _names(part: Callable[[NodeName], str], scope: Scope, nodes: Column) -> Strings:
    forest = scope.run.forest

    def of_one_type(own: Column) -> Strings:
        if isinstance(own, Constructed) and (uris := own.construction.uris):
            pairs = texts.concatenated([own.names, " ", uris.take(own.places)], len(own))
            codes, distinct = pairs.distinct()
            names = (_parsed(own.kind, *text.split(" ", 1)) for text in distinct.to_pylist())
            return Strings(texts_from(map(part, names)), codes)
        return forest.read(forest.ids_of(own), partial(name_parts, part=part))

    return text_of(map_types(nodes, of_one_type))


def _parsed(kind: int, lexical: str, uri: str) -> NodeName:
    prefix, _, local = lexical.rpartition(":")
    return NodeName(kind, uri, local, prefix)


def _name(part: Callable[[NodeName], str], type: str, scope: Scope, value: Sequences) -> Strings:
    names = _names(part, scope, value.optional().items)
    return or_empty_string(value.with_items(names)).typed(type)


function("name($node)")(partial(_name, lambda name: name.lexical, STRING))
function("local-name($node)")(partial(_name, lambda name: name.local, STRING))
function("namespace-uri($node)")(partial(_name, lambda name: name.uri, URI))


def _qname(name: NodeName) -> str:
    return name.local and f"{{{name.uri}}}{name.lexical}"


@function("node-name($node)")
def _node_name(scope: Scope, value: Sequences) -> Sequences:
    names = _names(_qname, scope, value.optional().items)
    return value.with_items(names.typed(QNAME)).keep(names.measure(texts.byte_lengths) > 0)


@function("generate-id($node)")
def _generate_id(scope: Scope, value: Sequences) -> Strings:
    ids = scope.run.forest.ids_of(value.optional().items)
    is_remote = not isinstance(scope.run.snapshot, Snapshot)
    if is_remote and ids.max(initial=0) >= scope.run.forest.stored_count:
        raise Declined("the identity of a node that a worker made")
    numbers = text_of(Scalars(ids, INTEGER))
    return or_empty_string(value.with_items(texts.concatenated(["n", numbers], len(ids))))


@function("nilled($node)")
def _nilled(scope: Scope, value: Sequences) -> Sequences:
    forest = scope.run.forest
    is_element = forest.kinds(forest.ids_of(value.optional().items)) == Kind.ELEMENT
    return value.with_items(Scalars(np.zeros(len(is_element), np.bool_), BOOLEAN)).keep(is_element)


@function("lang($language as xs:string?, $node)")
def _lang(scope: Scope, wanted: Strings, value: Sequences) -> Mask:
    forest = scope.run.forest
    nodes = value.with_items(Nodes(forest.ids_of(value.required())))
    above = take_step(nodes, tree.Step("ancestor-or-self", tree.NameTest(None, None)), scope)
    marks = take_step(above, tree.Step("attribute", tree.NameTest(XML, "lang")), scope)
    nearest = marks.window(marks.counts - 1, marks.counts)
    found = forest.read(forest.ids_of(nearest.items), string_values).tolist()
    pairs = zip(found, wanted.take(nearest.iterations).tolist(), strict=True)
    return nearest.any_of(
        np.array([f"{own}-".lower().startswith(f"{it}-".lower()) for own, it in pairs], np.bool_)
    )


def _bindings(scope: Scope, value: Sequences) -> tuple[Ints, list[dict[str, str]]]:
    """Which namespaces each iteration's element has in scope, as an index into the list."""
    forest = scope.run.forest
    ids = forest.ids_of(value.required())
    if (failing := forest.kinds(ids) != Kind.ELEMENT).any():
        raise Failed("a node that is not an element", "XPTY0004", iterations=failing)
    codes, distinct = forest.read(ids, declarations_in_scope).distinct()
    return codes, [{**uris_in(text), "xml": XML} for text in distinct.to_pylist()]


@function("in-scope-prefixes($element)")
def _in_scope_prefixes(scope: Scope, value: Sequences) -> Sequences:
    codes, bindings = _bindings(scope, value)
    return sequences_from([list(each) for each in bindings]).gather(codes)


@function("namespace-uri-for-prefix($prefix as xs:string?, $element)")
def _uri_for_prefix(scope: Scope, prefixes: Strings, value: Sequences) -> Sequences:
    codes, bindings = _bindings(scope, value)
    pairs = zip(codes.tolist(), prefixes.tolist(), strict=True)
    uris = texts_from(bindings[code].get(prefix, "") for code, prefix in pairs)
    return singles(Strings(uris, None, URI)).keep(texts.byte_lengths(uris) > 0)


@function("resolve-QName($name as xs:anyAtomicType?, $element)")
def _resolve_qname(scope: Scope, names: Sequences, value: Sequences) -> Sequences:
    codes, bindings = _bindings(scope, value)

    def resolved(code: int, lexical: str) -> str:
        prefix, colon, local = lexical.rpartition(":")
        if not is_ncname(local) or (colon and not (prefix and prefix in bindings[code])):
            raise Declined("a name that cannot be resolved")
        return f"{{{bindings[code].get(prefix, '')}}}{lexical}"

    found = map(resolved, codes.take(names.iterations).tolist(), textual(names.items).tolist())
    return names.with_items(Strings(texts_from(found), None, QNAME))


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
    ids, lift = forest.ids_of(nodes.items), nodes.iterations << forest.id_bits(nodes.size)
    return nodes, ids + lift, forest.ends(ids) + lift


@function("outermost($nodes)")
def _outermost(scope: Scope, value: Sequences) -> Sequences:
    nodes, starts, stops = _spans(scope, value)
    return nodes.keep(starts >= np.append(0, np.maximum.accumulate(stops))[:-1])


@function("innermost($nodes)")
def _innermost(scope: Scope, value: Sequences) -> Sequences:
    nodes, starts, stops = _spans(scope, value)
    return nodes.keep(stops <= np.append(starts, np.iinfo(np.int64).max)[1:])
