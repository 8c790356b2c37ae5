"""Element constructors. They write XML text, which is what most of their elements are for."""

from collections.abc import Sequence

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Mask, texts_from, to_arrow
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_atoms, evaluates
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import or_empty_string, text_of, textual
from pagebase.query.engines.columns.values.column import (
    Column,
    Nodes,
    Strings,
    map_types,
    mask_types,
)
from pagebase.query.engines.columns.values.containers import Constructed, Construction, Containers
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.keys import first_appearances
from pagebase.query.engines.columns.values.node_values import name_parts, string_values
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.engines.columns.values.serializer import serialize
from pagebase.query.language.syntax import tree
from pagebase.rows.items import escape_attribute, escape_text
from pagebase.store.index.nodes import Kind

_Text = Strings | str
_PLAIN_NAME = r"^[A-Za-z_][A-Za-z0-9_.-]*$"


def joined(strings: Sequences, separator: str) -> Strings:
    """Each iteration's strings as one."""
    if not strings.has_several:
        return or_empty_string(strings)
    return Strings(texts.join_runs(text_of(strings.items).texts, strings.offsets, separator))


@evaluates(tree.DirectElement)
def _direct(expr: tree.DirectElement, scope: Scope) -> Sequences:
    name = Strings.repeated(expr.name.local, scope.size)
    return _element(name, expr.attributes, expr.content, scope)


@evaluates(tree.Computed)
def _computed(expr: tree.Computed, scope: Scope) -> Sequences:
    assert isinstance(expr.name, tree.Expr)
    name = textual(evaluate_atoms(expr.name, scope).required())
    if not name.measure(lambda names: pc.match_substring_regex(names, _PLAIN_NAME)).all():
        raise Declined("a computed name that is not a plain one")
    if scope.run.has_default_namespace:
        raise Declined("a computed name with a default namespace")
    return _element(name, (), (expr.content,), scope)


def _element(
    name: Strings,
    attributes: Sequence[tree.DirectAttribute],
    content: Sequence[tree.Expr],
    scope: Scope,
) -> Sequences:
    tag: list[_Text] = ["<", name]
    for attribute in attributes:
        tag += [f' {attribute.name.local}="', *(_value(p, scope) for p in attribute.parts), '"']
    taken = [attribute.name.local for attribute in attributes]
    pieces: list[_Text] = []
    for part in content:
        if isinstance(part, tree.DirectText):
            pieces.append(escape_text(part.text))
            continue
        value = evaluate(part, scope)
        is_attribute = mask_types(value.items, lambda items: _are_attributes(items, scope))
        if is_attribute.any():
            if pieces:
                raise Declined("attributes after the first part of an element's content")
            tag.append(_copied_attributes(value, is_attribute, taken, scope.run.forest))
            value = value.keep(~is_attribute)
        pieces.append(_content(value, scope))

    inside = texts.concatenated(pieces, scope.size).texts
    start = texts.concatenated(tag, scope.size)
    xml = texts.concatenated([start, ">", Strings(inside), "</", name, ">"], scope.size).texts
    if (is_empty := texts.byte_lengths(inside) == 0).any():
        xml = pc.if_else(
            to_arrow(is_empty), texts.concatenated([start, "/>"], scope.size).texts, xml
        )
    return singles(Constructed(Construction(xml, name), np.arange(scope.size)))


def _value(part: tree.Expr, scope: Scope) -> _Text:
    if isinstance(part, tree.DirectText):
        return escape_attribute(part.text)
    atoms = evaluate_atoms(part, scope)
    value = joined(atoms.with_items(text_of(atoms.items)), " ")
    return value.map(lambda values: texts.escape(values, texts.ATTRIBUTE_ESCAPES))


def _are_attributes(items: Column, scope: Scope) -> Mask | bool:
    return isinstance(items, Nodes) and scope.run.forest.kinds(items.ids) == Kind.ATTRIBUTE


def _copied_attributes(
    value: Sequences, is_attribute: Mask, taken: list[str], forest: Forest
) -> Strings:
    attributes = value.keep(is_attribute)
    ids = forest.ids_of(attributes.items)
    names = forest.read(ids, name_parts)
    codes, distinct = names.distinct()
    firsts = first_appearances(attributes.iterations * len(distinct) + codes)[1]
    if (
        len(firsts) < len(ids)
        or any(":" in name or name in taken for name in distinct.to_pylist())
        or (value.positions()[is_attribute] != attributes.positions()).any()
    ):
        raise Declined("copied attributes that clash, come late or have a namespace")
    values = forest.read(ids, string_values)
    escaped = values.map(lambda values: texts.escape(values, texts.ATTRIBUTE_ESCAPES))
    written = texts.concatenated([" ", names, '="', escaped, '"'], len(ids))
    return joined(attributes.with_items(written), "")


def _content(value: Sequences, scope: Scope) -> Strings:
    def as_xml(items: Column) -> Strings:
        if isinstance(items, Constructed):
            return items.xml
        if isinstance(items, Nodes):
            return serialize(scope.run.forest, items.ids, scope.run.deadline)
        if isinstance(items, Containers):
            raise Declined("a map or an array in an element")
        return text_of(items).map(lambda values: texts.escape(values, texts.TEXT_ESCAPES))

    xml = text_of(map_types(value.items, as_xml))
    if value.has_several:
        is_atomic = mask_types(
            value.items, lambda items: not isinstance(items, Nodes | Constructed)
        )
        follows_one = np.zeros(len(xml), np.int64)
        iterations = value.iterations
        follows_one[1:] = is_atomic[1:] & is_atomic[:-1] & (iterations[1:] == iterations[:-1])
        if follows_one.any():
            xml = texts.concatenated([Strings(texts_from(["", " "]), follows_one), xml], len(xml))
    return joined(value.with_items(xml), "")
