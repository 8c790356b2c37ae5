"""The forms of random queries, by the sort of value that they give. queries.py expands them.

    %num         an expression of that sort; %T is the sort being made
    %bool@node   the same, with an item of that sort as the focus
    %+node       a new variable, in scope after the next expression

A singular sort gives at most one item. Forms are separated by a line break or by ` ¦ `.
"""

# ruff: noqa: SIM905

from tests.query.engines.columns import error_forms, function_forms
from tests.query.engines.columns.sites import SITE, WORDS


def _forms(text):
    return [form.strip() for line in text.strip().splitlines() for form in line.split(" ¦ ")]


def _literal(text):
    return '"' + text.replace("&", "&amp;").replace('"', '""') + '"'


# Sorts with no expression inside, or only words of other such sorts.
WORDS_OF = {
    "name": [*"div div span b a p li * * * * *:div".split() * 3, "Q{urn:x}*", "Q{urn:x}div"],
    "kind": _forms("""
        %name ¦ %name ¦ %name ¦ %name ¦ %name ¦ %name ¦ node() ¦ node() ¦ text() ¦ text()
        %name ¦ %name ¦ %name ¦ %name ¦ %name ¦ %name ¦ node() ¦ node() ¦ node() ¦ element()
        * ¦ * ¦ * ¦ * ¦ div ¦ div ¦ node() ¦ node()
        comment() ¦ processing-instruction() ¦ processing-instruction(a) ¦ element() ¦ element(b)
    """),
    "axis": """child descendant descendant-or-self self parent ancestor ancestor-or-self following
        preceding following-sibling preceding-sibling following-sibling descendant""".split(),
    "attribute": "@class @class @id @n @href @price".split(),
    "word": [*map(_literal, WORDS), *['"a"', '"a"', '"b"'] * 12],
    "small": "0 1 1 1 1 1 2 2 2 2 3 3 4 -1".split(),
    "number": """0.5 1.5 2.5 -2.5 0.1 1.0 0.0 3.14159 100 1e0 2.5e0 -0e0 1e-7 1e21 0.1e0 1e308
        9007199254740993 4611686018427387904 9223372036854775807 123456789.123456789123456789
        xs:double("NaN") xs:double("INF") xs:double("-INF")""".split(),
    "general": "= = = != < <= > >=".split(),
    "value": "eq eq ne lt le gt ge".split(),
    "sign": "+ - * div idiv mod".split(),
    "key": ['"a"', '"b"', '"c"'],
    "pages": [
        *["collection()"] * 8,
        *('collection("pages")', 'collection("feeds")', "pb:history()", 'pb:history("pages")'),
        *(f'doc("{SITE}0.html")', f'doc("{SITE}1.html#a")'),
    ],
    "pattern": [
        f'"{pattern}"'
        for pattern in r"""a b+ ^a b$ \s+ \S \w+ \W \d [ab] [^a] (a)(b)? a|ab . .. (ab)+
            \p{L} \P{Ll} [a-z]+? (a|b){2} ^\s*a [\s\d] (.)\s - \. [^\w] é 𠀀
            (?:a|é)b* ^.+$ [\S]""".split()
    ],
    "flags": ['""', '""', '"i"', '"s"', '"q"', '"m"', '"x"', '"iq"'],
    "replacement": ['""', '"x"', '"[$0]"', '"$1"', '"$2$1"', r'"\$"', r'"\\"', '"é"'],
    "type": _forms("""
        xs:string ¦ xs:integer ¦ xs:decimal ¦ xs:double ¦ xs:numeric ¦ xs:untypedAtomic ¦ xs:boolean
        xs:anyAtomicType ¦ node() ¦ element() ¦ element(b) ¦ attribute() ¦ attribute(n) ¦ text()
        document-node() ¦ comment() ¦ item() ¦ map(*) ¦ array(*) ¦ xs:anyURI
    """),
    "times": ["", "", "?", "*", "+"],
    "target": """xs:string xs:integer xs:decimal xs:double xs:boolean xs:untypedAtomic xs:anyURI
        xs:date""".split(),
    "direction": ["", "", "descending", "empty greatest", "descending empty greatest"],
}

