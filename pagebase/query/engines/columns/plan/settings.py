"""Applies the prolog's settings to the expressions that they concern, before lowering."""

import re
from collections.abc import Callable
from dataclasses import replace

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.nodes import HandOver, call
from pagebase.query.language.analysis.collations import uses_default_collation
from pagebase.query.language.analysis.effects import function_of
from pagebase.query.language.analysis.portability import gives_function
from pagebase.query.language.analysis.variables import FOCUS_NAMES, free_variables
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import ARRAY, FN, OUTPUT, Name

CODEPOINTS = f"{FN}/collation/codepoint"
_HAS_KEYS = re.compile(
    rf"{re.escape(FN)}/collation/html-ascii-case-insensitive"
    r"|http://www\.w3\.org/2013/collation/UCA"
    r"(\?((lang=[a-zA-Z-]+|strength=(primary|secondary|tertiary|[123]))(;|$))+)?"
)
_PLAIN_URI = re.compile(r"""["']https?://[\w.-]+(/[\w./~-]*)?["']""", re.ASCII)
_SORTS = (Name(FN, "sort"), Name(ARRAY, "sort"))
_CONTEXT = Name("#", "context")


@tree.syntax
class CollationKey(tree.Expr):
    """Each text as one that sorts by code points as it does by the collation."""

    operand: tree.Expr
    collation: str


def apply_settings(query: Query) -> Query:
    """The same query with no setting and no declaration of a context item."""
    main, *libraries = map(_applied, (query.main, *query.libraries))
    return Query(_with_context(main), tuple(libraries))


def _applied(module: tree.Module) -> tree.Module:
    if module.may_name("collation"):
        module = _without_default_collation(module)
        module = tree.transform(module, _without_collation)
    settings = [each for each in module.prolog if isinstance(each, extended.Setting)]
    for setting in settings:
        _check(setting, module)
    prolog = tuple(each for each in module.prolog if not isinstance(each, extended.Setting))
    return replace(module, prolog=prolog) if settings else module


def _own_collation(node: tree.Syntax) -> str | None:
    if isinstance(node, extended.Setting) and node.keyword == "default collation":
        return found[0] if (found := _HAS_KEYS.fullmatch(node.value[1:-1])) else None
    return None


def _without_default_collation(module: tree.Module) -> tree.Module:
    """`order by` and `group by` name it. Whatever else compares texts is declined, for Saxon."""
    if not (uri := next(filter(None, map(_own_collation, module.prolog)), None)):
        return module
    if found := next(filter(uses_default_collation, tree.walk(module)), None):
        raise Declined("a comparison under 'declare default collation'", found.span)

    def named(node: tree.Syntax) -> tree.Syntax:
        if isinstance(node, tree.OrderKey | tree.GroupKey) and node.collation is None:
            return replace(node, collation=uri)
        return node

    return tree.transform(module, named)


def _without_collation(node: tree.Syntax) -> tree.Syntax:
    match node:
        case tree.OrderKey() | tree.GroupKey() if node.collation == CODEPOINTS:
            return replace(node, collation=None)
        case tree.OrderKey(value, collation=str(uri)) if _HAS_KEYS.fullmatch(uri):
            return replace(node, value=CollationKey(value, uri, span=value.span), collation=None)
        case tree.Call(name, (items, tree.Literal("string", uri), *key)) if name in _SORTS:
            if _HAS_KEYS.fullmatch(uri) and len(key) < 2 and not gives_function(node):
                return replace(node, arguments=(items, tree.Sequence(()), _collated(uri, *key)))
        case tree.Flwor(clauses):
            return replace(node, clauses=tuple(new for each in clauses for new in _by_keys(each)))
    return node


def _collated(uri: str, key: tree.Expr | None = None) -> tree.Expr:
    """The key function of a sort, for a sort with no collation."""
    item, function = tree.Variable(Name("#", "sorted")), tree.Variable(Name("#", "sort-key"))
    value = item if key is None else extended.DynamicCall(function, (item,))
    collated = extended.InlineFunction((tree.Parameter(item.name),), CollationKey(value, uri))
    return collated if key is None else tree.Flwor((tree.Let(function.name, key),), collated)


