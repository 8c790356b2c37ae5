"""What a plan holds beside the parser's nodes, and what can be told about a plan unevaluated.

In a plan every variable has a name of its own, and the focus is three more variables.
"""

from typing import NamedTuple

from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, PB, XS, Name
from pagebase.query.language.syntax.tree import Expr, Syntax, syntax

FOCUS, POSITION, LAST = Name("focus", "item"), Name("focus", "position"), Name("focus", "last")
FOCUS_NAMES = frozenset({FOCUS, POSITION, LAST})
CONTEXT_ITEM = tree.Variable(FOCUS)
FIRST = tree.Literal("integer", "1")
PAGE_SOURCES = frozenset({Name(FN, "collection"), Name(PB, "history")})


@syntax
class Constant(Expr):
    """A value from outside the query, as the sequence of one iteration."""

    value: Sequences


@syntax
class AnyName(tree.KindTest):
    """A node test that passes any of several names."""

    tests: tuple[tree.NameTest, ...] = ()


@syntax
class Limit(Expr):
    """A FLWOR of which only the first `count` items are needed. It may give more."""

    flwor: Expr
    count: int


@syntax
class Coerce(Expr):
    """The conversion of an argument or a result to its declared type."""

    operand: Expr
    type: tree.SequenceType


@syntax
class PageLocal(Expr):
    """`body` with `part` bound to each run of `pages` in turn, and the results joined."""

    pages: Expr
    part: Name
    body: Expr


@syntax
class PageLocalClauses(tree.Clause):
    """The same for the start of a FLWOR. Later clauses use the variables in `exports`."""

    pages: Expr
    part: Name
    clauses: tuple[tree.Clause, ...]
    exports: tuple[Name, ...]


@syntax
class Windows(tree.Clause):
    """`for tumbling window $variable in source start $first when condition`."""

    variable: Name
    first: Name
    source: Expr
    condition: Expr


@syntax
class MayRead(Expr):
    """False only if the item's text stands in that relation to none of the labels.

    `reading` is the local name of the function that gives the text.
    """

    item: Expr
    reading: str
    relation: str
    labels: tuple[str, ...]


def call(local: str, *arguments: Expr, like: Syntax | None = None) -> tree.Call:
    return tree.Call(Name(FN, local), arguments, span=like.span if like else None)


def is_call(node: Syntax, *locals: str) -> bool:
    return isinstance(node, tree.Call) and node.name.local in locals and node.name.uri == FN


def is_page_source(node: Syntax) -> bool:
    return isinstance(node, tree.Call) and node.name in PAGE_SOURCES


class Facts(NamedTuple):
    free: frozenset[Name]
    """The variables that it reads and does not bind."""
    constructs: bool
    """Whether it makes nodes, so that two evaluations differ."""
    reads_pages: bool


_NO_FACTS = Facts(frozenset(), False, False)
_ONLY_FOCUS = frozenset({FOCUS})
_SET_FOCUS = (tree.Path, tree.SimpleMap, tree.Filter)
_TABLE = Name(PB, "table")
_CONSTRUCTORS = (tree.DirectElement, tree.Computed)


def facts(node: Syntax) -> Facts:
    known: Facts | None = node.__dict__.get("facts")
    if known is None:
        known = node.__dict__["facts"] = _derive_facts(node)
    return known


def _derive_facts(node: Syntax) -> Facts:
    inner = list(map(facts, tree.children(node)))
    free, constructs, reads_pages = _NO_FACTS
    for each in inner:
        free, constructs, reads_pages = (
            free | each[0],
            constructs or each[1],
            reads_pages or each[2],
        )
    if isinstance(node, tree.Variable):
        free = frozenset({node.name})
    elif isinstance(node, tree.Step):
        free = free - FOCUS_NAMES | _ONLY_FOCUS
    elif isinstance(node, _SET_FOCUS):
        free = inner[0].free | inner[1].free - FOCUS_NAMES
    elif isinstance(node, tree.Call):
        reads_pages = reads_pages or node.name in PAGE_SOURCES
        constructs = constructs or node.name == _TABLE
    elif isinstance(node, tree.GroupKey):
        free = frozenset({node.variable})
    elif isinstance(node, (tree.Flwor, PageLocalClauses)):
        free -= {name for clause in node.clauses for name in bound_by(clause)}
    if isinstance(node, (PageLocal, PageLocalClauses)):
        free -= {node.part}
    return Facts(free, constructs or isinstance(node, _CONSTRUCTORS), reads_pages)


def bound_by(clause: tree.Clause) -> tuple[Name, ...]:
    match clause:
        case tree.For(variable, _, position):
            return (variable, position) if position else (variable,)
        case tree.Let(variable) | tree.Count(variable):
            return (variable,)
        case Windows(variable, first):
            return (variable, first)
        case PageLocalClauses():
            return clause.exports
    return ()


_NEVER_NUMBERS = frozenset(
    """boolean concat contains contains-token empty ends-with exists false local-name lower-case
    matches name normalize-space not replace starts-with string string-join substring
    substring-after substring-before translate true upper-case has-children""".split()  # noqa: SIM905
)


def gives_nodes(expr: Expr) -> bool:
    """True only if every item is sure to be a node."""
    match expr:
        case tree.Step() | tree.SetOperation():
            return True
        case tree.Path(_, last) | tree.Filter(last):
            return gives_nodes(last)
        case tree.Sequence(items):
            return all(map(gives_nodes, items))
        case tree.Call(name):
            return name in PAGE_SOURCES or is_call(expr, "root", "doc")
    return False


def is_plain_test(predicate: Expr) -> bool:
    """Whether a predicate is sure to judge an item by itself, and not by its position."""
    if facts(predicate).free & {POSITION, LAST}:
        return False
    match predicate:
        case tree.GeneralComparison() | tree.ValueComparison() | tree.NodeComparison():
            return True
        case tree.Logical() | tree.Quantified() | tree.TypeOperation("instance" | "castable"):
            return True
        case tree.Call(name) if name.uri != XS and name.local in _NEVER_NUMBERS:
            return True
        case tree.Call(name) if name == Name(PB, "text"):
            return True
        case tree.Path(_, last) if is_plain_test(last):
            return True
    return gives_nodes(predicate)
