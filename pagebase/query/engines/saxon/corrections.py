"""Rewrites that make Saxon give the specified answer, or pagebase's where none is specified."""

from dataclasses import replace

from pagebase.query.engines.shared.building import correct_try, temporary, unpack
from pagebase.query.language.analysis.variables import FOCUS, counts_focus, free_variables
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import Case, Switch, Try, Window, bound_variables
from pagebase.query.language.syntax.names import Name

_DECIMAL, _INTEGER = Name(names.XS, "decimal"), Name(names.XS, "integer")
_TAKE_A_LENGTH = Name(names.FN, "subsequence"), Name(names.FN, "substring")
_TAKE_A_POSITION = Name(names.FN, "remove"), Name(names.FN, "insert-before")


def correct(node: tree.Syntax) -> tree.Syntax:
    match node:
        case Try():
            return correct_try(_with_own_errors(node))
        case tree.Flwor():
            return _correct_flwor(node)
        case tree.DirectElement(_, attributes) if any(map(_holds_window, attributes)):
            computed = tuple(map(_as_computed, attributes))
            return replace(node, attributes=(), content=(*computed, *node.content))
        case tree.Arithmetic("div"):
            return _never_integer(node)
        case tree.TypeOperation("cast", _, type) if type.item == tree.AtomicType(_DECIMAL):
            return _never_integer(node)
        case tree.Call(name, (_,)) if name in (_DECIMAL, Name(names.FN, "avg")):
            return _never_integer(node)
        case tree.Call(name, (_, _, _)) if name in _TAKE_A_LENGTH:
            return _without_overflow(node)
        case tree.Call(name, (items, position, *rest)) if name in _TAKE_A_POSITION:
            return replace(node, arguments=(items, _in_32_bits(position), *rest))
        case tree.Where():
            return replace(node, condition=_never_a_position(node.condition))
    return node


def _call(local: str, *arguments: tree.Expr) -> tree.Call:
    return tree.Call(Name(names.FN, local), arguments, span=arguments[0].span)


def _with_own_errors(node: Try) -> Try:
    """Saxon lifts what reads only the focus out of a loop, and out of the `try` around it.

    try { E }    becomes    try { [.]?* ! E }
    """
    if FOCUS not in free_variables(node.body) or counts_focus(node.body):
        return node
    focus = tree.Lookup(tree.ArrayConstructor((tree.ContextItem(),)), None)
    return replace(node, body=tree.SimpleMap(focus, node.body, span=node.body.span))


def _never_a_position(condition: tree.Expr) -> tree.Expr:
    """Saxon turns each part of a `where` into a predicate, in which a number is a position."""
    match condition:
        case tree.Logical("and"):
            return tree.map_children(condition, _never_a_position)
        case tree.GeneralComparison() | tree.ValueComparison() | tree.Path(_, tree.Step()):
            return condition
    # Saxon would take boolean() off again.
    one, zero = tree.Literal("integer", "1"), tree.Literal("integer", "0")
    return tree.ValueComparison("eq", tree.If(condition, one, zero, span=condition.span), one)


def _without_overflow(call: tree.Call) -> tree.Expr:
    """Saxon adds a start and a length in 32 bits, so both are cut down to what can matter."""
    whole, *bounds = call.arguments
    if all(map(_is_small, bounds)):
        return call
    zero, one, far = (tree.Literal("double", text) for text in ("0e0", "1e0", "1e9"))
    start, length, first = (tree.Variable(temporary(each)) for each in ("start", "length", "first"))

    def rounded(variable: tree.Variable, bound: tree.Expr) -> tree.Let:
        double = tree.SequenceType(tree.AtomicType(Name(names.XS, "double")))
        as_double = tree.Arithmetic("*", bound, one, span=bound.span)
        return tree.Let(variable.name, _call("round", as_double), double)

    lets = (*map(rounded, (start, length), bounds), tree.Let(first.name, _clipped(start, one, far)))
    rest = tree.Arithmetic("-", tree.Arithmetic("+", start, length), first)
    cut = replace(call, arguments=(whole, first, _clipped(rest, zero, far)))
    return tree.Flwor(lets, cut, span=call.span)


