"""What each of the planner's rules does by itself, and what they do together (plan.txt).

Variables named $a, $b and $c need no declaration. A node that only plans have is written as a call
in the `local` namespace, and a test for any of several names as `h2-or-h3`.
"""

from dataclasses import replace
from pathlib import Path

from pagebase.query.engines.columns.functions import is_known
from pagebase.query.engines.columns.plan import nodes, planner
from pagebase.query.engines.columns.plan.lowering import lower
from pagebase.query.language.analysis.variables import FOCUS, LAST, POSITION
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import PREDECLARED, Name
from tests.query.rewrite_fixtures import each_fixture, parsed, printed, rules_shown_at_work

FIXTURES = Path(__file__).with_name("fixtures")
RULES = {rule.__name__: rule for rules in planner.PASSES for rule in rules}
DECLARATIONS = tuple(tree.VariableDeclaration(Name("", n), None, external=True) for n in "abc")
STAND_IN = tree.Literal("string", "given")
FOCUS_AS_WRITTEN = {
    FOCUS: tree.ContextItem(),
    POSITION: nodes.call("position"),
    LAST: nodes.call("last"),
}


def rewritten(rule, text):
    module = parsed(text)
    query = Query(replace(module, prolog=(*DECLARATIONS, *module.prolog)))
    steps = planner.plan if rule == "plan" else lower
    expr = steps(query, lambda name: STAND_IN, is_known)
    if isinstance(expr, tree.Flwor) and getattr(expr.clauses[0], "value", None) is STAND_IN:
        expr = expr.result
    if rule == "split_page_local":
        return planner.split_page_local(expr)
    return planner.rewrite((RULES[rule],), expr) if rule in RULES else expr


def pseudo_call(local, *arguments):
    return tree.Call(Name(PREDECLARED["local"], local, "local"), arguments)


def plain(name):
    return name and Name("", "key" if name.uri == "order" else name.local)


def as_xquery(node):
    match node:
        case tree.Variable(name):
            return FOCUS_AS_WRITTEN.get(name) or tree.Variable(plain(name))
        case tree.For():
            return replace(node, variable=plain(node.variable), position=plain(node.position))
        case tree.Let() | tree.Count() | tree.GroupKey() | extended.Window():
            return replace(node, variable=plain(node.variable))
        case extended.WindowCondition(variables):
            return replace(node, variables=tuple((role, plain(name)) for role, name in variables))
        case nodes.AnyName(tests=tests):
            return tree.NameTest("", "-or-".join(test.local for test in tests))
        case nodes.Limit(flwor, count):
            return pseudo_call("limit", flwor, tree.Literal("integer", str(count)))
        case nodes.Coerce(operand, type):
            return pseudo_call("coerce", tree.TypeOperation("treat", operand, type))
        case nodes.MayRead(item, reading, relation, labels):
            texts = (tree.Literal("string", text) for text in (reading, relation, *labels))
            return pseudo_call("may-read", item, *texts)
        case nodes.PageLocal(pages, _, body):
            return pseudo_call("page-local", pages, body)
        case nodes.PageLocalClauses(pages, _, clauses, exports):
            row = tree.ArrayConstructor(tuple(tree.Variable(plain(name)) for name in exports))
            rows = pseudo_call("page-local", pages, tree.Flwor(clauses, row))
            return tree.For(Name("", "tuple"), rows)
    return node


def text_of(expr):
    def unprefixed(node):
        return (
            replace(node, name=replace(node.name, prefix="")) if type(node) is tree.Call else node
        )

    return printed(tree.Module((), tree.transform(expr, unprefixed)))


@each_fixture(FIXTURES)
def test_a_rule_does_what_its_fixture_shows(fixture):
    result = tree.transform(rewritten(fixture.rule, fixture.before), as_xquery)
    assert text_of(result) == text_of(parsed(fixture.after).body)


def test_every_rule_has_a_fixture_and_every_fixture_a_rule():
    assert rules_shown_at_work(FIXTURES) == {*RULES, "lower", "split_page_local", "plan"}