PLURAL = {
    "node": "nodes",
    "str": "strs",
    "int": "ints",
    "num": "nums",
    "bool": "atoms",
    "atom": "atoms",
    "item": "items",
    "map": "items",
    "array": "items",
    "built": "items",
}
SINGULAR = {"nodes": "node", "strs": "str", "ints": "int", "nums": "num"}
SINGULAR |= {"atoms": "atom", "items": "item"}

# Where a query is deep enough. The first form of each is also what shrinking tries.
LEAVES = {
    "nodes": _forms("""
        collection()//b ¦ %pages//%name ¦ %pages//%name ¦ %pages//%name ¦ %pages//* ¦ %pages//div
        %pages//*[@class] ¦ %pages//*[*] ¦ %pages//%kind ¦ %pages//%kind ¦ %pages ¦ %pages//@n
    """),
    "node": _forms("(collection()//*)[9] ¦ (%pages//%name)[%small] ¦ (%pages//%kind)[last()]"),
    "strs": _forms('("a", "b") ¦ (%word, %word, %word) ¦ %nodes/%attribute/string()'),
    "str": _forms('"a" ¦ %word ¦ %word'),
    "ints": _forms("(1, 2) ¦ (1 to %small) ¦ (%small, %small, %small)"),
    "int": _forms("1 ¦ %small"),
    "nums": _forms("(1, 2) ¦ (%number, %small, %number) ¦ %nodes/@price/xs:decimal(.)"),
    "num": _forms("1 ¦ %small ¦ %number"),
    "bool": _forms("true() ¦ false() ¦ (%str %general %word) ¦ (%int %general %small)"),
    "atoms": _forms("1 ¦ %strs ¦ %nums"),
    "atom": _forms("1 ¦ %str ¦ %num"),
    "items": _forms("1 ¦ %nodes ¦ %atoms"),
    "item": _forms("1 ¦ %node ¦ %atom"),
    "map": _forms('map {} ¦ map { "a": %atom, "b": %items }'),
    "array": _forms("[1] ¦ [%atom, %items]"),
    "built": _forms('<r/> ¦ <r>{%item}</r> ¦ <div n="1">a<b class="a">{%str}</b>{%pages//b}</div>'),
    "step": _forms("* ¦ %name ¦ %axis::%kind ¦ %axis::* ¦ %axis::node() ¦ %attribute ¦ .."),
    "test": _forms("""
        true() ¦ 1 ¦ 1 ¦ 2 ¦ last() ¦ %attribute ¦ %step ¦ %attribute = %str ¦ @n %general %int
    """),
    "position": _forms("1 ¦ 1 ¦ 2 ¦ last()"),
    "content": _forms("a ¦ {%item}"),
    "sortkey": _forms("1 ¦ %str ¦ %num"),
}

# Leaves that start from a node at hand, the focus or a variable, which stands for `§`.
FROM_NODE = {
    "nodes": _forms("§/%step ¦ §/%step ¦ §//%name ¦ §/%axis::%kind ¦ §"),
    "node": _forms("§ ¦ § ¦ §/.. ¦ §/%attribute ¦ §/%axis::%kind[1]"),
    "str": _forms("string(§) ¦ name(§) ¦ §/%attribute/string() ¦ string(§/@class) ¦ data(§/@id)"),
    "strs": _forms("§/*/name() ¦ data(§//@class) ¦ §/@*/string()"),
    "int": _forms("count(§/%step) ¦ xs:integer(§/@n) ¦ string-length(§)"),
    "num": _forms("number(§/@n) ¦ xs:decimal(§/@price) ¦ (§/@n + 1) ¦ number(§)"),
    "bool": _forms("""
        exists(§/%step) ¦ (§/%attribute = %str) ¦ (§/@n %general %int) ¦ contains(§, %word)
        (§/%attribute = %node/%attribute) ¦ (§/%attribute eq %node/%attribute) ¦ (§ = %str)
    """),
}

