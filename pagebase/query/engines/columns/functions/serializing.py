"""fn:serialize, as Saxon writes XML, text and JSON."""

import re
from functools import partial
from typing import Any

import numpy as np

from pagebase.arrays import Texts, run_starts
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.evaluator import evaluate, evaluate_shared
from pagebase.query.engines.columns.functions.json_output import json_of
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.operators.batches import in_saxon
from pagebase.query.engines.columns.operators.constructors import documents_of
from pagebase.query.engines.columns.plan.nodes import call
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import atomize, joined, text_of
from pagebase.query.engines.columns.values.column import (
    Column,
    Nodes,
    Scalars,
    Strings,
    mask_types,
)
from pagebase.query.engines.columns.values.constructed import Constructed
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.entries import flattened
from pagebase.query.engines.columns.values.output import items_of
from pagebase.query.engines.columns.values.sequences import Sequences, singles
from pagebase.query.language.syntax import tree
from pagebase.rows.items import atomic_text
from pagebase.store.index.nodes import Kind

_DEFAULTS = {
    "method": "xml",
    "indent": False,
    "omit-xml-declaration": True,
    "encoding": "UTF-8",
    "item-separator": "",
}
# Where Saxon's XML is not canonical XML.
_OTHERWISE_WRITTEN = "&(?:quot|#9|#10|#13);|[\x7f-\x9f\u2028]"
_REFERENCES = {
    **{"&quot;": "&#34;", "&#9;": "&#x9;", "&#10;": "&#xA;", "&#13;": "&#xD;"},
    **{chr(code): f"&#x{code:x};" for code in (*range(0x7F, 0xA0), 0x2028)},
}


@function("serialize($items, $options := ())", lazy=True)
def _serialize(scope: Scope, items: tree.Expr, options: tree.Expr | None = None) -> Any:
    given = _options(options, scope) if options else {}
    chosen, value = _DEFAULTS | given, evaluate(items, scope)
    method, separator = chosen["method"], given.get("item-separator")
    if method == "json" and separator is None:
        return json_of(value, partial(_node_in_json, scope), 0 if chosen["indent"] else None)
    value = flattened(value)
    if not mask_types(value.items, partial(_is_writable, scope)).all():
        raise Declined("an item that cannot be serialized")
    if method == "text":
        return _text(value, separator, scope)
    if method == "xml" and not chosen["indent"]:
        xml = _xml(value, separator, scope).map(_as_saxon_writes)
        if chosen["omit-xml-declaration"]:
            return xml
        declaration = f'<?xml version="1.0" encoding="{chosen["encoding"]}"?>'
        if value.any_of().all():
            return texts.concatenated([declaration, xml], scope.size)
    elif method in ("xml", "html", "xhtml") and separator is None:
        return _laid_out_by_saxon(value, given, scope)
    raise Declined("these options of serialize")


def _options(expr: tree.Expr, scope: Scope) -> dict[str, Any]:
    value = evaluate_shared(expr, scope)[0]
    if not len(value.items):
        return {}
    if value.is_single and isinstance(value.items, Containers):
        first, *others = items_of(value.items, scope.run.forest, scope.run.deadline)
        if isinstance(first, dict) and all(other == first for other in others):
            options: dict[Any, Any] = first
            is_known = all(type(it) is type(_DEFAULTS.get(key, ...)) for key, it in options.items())
            if is_known and options.get("encoding", "utf-8").lower() == "utf-8":
                return options
    raise Declined("these options of serialize")


def _is_writable(scope: Scope, items: Column) -> Any:
    if isinstance(items, Nodes):
        return scope.run.forest.kinds(items.ids) != Kind.ATTRIBUTE
    if isinstance(items, Constructed):
        return items.kind != Kind.ATTRIBUTE
    return isinstance(items, Strings | Scalars)


def _xml(value: Sequences, separator: str | None, scope: Scope) -> Strings:
    documents = documents_of(value if separator is None else singles(value.items), scope).items
    assert isinstance(documents, Constructed)
    if separator is None:
        return documents.xml
    if re.search(f"[<>&\r]|{_OTHERWISE_WRITTEN}", separator):
        raise Declined("markup as a separator")
    return joined(value.with_items(documents.xml), separator)


def _as_saxon_writes(xml: Texts) -> Texts:
    def rewritten(text: str) -> str:
        pattern = rf"(?s)<!--.*?-->|<\?.*?\?>|{_OTHERWISE_WRITTEN}"
        return re.sub(pattern, lambda found: _REFERENCES.get(found[0], found[0]), text)

    return texts.map_matching(xml, _OTHERWISE_WRITTEN, rewritten)


def _laid_out_by_saxon(value: Sequences, options: dict[str, Any], scope: Scope) -> Sequences:
    """Where lines break, and how HTML is written, is Saxon's own choice."""
    xml = _xml(value, None, scope)
    if texts.contains(xml.dictionary, "\r").any() or not texts.byte_lengths(xml.texts).all():
        raise Declined("XML that would change if it were parsed")
    entries = tuple(
        tree.MapEntry(
            tree.Literal("string", key),
            tree.Literal("string", it) if isinstance(it, str) else call(atomic_text(it)),
        )
        for key, it in options.items()
    )
    return in_saxon(
        lambda text: call(
            "serialize", call("parse-xml-fragment", text), tree.MapConstructor(entries)
        ),
        [singles(xml)],
        scope,
    )


def _text(value: Sequences, separator: str | None, scope: Scope) -> Strings:
    def is_remark(items: Column) -> Any:
        if isinstance(items, Nodes):
            return scope.run.forest.kinds(items.ids) > Kind.TEXT
        return isinstance(items, Constructed) and items.kind > Kind.TEXT

    strings = text_of(atomize(value, scope.run.forest).items)
    if (hidden := mask_types(value.items, is_remark)).any():
        places = np.where(hidden, len(strings), np.arange(len(strings)))
        strings = Strings.join([strings, Strings.repeated("", 1)]).take(places)
    if separator is None and value.has_several:
        is_atomic = mask_types(value.items, lambda items: isinstance(items, Strings | Scalars))
        follows_one = is_atomic & np.roll(is_atomic, 1) & ~run_starts(value.iterations)
        strings = texts.concatenated([texts.either(follows_one, " ", ""), strings], len(strings))
    return joined(value.with_items(strings), separator or "")


def _node_in_json(scope: Scope, nodes: Column) -> Strings:
    if not np.all(_is_writable(scope, nodes)):
        raise Declined("an attribute in JSON")
    return _xml(singles(nodes), None, scope).map(_as_saxon_writes)
