"""Imports the module that registers an operator or a kernel, when a query first needs it.

The tables only save time. What they do not list is found by importing every module.
"""

from functools import cache
from importlib import import_module
from pathlib import Path

_FOLDERS = ("navigation", "operators", "functions")

# Classes of expression and functions, by the module that registers them.
HOMES = {
    "evaluator": "Constant Variable",
    "functions.aggregates": "avg count max min sum",
    "functions.containers": "array:size map:contains map:entry map:get map:keys map:merge map:size",
    "functions.function_items": "apply function-arity",
    "functions.analyze_string": "analyze-string",
    "functions.deep_equal": "deep-equal",
    "functions.node_paths": "path",
    "functions.parsing_xml": "parse-xml parse-xml-fragment",
    "functions.serializing": "serialize",
    "functions.labels": "MayRead",
    "functions.links": "pb:link-base pb:resolve-url",
    "functions.nodes": "has-children innermost local-name name namespace-uri outermost root",
    "functions.numbers": "abs ceiling floor number round",
    "functions.pages": """base-uri collection doc doc-available document-uri pb:checked pb:fetched
        pb:history pb:url uri-collection""",
    "functions.plain_values": "pb:date pb:language pb:number",
    "functions.regex": "matches replace tokenize",
    "functions.registry": "Call",
    "functions.sequences": """boolean data distinct-values empty exactly-one exists
        false head index-of not one-or-more reverse sort subsequence tail true unordered
        zero-or-one""",
    "functions.strings": """concat contains contains-token ends-with lower-case normalize-space
        starts-with string string-join string-length substring substring-after substring-before
        translate upper-case""",
    "functions.tables": "pb:table",
    "functions.visible_text": "pb:text",
    "navigation.document_order": "SetOperation",
    "navigation.paths": "Filter Path SimpleMap Step",
    "navigation.slicing": "Overlapping",
    "operators.arithmetic": "Arithmetic Range Unary",
    "operators.collations": "CollationKey",
    "operators.closures": "Apply Closure",
    "operators.comparisons": "GeneralComparison NodeComparison ValueComparison",
    "operators.constructors": "Constructor DirectElement",
    "operators.errors": "Raise Try",
    "operators.expressions": "Coerce If Literal Logical Sequence TypeOperation",
    "operators.flwor": "Flwor Limit",
    "operators.hand_over": "HandOver",
    "operators.folds": "Fold RunningTotals",
    "operators.maps": "ArrayConstructor Lookup MapConstructor",
    "operators.parts": "PageLocal",
    "operators.recursion": "Invoke",
    "operators.sorting": "SortByKey",
}
_HOME_OF = {name: module for module, names in HOMES.items() for name in names.split()}


def load(name: str) -> None:
    """It also waits for another thread that is half-way through that import."""
    if name in _HOME_OF:
        import_module(f"{__package__}.{_HOME_OF[name]}")
    else:
        load_all()


@cache
def load_all() -> None:
    for folder in _FOLDERS:
        for file in sorted(Path(__file__).with_name(folder).glob("[!_]*.py")):
            import_module(f"{__package__}.{folder}.{file.stem}")
