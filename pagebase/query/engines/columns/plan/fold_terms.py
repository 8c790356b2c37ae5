"""Prepares a fold that may go to Saxon, so that it needs values and not the nodes they are from.

fold-left(//tr, 0, function($sum, $row) { $sum * 2 + count($row/td) })
becomes    fold-left(for-each(//tr, function($row) { [count($row/td)] }), 0,
                     function($sum, $terms) { $sum * 2 + $terms?1 })
"""

from dataclasses import replace
from typing import Any

from pagebase.query.engines.columns.plan.nodes import call, is_call
from pagebase.query.language.analysis.portability import atomizes, gives_function
from pagebase.query.language.analysis.static_types import GIVE_STRINGS_OR_BOOLEANS
from pagebase.query.language.analysis.variables import FOCUS_NAMES, bound_by, free_variables
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import PB, XS, Name

_TERMS = Name("urn:pagebase:fold", "terms")
_GIVE_ATOMS = ("avg", "count", "data", "max", "min", "number", "string-length", "sum")
_PB_ATOMS = {Name(PB, local) for local in ("date", "fetched", "link", "number", "text", "url")}
_MAYBE_IN_TRY = (
    *(extended.Try, extended.InlineFunction),
    *(tree.FunctionDeclaration, tree.VariableDeclaration),
)


def with_terms_apart(query: Query) -> Query:
    """A term may fail for an item that its step would skip, so no `try` may be around its fold."""
    modules = (query.main, *query.libraries)
    if not any(module.may_name("fold-") for module in modules):
        return query
    has_try = any(isinstance(node, extended.Try) for each in modules for node in tree.walk(each))

    def changed(node: Any) -> Any:
        if has_try and isinstance(node, _MAYBE_IN_TRY):
            return node
        return _terms_apart(tree.map_children(node, changed))

    main, *libraries = map(changed, modules)
    return Query(main, tuple(libraries))


def has_terms(fold: tree.Call) -> bool:
    """Whether its step reads nothing of an item but values that can be found beforehand."""
    return _terms_apart(fold) is not fold


def _terms_apart(node: Any) -> Any:
    if not is_call(node, "fold-left", "fold-right") or node.arity != 3:
        return node
    items, zero, step = node.arguments
    if not isinstance(step, extended.InlineFunction) or len(step.parameters) != 2:
        return node
    place = 1 if is_call(node, "fold-left") else 0
    item, total = step.parameters[place], step.parameters[1 - place]
    bound = {name for each in tree.walk(step.body) for name in bound_by(each)}
    if item.name in bound or isinstance(items, extended.Placeholder | tree.Range):
        return node
    unknown = {*bound, total.name, *FOCUS_NAMES}
    terms: list[tree.Expr] = []

    def without_terms(part: Any, parent: tree.Syntax) -> Any:
        free = free_variables(part)
        if item.name not in free:
            return part
        if isinstance(part, tree.Expr) and free.isdisjoint(unknown):
            if _gives_atoms(part) or atomizes(parent, part):
                terms.append(part if _gives_atoms(part) else call("data", part, like=part))
                key = tree.Literal("integer", str(len(terms)))
                return tree.Lookup(tree.Variable(_TERMS), key, span=part.span)
        if isinstance(part, extended.Try):
            return part
        return tree.map_children(part, lambda child: without_terms(child, part))

    body = without_terms(step.body, step)
    if item.name in free_variables(body):
        return node
    each = extended.InlineFunction((item,), tree.ArrayConstructor(tuple(terms)))
    parameters = tuple(tree.Parameter(_TERMS) if it is item else it for it in step.parameters)
    step = replace(step, parameters=parameters, body=body)
    return replace(node, arguments=(call("for-each", items, each), zero, step))


def _gives_atoms(expr: tree.Expr) -> bool:
    match expr:
        case tree.Call(name) if not gives_function(expr):
            is_known = name in GIVE_STRINGS_OR_BOOLEANS or name in _PB_ATOMS
            return is_known or name.uri == XS or is_call(expr, *_GIVE_ATOMS)
        case tree.Path(_, last) | tree.SimpleMap(_, last) | tree.Filter(last):
            return _gives_atoms(last)
        case tree.Sequence(parts):
            return all(map(_gives_atoms, parts))
        case tree.If(_, then, otherwise):
            return _gives_atoms(then) and _gives_atoms(otherwise)
        case extended.Try(body, catches):
            return _gives_atoms(body) and all(_gives_atoms(each.result) for each in catches)
    return isinstance(
        expr, tree.Literal | tree.Arithmetic | tree.GeneralComparison | tree.ValueComparison
    )
