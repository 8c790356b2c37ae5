"""The atomic types, and the sequence types that a plan may hold."""

from functools import cache

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import XS

CONCRETE_TYPES = frozenset(
    """string untypedAtomic anyURI boolean integer decimal double float date dateTime time gYear
    gYearMonth gMonth gMonthDay gDay duration dayTimeDuration yearMonthDuration hexBinary
    base64Binary""".split()  # noqa: SIM905
)
"""The types of columns whose values go to Saxon and back as a type and a text."""

SUBTYPES = {
    "long": "integer",
    "int": "long",
    "short": "int",
    "byte": "short",
    "nonNegativeInteger": "integer",
    "positiveInteger": "nonNegativeInteger",
    "unsignedLong": "nonNegativeInteger",
    "unsignedInt": "unsignedLong",
    "unsignedShort": "unsignedInt",
    "unsignedByte": "unsignedShort",
    "nonPositiveInteger": "integer",
    "negativeInteger": "nonPositiveInteger",
    "normalizedString": "string",
    "token": "normalizedString",
    "language": "token",
    "NMTOKEN": "token",
    "Name": "token",
    "NCName": "Name",
    "ID": "NCName",
    "IDREF": "NCName",
    "ENTITY": "NCName",
}
"""The types that are marks on a column of integers or strings, each with its parent."""

_PARENTS = {
    **SUBTYPES,
    "bigInteger": "integer",
    "integer": "decimal",
    **dict.fromkeys(("decimal", "double", "float"), "numeric"),
    **dict.fromkeys(("dayTimeDuration", "yearMonthDuration"), "duration"),
}
_ATOMIC_TYPES = CONCRETE_TYPES.union(SUBTYPES, ("QName", "numeric", "anyAtomicType"))
_UNKNOWN_KINDS = ("namespace-node", "schema-element", "schema-attribute")


@cache
def lineage(type: str) -> tuple[str, ...]:
    """The type, and then each type that its values are also instances of."""
    return (type, *lineage(_PARENTS[type])) if type in _PARENTS else (type, "anyAtomicType")


def check_type(type: tree.SequenceType | tree.KindTest) -> None:
    match type.item if isinstance(type, tree.SequenceType) else type:
        case None | tree.AnyItem():
            return
        case extended.CollectionType(members=members):
            for member in members:
                check_type(member)
            return
        case tree.KindTest(kind, type_name=None, root_test=None) if kind not in _UNKNOWN_KINDS:
            return
        case tree.AtomicType(name) if name.uri == XS and name.local in _ATOMIC_TYPES:
            return
        case extended.FunctionType(parameters, result):
            for each in filter(None, (*parameters, result)):
                check_type(each)
            return
    raise Declined("this type", type.span)
