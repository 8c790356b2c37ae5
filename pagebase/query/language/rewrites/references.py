"""Stands in for a reference to a function that reads the context item, such as base-uri#0."""

from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import Case, InlineFunction, Try
from pagebase.query.language.syntax.names import ERR, Name

_OWN = "urn:pagebase:reference"


def on_context_item(name: Name, arity: int, place: tree.Syntax) -> tree.Expr:
    """A function that calls `name` with its own arguments, and then the context item of `place`."""
    parameters = tuple(tree.Parameter(Name(_OWN, f"argument-{i}")) for i in range(arity))

    def calling_with(last: tree.Expr) -> tree.Expr:
        arguments = (*(tree.Variable(each.name) for each in parameters), last)
        return InlineFunction(parameters, tree.Call(name, arguments))

    kept = tree.Let(Name(_OWN, "context"), tree.ContextItem())
    bound = tree.Flwor((kept,), calling_with(tree.Variable(kept.variable)), span=place.span)
    # With no context item, only a call of it is an error.
    unbound = Case((tree.NameTest(ERR, "XPDY0002"),), calling_with(tree.ContextItem()))
    return Try(bound, (unbound,), span=place.span)
