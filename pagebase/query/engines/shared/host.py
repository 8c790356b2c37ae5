"""Rewrites that connect a query to what the host provides: pages, variables and error reports."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from pagebase.query.engines.shared.building import correct_try, temporary
from pagebase.query.language.library.functions import HOST_FUNCTIONS, Function
from pagebase.query.language.rewrites.references import on_context_item
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import (
    Case,
    CollectionType,
    ContextDeclaration,
    DynamicCall,
    FunctionUse,
    InlineFunction,
    Placeholder,
    Try,
)
from pagebase.query.language.syntax.names import ERR, Name

PAGES = "urn:pagebase:host:pages"
VALUES = "urn:pagebase:host:values"
FILES = {
    VALUES: Path(__file__).with_name("values.xqm"),
    PAGES: Path(__file__).with_name("pages.xqm"),
}
_ERROR = Name(names.FN, "error")
_INTEGER, _UNTYPED = Name(names.XS, "integer"), Name(names.XS, "untypedAtomic")
_BY_LOCAL_NAME = {name.local: function for name, function in HOST_FUNCTIONS.items()}
# What stands in for an argument that is left out, by its text in the signature.
_DEFAULTS: dict[str | None, tree.Expr] = {"()": tree.Sequence(()), ".": tree.ContextItem()}


def function_behind(use: FunctionUse) -> Function:
    """The function that `bind_pages` replaced by this one of pages.xqm."""
    return _BY_LOCAL_NAME[use.name.local]


def bind_pages(node: tree.Syntax) -> tree.Syntax:
    """collection('a')    becomes    pages:collection('a'), and so on."""
    if not isinstance(node, FunctionUse) or node.name not in HOST_FUNCTIONS:
        return node
    parameter, *others = HOST_FUNCTIONS[node.name].signature.parameters
    name, default = Name(PAGES, node.name.local), _DEFAULTS.get(parameter.default)
    if node.arity == 1 or others:
        return replace(node, name=name)
    if node.arity > 1 or default is None:
        raise tree.error_at(node, f"{node.name}() takes one argument, not {node.arity}", "XPST0017")
    if isinstance(node, tree.Call):
        return replace(node, name=name, arguments=(default,))
    if isinstance(default, tree.ContextItem):
        return on_context_item(name, 0, node)
    return InlineFunction((), tree.Call(name, (default,)), span=node.span)


def check_lookup(node: tree.Syntax) -> tree.Syntax:
    """Saxon finds nothing where an array is asked for anything but an integer, which is an error.

    E?(K)    becomes    for $c in E, $k in K return $c?(if ($c is an array) then POSITION else $k)
    """
    if not isinstance(node, tree.Lookup) or node.key is None:
        return node
    if isinstance(node.key, tree.Literal) and node.key.type == "integer":
        return node
    each = tree.Variable(temporary("container"))
    loops = [tree.For(each.name, node.base)]
    key: tree.Expr = node.key
    written = f"?{key.text}" if isinstance(key, tree.Literal) and key.type == "string" else "?(...)"
    position = _raising(
        "XPTY0004",
        f"{written} met an array, which has only positions: write ?*{written} for its members,"
        f" or array:flatten(...){written} where there may be one map or an array of them",
        node,
    )
    if not isinstance(key, tree.Literal):
        key = tree.Variable(temporary("key"))
        loops.append(tree.For(key.name, tree.Call(Name(names.FN, "data"), (node.key,))))
        integer = tree.Call(_INTEGER, (key,), span=node.span)
        fits = (_is_a(key, tree.AtomicType(type)) for type in (_INTEGER, _UNTYPED))
        position = tree.If(tree.Logical("or", *fits), integer, position)
    checked = tree.If(_is_a(each, CollectionType("array", ())), position, key)
    return tree.Flwor(tuple(loops), replace(node, base=each, key=checked), span=node.span)


def _is_a(value: tree.Expr, type: tree.Syntax) -> tree.Expr:
    return tree.TypeOperation("instance", value, tree.SequenceType(type))


def _raising(code: str, message: str, place: tree.Syntax) -> tree.Expr:
    parts = (tree.Literal("string", ERR), tree.Literal("string", f"err:{code}"))
    name = tree.Call(Name(names.FN, "QName"), parts)
    return tree.Call(_ERROR, (name, tree.Literal("string", message)), span=place.span)


def blame_caller(node: tree.Syntax) -> tree.Syntax:
    """Moves an error inside a built-in function to the user's call of it.

    pb:f(A)    becomes    let $a := A return try { pb:f($a) } catch * { error(...) }
    """
    if not isinstance(node, tree.Call) or node.name.uri not in (names.PB, PAGES):
        return node
    if any(isinstance(argument, Placeholder) for argument in node.arguments):
        return node
    lets = [tree.Let(temporary(f"argument-{i}"), a) for i, a in enumerate(node.arguments)]
    call = replace(node, arguments=tuple(tree.Variable(let.variable) for let in lets))
    guarded = _on_error(call, _ERROR, "value")
    return tree.Flwor(tuple(lets), guarded, span=node.span) if lets else guarded


def _on_error(body: tree.Expr, handler: Name, detail: str) -> tree.Expr:
    arguments = tuple(tree.Variable(Name(ERR, local)) for local in ("code", "description", detail))
    return _catching(body, handler, arguments)


def _catching(body: tree.Expr, handler: Name, arguments: tuple[tree.Expr, ...]) -> tree.Expr:
    catch = Case((tree.NameTest(None, None),), tree.Call(handler, arguments))
    return correct_try(Try(body, (catch,), span=body.span))


def _reporting(body: tree.Expr) -> tree.Expr:
    return _on_error(body, Name(VALUES, "fail"), "line-number")


def result_of(body: tree.Expr, *, reports_errors: bool) -> tree.Expr:
    result = tree.Call(Name(VALUES, "result"), (body,))
    return _reporting(result) if reports_errors else result


def bind_declaration(declaration: tree.Syntax, variables: Collection[str]) -> list[tree.Syntax]:
    """Gives an external variable its value, and has an error in any initial value reported."""
    if isinstance(declaration, tree.VariableDeclaration):
        return [_bind_variable(declaration, variables)]
    if isinstance(declaration, ContextDeclaration) and declaration.value:
        # Saxon aborts on a local variable in the value of the context item.
        holder = tree.VariableDeclaration(temporary("context"), _reporting(declaration.value))
        return [holder, replace(declaration, value=tree.Variable(holder.name), external=False)]
    return [declaration]


def _bind_variable(
    declaration: tree.VariableDeclaration, variables: Collection[str]
) -> tree.VariableDeclaration:
    value = declaration.value
    if declaration.external:
        if str(declaration.name) in variables:
            value = _given_value(declaration)
        elif value is None:
            value = _missing_value(declaration)
    if value is None or isinstance(value, tree.Literal):
        return declaration
    return replace(declaration, value=_reporting(value), external=False)


def _given_value(declaration: tree.VariableDeclaration) -> tree.Expr:
    value = tree.Call(Name(VALUES, "variable"), (tree.Literal("string", str(declaration.name)),))
    if not (declaration.type and declaration.type.span):
        return value
    # Passing it to a function casts untyped text, such as --var gives, to the declared type.
    convert = InlineFunction(
        (tree.Parameter(declaration.name, declaration.type),), tree.Variable(declaration.name)
    )
    message = f"the value given for ${declaration.name} is not {declaration.type.span.text}"
    arguments = (tree.Variable(Name(ERR, "code")), tree.Literal("string", message))
    return _catching(DynamicCall(convert, (value,), span=declaration.span), _ERROR, arguments)


def _missing_value(declaration: tree.VariableDeclaration) -> tree.Expr:
    message = f"${declaration.name} has no value: give it one with --var {declaration.name}=VALUE"
    return _raising("XPDY0002", message, declaration)
