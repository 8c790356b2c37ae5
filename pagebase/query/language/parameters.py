"""The variables that a query takes, and given ones that cannot be what was meant."""

from collections.abc import Collection, Mapping, Sequence

from pagebase.errors import UsageError
from pagebase.query.language.analysis.variables import bound_by, free_variables
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name
from pagebase.rows.items import Atomic, Value
from pagebase.store.catalog.views import View, current, find
from pagebase.store.snapshot import Snapshot


def query_parameters(query: Query) -> tuple[str, ...]:
    """The external variables, then those that the query uses without declaring them."""
    prolog = [each for module in (query.main, *query.libraries) for each in module.prolog]
    # One without a span was added for a value that was given.
    written = (d for d in prolog if isinstance(d, tree.VariableDeclaration) and d.span)
    declared = {d.name: d.external for d in written}
    external = [name for name, is_external in declared.items() if is_external]
    free = [name for name in _free_uses(query.main) if name not in declared and not name.uri]
    return tuple(dict.fromkeys(map(str, [*external, *free])))


def _free_uses(node: tree.Syntax) -> list[Name]:
    """The free variables in the order of their use."""
    if isinstance(node, tree.Variable):
        return [node.name]
    free = free_variables(node)
    return [name for child in tree.children(node) for name in _free_uses(child) if name in free]


def parameters_of(view: View, library: Mapping[str, View]) -> list[str]:
    """The view's own, then those of the views that it reads."""
    reached = [view]
    for each in reached:
        reached += [library[n] for n in each.reads if n in library and library[n] not in reached]
    return list(dict.fromkeys(name for each in reached for name in each.parameters))


def refuse_unused_variables(
    query: Query, reads: Sequence[str], names: Collection[str], snapshot: Snapshot
) -> None:
    """`reads` names the views that the query reads, whose parameters it takes too."""
    known = list(query_parameters(query))
    if reads:
        select = snapshot.select
        library = {name: find(select, name, as_of=snapshot.as_of) for name in current(select)}
        for name in reads:
            known += parameters_of(find(select, name, as_of=snapshot.as_of), library)
    refuse_unknown(names, list(dict.fromkeys(known)), "the query")


def refuse_unknown(names: Collection[str], known: Sequence[str], owner: str) -> None:
    """A mistyped name would quietly give the result for the default value."""
    for name in names:
        if name not in known:
            from difflib import get_close_matches

            own = ", ".join(f"${each}" for each in known) or "none"
            folded = {each.casefold(): each for each in known}
            near = get_close_matches(str(name).casefold(), folded, 1)
            guess = f". Did you mean ${folded[near[0]]}?" if near else ""
            raise UsageError(f"{owner} has no parameter ${name}; it has {own}{guess}")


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
            case tree.VariableDeclaration(name, type=tree.SequenceType()):
                numerals.discard(str(name))
            case _:
                numerals.difference_update(map(str, bound_by(node)))
    for each in predicates:
        if isinstance(each, tree.Variable) and str(each.name) in numerals:
            raise tree.error_at(
                each,
                f"${each.name} was given as text, so this predicate would pass every item: "
                f"write [position() = ${each.name}]",
            )
