"""Small queries cut out of a user's query, which the column engine answers to learn about it."""

from collections.abc import Iterator
from dataclasses import replace

from pagebase.query.language.analysis.effects import function_of
from pagebase.query.language.analysis.variables import free_variables
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree


def probe(query: Query, body: tree.Expr) -> Query:
    """`body` with only the declarations that it needs, since columns may decline the others."""
    declarations = (tree.FunctionDeclaration, tree.VariableDeclaration)
    unused = [each for each in query.main.prolog if isinstance(each, declarations)]
    pending: list[tree.Syntax] = [body]
    while pending:
        user = pending.pop()
        names = {*free_variables(user), *map(function_of, tree.walk(user))}
        pending += [each for each in unused if each.name in names]
        unused = [each for each in unused if each.name not in names]
    prolog = tuple(each for each in query.main.prolog if not any(each is other for other in unused))
    return replace(query, main=replace(query.main, prolog=prolog, body=body))


def stages(path: tree.Expr) -> Iterator[tuple[tree.Expr, tree.Expr]]:
    """A path as it grows by each step and predicate, with the part that was added last."""
    match path:
        case tree.Path(left, tree.Step(predicates=predicates) as step):
            yield from stages(left)
            for count, added in enumerate((step, *predicates)):
                yield replace(path, right=replace(step, predicates=predicates[:count])), added
        case tree.Path(left, added) | tree.SimpleMap(left, added) | tree.Filter(left, added):
            yield from stages(left)
            yield path, added
        case _:
            yield path, path


def is_abbreviation(step: tree.Expr) -> bool:
    """Whether this is the step that `//` stands for, which is costly to stop at."""
    return step == tree.EVERYTHING_BELOW
