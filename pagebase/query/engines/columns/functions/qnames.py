"""Functions on values of the type xs:QName."""

from collections.abc import Callable
from functools import partial

from pagebase import compute as pc
from pagebase.arrays import Mask
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values import qnames
from pagebase.query.engines.columns.values.atoms import textual
from pagebase.query.engines.columns.values.column import QNAME, URI, Column, Strings
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.engines.columns.values.subtypes import marked
from pagebase.query.language.syntax.names import EXACT_NCNAME


def _match(strings: Strings, pattern: str) -> Mask:
    return strings.measure(lambda texts: pc.match_substring_regex(texts, pattern))


@function("QName($uri as xs:string?, $name as xs:anyAtomicType?)")
def _qname(scope: Scope, uris: Strings, name: Sequences) -> Column:
    lexicals = textual(name.required())
    is_plain = _match(lexicals, f"^({EXACT_NCNAME}:)?{EXACT_NCNAME}$") & ~_match(uris, r"\s")
    if (~is_plain | (_match(lexicals, ":") & _match(uris, "^$"))).any():
        raise Declined("a name that may be invalid")
    return qnames.qnames_of(uris, lexicals)


def _part(read: Callable[[Strings], Strings], scope: Scope, value: Sequences) -> Sequences:
    if not len(value.items):
        return value
    if not isinstance(value.items, Strings) or value.items.type != QNAME:
        raise Failed("another value where a name is needed")
    parts = read(value.items)
    if read is qnames.uris_of:
        return value.with_items(parts.typed(URI))
    return value.with_items(marked(parts, "NCName")).keep(_match(parts, "."))


for _name, _read in (
    ("local-name", qnames.locals_of),
    ("prefix", qnames.prefixes_of),
    ("namespace-uri", qnames.uris_of),
):
    function(f"{_name}-from-QName($name as xs:anyAtomicType?)")(partial(_part, _read))
