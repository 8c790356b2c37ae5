"""The sequence types that a plan may hold."""

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import XS

CONCRETE_TYPES = frozenset(
    """string untypedAtomic anyURI boolean integer decimal double date dateTime time gYear
    gYearMonth dayTimeDuration yearMonthDuration""".split()  # noqa: SIM905
)
"""A column's type is one of these. Any other would lose its subtype on the way from Saxon."""

UNION_TYPES = {
    "numeric": {"integer", "decimal", "double"},
    "decimal": {"integer", "decimal"},
    "anyAtomicType": CONCRETE_TYPES,
}
"""The concrete types that each of these stands for."""

_ATOMIC_TYPES = CONCRETE_TYPES.union(UNION_TYPES)
_UNKNOWN_KINDS = ("namespace-node", "schema-element", "schema-attribute")


def check_type(type: tree.SequenceType | tree.KindTest) -> None:
    match type.item if isinstance(type, tree.SequenceType) else type:
        case None | tree.AnyItem() | extended.CollectionType(members=()):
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