FOR_ANY_SORT = _forms("""
    (if (%condition) then %T else %T)
    (let %+nodes := %nodes return %T) ¦ (let %+str := %str return %T)
    (let %+int := %int, %+node := %node return %T) ¦ (%node ! %T@node)
    (switch (%atom) case %atom return %T case %word case %small return %T default return %T)
    (typeswitch (%items) case %type%times return %T case %type | %type return %T default return %T)
""")
FOR_PLURALS = _forms("""
    %flwor ¦ %flwor ¦ %flwor ¦ %flwor ¦ %flwor ¦ (%T, %T) ¦ (%one, %one) ¦ %one
    (%nodes ! %T@node) ¦ (%nodes ! %one@node) ¦ (%strs ! %T@str) ¦ (%ints ! %T@int)
    (%T)[%position@one] ¦ (%T)[%bool@one] ¦ reverse(%T) ¦ tail(%T)
    (%flwor)[position() <= %small] ¦ subsequence(%flwor, %small, %small) ¦ (%flwor)[%small]
    (let %+nodes := %pages return %T)
    subsequence(%T, %int) ¦ subsequence(%T, %small, %num)
""")
FOR_SINGULARS = _forms("head(%many) ¦ (%many)[%small] ¦ (%many)[last()] ¦ (%many)[%int][1]")

