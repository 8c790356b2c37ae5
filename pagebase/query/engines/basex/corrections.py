"""Rewrites that make BaseX give the specified answer, and its XML in pagebase's spelling."""

import re
from dataclasses import replace
from typing import Any

from pagebase.query.engines.basex.functions import HOST
from pagebase.query.engines.shared.building import temporary, unpack
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import FunctionUse, Placeholder
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.parser.expressions import RESERVED_FUNCTION_NAMES

OPAQUE = Name(HOST, "opaque")
"""Gives its argument back, and hides it from the optimiser."""

_DECIMAL = Name(names.XS, "decimal")
_NOT = Name(names.FN, "not")
_PATH = Name(names.FN, "path")
_IS_ATTRIBUTE = tree.Step("self", tree.KindTest("attribute"))
_NO_ATTRIBUTE = tree.Step("self", tree.KindTest("node"), (tree.Call(_NOT, (_IS_ATTRIBUTE,)),))
_SPELLED_OTHERWISE = re.compile(
    r"<!--.*?-->|<\?(?P<target>\S+) \?>|<\?.*?\?>"
    r'|(?P<tag><[^\s<>]+)(?P<bindings>(?: xmlns(?::[^=]+)?="[^"]*"){2,})',
    re.DOTALL,
)


def correct(node: Any) -> Any:
    match node:
        case tree.SimpleMap(_, right):
            return replace(node, right=_hidden_path(right))
        case tree.Flwor(clauses) if not all(isinstance(clause, tree.Let) for clause in clauses):
            return _correct_loop(node)
        case tree.Quantified("every", _, condition):
            # BaseX takes `every` for false where it can tell beforehand that there are no items.
            return _not(replace(node, quantifier="some", condition=_not(condition)))
        # BaseX drops a division by one and a cast from integer, which leaves an integer.
        case tree.Arithmetic("div", _, divisor):
            return replace(node, right=_hidden(divisor))
        case tree.TypeOperation("cast", operand, type) if type.item == tree.AtomicType(_DECIMAL):
            return replace(node, operand=_hidden(operand))
        case tree.Call(name, (argument,)) if name in (_DECIMAL, Name(names.FN, "avg")):
            return replace(node, arguments=(_hidden(argument),))
        case tree.Call(name, (values, *rest)) if name == Name(names.FN, "distinct-values"):
            # BaseX sorts values that it knows beforehand.
            return replace(node, arguments=(_hidden(values), *rest))
        case tree.Where(condition):
            return replace(node, condition=_hidden_condition(condition))
        case tree.TypeOperation("instance", operand):
            # BaseX 10 judges by the type of the items, though there may be none.
            return replace(node, operand=_hidden(operand))
        case tree.Path(tree.ContextItem() as left, right) if not isinstance(right, tree.Step):
            # BaseX drops the `./`, which position() and last() would notice.
            return replace(node, left=_hidden(left))
        case tree.Step("following-sibling" | "preceding-sibling"):
            # Unless it knows the type beforehand, BaseX gives an attribute siblings.
            return tree.Path(_NO_ATTRIBUTE, node, span=node.span)
        case tree.Call(name, arguments) if name == _PATH:
            # BaseX counts siblings of that name in other namespaces too.
            return replace(
                node, name=Name(HOST, "path"), arguments=arguments or (tree.ContextItem(),)
            )
    return node


def _correct_loop(loop: tree.Flwor) -> tree.Flwor:
    clauses: list[tree.Clause] = []
    for clause in loop.clauses:
        if isinstance(clause, tree.GroupBy):
            clauses += _keeping_empty_key(clause)
        elif isinstance(clause, tree.For) and clause.allowing_empty:
            clauses += _allowing_empty(clause)
        elif isinstance(clause, tree.For) and any(isinstance(c, tree.For) for c in clauses):
            clauses.append(replace(clause, source=_hidden_path(clause.source)))
        else:
            clauses.append(clause)
    return replace(loop, clauses=tuple(clauses), result=_hidden_path(loop.result))


def _keeping_empty_key(clause: tree.GroupBy) -> list[tree.Clause]:
    """If nothing but the key is used, BaseX takes distinct-values(), which loses that group.

    group by $k    becomes    count $n group by $k where exists(opaque($n))
    """
    members = temporary("members")
    hidden = _hidden(tree.Variable(members))
    return [tree.Count(members), clause, tree.Where(tree.Call(Name(names.FN, "exists"), (hidden,)))]


def _allowing_empty(clause: tree.For) -> list[tree.Clause]:
    """BaseX ends the loops around it after an empty source. So loop over [item, position] pairs."""
    pair = temporary("pair")
    variables = [clause.variable, clause.position or temporary("position")]
    item, place = unpack(pair, variables)
    pairs = tree.Call(Name(HOST, "numbered"), (_hidden(clause.source),))
    return [tree.For(pair, pairs), replace(item, type=clause.type), place]


def _hidden_path(expr: tree.Expr) -> tree.Expr:
    """BaseX turns `for $n in //* return $n/*` into the path `//*/*`, which has another order."""
    if isinstance(expr, tree.MapConstructor | tree.DirectElement | tree.Literal | tree.Computed):
        return expr
    return _hidden(expr)


def _hidden_condition(condition: tree.Expr) -> tree.Expr:
    """BaseX 10 takes `where $a/@id/string()` for false. Comparisons stay, for its indexes."""
    match condition:
        case tree.Logical():
            return tree.map_children(condition, _hidden_condition)
        case tree.GeneralComparison() | tree.ValueComparison():
            return condition
    return _hidden(condition)


def _not(expr: tree.Expr) -> tree.Expr:
    return tree.Call(_NOT, (expr,), span=expr.span)


def _hidden(expr: tree.Expr) -> tree.Expr:
    return expr if isinstance(expr, Placeholder) else tree.Call(OPAQUE, (expr,), span=expr.span)


def without_keyword(node: Any) -> Any:
    """BaseX reads Q{URI}node(...) as a kind test."""
    if isinstance(node, FunctionUse | tree.FunctionDeclaration):
        name = node.name
        if name.uri.startswith("urn:pagebase:") and name.local in RESERVED_FUNCTION_NAMES:
            return replace(node, name=replace(name, local=f"{name.local}-"))
    return node


def respelled(xml: str) -> str:
    """With namespace declarations in order of prefix, and no space in an empty instruction."""
    return _SPELLED_OTHERWISE.sub(_respell, xml) if " xmlns" in xml or " ?>" in xml else xml


def _respell(found: re.Match[str]) -> str:
    if found["tag"]:
        bindings = sorted(re.findall(r' ([^=]+)=("[^"]*")', found["bindings"]))
        return found["tag"] + "".join(f" {name}={uri}" for name, uri in bindings)
    return f"<?{found['target']}?>" if found["target"] else found[0]
