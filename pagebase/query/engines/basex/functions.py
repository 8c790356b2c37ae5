"""Decides what each function name in a user's query may mean on BaseX.

BaseX takes any name that it does not know for one of its own modules or for a Java class, before
it looks at the query's declarations. So only listed names go through, and declared functions move
to namespaces of pagebase's.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from pagebase.query.engines.shared.host import PAGES, bind_pages
from pagebase.query.engines.shared.program import Reference
from pagebase.query.language.library.functions import FILE_OF
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.names import PREDECLARED, Name

HOST = "urn:pagebase:basex"

# XPath and XQuery Functions and Operators 3.1: each name, with the most arguments that it takes.
# Later versions of BaseX add functions and arguments, some of which read files.
_SIGNATURES = {
    names.FN: """
        abs1 adjust-date-to-timezone2 adjust-dateTime-to-timezone2 adjust-time-to-timezone2
        analyze-string3 apply2 available-environment-variables0 avg1 boolean1 ceiling1
        codepoint-equal2 codepoints-to-string1 collation-key2 compare3 concat99999 contains3
        contains-token3 count1 current-date0 current-dateTime0 current-time0 data1 dateTime2
        day-from-date1 day-from-dateTime1 days-from-duration1 deep-equal3 default-collation0
        default-language0 distinct-values2 element-with-id2 empty1 encode-for-uri1 ends-with3
        environment-variable1 error3 escape-html-uri1 exactly-one1 exists1 false0 filter2 floor1
        fold-left3 fold-right3 for-each2 for-each-pair3 format-date5 format-dateTime5
        format-integer3 format-number3 format-time5 function-arity1 function-name1 generate-id1
        has-children1 head1 hours-from-dateTime1 hours-from-duration1 hours-from-time1 id2 idref2
        implicit-timezone0 in-scope-prefixes1 index-of3 innermost1 insert-before3 iri-to-uri1
        json-doc2 json-to-xml2 lang2 last0 local-name1 local-name-from-QName1 lower-case1 matches3
        max2 min2 minutes-from-dateTime1 minutes-from-duration1 minutes-from-time1
        month-from-date1 month-from-dateTime1 months-from-duration1 name1 namespace-uri1
        namespace-uri-for-prefix2 namespace-uri-from-QName1 nilled1 node-name1 normalize-space1
        normalize-unicode2 not1 number1 one-or-more1 outermost1 parse-ietf-date1 parse-json2
        parse-xml1 parse-xml-fragment1 path1 position0 prefix-from-QName1 QName2
        random-number-generator1 remove2 replace4 resolve-QName2 resolve-uri2 reverse1 root1 round2
        round-half-to-even2 seconds-from-dateTime1 seconds-from-duration1 seconds-from-time1
        serialize2 sort3 starts-with3 static-base-uri0 string1 string-join2 string-length1
        string-to-codepoints1 subsequence3 substring3 substring-after3 substring-before3 sum2 tail1
        timezone-from-date1 timezone-from-dateTime1 timezone-from-time1 tokenize3 trace2 translate3
        true0 unordered1 unparsed-text2 unparsed-text-available2 unparsed-text-lines2 upper-case1
        xml-to-json2 year-from-date1 year-from-dateTime1 years-from-duration1 zero-or-one1""",
    names.MAP: "contains2 entry2 find2 for-each2 get2 keys1 merge2 put3 remove2 size1",
    names.ARRAY: """
        append2 filter2 flatten1 fold-left3 fold-right3 for-each2 for-each-pair3 get2 head1
        insert-before3 join1 put3 remove2 reverse1 size1 sort3 subarray3 tail1""",
    names.MATH: "acos1 asin1 atan1 atan2:2 cos1 exp1 exp10:1 log1 log10:1 pi0 pow2 sin1 sqrt1 tan1",
}
_MOST_ARGUMENTS = {
    Name(uri, local): int(most)
    for uri, signatures in _SIGNATURES.items()
    for local, most in re.findall(r"(\S+?):?(\d+)(?!\S)", signatures)
}
# These would go round every rewrite.
_UNAVAILABLE = {Name(names.FN, n) for n in ("function-lookup", "load-xquery-module", "transform")}
# host.xq has a stand-in for each, named closed-NAME.
_REACH_OUTSIDE = {
    Name(names.FN, local)
    for local in (
        *("unparsed-text", "unparsed-text-lines", "unparsed-text-available", "json-doc"),
        *("environment-variable", "available-environment-variables", "parse-xml"),
    )
}


def arity_of(node: Reference | tree.FunctionDeclaration) -> int:
    if isinstance(node, tree.FunctionDeclaration):
        return len(node.parameters)
    return len(node.arguments) if isinstance(node, tree.Call) else node.arity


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
                    self._declared[function.name, arity_of(function)] = name, owner

    def resolved(self, module: tree.Module) -> tree.Module:
        return tree.transform(module, lambda node: self._resolve(node, module))

    def _resolve(self, node: tree.Syntax, module: tree.Module) -> tree.Syntax:
        if not isinstance(node, Reference | tree.FunctionDeclaration):
            return node
        name, arity = node.name, arity_of(node)
        moved, owner = self._declared.get((name, arity), (None, None))
        if moved and (owner is None or owner is module):
            return replace(node, name=moved)
        if name == Name(names.PB, "history"):
            raise tree.error_at(node, "a mirror holds no history: run this without --engine basex")
        if name in _UNAVAILABLE:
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
        is_foreign = name.uri not in (*_SIGNATURES, names.PB, PAGES, PREDECLARED["local"])
        if is_foreign and self._allow_external and not moved:
            return node
        message = f"there is no function {name}() with {arity} argument{'s' * (arity != 1)}"
        remedy = "; BaseX's own modules need --allow-external" if is_foreign and not moved else ""
        raise tree.error_at(node, message + remedy, "XPST0017")
