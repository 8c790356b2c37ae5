"""Forms, as in grammar.py, of constructors and of functions on nodes, sequences and characters."""

# ruff: noqa: SIM905

from tests.query.engines.columns.grammar import FORMS, LEAVES, WORDS_OF, _forms

WORDS_OF |= {
    "xmlns": _forms("""
        xmlns="urn:x" ¦ xmlns="urn:z" ¦ xmlns:x="urn:x" ¦ xmlns:y="urn:y" xmlns="urn:x" ¦ n="1"
        xmlns:q="a&amp;b" ¦ xmlns="" ¦ xmlns:z="z" z:n="2" ¦ xml:lang="en-GB" ¦ xmlns:y="urn:o"
    """),
    "label": _forms("""
        "a" ¦ "b" ¦ " c " ¦ "é" ¦ "local:a" ¦ "xml:lang" ¦ "a" ¦ "n" ¦ xs:untypedAtomic("u")
        QName("urn:x", "x:b") ¦ QName("urn:z", "b") ¦ QName("", "b") ¦ "b" ¦ "d" ¦ "1"
    """),
    "regex": [
        f'"{pattern}"'
        for pattern in r"""(a)|(b) ((a)|b)(x?) (\w)(\w*) ^(a)?([^a]) (\d+)(\.(\d+))? [\W_]+ \p{Lu}
            (\s*)(\S)(b?) (a(b?))(c?) ^. .$ É \P{IsBasicLatin} (&amp;|<)(.)? [à-þ]+ a|b \s+
            (a)+(b) \w+ [^a]
            (\S) ([ab]+) ab [h-j]+ i [^I] ^\s*$ [^\p{Ll}\d] (?:a|(b))(\D)""".split()
    ],
    "output": [
        f"map {{ {options} }}"
        for options in _forms("""
            "method": "xml" ¦ "method": "text" ¦ "item-separator": "|" ¦ "indent": false()
            "method": "text", "item-separator": ", " ¦ "omit-xml-declaration": false()
            "indent": true() ¦ "method": "html" ¦ "method": "json"
        """)
    ],
}

LEAVES |= {
    "json": _forms('1 ¦ %word ¦ () ¦ %str ¦ %num ¦ string-join((1 to 18 * %small) ! "é") ¦ <e/>'),
    "made": _forms("""
        <e/> ¦ <e %xmlns>{%child}</e> ¦ text { %word } ¦ comment { %word } ¦ <!-- a --> ¦ <?a b ?>
        <local:e/> ¦ element { %label } { %word } ¦ <e %xmlns><b/>a</e>
    """),
    "child": _forms("""
        "a" ¦ %atom ¦ %made ¦ (%pages//node())[%small] ¦ (collection("feeds")//*)[%small]
        (collection("feeds")//node())[position() mod 5 = %small] ¦ collection("feeds")[1]
    """),
    "mark": _forms("""
        () ¦ attribute { %label } { %atom } ¦ attribute a { %word } ¦ (%pages//*[@*])[last()]/@*
        (collection("feeds")//@*:n)[%small] ¦ attribute local:a { } ¦ attribute xml:id { %word }
    """),
    "any": _forms("1 ¦ %made ¦ %node ¦ %atom ¦ (%pages//*)[position() mod 7 = %small] ¦ %mark"),
}

