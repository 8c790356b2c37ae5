"""Node constructors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Ints, Mask, run_starts
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_atoms, evaluates
from pagebase.query.engines.columns.operators.constructor_names import (
    Names,
    names_of,
    namespaces_of,
    written_name,
)
from pagebase.query.engines.columns.plan.constructors import Constructor
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import joined, text_of
from pagebase.query.engines.columns.values.column import (
    Column,
    Nodes,
    Piece,
    Scalars,
    Strings,
    assemble,
    pieces_of,
)
from pagebase.query.engines.columns.values.constructed import (
    FRAGMENT,
    MARKUP,
    Attributes,
    Constructed,
    Construction,
    Origin,
    Template,
    is_filled,
    leaf_xml,
)
from pagebase.query.engines.columns.values.containers import MAP
from pagebase.query.engines.columns.values.entries import flattened
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.matching import KINDS
from pagebase.query.engines.columns.values.namespaces import Bindings
from pagebase.query.engines.columns.values.node_values import (
    name_parts,
    namespace_uris,
    string_values,
)
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.engines.columns.values.serializer import serialize
from pagebase.query.language.analysis.effects import constructs
from pagebase.query.language.syntax import tree
from pagebase.store.index.nodes import Kind


class _Attributes(NamedTuple):
    """As Attributes. `uris` is None if no name has a prefix."""

    names: Strings
    values: Sequences
    uris: Strings | None


@evaluates(tree.DirectElement)
def _direct(expr: tree.DirectElement, scope: Scope) -> Sequences:
    attributes = []
    for attribute in expr.attributes:
        names, uris = written_name(attribute.name, "attribute", scope.size)
        parts = [_value(part, scope) for part in attribute.parts]
        values = parts[0] if len(parts) == 1 else texts.concatenated(parts, scope.size)
        each = singles(_attribute_values(names, values))
        attributes.append(_Attributes(names, each, uris if attribute.name.uri else None))
    own = written_name(expr.name, "element", scope.size)
    return _elements(own, expr.namespaces, attributes, expr.content, scope)


@evaluates(Constructor)
def _computed(expr: Constructor, scope: Scope) -> Sequences:
    names = names_of(expr, scope)
    if expr.kind == "element":
        return _elements(names, expr.namespaces, [], (expr.content,), scope, is_direct=False)
    if expr.kind == "document":
        return documents_of(evaluate(expr.content, scope), scope)
    kind, atoms = KINDS.get(expr.kind, Kind.TEXT), evaluate_atoms(expr.content, scope)
    values = joined(atoms.with_items(text_of(atoms.items)), " ")
    if kind == Kind.ATTRIBUTE:
        values = _attribute_values(names.lexicals, values)
    elif kind == Kind.COMMENT:
        _refuse(values, "--|-$", "XQDY0072")
    elif kind == Kind.INSTRUCTION:
        _refuse(values, r"\?>", "XQDY0026")
        values = values.map(pc.ascii_ltrim_whitespace)
    made = singles(Constructed(Construction(values.texts, names.lexicals, None, kind, names.uris)))
    return made.keep(atoms.any_of()) if kind == Kind.TEXT else made


def documents_of(value: Sequences, scope: Scope) -> Sequences:
    attributes, content = _split(value, scope)
    if attributes:
        failing = attributes[1].values.any_of()
        raise Failed("an attribute in a document", "XPTY0004", iterations=failing)
    nameless = Strings.repeated("", value.size)
    template = Template(value.size, (), [content], [Origin.MADE])
    return singles(Constructed(Construction(template, nameless, None, Kind.DOCUMENT, nameless)))


def _refuse(values: Strings, pattern: str, code: str) -> None:
    failing = values.measure(lambda own: pc.match_substring_regex(own, pattern))
    if failing.any():
        raise Failed("text that would end its comment or instruction", code, iterations=failing)


def _value(part: tree.Expr, scope: Scope) -> Strings:
    if isinstance(part, tree.DirectText):
        return Strings.repeated(part.text, scope.size)
    atoms = evaluate_atoms(part, scope)
    return joined(atoms.with_items(text_of(atoms.items)), " ")


def _attribute_values(names: Strings, values: Strings) -> Strings:
    if names.constant == "xml:id":
        return values.map(texts.normalize_space)
    if names.constant is None and "xml:id" in names.compact().dictionary.to_pylist():
        raise Declined("xml:id as a computed name")
    return values


def _elements(
    names: Names,
    declared: Bindings,
    attributes: list[_Attributes],
    parts: Sequence[tree.Expr],
    scope: Scope,
    *,
    is_direct: bool = True,
) -> Sequences:
    written_count = len(attributes)
    content: list[Sequences] = []
    origins: list[Origin] = []
    for part in parts:
        if isinstance(part, tree.DirectText):
            content.append(singles(Strings.repeated(part.text, scope.size)))
            origins.append(Origin.MADE)
            continue
        value = evaluate(part, scope)
        found, own = _split(value, scope)
        if found:
            _check_order(found[0], found[1].values, own, content)
            attributes.append(found[1])
        if len(own.items):
            content.append(own)
            origins.append(_origin(part, is_direct))
    if len(attributes) > written_count:
        _check_distinct(attributes, scope.size)
    prefixed = [(it.values, Names(it.names, it.uris)) for it in attributes if it.uris is not None]
    template = Template(
        scope.size,
        [Attributes(each.names, each.values) for each in attributes],
        content,
        origins,
        *namespaces_of(declared, names, prefixed),
    )
    return singles(Constructed(Construction(template, names.lexicals, uris=names.uris)))


def _origin(part: tree.Expr, is_direct: bool) -> Origin:
    if is_direct and isinstance(part, tree.DirectElement):
        return Origin.NESTED
    return Origin.MADE if constructs(part) else Origin.COPIED


def _split(value: Sequences, scope: Scope) -> tuple[tuple[Ints, _Attributes] | None, Sequences]:
    """The attributes, with the number of other items before each, and the rest as content."""
    value, forest = flattened(value), scope.run.forest
    is_atomic = np.zeros(len(value.items), np.bool_)
    is_attribute = is_atomic.copy()
    content: list[Piece] = []
    attributes: list[Piece] = []
    for places, items in pieces_of(value.items) if len(value.items) else ():
        if isinstance(items, Strings | Scalars):
            is_atomic[places] = True
            content.append((places, text_of(items)))
            continue
        for at, kind, nodes in _by_kind(places, items, forest):
            if kind == Kind.ATTRIBUTE:
                is_attribute[at] = True
                attributes.append((at, nodes))
            else:
                content.append((at, _copied(kind, nodes, scope)))
    if is_atomic.any() and value.has_several:
        follows_one = is_atomic & ~run_starts(value.iterations)
        follows_one[1:] &= is_atomic[:-1]
        content = [(at, _spaced(items, follows_one[at])) for at, items in content]
    if not attributes:
        return None, value.with_items(assemble(content))
    before = (~is_attribute).cumsum() - ~is_attribute
    rest = assemble([(before[at], items) for at, items in content])
    own = [(at - before[at], _attribute_parts(nodes, forest)) for at, nodes in attributes]
    names, values = (_strings([(at, parts[index]) for at, parts in own]) for index in (0, 1))
    uris = None
    if texts.contains(names.dictionary, ":").any():
        uris = _strings([(at - before[at], _uris(nodes, forest)) for at, nodes in attributes])
    found = _Attributes(names, Sequences(value.size, value.iterations[is_attribute], values), uris)
    others = Sequences(value.size, value.iterations[~is_attribute], rest)
    return (before[is_attribute], found), others


def _by_kind(
    places: Ints, items: Column, forest: Forest
) -> list[tuple[Ints, int, Nodes | Constructed]]:
    if isinstance(items, Constructed):
        return [(places, items.kind, items)]
    if not isinstance(items, Nodes):
        raise Declined(f"{'a map' if items.type == MAP else 'a function'} in a constructor")
    kinds = forest.kinds(items.ids)
    present = np.flatnonzero(np.bincount(kinds)).tolist()
    groups = [(kind, np.flatnonzero(kinds == kind)) for kind in present]
    return [(places.take(at), kind, items.take(at)) for kind, at in groups]


def _copied(kind: int, nodes: Nodes | Constructed, scope: Scope) -> Column:
    forest = scope.run.forest
    if kind == Kind.TEXT:
        return (
            nodes.xml if isinstance(nodes, Constructed) else forest.read(nodes.ids, string_values)
        )
    if isinstance(nodes, Nodes):
        xml = serialize(forest, nodes.ids, scope.run.deadline)
    elif kind == Kind.ELEMENT and nodes.construction.template:
        return nodes
    else:
        xml = nodes.xml if kind <= Kind.ELEMENT else leaf_xml(kind, nodes.names, nodes.xml)
    return xml.typed(FRAGMENT if kind == Kind.DOCUMENT else MARKUP)


def _spaced(items: Column, follows_one: Mask) -> Column:
    if not follows_one.any():
        return items
    assert isinstance(items, Strings)
    return texts.concatenated([texts.either(follows_one, " ", ""), items], len(items))


def _strings(pieces: Sequence[Piece]) -> Strings:
    strings = assemble(pieces)
    assert isinstance(strings, Strings)
    return strings


def _attribute_parts(nodes: Column, forest: Forest) -> tuple[Strings, Strings]:
    if isinstance(nodes, Constructed):
        return nodes.names, nodes.xml
    ids = forest.ids_of(nodes)
    return forest.read(ids, name_parts), forest.read(ids, string_values)


def _uris(nodes: Column, forest: Forest) -> Strings:
    if isinstance(nodes, Constructed) and nodes.construction.uris is not None:
        return nodes.construction.uris.take(nodes.places)
    return forest.read(forest.ids_of(nodes), namespace_uris)


def _check_order(
    before: Ints, attributes: Sequences, own: Sequences, earlier: Sequence[Sequences]
) -> None:
    """`before` has, for each attribute, the index in `own` of the first item after it."""
    firsts = own.offsets.take(attributes.iterations)
    is_late = np.zeros(attributes.size, np.bool_)
    if (before > firsts).any():
        filled = np.append(0, is_filled(own).cumsum())
        is_late |= attributes.any_of(filled.take(before) > filled.take(firsts))
    for part in earlier:
        is_late |= attributes.any_of() & part.any_of(is_filled(part))
    if is_late.any():
        raise Failed("an attribute after other content", "XQTY0024", iterations=is_late)


def _check_distinct(attributes: Sequence[_Attributes], size: int) -> None:
    def expanded(own: _Attributes) -> Strings:
        if own.uris is None:
            return own.names
        locals = own.names.map(lambda names: pc.replace_substring_regex(names, "^.*:", " "))
        return texts.concatenated([own.uris, locals], len(locals))

    if len(attributes) == 1 and not attributes[0].values.has_several:
        return
    codes, distinct = Strings.join(list(map(expanded, attributes))).distinct()
    keys = np.concatenate([each.values.iterations for each in attributes]) * len(distinct) + codes
    keys.sort()
    if len(repeats := keys[~run_starts(keys)]):
        failing = np.zeros(size, np.bool_)
        failing[repeats // len(distinct)] = True
        raise Failed("two attributes with one name", "XQDY0025", iterations=failing)
