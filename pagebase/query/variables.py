"""Catches a use of a given variable that is valid XQuery, but never what was meant."""

from collections.abc import Mapping

from pagebase.errors import QueryError
from pagebase.query.items import Atomic, Value
from pagebase.query.prepare import Query
from pagebase.query.syntax import tree


def refuse_text_as_position(query: Query, values: Mapping[str, Value]) -> None:
    """`--var n=2` is untyped, so `[$n]` would pass every item instead of the second."""
    numerals = {
        name for name, value in values.items() if isinstance(value, Atomic) and value.text.isdigit()
    }
    if not numerals:
        return
    predicates: list[tree.Expr] = []
    for node in tree.walk(query.main):
        match node:
            case tree.Step(predicates=own):
                predicates += own
            case tree.Filter(predicate=predicate):
                predicates.append(predicate)
            case tree.VariableDeclaration(name, type=tree.SequenceType()) | tree.Parameter(name):
                numerals.discard(str(name))
            case _:
                numerals -= {str(getattr(node, field, "")) for field in ("variable", "position")}
    for each in predicates:
        if isinstance(each, tree.Variable) and str(each.name) in numerals:
            raise QueryError(
                f"${each.name} was given as text, so this predicate would pass every item: "
                f"write [position() = ${each.name}]",
                position=each.span.position if each.span else None,
            )
