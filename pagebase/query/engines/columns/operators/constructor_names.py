"""The names of constructed nodes, and the namespaces that an element needs for them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pagebase.arrays import Ints, texts_from
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.evaluator import evaluate_atoms
from pagebase.query.engines.columns.plan.constructors import Constructor
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import texts
from pagebase.query.engines.columns.values.atoms import joined
from pagebase.query.engines.columns.values.column import (
    AS_WRITTEN,
    QNAME,
    Strings,
    assemble,
    mask_types,
    pieces_of,
)
from pagebase.query.engines.columns.values.namespaces import Bindings, bindings_of
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import XML, XMLNS, Name, is_ncname

# No XML text has these.
_AFTER_NAME, _AFTER_URI = "\x01", "\x02"


class Names(NamedTuple):
    lexicals: Strings
    uris: Strings


def written_name(name: Name, kind: str, count: int) -> Names:
    lexical = _checked(name, kind)
    return Names(Strings.repeated(lexical, count), Strings.repeated(name.uri, count))


def names_of(expr: Constructor, scope: Scope) -> Names:
    if not isinstance(expr.name, tree.Expr):
        return written_name(expr.name or Name("", ""), expr.kind, scope.size)
    atoms = evaluate_atoms(expr.name, scope).required()
    allowed = AS_WRITTEN if expr.kind == "processing-instruction" else {*AS_WRITTEN, QNAME}
    if not mask_types(atoms, lambda part: part.type in allowed).all():
        raise Declined("a name that is neither a string nor a QName")
    lexicals, uris = [], []
    for places, part in pieces_of(atoms):
        assert isinstance(part, Strings)
        codes, distinct = part.distinct()
        read = _from_qname if part.type == QNAME else _from_text
        names = [read(text, expr) for text in distinct.to_pylist()]
        if None in names:
            failing = np.zeros(scope.size, np.bool_)
            failing[places] = np.array([name is None for name in names]).take(codes)
            code = "XQDY0041" if expr.kind == "processing-instruction" else "XQDY0074"
            raise Failed("a name that is not valid", code, iterations=failing)
        valid = list(filter(None, names))
        stand_in = "_" if isinstance(expr.name, tree.Literal) else "ns0"
        written = [_checked(name, expr.kind, stand_in) for name in valid]
        lexicals.append((places, _coded(written, codes)))
        uris.append((places, _coded([name.uri for name in valid], codes)))
    all_lexicals, all_uris = assemble(lexicals), assemble(uris)
    assert isinstance(all_lexicals, Strings) and isinstance(all_uris, Strings)
    return Names(all_lexicals, all_uris)


def _coded(entries: list[str], codes: Ints) -> Strings:
    if len(set(entries)) == 1:
        return Strings.repeated(entries[0], len(codes))
    return Strings(texts_from(entries), codes)


def _from_qname(text: str, expr: Constructor) -> Name | None:
    uri, _, lexical = text[1:].rpartition("}")
    prefix, _, local = lexical.rpartition(":")
    return Name(uri, local, prefix)


def _from_text(text: str, expr: Constructor) -> Name | None:
    if "{" in text:
        braced = re.fullmatch(r"Q\{([^{}\s&]*)\}(.*)", text)
        if not (braced and is_ncname(braced[2])) or expr.kind == "processing-instruction":
            raise Declined("this computed name with its namespace in braces")
        return Name(braced[1], braced[2])
    prefix, colon, local = text.strip(" \t\n\r").rpartition(":")
    if not is_ncname(local):
        return None
    if not colon:
        return Name(dict(expr.prefixes)[""] if expr.kind == "element" else "", local)
    uri = dict(expr.prefixes).get(prefix)
    is_valid = uri and prefix and expr.kind != "processing-instruction"
    return Name(uri, local, prefix) if uri and is_valid else None


def _checked(name: Name, kind: str, stand_in: str = "_") -> str:
    """The name as it is written, with a stand-in where an attribute needs a prefix and has none."""
    if (
        name.prefix == "xmlns"
        or name.uri == XMLNS
        or (name.prefix == "xml") != (name.uri == XML)
        or (kind == "attribute" and str(name) == "xmlns")
        or (kind == "processing-instruction" and name.local.lower() == "xml")
    ):
        raise Declined("a reserved name")
    needs_prefix = kind == "attribute" and name.uri and not name.prefix
    return f"{stand_in}:{name.local}" if needs_prefix else str(name)


def namespaces_of(
    declared: Bindings, names: Names, attributes: Sequence[tuple[Sequences, Names]]
) -> tuple[list[Bindings], Ints | None]:
    """The distinct sets of bindings, and which one each element has; None if there is just one.

    `attributes` has those with a prefix, as the shape of each element's and their names.
    """
    lexicals = "" if names.uris.constant == "" else names.lexicals
    needs: list[Strings | str] = [lexicals, _AFTER_NAME, names.uris, _AFTER_URI]
    for shape, own in attributes:
        parts: list[Strings | str] = [own.lexicals, _AFTER_NAME, own.uris, _AFTER_URI]
        needs.append(joined(shape.with_items(texts.concatenated(parts, len(own.uris))), ""))
    together = texts.concatenated(needs, len(names.uris))
    if (constant := together.constant) is not None:
        return [_bound(declared, constant)], None
    codes, distinct = together.distinct()
    numbers: dict[Bindings, int] = {}
    recoded = [
        numbers.setdefault(_bound(declared, it), len(numbers)) for it in distinct.to_pylist()
    ]
    return list(numbers), np.array(recoded).take(codes) if len(numbers) > 1 else None


def _bound(declared: Bindings, needs: str) -> Bindings:
    uris = dict(declared)
    if uris.get("") == "" and ":" in needs.partition(_AFTER_NAME)[0]:
        del uris[""]  # An element with a prefix is free to inherit a default.
    for index, need in enumerate(needs.split(_AFTER_URI)[:-1]):
        lexical, _, uri = need.partition(_AFTER_NAME)
        # The default namespace is not that of an attribute.
        if (uri or not index) and uris.setdefault(lexical.rpartition(":")[0], uri) != uri:
            raise Declined("a prefix that stands for two namespaces in one element")
    return bindings_of(uris)