FORMS = {
    "step": _forms("""
        %axis::* ¦ %axis::*[%test@node] ¦ %axis::node()[%test@node] ¦ %axis::*[%position@node]
        *[%test@node] ¦ node()[%test@node] ¦ %axis::%name ¦ %axis::%name[%position@node]
        %name ¦ %axis::%kind ¦ %axis::%kind[%test@node] ¦ %axis::%kind[%test@node] ¦ @* ¦ %attribute
        %name[%test@node] ¦ %name[%test@node] ¦ %axis::%kind[%test@node][%test@node]
        %kind[%test@node][%test@node] ¦ @*[%test@node] ¦ (%step | %step) ¦ (%step, %step)
        (%name | %name) ¦ (%step except %step) ¦ (%step)[%test@node] ¦ (%step/%step)
        (.//%step) ¦ attribute::node()
        self::attribute() ¦ ancestor::document-node() ¦ . ¦ root() ¦ (/) ¦ (//%name)
    """),
    "test": _forms("""
        %position ¦ %position ¦ %bool ¦ %bool ¦ %condition ¦ %step ¦ not(%step) ¦ %items
        %attribute = %str ¦ %attribute = %strs ¦ %attribute %general %word ¦ %attribute eq %str
        %attribute = %nodes/%attribute ¦ %step = %str ¦ @n %general %num ¦ @n = %ints ¦ . = %str
        starts-with(%attribute, %word) ¦ contains(%attribute, %str) ¦ not(%attribute = %word)
        contains-token(@class, %word) ¦ matches(%attribute, %pattern) ¦ @n + 1 > %small
        (%test) and (%test) ¦ (%test) or (%test) ¦ @class = %word or @class = %word
        %name/%attribute = %word ¦ %name = %word ¦ text() = %word ¦ . = %word ¦ %name/%name
        */*/%attribute = %strs ¦ %name[%test@node] ¦ *[%test@node]/%step ¦ %step/%step = %str
        self::%name ¦ self::%name or self::%name ¦ local-name() = "b" ¦ name() = ("b", "x:b")
        %attribute = (%word, %word) ¦ normalize-space() = %word ¦ %name[%test@node] = %word
        string-length(%attribute) %general %small ¦ contains(., %word) ¦ %step/%str@node
    """),
    "position": _forms("""
        1 ¦ 2 ¦ last() ¦ last() - 1 ¦ %int ¦ %num ¦ position() %general %int ¦ position() = %ints
        position() mod 2 = 0 ¦ position() < last() ¦ position() = last() or %bool ¦ position()
    """),
    "condition": _forms("%bool ¦ %bool ¦ %bool ¦ %nodes ¦ %str ¦ %num"),
    "nodes": _forms("""
        %nodes/%step ¦ %nodes/%step ¦ %nodes/%step ¦ %nodes/%step ¦ %nodes//%step ¦ %nodes//%step
        %pages//%step ¦ %pages//%step ¦ %pages//%name[%test@node] ¦ %pages//%name[%test@node]
        %pages//*[%test@node] ¦ %pages//*[%test@node] ¦ %nodes/*[%test@node]
        %nodes/%step/%step ¦ (%nodes)[%test@node] ¦ (%nodes)[%test@node] ¦ %nodes/(%nodes@node)
        (%nodes | %nodes) ¦ (%nodes intersect %nodes) ¦ (%nodes except %nodes)
        outermost(%nodes) ¦ innermost(%nodes) ¦ %built/%step ¦ %built//%kind
        %nodes/@href/pb:link(.)[doc-available(.)] ! doc(.)
    """),
    "node": _forms("root(%node) ¦ %node/.. ¦ %node/%attribute ¦ %node/%axis::%kind[%small]"),
    "strs": _forms("""
        %nodes/%str@node ¦ %nodes/%str@node ¦ data(%nodes) ¦ data(%nodes/%attribute) ¦ sort(%strs)
        distinct-values(%strs) ¦ tokenize(%str) ¦ tokenize(%str, %pattern) ¦ uri-collection()
        tokenize(%str, %pattern, %flags) ¦ map:keys(%map) ¦ %nodes/@href/pb:link(.)
    """),
    "str": _forms("""
        string(%atom) ¦ string(%node) ¦ data(%node) ¦ name(%node) ¦ local-name(%node)
        namespace-uri(%node) ¦ pb:text(%nodes) ¦ pb:text(%node) ¦ pb:text(%built) ¦ pb:url(%node)
        base-uri(%node) ¦ document-uri(%node) ¦ pb:link(%node/@href) ¦ normalize-space(%str)
        upper-case(%str) ¦ lower-case(%str) ¦ concat(%atom, %str, %node) ¦ (%str || %atom)
        string-join(%atoms, %word) ¦ string-join(%nodes) ¦ string-join(%strs, string(%str))
        substring(%str, %small) ¦ substring(%str, number(%num), number(%num)) ¦ string(%built)
        substring-before(%str, %str) ¦ substring-after(%str, %str) ¦ translate(%str, %word, %word)
        replace(%str, %pattern, %replacement) ¦ replace(%str, %pattern, %replacement, %flags)
        min(%strs ! string()) ¦ max(%strs ! string()) ¦ xs:untypedAtomic(%atom) ¦ xs:string(%num)
        encode-for-uri(%str) ¦ local:label(%node, %str) ¦ $text
    """),
    "ints": _forms("""
        (%small to %int) ¦ index-of(%strs, %word) ¦ index-of(%ints, %small) ¦ %nodes/%int@node
        distinct-values(%ints) ¦ %nodes/position() ¦ %nodes/last() ¦ sort(%ints) ¦ $numbers
    """),
    "int": _forms("""
        count(%nodes) ¦ count(%nodes) ¦ count(%items) ¦ string-length(%str) ¦ (%int + %int)
        (%int - %int) ¦ (%int mod 3) ¦ (%int idiv 2) ¦ sum(%ints) ¦ max(%ints) ¦ min(%ints)
        (-%int) ¦ abs(%int) ¦ map:size(%map) ¦ array:size(%array) ¦ xs:integer(%bool) ¦ $limit
    """),
    "nums": _forms("""
        %ints ¦ %nodes/%num@node ¦ distinct-values(%nums) ¦ sort(%nums) ¦ (%nums ! %num@num)
    """),
    "num": _forms("""
        %int ¦ (%num %sign %num) ¦ (%num %sign %num) ¦ (%num %sign %num) ¦ (%int div %int) ¦ (-%num)
        sum(%nums) ¦ avg(%nums) ¦ min(%nums) ¦ max(%nums) ¦ sum(%nodes/@price) ¦ avg(%nodes/@n)
        max(%nodes/@n) ¦ number(%atom) ¦ round(%num) ¦ round(%num, %small) ¦ floor(%num)
        ceiling(%num) ¦ abs(%num) ¦ xs:double(%num) ¦ xs:decimal(%num) ¦ xs:integer(%num)
        round-half-to-even(%num) ¦ local:half(%num) ¦ (%node/@price * %num)
    """),
    "bool": _forms("""
        (%strs %general %strs) ¦ (%nums %general %nums) ¦ (%nodes %general %str) ¦ (%nodes = %nodes)
        (%nodes/@n %general %nums) ¦ (%str %value %str) ¦ (%num %value %num) ¦ (%ints = %ints)
        (%node is %node) ¦ (%node << %node) ¦ (%node >> %node) ¦ (%bool %general %bool)
        (%condition and %condition) ¦ (%condition or %condition) ¦ not(%condition)
        %node/(%step or %step) ¦ %node/(self::%name or self::%name) ¦ %node/(%step and %step)
        boolean(%condition) ¦ exists(%items) ¦ empty(%nodes) ¦ has-children(%node)
        contains(%str, %str) ¦ contains(%node, %word) ¦ starts-with(%str, %str)
        ends-with(%str, %str) ¦ contains-token(%strs, %word) ¦ matches(%str, %pattern)
        matches(%str, %pattern, %flags) ¦ (some %+node in %nodes satisfies %condition)
        (every %+node in %nodes satisfies %condition) ¦ (some %+str in %strs satisfies %bool)
        (every %+int in %ints, %+node in %nodes satisfies %bool) ¦ (%items instance of %type%times)
        (%atom castable as %target) ¦ (%atoms castable as %target?) ¦ deep-equal(%atoms, %atoms)
        map:contains(%map, string(%str)) ¦ (pb:fetched(%node) %general pb:checked(%node))
    """),
    "atoms": _forms("""
        %strs ¦ %strs ¦ %nums ¦ (%strs, %nums) ¦ distinct-values(%atoms) ¦ %nodes/%atom@node
        distinct-values(%nodes/pb:fetched(.)) ¦ sort(%nodes/pb:fetched(.))
        (%atoms)[. castable as xs:decimal] ! xs:decimal(.)
    """),
    "atom": _forms("%str ¦ %str ¦ %num ¦ %num ¦ %bool ¦ pb:fetched(%node)"),
    "items": _forms("""
        %nodes ¦ %nodes ¦ %nodes ¦ %atoms ¦ %atoms ¦ %map?* ¦ %map?(%key) ¦ %map?a ¦ %array?*
        %array?1 ¦ map:get(%map, string(%str)) ¦ %map?(%strs) ¦ %nodes/%built@node
        %nodes/%map@node ¦ (%nodes ! %map@node)[?a = %word]?b ¦ local:both(%items, %items)
    """),
    "item": _forms("%node ¦ %atom ¦ %atom ¦ %built ¦ %built ¦ %map ¦ %array"),
    "map": _forms("""
        map { "b": %items, "a": %str } ¦ map { "a": %atom, "c": %map, "b": %array }
        map:entry(string(%str), %items)
        map:merge(%nodes ! map:entry(string(%str@node), %item@node))
        map:merge((%map, %map)) ¦ map:merge(for %+str in %strs return map { string(%str): %items })
    """),
    "array": _forms("[%items, %item] ¦ array { %items, 1 } ¦ [%nodes]"),
    "built": _forms("""
        <r>%content</r> ¦ <div n="{%int}" class="a{%strs}&amp;">%content%content</div>
        <b>{%node/@*}%content</b> ¦ element p { %nodes[not(self::attribute())], %atoms }
        element { "e" || %small } { %atoms } ¦ <r>{attribute id { %atoms }, %atom}%content</r>
    """),
    "content": _forms("""
        {%atoms} ¦ {%atom}{%atom} ¦ {%nodes[not(self::attribute())]} ¦ <b>%content</b> ¦ {%built}
        a &lt; {%str} b ¦ {%atom, %built, %atom, %atom} ¦ {%node/text(), %str}
        {%nodes ! %built@node}
    """),
    "sortkey": _forms("%str ¦ %str ¦ %num ¦ %int ¦ %bool ¦ pb:fetched(%node)"),
}

