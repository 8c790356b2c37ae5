"""Decides what each function name in a user's query may mean on BaseX.

BaseX takes any name that it does not know for one of its own modules or for a Java class, before
it looks at the query's declarations. So only listed names go through, and declared functions move
to namespaces of pagebase's.
"""

from collections.abc import Sequence
from dataclasses import replace

from pagebase.query.engines.shared.host import PAGES, bind_pages
from pagebase.query.language.library.functions import FILE_OF, HOST_FUNCTIONS
from pagebase.query.language.library.signature import parse_references
from pagebase.query.language.rewrites.external import EXTERNAL_NAMES
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.extended import FunctionUse
from pagebase.query.language.syntax.names import PREDECLARED, Name

HOST = "urn:pagebase:basex"

# XPath and XQuery Functions and Operators 3.1: each name, with the most arguments that it takes.
# Later versions of BaseX add functions and arguments, some of which read files.
_LONGEST_FORMS = """
    abs#1 adjust-date-to-timezone#2 adjust-dateTime-to-timezone#2 adjust-time-to-timezone#2
    analyze-string#3 apply#2 available-environment-variables#0 avg#1 boolean#1 ceiling#1
    codepoint-equal#2 codepoints-to-string#1 collation-key#2 compare#3 concat#99999 contains#3
    contains-token#3 count#1 current-date#0 current-dateTime#0 current-time#0 data#1 dateTime#2
    day-from-date#1 day-from-dateTime#1 days-from-duration#1 deep-equal#3 default-collation#0
    default-language#0 distinct-values#2 element-with-id#2 empty#1 encode-for-uri#1 ends-with#3
    environment-variable#1 error#3 escape-html-uri#1 exactly-one#1 exists#1 false#0 filter#2 floor#1
    fold-left#3 fold-right#3 for-each#2 for-each-pair#3 format-date#5 format-dateTime#5
    format-integer#3 format-number#3 format-time#5 function-arity#1 function-name#1 generate-id#1
    has-children#1 head#1 hours-from-dateTime#1 hours-from-duration#1 hours-from-time#1 id#2 idref#2
    implicit-timezone#0 in-scope-prefixes#1 index-of#3 innermost#1 insert-before#3 iri-to-uri#1
    json-doc#2 json-to-xml#2 lang#2 last#0 local-name#1 local-name-from-QName#1 lower-case#1
    matches#3 max#2 min#2 minutes-from-dateTime#1 minutes-from-duration#1 minutes-from-time#1
    month-from-date#1 month-from-dateTime#1 months-from-duration#1 name#1 namespace-uri#1
    namespace-uri-for-prefix#2 namespace-uri-from-QName#1 nilled#1 node-name#1 normalize-space#1
    normalize-unicode#2 not#1 number#1 one-or-more#1 outermost#1 parse-ietf-date#1 parse-json#2
    parse-xml#1 parse-xml-fragment#1 path#1 position#0 prefix-from-QName#1 QName#2
    random-number-generator#1 remove#2 replace#4 resolve-QName#2 resolve-uri#2 reverse#1 root#1
    round#2 round-half-to-even#2 seconds-from-dateTime#1 seconds-from-duration#1 seconds-from-time#1
    serialize#2 sort#3 starts-with#3 static-base-uri#0 string#1 string-join#2 string-length#1
    string-to-codepoints#1 subsequence#3 substring#3 substring-after#3 substring-before#3 sum#2
    tail#1 timezone-from-date#1 timezone-from-dateTime#1 timezone-from-time#1 tokenize#3 trace#2
    translate#3 true#0 unordered#1 unparsed-text#2 unparsed-text-available#2 unparsed-text-lines#2
    upper-case#1 xml-to-json#2 year-from-date#1 year-from-dateTime#1 years-from-duration#1
    zero-or-one#1 map:contains#2 map:entry#2 map:find#2 map:for-each#2 map:get#2 map:keys#1
    map:merge#2 map:put#3 map:remove#2 map:size#1 array:append#2 array:filter#2 array:flatten#1
    array:fold-left#3 array:fold-right#3 array:for-each#2 array:for-each-pair#3 array:get#2
    array:head#1 array:insert-before#3 array:join#1 array:put#3 array:remove#2 array:reverse#1
    array:size#1 array:sort#3 array:subarray#3 array:tail#1 math:acos#1 math:asin#1 math:atan#1
    math:atan2#2 math:cos#1 math:exp#1 math:exp10#1 math:log#1 math:log10#1 math:pi#0 math:pow#2
    math:sin#1 math:sqrt#1 math:tan#1
"""
_MOST_ARGUMENTS = dict(parse_references(_LONGEST_FORMS))
_KNOWN_NAMESPACES = {name.uri for name in _MOST_ARGUMENTS} | {names.PB, PAGES, PREDECLARED["local"]}
# host.xq has a stand-in for each, named closed-NAME.
_REACH_OUTSIDE = {
    Name(names.FN, local)
    for local in (
        *("unparsed-text", "unparsed-text-lines", "unparsed-text-available", "json-doc"),
        *("environment-variable", "available-environment-variables", "parse-xml"),
    )
}


class Resolver:
    def __init__(self, modules: Sequence[tree.Module], allow_external: bool) -> None:
        self._allow_external = allow_external
        # For each function: its new name, and the one module that may call it if it is private.
        self._declared: dict[tuple[Name, int], tuple[Name, tree.Module | None]] = {}
        for number, module in enumerate(modules):
            for function in module.prolog:
                if isinstance(function, tree.FunctionDeclaration):
                    name = function.name
                    if name.uri != PREDECLARED["local"]:
                        name = Name(f"{HOST}:{number}.{len(self._declared)}", name.local)
                    is_private = any(a.name.local == "private" for a in function.annotations)
                    owner = module if is_private else None
                    self._declared[function.name, function.arity] = name, owner

    def resolved(self, module: tree.Module) -> tree.Module:
        return tree.transform(module, lambda node: self._resolve(node, module))

    def _resolve(self, node: tree.Syntax, module: tree.Module) -> tree.Syntax:
        if not isinstance(node, FunctionUse | tree.FunctionDeclaration):
            return node
        name, arity = node.name, node.arity
        moved, owner = self._declared.get((name, arity), (None, None))
        if moved and (owner is None or owner is module):
            return replace(node, name=moved)
        if name in HOST_FUNCTIONS and HOST_FUNCTIONS[name].finds == "history":
            raise tree.error_at(node, "a mirror holds no history: run this without --engine basex")
        if name in EXTERNAL_NAMES:  # They would go round every rewrite.
            raise tree.error_at(
                node, f"{name}() does not run on BaseX: run this without --engine basex"
            )
        if (bound := bind_pages(node)) is not node:
            return bound
        is_standard = arity <= _MOST_ARGUMENTS.get(name, -1)
        if is_standard and name in _REACH_OUTSIDE and not self._allow_external:
            return replace(node, name=Name(HOST, f"closed-{name.local}"))
        if is_standard or name.uri == names.XS or name in FILE_OF:
            return node
        is_foreign = name.uri not in _KNOWN_NAMESPACES
        if is_foreign and self._allow_external and not moved:
            return node
        message = f"there is no function {name}() with {arity} argument{'s' * (arity != 1)}"
        remedy = "; BaseX's own modules need --allow-external" if is_foreign and not moved else ""
        raise tree.error_at(node, message + remedy, "XPST0017")
