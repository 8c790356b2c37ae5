"""Turns a main module into a library module, whose one public variable is its result.

declare function local:f() { 1 }; local:f()
becomes    module namespace rows = "URI";
           declare function rows:f() { 1 }; declare variable $rows:result := rows:f();
"""

from dataclasses import replace
from typing import Any

from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import FunctionReference, Setting, WindowCondition
from pagebase.query.language.syntax.names import Name

_NAME_A_VARIABLE = (tree.Variable, tree.Parameter, tree.VariableDeclaration)
_NAME_A_FUNCTION = (tree.Call, FunctionReference, tree.FunctionDeclaration)


def as_library(main: tree.Module, result: Name) -> tree.Module:
    """A library may declare names only in its own namespace, which is that of `result`."""
    variables = _moved(main, tree.VariableDeclaration, result.uri)
    functions = _moved(main, tree.FunctionDeclaration, result.uri)

    def rename(node: Any) -> Any:
        if isinstance(node, WindowCondition):
            renamed = tuple((word, variables.get(name, name)) for word, name in node.variables)
            return replace(node, variables=renamed)
        if isinstance(node, _NAME_A_VARIABLE + _NAME_A_FUNCTION):
            moved = variables if isinstance(node, _NAME_A_VARIABLE) else functions
            return replace(node, name=moved[node.name]) if node.name in moved else node
        # A local variable that hides a declared one goes on hiding it.
        bound = {field: getattr(node, field, None) for field in ("variable", "position")}
        changes = {field: variables[name] for field, name in bound.items() if name in variables}
        return replace(node, **changes) if changes else node

    main = tree.transform(main, rename)
    # Options say how to write a result, which only a main module may.
    prolog = [d for d in main.prolog if not (isinstance(d, Setting) and d.keyword == "option")]
    prolog.append(tree.VariableDeclaration(result, main.body))
    namespace = tree.NamespaceDeclaration(result.local, result.uri)
    return tree.Module(tuple(prolog), None, namespace, span=main.span)


def _moved(main: tree.Module, kind: Any, uri: str) -> dict[Name, Name]:
    """A name with no namespace keeps its spelling, by which an external variable gets its value."""
    names = dict.fromkeys(each.name for each in main.prolog if isinstance(each, kind))
    return {
        name: Name(uri, f"{name.local}.{number}" if name.uri else name.local)
        for number, name in enumerate(names)
    }