# What users write most, which chance alone would seldom put together.
IDIOMS = _forms("""
    (for $n in %nodes let $m := $n/%step group by $k := $n ! %str@node return [$k, count($m)])
    (for $n in %nodes group by $k := $n/%attribute order by count($n), $k return ($k, count($n)))
    (for $n in %nodes, $m in %nodes where $n/%attribute = $m/%attribute return $m ! %item@node)
    (for $n in %nodes return count(%nodes[%attribute = $n/%step/%attribute][%test@node]))
    (for $n in %nodes return [root($n)//%name[%attribute eq $n/%attribute]/%str@node])
    (for $n in %nodes, $m in $n/%step, $o in $n//* where $o/@class = $m/@class return name($o))
    (for $n in %nodes return count(%nodes[%str@node = $n ! %str@node]))
    (for $n in %nodes return count(%nodes[@n %general $n/@n + %int]))
    (let $m := map:merge(%pages//* ! map:entry(string(@id), %item@node)) return %strs ! $m?(.))
    %pages//*[. = %word] ¦ %pages//%name[text() = %word] ¦ %pages//*[%name = %word]/%step
""")

# What Saxon alone runs, in places where the index may rule pages out, and where it must not.
DECLINED = _forms("""
    %nodes ! path(.) ¦ %nodes/path() ¦ %pages//%name[%test@node]/path() ¦ for-each(%nodes, name#1)
    %pages[%test@node]//%step/path() ¦ (%pages//%step)[%test@node] ! (path(.), %items@node)
    (for %+node in %pages//%step where %condition return (for-each(1, abs#1), %items))
    (for %+node in %pages let %+nodes := %nodes for %+node in %nodes return (path(%node), %item))
    (for-each(1, abs#1), %items) ¦ (for-each(1, abs#1), %flwor) ¦ (try { %items } catch * { 0 })
    count(%nodes/path()) ¦ distinct-values(%pages//%name/path()) ¦ (%pages//%name/path())[%small]
    (for %+node in %pages//%name order by %sortkey %direction return (path(%node), %item))
    (for %+node in %pages//%name group by %+str := %str return (for-each(1, abs#1), %items))
    (for %+int in %ints return %pages//%name[%test@node]/path())
    (for $limit in (1, 2, 3) return %pages//%name[@n = $limit]/path())
""")

