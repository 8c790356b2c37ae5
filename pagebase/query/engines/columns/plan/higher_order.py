"""The higher-order functions, as the loops that they stand for.

for-each($a, $f)    becomes    for $item in $a return $f($item)
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.function_nodes import Apply, Closure, Fold, SortByKey
from pagebase.query.engines.columns.plan.nodes import call
from pagebase.query.engines.columns.plan.renaming import fresh_variable, substitute, within
from pagebase.query.language.library.signature import function_name
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source

Lower = Callable[[tree.Expr, dict[Name, Name]], tree.Expr]

_CODEPOINTS = "http://www.w3.org/2005/xpath-functions/collation/codepoint"
_PLACES = "(1 to array:size($a))"
# The parameters of each, and its body. `$items` occurs once, and its argument is written there.
_DEFINITIONS = {
    "for-each": ("items f", "for $item in $items return $f($item)"),
    "filter": (
        "items f",
        "for $item in $items where function() as xs:boolean { $f($item) }() return $item",
    ),
    "for-each-pair": (
        "items others f",
        """for $item at $place in $items let $other := $others[$place]
        where exists($other) return $f($item, $other)""",
    ),
    "sort": ("items collation f", "for $item in $items return [$item, data($f($item))]"),
    "map:for-each": ("m f", "for $key in map:keys($m) return $f($key, map:get($m, $key))"),
    "array:for-each": ("a f", f"array:join(for $i in {_PLACES} return [$f($a?($i))])"),
    "array:filter": (
        "a f",
        f"array:join(for $i in {_PLACES} where function() as xs:boolean {{ $f($a?($i)) }}()"
        " return [$a?($i)])",
    ),
    "array:for-each-pair": (
        "a b f",
        """array:join(
            for $i in 1 to min((array:size($a), array:size($b))) return [$f($a?($i), $b?($i))]
        )""",
    ),
    "array:fold-left": (
        "a zero f",
        f"fold-left({_PLACES}, $zero, function($sum, $i) {{ $f($sum, $a?($i)) }})",
    ),
    "array:fold-right": (
        "a zero f",
        f"fold-right({_PLACES}, $zero, function($i, $sum) {{ $f($a?($i), $sum) }})",
    ),
    "array:sort": (
        "a collation f",
        f"array:join(for $i in sort({_PLACES}, (), function($i) {{ $f($a?($i)) }})"
        " return [$a?($i)])",
    ),
}
_BY_NAME = {
    (function_name(lexical), len(parameters.split())): (parameters.split(), body)
    for lexical, (parameters, body) in _DEFINITIONS.items()
}
_FOLD_LEFT, _FOLD_RIGHT, _APPLY, _SORT, _ARRAY_SORT = map(
    function_name, ("fold-left", "fold-right", "apply", "sort", "array:sort")
)


def expand(name: Name, arguments: tuple[tree.Expr, ...], lower: Lower) -> tree.Expr | None:
    """What stands for this call, whose arguments are lowered. None for any other function."""
    if name in (_SORT, _ARRAY_SORT) and len(arguments) in (2, 3):
        if arguments[1] not in (tree.Sequence(()), tree.Literal("string", _CODEPOINTS)):
            raise Declined("a sort with a collation", arguments[1].span)
        if len(arguments) == 2:
            return tree.Call(name, arguments[:1])
    if name in (_FOLD_LEFT, _FOLD_RIGHT) and len(arguments) == 3:
        return _fold(*arguments, backwards=name == _FOLD_RIGHT)
    if name == _APPLY and len(arguments) == 2:
        match arguments[1]:
            case tree.ArrayConstructor(members, curly=False):
                return Apply(arguments[0], members)
    if (name, len(arguments)) not in _BY_NAME:
        return None
    parameters, body = _BY_NAME[name, len(arguments)]
    names = {Name("", local): fresh_variable(local).name for local in parameters}
    values = dict(zip(names.values(), arguments, strict=True))
    loop = lower(_parsed(body), names)
    if items := names.get(Name("", "items")):
        loop = substitute(loop, {items: values.pop(items)})
    lets = [tree.Let(*pair) for pair in values.items() if pair[0].local != "collation"]
    return within(lets, SortByKey(loop) if name == _SORT else loop)


@cache
def _parsed(text: str) -> Any:
    """With no spans, since it is no part of the query's text."""
    return tree.transform(parse(Source(text)), lambda node: replace(node, span=None)).body


def _fold(items: tree.Expr, zero: tree.Expr, function: tree.Expr, *, backwards: bool) -> tree.Expr:
    every, first, step, total, item = map(fresh_variable, ("items", "zero", "f", "total", "item"))
    lets = (
        tree.Let(every.name, call("reverse", items) if backwards else items),
        tree.Let(first.name, zero),
        tree.Let(step.name, function),
    )
    body = Apply(step, (item, total) if backwards else (total, item))
    return within(lets, Fold(every, first, Closure((total.name, item.name), body)))