def _by_keys(clause: tree.Clause) -> list[tree.Clause]:
    """group by $k collation C
    becomes    let $c := CollationKey($k) group by $c let $k := head(data($k))
    """
    if not isinstance(clause, tree.GroupBy):
        return [clause]
    before, keys, after = list[tree.Clause](), [], list[tree.Clause]()
    for key in clause.keys:
        if key.collation and _HAS_KEYS.fullmatch(key.collation):
            own, name = (
                tree.Variable(key.variable),
                Name(f"#{key.variable.uri}", key.variable.local),
            )
            before.append(tree.Let(name, CollationKey(own, key.collation, span=key.span)))
            after.append(tree.Let(key.variable, call("head", call("data", own))))
            key = tree.GroupKey(name, span=key.span)
        keys.append(key)
    return [*before, replace(clause, keys=tuple(keys)), *after]


def _check(setting: extended.Setting, module: tree.Module) -> None:
    """Declines the first expression whose value the setting changes."""

    def decline_first(is_changed: Callable[[tree.Syntax], bool]) -> None:
        if changed := next(filter(is_changed, tree.walk(module)), None):
            raise Declined(f"an expression under 'declare {setting.keyword}'", changed.span)

    match setting.keyword:
        case "option":
            is_harmless = setting.name != Name(OUTPUT, "parameter-document")
        case "construction":
            is_harmless = True
        case "base-uri":
            is_harmless = _PLAIN_URI.fullmatch(setting.value) is not None
        case "default collation":
            is_harmless = setting.value[1:-1] == CODEPOINTS or _own_collation(setting) is not None
        case "copy-namespaces":
            # No XML text has a child that lacks a prefix of its parent.
            inherits = "no-inherit" not in setting.value
            is_harmless = inherits or not any(map(_may_bind_prefix, tree.walk(module)))
            if is_harmless and "no-preserve" in setting.value:
                decline_first(lambda node: isinstance(node, tree.DirectElement | tree.Computed))
        case _:
            decline_first(lambda node: function_of(node) == Name(FN, "format-number"))
            # Saxon must check a decimal format, and does if it is handed anything.
            is_harmless = any(isinstance(node, HandOver) for node in tree.walk(module))
    if not is_harmless:
        raise Declined(f"this 'declare {setting.keyword}'", setting.span)


def _may_bind_prefix(node: tree.Syntax) -> bool:
    if not isinstance(node, tree.DirectElement | tree.DirectAttribute | tree.Computed):
        return False
    is_plain = node.name is None or (isinstance(node.name, Name) and not node.name.uri)
    is_namespace = isinstance(node, tree.Computed) and node.kind == "namespace"
    return not is_plain or is_namespace or bool(getattr(node, "namespaces", ()))


def _with_context(main: tree.Module) -> tree.Module:
    """declare context item := E; BODY    becomes    declare variable $c := E; $c ! BODY"""
    declared = next((d for d in main.prolog if isinstance(d, extended.ContextDeclaration)), None)
    if declared is None or declared.value is None or main.body is None:
        return main

    def focused(expr: tree.Expr) -> tree.Expr:
        if free_variables(expr).isdisjoint(FOCUS_NAMES):
            return expr
        return tree.SimpleMap(tree.Variable(_CONTEXT), expr, span=expr.span)

    type = tree.SequenceType(declared.type or tree.AnyItem())
    prolog: list[tree.Syntax] = []
    for each in main.prolog:
        if each is declared:
            each = tree.VariableDeclaration(_CONTEXT, declared.value, type, span=declared.span)
        elif isinstance(each, tree.VariableDeclaration) and each.value:
            each = replace(each, value=focused(each.value))
        prolog.append(each)
    body = tree.SimpleMap(tree.Variable(_CONTEXT), main.body, span=main.body.span)
    return replace(main, prolog=tuple(prolog), body=body)
