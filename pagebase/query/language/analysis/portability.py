"""What an expression needs when it is evaluated apart from its query, on copies of its values.

Each function judges one node, and not its children.
"""

from collections.abc import Iterable, Sequence

from pagebase.query.language.analysis.effects import constructs, function_of, standard_functions
from pagebase.query.language.library.functions import DERIVATION_OF, HOST_FUNCTIONS
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import MATH, PB, XS, Name

_OF_THE_RUN = standard_functions("current-date current-dateTime current-time")
_NOT_PORTABLE = {
    *HOST_FUNCTIONS,
    *DERIVATION_OF,
    *_OF_THE_RUN,
    *standard_functions("function-lookup generate-id load-xquery-module trace transform"),
    # These ask which page a node is from.
    *(Name(PB, local) for local in ("base-uri", "date", "json-ld", "link", "page-json")),
}
_LOOK_OUTWARD = standard_functions(
    "element-with-id id idref innermost lang outermost path resolve-QName root"
)
_DOWNWARD = frozenset({"attribute", "child", "descendant", "descendant-or-self", "self"})
_ATOMIZING = standard_functions(
    """analyze-string collation-key compare concat contains contains-token data distinct-values
    ends-with format-date format-dateTime format-integer format-number format-time index-of
    json-to-xml lower-case matches max min normalize-space normalize-unicode number parse-json
    parse-xml parse-xml-fragment QName replace resolve-uri starts-with string-join string-length
    substring substring-after substring-before sum tokenize translate upper-case"""
)
_TAKE_OPTIONS = standard_functions("json-to-xml parse-json")
_READING = _OF_THE_RUN | standard_functions(
    "count data empty exists last local-name name normalize-space position root string"
)
_GIVE_SUBTYPES = standard_functions(
    "default-language in-scope-prefixes local-name-from-QName prefix-from-QName"
)
_OF_NODES = frozenset(Name(PB, local) for local in ("base-uri", "link", "text")).union(
    DERIVATION_OF
)
_PRIMITIVE = frozenset(
    """anyAtomicType anyURI base64Binary boolean date dateTime dayTimeDuration decimal double
    duration float gDay gMonth gMonthDay gYear gYearMonth hexBinary integer numeric QName string
    time untypedAtomic yearMonthDuration""".split()  # noqa: SIM905
)


def is_portable(node: tree.Syntax) -> bool:
    """Whether it needs neither the database nor the run of the whole query."""
    if isinstance(node, tree.Call) and node.name.local == "random-number-generator":
        return bool(node.arguments)
    return function_of(node) not in _NOT_PORTABLE


def looks_outward(node: tree.Syntax) -> bool:
    """Whether it may look from a node at others than its attributes and descendants."""
    if isinstance(node, tree.Step):
        return node.axis not in _DOWNWARD
    if (function := function_of(node)) is not None:
        return function in _LOOK_OUTWARD or function.uri == PB
    return isinstance(node, tree.Root)


def orders_nodes(node: tree.Syntax) -> bool:
    is_sorting = isinstance(node, tree.Path | tree.SetOperation | tree.NodeComparison)
    return is_sorting or function_of(node) in _LOOK_OUTWARD


def _is_derived(type: tree.Syntax | None) -> bool:
    return isinstance(type, tree.AtomicType) and type.name.local not in _PRIMITIVE


def subtype_tests(nodes: Iterable[tree.Syntax]) -> list[tree.SequenceType]:
    """The types among their children that tell a derived type, such as xs:int, from its base."""
    return [
        type
        for node in nodes
        if not (isinstance(node, tree.TypeOperation) and node.operator.startswith("cast"))
        for type in tree.children(node)
        if isinstance(type, tree.SequenceType) and _is_derived(type.item)
    ]


def may_give_subtype(node: tree.Syntax) -> bool:
    if (function := function_of(node)) is None:
        return _is_derived(node)
    return function.local not in _PRIMITIVE if function.uri == XS else function in _GIVE_SUBTYPES


def gives_function(node: tree.Syntax) -> bool:
    """Whether it is a partial application."""
    arguments = node.arguments if isinstance(node, tree.Call | extended.DynamicCall) else ()
    return any(isinstance(each, extended.Placeholder) for each in arguments)


def atomizes(node: tree.Syntax, child: tree.Syntax) -> bool:
    """Whether it has no use for the nodes in the child's value, only for their text."""
    match node:
        case tree.Call(name, (text, _)) if name in _TAKE_OPTIONS:
            return child is text
        case tree.Call(name):
            return name in _ATOMIZING or name.uri in (XS, MATH)
        case tree.TypeOperation(operator):
            return operator.startswith("cast")
    return isinstance(
        node,
        tree.Arithmetic
        | tree.GeneralComparison
        | tree.ValueComparison
        | tree.Range
        | tree.Unary
        | tree.DirectAttribute,
    )


def strict_children(node: tree.Syntax) -> Sequence[tree.Syntax]:
    """Those that are evaluated once whenever it is."""
    children = tree.children(node)
    match node:
        case tree.If() | tree.Logical() | tree.Path() | tree.SimpleMap() | tree.Filter():
            return children[:1]
        case tree.Flwor() | tree.Quantified() | extended.Switch() | extended.Window():
            return children[:1]
        case extended.Try() | extended.InlineFunction() | tree.Step():
            return ()
        case tree.DirectElement(namespaces=(_, *_)):
            return ()
    return children


def only_reads(expr: tree.Syntax) -> bool:
    """Whether the whole expression merely fetches a value, which hardly ever fails."""
    match expr:
        case tree.Variable() | tree.ContextItem() | tree.Root():
            return True
        case tree.Step():
            return not constructs(expr)
        case tree.Path(left, right):
            return only_reads(left) and only_reads(right)
        case tree.Filter(base, tree.Literal()):
            return only_reads(base)
        case tree.Call(name, arguments) if not constructs(expr):
            is_of_pages = name in HOST_FUNCTIONS or name in _OF_NODES
            plain = (isinstance(each, tree.Literal) or only_reads(each) for each in arguments)
            return (is_of_pages or name in _READING) and all(plain)
    return False
