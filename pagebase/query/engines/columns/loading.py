"""Imports the module that registers an operator or a kernel, when a query first needs it.

The table must list each `pb:` kernel. Anything else that it lacks is found by importing all.
"""

from functools import cache
from importlib import import_module
from pathlib import Path

_FOLDERS = ("navigation", "operators", "functions")

# Classes of expression and functions, by the module that registers them.
HOMES = {
    "evaluator": "Constant Variable",
    "functions.aggregates": "avg count max min sum",
    "functions.analyze_string": "analyze-string",
    "functions.characters": """codepoint-equal codepoints-to-string compare encode-for-uri
        escape-html-uri iri-to-uri normalize-unicode string-to-codepoints""",
    "functions.containers": """array:append array:flatten array:get array:head array:insert-before
        array:join array:put array:remove array:reverse array:size array:sort array:subarray
        array:tail map:contains map:entry map:find map:get map:keys map:merge map:put map:remove
        map:size""",
    "functions.dates": """adjust-date-to-timezone adjust-dateTime-to-timezone
        adjust-time-to-timezone current-date current-dateTime current-time dateTime day-from-date
        day-from-dateTime days-from-duration hours-from-dateTime hours-from-duration hours-from-time
        implicit-timezone minutes-from-dateTime minutes-from-duration minutes-from-time
        month-from-date month-from-dateTime months-from-duration seconds-from-dateTime
        seconds-from-duration seconds-from-time timezone-from-date timezone-from-dateTime
        timezone-from-time year-from-date year-from-dateTime years-from-duration""",
    "functions.deep_equal": "deep-equal",
    "functions.derived_trees": "pb:derived pb:derived-for pb:page-element",
    "functions.distance": "pb:distance",
    "functions.formatting": "format-date format-dateTime format-integer format-number format-time",
    "functions.function_items": "apply function-arity",
    "functions.json_texts": """json-doc parse-json pb:decode-references pb:exact-json
        pb:json-ld-things pb:json-value pb:note""",
    "functions.labels": "MayRead",
    "functions.links": "pb:link-base pb:resolve-url",
    "functions.math": "math:exp math:exp10 math:log math:log10 math:pi math:pow math:sqrt",
    "functions.node_paths": "path",
    "functions.nodes": """generate-id has-children in-scope-prefixes innermost lang local-name name
        namespace-uri namespace-uri-for-prefix nilled node-name outermost resolve-QName root""",
    "functions.numbers": "abs ceiling floor number round round-half-to-even",
    "functions.pages": """base-uri collection doc doc-available document-uri pb:checked pb:fetched
        pb:history pb:is-stored pb:search pb:url uri-collection""",
    "functions.parsing_xml": "parse-xml parse-xml-fragment",
    "functions.plain_values": "pb:date pb:language pb:number",
    "functions.qnames": "QName local-name-from-QName namespace-uri-from-QName prefix-from-QName",
    "functions.regex": "matches replace tokenize",
    "functions.registry": "Call",
    "functions.sequences": """boolean data distinct-values empty exactly-one exists false head
        index-of insert-before not one-or-more remove reverse sort subsequence tail true unordered
        zero-or-one""",
    "functions.serializing": "serialize",
    "functions.strings": """concat contains contains-token ends-with lower-case normalize-space
        starts-with string string-join string-length substring substring-after substring-before
        translate upper-case""",
    "functions.tables": "pb:table",
    "functions.visible_text": "pb:text",
    "navigation.document_order": "SetOperation",
    "navigation.paths": "Filter Path SimpleMap Step",
    "navigation.slicing": "Overlapping",
    "operators.arithmetic": "Arithmetic Range Unary",
    "operators.closures": "Apply Closure",
    "operators.collations": "CollationKey",
    "operators.comparisons": "GeneralComparison NodeComparison ValueComparison",
    "operators.constructors": "Constructor DirectElement",
    "operators.errors": "Raise Try",
    "operators.expressions": "Coerce If Literal Logical Sequence TypeOperation",
    "operators.flwor": "Flwor Limit",
    "operators.folds": "Fold RunningTotals",
    "operators.hand_over": "HandOver",
    "operators.maps": "ArrayConstructor Lookup MapConstructor",
    "operators.parts": "PageLocal",
    "operators.recursion": "Invoke",
    "operators.sorting": "SortByKey",
    "operators.tracing": "Traced",
}


def load(name: str) -> None:
    """It also waits for another thread that is half-way through such an import."""
    for module in _homes().get(name, ()):
        import_module(f"{__package__}.{module}")
    # Most of the library's functions have no kernel, and that must be quick to find out.
    if name not in _homes() and not name.startswith("pb:"):
        load_all()


@cache
def _homes() -> dict[str, list[str]]:
    homes: dict[str, list[str]] = {}
    for module, names in HOMES.items():
        for name in names.split():
            homes.setdefault(name, []).append(module)
    return homes


@cache
def load_all() -> None:
    for folder in _FOLDERS:
        for file in sorted(Path(__file__).with_name(folder).glob("[!_]*.py")):
            import_module(f"{__package__}.{folder}.{file.stem}")