def _in_32_bits(position: tree.Expr) -> tree.Expr:
    """Saxon drops the upper bits of a position. What is no integer stays, for Saxon to refuse."""
    if _is_small(position):
        return position
    given = tree.Variable(temporary("position"))
    zero, far = (tree.Literal("integer", text) for text in ("0", "1000000000"))
    kinds = _INTEGER, Name(names.XS, "untypedAtomic")
    types = tuple(tree.SequenceType(tree.AtomicType(kind)) for kind in kinds)
    number = tree.Call(_INTEGER, (given,), span=position.span)
    cases = Case(types, _clipped(number, zero, far), given.name), Case((), given, given.name)
    return Switch("typeswitch", _call("data", position), cases, span=position.span)


def _is_small(number: tree.Expr) -> bool:
    return isinstance(number, tree.Literal) and number.type == "integer" and len(number.text) < 9


def _clipped(number: tree.Expr, least: tree.Expr, most: tree.Expr) -> tree.Expr:
    return _call("min", tree.Sequence((_call("max", tree.Sequence((number, least))), most)))


def _never_integer(expr: tree.Expr) -> tree.Expr:
    """Saxon makes a whole decimal an integer, so a column's type would depend on its values.

    E    becomes    typeswitch (E) case $n as xs:integer return $n + 0.0 default $n return $n
    """
    name = temporary("number")
    as_decimal = tree.Arithmetic("+", tree.Variable(name), tree.Literal("decimal", "0.0"))
    whole = Case((tree.SequenceType(tree.AtomicType(_INTEGER)),), as_decimal, name)
    return Switch("typeswitch", expr, (whole, Case((), tree.Variable(name), name)), span=expr.span)


def _correct_flwor(node: tree.Flwor) -> tree.Flwor:
    clauses: list[tree.Clause] = []
    for index, clause in enumerate(node.clauses):
        if isinstance(clause, tree.OrderBy):
            clauses.append(replace(clause, stable=True))
        elif isinstance(clause, tree.GroupBy):
            if _spoil_grouping(clauses):
                clauses = _in_own_loop(clauses)
            clauses += _groups_in_order(clause, temporary(f"arrival-{index}"))
        elif isinstance(clause, Window) and clauses:
            # In Saxon, a window over an empty sequence ends the clauses before it too.
            clauses += _in_own_loop([clause])
        else:
            clauses.append(clause)
    return replace(node, clauses=tuple(clauses))


def _spoil_grouping(clauses: list[tree.Clause]) -> bool:
    """Saxon loses members in a second grouping, and gathers a hidden variable for its namesake."""
    variables = list(bound_variables(clauses))
    has_grouped = any(isinstance(clause, tree.GroupBy) for clause in clauses)
    return has_grouped or len(set(variables)) < len(variables)


def _groups_in_order(clause: tree.GroupBy, arrival: Name) -> list[tree.Clause]:
    """Saxon gives groups in hash order.

    group by $k    becomes    count $n group by $k order by head($n)
    """
    first = _call("head", tree.Variable(arrival))
    return [tree.Count(arrival), clause, tree.OrderBy((tree.OrderKey(first),))]


def _in_own_loop(clauses: list[tree.Clause]) -> list[tree.Clause]:
    """CLAUSES    becomes    for $t in (CLAUSES return [$a, ...]) let $a := $t?1 ..."""
    packed = temporary("tuple")
    variables = [name for name in dict.fromkeys(bound_variables(clauses)) if name != packed]
    members = tree.ArrayConstructor(tuple(map(tree.Variable, variables)))
    return [tree.For(packed, tree.Flwor(tuple(clauses), members)), *unpack(packed, variables)]


def _holds_window(attribute: tree.DirectAttribute) -> bool:
    """Saxon cannot parse a window within the quotes of an attribute."""
    return any(isinstance(node, Window) for node in tree.walk(attribute))


def _as_computed(attribute: tree.DirectAttribute) -> tree.Expr:
    space = tree.Literal("string", " ")
    texts = tuple(
        tree.Literal("string", part.text)
        if isinstance(part, tree.DirectText)
        else _call("string-join", part, space)
        for part in attribute.parts
    )
    value = _call("string-join", tree.Sequence(texts))
    return tree.Computed("attribute", attribute.name, value, span=attribute.span)
