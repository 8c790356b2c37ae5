"""From a CSS selector to a syntax tree. Its text only ever lands in literals and checked names."""

import re
from dataclasses import replace
from functools import reduce

from cssselect import SelectorError, parser

from pagebase.query.language.syntax.names import FN, Name
from pagebase.query.language.syntax.tree import (
    Arithmetic,
    Call,
    ContextItem,
    Expr,
    GeneralComparison,
    KindTest,
    Literal,
    Logical,
    NameTest,
    Path,
    SetOperation,
    Step,
)
from pagebase.rows.items import NOT_XML

__all__ = ["SelectorError", "selector_path"]

_ANY = NameTest(None, None)
_FORWARD = {" ": "descendant", ">": "child", "~": "following-sibling", "+": "following-sibling"}
_BACKWARD = {" ": "ancestor", ">": "parent", "~": "preceding-sibling", "+": "preceding-sibling"}
_XML_NAME = re.compile(r"[^\W\d][\w.-]*")


def selector_path(text: str) -> Expr:
    """The path from a context node to what the selector matches below it."""
    try:
        paths = [_select(selector) for selector in parser.parse(text)]
    except RecursionError:
        raise SelectorError("it is too long or too deeply nested") from None
    return reduce(lambda left, right: SetOperation("union", left, right), paths)


def _select(selector: parser.Selector) -> Expr:
    tree = selector.parsed_tree
    elements = _forward("self", tree) if _starts_at_scope(tree) else _step("descendant", tree)
    match selector.pseudo_element:
        case None:
            return elements
        case "text":
            return Path(elements, Step("child", KindTest("text")))
        case parser.FunctionalPseudoElement(name="attr", arguments=[name]):
            return Path(elements, _attribute(name.value or ""))
    raise SelectorError("the only pseudo-elements are ::text and ::attr(name)")


def _starts_at_scope(tree: parser.Tree) -> bool:
    while not isinstance(tree, parser.Element):
        if isinstance(tree, parser.Pseudo) and tree.ident == "scope":
            return True
        tree = tree.selector
    return False


def _forward(start: str, tree: parser.Tree) -> Expr:
    """Left to right, for a selector that is anchored at the context node."""
    if isinstance(tree, parser.CombinedSelector):
        step = _along(_FORWARD, tree.combinator, tree.subselector)
        return Path(_forward(start, tree.selector), step)
    return _step("self", tree) if start == "self" else _along(_FORWARD, start, tree)


def _along(axes: dict[str, str], combinator: str, tree: parser.Tree) -> Expr:
    if combinator == "+":
        return Path(Step(axes["+"], _ANY, (_integer(1),)), _step("self", tree))
    return _step(axes[combinator], tree)


def _step(axis: str, tree: parser.Tree) -> Step:
    """The elements on the axis that match, with what stands left of a combinator as a predicate."""
    if isinstance(tree, parser.CombinedSelector):
        context = _along(_BACKWARD, tree.combinator, tree.selector)
        return _where(_step(axis, tree.subselector), context)
    if isinstance(tree, parser.Element):
        return _elements(axis, tree)
    step = _step(axis, tree.selector)
    if isinstance(tree, parser.Pseudo) and tree.ident == "scope":
        return step
    return _where(step, _condition(tree, step))


def _elements(axis: str, tree: parser.Element) -> Step:
    _refuse_prefix(tree.namespace)
    if tree.element is None:
        return Step(axis, _ANY)
    spellings = _spellings(tree.element)
    if len(spellings) == 1:
        return Step(axis, NameTest(None, tree.element))
    return Step(axis, _ANY, (_any([Step("self", NameTest(None, name)) for name in spellings]),))


def _attribute(name: str, uri: str | None = "") -> Expr:
    steps: list[Expr] = [Step("attribute", NameTest(uri, each)) for each in _spellings(name)]
    return reduce(lambda left, right: SetOperation("union", left, right), steps)


def _spellings(name: str) -> list[str]:
    """HTML's names are stored in lower case; those of SVG and XML keep their case."""
    if not _XML_NAME.fullmatch(name):
        raise SelectorError(f"XML forbids the name {name!r}; use the name that `get` shows")
    return sorted({name, name.lower()})


def _refuse_prefix(prefix: str | None) -> None:
    if prefix not in (None, "*"):
        raise SelectorError(f"write *| in place of the namespace prefix {prefix}|")


def _condition(tree: parser.Tree, step: Step) -> Expr:
    match tree:
        case parser.Class():
            return _has_token(_attribute("class"), tree.class_name)
        case parser.Hash():
            return _equals(_attribute("id"), tree.id)
        case parser.Attrib():
            return _attribute_condition(tree)
        case parser.Negation():
            return _call("not", _step("self", tree.subselector))
        case parser.Matching() | parser.SpecificityAdjustment():
            return _any([_step("self", each) for each in tree.selector_list])
        case parser.Relation():
            return _any([_forward(c.value or " ", s.parsed_tree) for c, s in tree.arguments])
        case parser.Pseudo():
            return _pseudo_class(tree.ident, step)
        case parser.Function():
            return _functional_class(tree, step)
    raise SelectorError(f"{tree.canonical()} is not supported")


