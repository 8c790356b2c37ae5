"""The types derived from xs:integer and xs:string, such as xs:int and xs:token."""

from dataclasses import replace
from functools import partial

import numpy as np

from pagebase import compute as pc
from pagebase.arrays import Mask
from pagebase.query.engines.columns.plan.types import SUBTYPES, lineage
from pagebase.query.engines.columns.values.column import (
    INTEGER,
    STRING,
    Column,
    Scalars,
    Strings,
    map_types,
)
from pagebase.query.engines.columns.values.texts import normalize_space
from pagebase.query.language.syntax.names import EXACT_NCNAME, NAME_REST, NAME_START

_NAMES = list(SUBTYPES)
_LEAST, _MOST = -(2**63), 2**63 - 1
_RANGES = {
    "long": (_LEAST, _MOST),
    "int": (-(2**31), 2**31 - 1),
    "short": (-(2**15), 2**15 - 1),
    "byte": (-(2**7), 2**7 - 1),
    "nonNegativeInteger": (0, _MOST),
    "positiveInteger": (1, _MOST),
    "unsignedLong": (0, _MOST),
    "unsignedInt": (0, 2**32 - 1),
    "unsignedShort": (0, 2**16 - 1),
    "unsignedByte": (0, 2**8 - 1),
    "nonPositiveInteger": (_LEAST, 0),
    "negativeInteger": (_LEAST, -1),
}
_FORMS = {
    "language": "[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*",
    "NMTOKEN": f"[:{NAME_REST}]+",
    "Name": f"[:{NAME_START}][:{NAME_REST}]*",
    **dict.fromkeys(("NCName", "ID", "IDREF", "ENTITY"), EXACT_NCNAME),
}


def base_of(subtype: str) -> str:
    return INTEGER if subtype in _RANGES else STRING


def is_within_64_bits(type: str) -> bool:
    return not {"long", "unsignedInt"}.isdisjoint(lineage(type))


def marked(atoms: Column, subtype: str) -> Column:
    """Values of the base type, which are known to be valid, as values of the subtype."""
    if not isinstance(atoms, Scalars | Strings):
        return map_types(atoms, partial(marked, subtype=subtype))
    return replace(atoms, subtypes=np.full(len(atoms), _NAMES.index(subtype) + 1, np.uint8))


def restricted(atoms: Column, subtype: str) -> tuple[Column, Mask]:
    """Casts values of the base type, and says which are valid."""
    if isinstance(atoms, Scalars):
        least, most = _RANGES[subtype]
        return marked(atoms, subtype), (atoms.values >= least) & (atoms.values <= most)
    assert isinstance(atoms, Strings)
    if subtype == "normalizedString":
        strings = atoms.map(lambda texts: pc.replace_substring_regex(texts, "[\t\n\r]", " "))
    else:
        strings = atoms.map(normalize_space)
    is_valid = np.ones(len(atoms), np.bool_)
    if form := _FORMS.get(subtype):
        is_valid = strings.measure(lambda texts: pc.match_substring_regex(texts, f"^{form}$"))
    return marked(strings, subtype), is_valid


def are_instances(atoms: Scalars | Strings, type: str) -> Mask | bool:
    if type not in SUBTYPES or atoms.subtypes is None:
        return type in lineage(atoms.type)
    return np.array([False, *(type in lineage(name) for name in _NAMES)]).take(atoms.subtypes)