DECLARATIONS = {
    "$limit": "declare variable $limit as xs:integer external := 3;",
    "local:label": """declare function local:label($node as node()?, $text as xs:string?)
        as xs:string { name($node) || ":" || $text };""",
    "local:half": "declare function local:half($n as xs:double?) { $n div 2 };",
    "local:both": "declare function local:both($a, $b) { for $i in (1, 2) return ($b[$i], $a) };",
}
for _type in (*WORDS_OF["target"], "xs:numeric", "xs:anyAtomicType"):
    _name = _type.replace("xs:", "local:as-")
    DECLARATIONS[_name] = f"declare function {_name}($value as {_type}) {{ $value }};"
VARIABLES = {"text": "a b", "numbers": [3, 1, 2], "limit": 2}

WORDS_OF |= error_forms.WORDS_OF
FORMS["risk"] = _forms(error_forms.RISKS)
FORMS["items"] += _forms(error_forms.ITEMS)
DECLARATIONS |= function_forms.DECLARATIONS
FOR_PLURALS += _forms(function_forms.FOR_PLURALS)
WORDS_OF |= {sort: _forms(text) for sort, text in function_forms.WORDS_OF.items()}
for _sort, _text in function_forms.FORMS.items():
    FORMS[_sort] += _forms(_text)