FORMS |= {
    "json": _forms("""
        [%json, %json] ¦ map { "a": %json, "long": %json, 3: %json } ¦ [%json] ¦ map { "a": %json }
        array { %atoms } ¦ [] ¦ map { } ¦ map { "b": %json, "a": %json }
    """),
    "made": _forms("""
        <e %xmlns>{%mark}{%child}</e>
        <local:e %xmlns>{%child, %child}<f %xmlns>{%child}</f></local:e>
        element { %label } { %mark, %child } ¦ element g { %mark, %child, %child }
        document { %child, %child } ¦ text { %atoms } ¦ comment { %atoms } ¦ <e %xmlns>%content</e>
        processing-instruction p { %atoms }
        processing-instruction { %label } { normalize-space(%str) }
        (let $made := %made return <e %xmlns>{$made, $made}</e>) ¦ <e>{%array}</e>
        <local:e><f><local:g/>{%child}</f></local:e>
        <e local:n="1"><f %xmlns><math:g/></f>{%child}</e>
        (let $child := %child return <e %xmlns>{$child}</e>) ¦ parse-xml-fragment(serialize(%child))
        (%pages//*)[%small] ! element { node-name() } { @*, node() } ¦ parse-xml(serialize(%built))
        analyze-string(%str, %regex) ¦ analyze-string(%str, %regex, %flags)
    """),
    "child": _forms("""
        %made ¦ %made ¦ %atoms ¦ (%child, %child) ¦ (%ints ! %made) ¦ %node/node() ¦ %made/node()
        (%nodes ! (if (%bool@node) then %made@node else %child@node))
        %node[not(self::attribute())]
    """),
    "mark": _forms("""
        %node/@* ¦ %made/@* ¦ (%small to 3) ! attribute { "a" || . } { %atoms } ¦ (%mark, %mark)
        %node/@* ! attribute { node-name() } { upper-case(.) } ¦ (if (%bool) then %mark else ())
    """),
    "any": _forms("%made ¦ %child ¦ %mark ¦ %nodes ¦ %items ¦ (%any, %any) ¦ [%any] ¦ %map"),
}

_NODES = "(%nodes, %made, %mark)"
QUERIES = _forms(f"""
    %nodes ! serialize(%json@node, map {{ "method": "json", "indent": true() }})
    %made ¦ %made ¦ %nodes ! %made@node ¦ %nodes ! %made@node ¦ %ints ! %made@int ¦ %mark
    (%nodes ! (if (%bool@node) then %built@node else <e n="{{name()}}">%content</e>))/%step
    (%built, %ints ! %built@int)//node() ¦ reverse((%built, %ints ! %built@int))//%kind
    %made//node() ¦ %made//@* ¦ {_NODES} ! [%step] ¦ {_NODES} ! [. instance of %type, data()]
    {_NODES} ! [name(), local-name(), namespace-uri(), node-name(), nilled()]
    {_NODES} ! path() ¦ %made//(node() | @*)/path() ¦ {_NODES} ! lang(("1", "EN", "e")[%small])
    (%pages//*, %made//*) ! [in-scope-prefixes(.), namespace-uri-for-prefix("y", .)]
    (%pages//*, %made//*) ! namespace-uri-from-QName(resolve-QName("b", .))
    count(distinct-values(%nodes ! generate-id())) ¦ %pages//*[lang("1")]
    (let $all := (%any, %any) for $a in $all return [$all ! deep-equal($a, .)])
    (let $all := %pages//%kind for $a in $all return count($all[deep-equal(., $a)]))
    %pages//* ! deep-equal(., element {{ node-name() }} {{ reverse(@*), node() except comment() }})
    deep-equal(%any, %any) ¦ (let $a := %any return deep-equal(($a, 1), ($a, 1e0)))
    serialize(%child) ¦ serialize(%child, %output) ¦ %nodes ! serialize(%child@node, %output)
    serialize(%any, %output)
    %nodes ! serialize((%map@node, %array@node)[%small], map {{ "method": "json" }})
    serialize(array {{ %atoms, %nums }}, map {{ "method": "json" }})
    %strs ! analyze-string(., %regex) ¦ %pages//* ! analyze-string(., %regex, %flags)
    %pages//* ! analyze-string(., %regex)//fn:group[@nr = %small]/string()
    %pages//* ! [matches(., %regex, %flags), replace(., %regex, %replacement, %flags)]
    (for $text in %strs, $pattern in (%regex, %pattern) return [tokenize($text, $pattern)])
    (for $text in %strs, $other in %strs return translate($text, $other, %word))
    %ints ! [remove(%any, .)] ¦ %ints ! [insert-before(%any, ., %any)] ¦ remove(%items, %atom)
    %strs ! [string-to-codepoints(.), codepoints-to-string(reverse(string-to-codepoints(.)))]
    %strs ! [compare(., %str), codepoint-equal(., %str), normalize-unicode(., "NFKD")]
    %strs ! [encode-for-uri(.), iri-to-uri(.), escape-html-uri(.)] ¦ codepoints-to-string(%atoms)
    %strs ! parse-xml-fragment(.) ¦ %pages ! parse-xml(serialize(.))
""")