def _attribute_condition(tree: parser.Attrib) -> Expr:
    _refuse_prefix(tree.namespace)
    attribute = _attribute(tree.attrib, None if tree.namespace else "")
    if tree.value is None:
        return attribute
    wanted = tree.value.value or ""
    if tree.operator == "!=":
        return _call("not", _equals(attribute, wanted))
    if tree.flag != "i" and isinstance(attribute, Step) and not tree.namespace:
        return _compare(attribute, tree.operator, wanted)
    value: Expr = ContextItem()
    if tree.flag == "i":
        value, wanted = _call("lower-case", value), wanted.lower()
    return Path(
        attribute, Step("self", KindTest("node"), (_compare(value, tree.operator, wanted),))
    )


def _compare(value: Expr, operator: str, wanted: str) -> Expr:
    if operator == "=":
        return _equals(value, wanted)
    if operator == "|=":
        return _any([_equals(value, wanted), _call("starts-with", value, _string(f"{wanted}-"))])
    if operator == "~=":
        return _has_token(value, wanted)
    function = {"^=": "starts-with", "$=": "ends-with", "*=": "contains"}[operator]
    return _call(function, value, _string(wanted)) if wanted else _call("false")


def _pseudo_class(name: str, step: Step) -> Expr:
    match name.split("-", 1):
        case [("first" | "last" | "only") as end, ("child" | "of-type") as among]:
            sides = {"first": ["preceding"], "last": ["following"]}.get(end)
            siblings = [_siblings(s, among, step) for s in sides or ["preceding", "following"]]
            return _call("not", _any(siblings))
        case ["root"]:
            return _call("not", Step("parent", _ANY))
        case ["empty"]:
            return _call("not", _any([Step("child", _ANY), Step("child", KindTest("text"))]))
        case ["link"] | ["any", "link"]:
            return _step("self", parser.parse(":is(a, area)[href]")[0].parsed_tree)
        case ["checked"]:
            checked = ":is(input[checked], option[selected])"
            return _step("self", parser.parse(checked)[0].parsed_tree)
    raise SelectorError(f":{name} is not supported")


def _functional_class(tree: parser.Function, step: Step) -> Expr:
    if tree.name == "contains" and len(tree.arguments) == 1:
        return _call("contains", ContextItem(), _string(tree.arguments[0].value or ""))
    if not (nth := re.fullmatch("nth-(last-)?(child|of-type)", tree.name)):
        raise SelectorError(f":{tree.name}() is not supported")
    try:
        period, first = parser.parse_series(tree.arguments)
    except ValueError:
        raise SelectorError(f":{tree.name}() takes a number, odd, even or An+B") from None
    siblings = _siblings("following" if nth[1] else "preceding", nth[2], step)
    return _is_in_series(siblings, period, first)


def _is_in_series(siblings: Step, period: int, first: int) -> Expr:
    """Whether the position after these siblings is `first + n * period` for some n >= 0."""

    def at_least(count: int) -> Expr:
        # A position, unlike count(), stops early in a long list.
        return _call("exists", _where(siblings, _integer(count))) if count > 0 else _call("true")

    conditions = []
    if period >= 0:
        conditions.append(at_least(first - 1))
    if period <= 0:
        conditions.append(_call("not", at_least(first)))
    if abs(period) > 1:
        remainder = Arithmetic("mod", _call("count", siblings), _integer(abs(period)))
        conditions.append(GeneralComparison("=", remainder, _integer((first - 1) % abs(period))))
    return reduce(lambda left, right: Logical("and", left, right), conditions)


def _siblings(side: str, among: str, step: Step) -> Step:
    if among == "child":
        return Step(f"{side}-sibling", _ANY)
    if step.test == _ANY:
        raise SelectorError("an -of-type selector needs an element's name before it, in lower case")
    return Step(f"{side}-sibling", step.test)


def _has_token(value: Expr, token: str) -> Expr:
    # contains-token would trim the token, where CSS matches nothing.
    if not token or re.search("[ \t\r\n]", token):
        return _call("false")
    return _call("contains-token", value, _string(token))


def _equals(value: Expr, wanted: str) -> Expr:
    return GeneralComparison("=", value, _string(wanted))


def _where(step: Step, predicate: Expr) -> Step:
    return replace(step, predicates=(*step.predicates, predicate))


def _any(conditions: list[Expr] | list[Step]) -> Expr:
    first: Expr = conditions[0]
    return reduce(lambda left, right: Logical("or", left, right), conditions[1:], first)


def _call(function: str, *arguments: Expr) -> Expr:
    return Call(Name(FN, function), arguments)


def _string(text: str) -> Expr:
    if forbidden := NOT_XML.search(text):
        raise SelectorError(f"no page holds the character U+{ord(forbidden[0]):04X}")
    return Literal("string", text)


def _integer(number: int) -> Expr:
    return Literal("integer", str(number))
