"""Forms of random queries with `try`, collations and expressions that go to Saxon. See grammar.py.

What may fail is always needed for the value, since an engine is free to skip any other error.
"""

# ruff: noqa: SIM905

_UCA = "http://www.w3.org/2013/collation/UCA"

WORDS_OF = {
    "codes": """err:FORG0001 err:FORG0001 err:FOAR0001 err:XPTY0004 *:FORG0006 err:* local:*
        local:odd pb:* err:FORG0005|err:FORG0003 err:FOCA0002 err:XPDY0050""".split(),
    "collation": [
        f'"{_UCA}?lang=en"',
        f'"{_UCA}?strength=primary"',
        '"http://www.w3.org/2005/xpath-functions/collation/codepoint"',
        '"http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive"',
    ],
}

# Each reads the focus, which is any item.
RISKS = """
    xs:integer(.) ¦ (. cast as %target) ¦ xs:byte(.) ¦ (6 idiv xs:integer(.)) ¦ (. + 1) ¦ (- .)
    (. eq %word) ¦ (. = %small) ¦ (. < 1.5) ¦ upper-case(.) ¦ abs(.) ¦ name(.) ¦ (1 to .)[1]
    exactly-one(@*) ¦ zero-or-one(*) ¦ one-or-more(*) ¦ string(*) ¦ (@* eq "a") ¦ sum(@*)
    max((., 1)) ¦ (. treat as %type) ¦ local:half(.) ¦ local:as-integer(.) ¦ count(./*)
    (if (data(@*)) then 1 else 2) ¦ (if ((., .)) then 1 else 2) ¦ [1, 2]?(xs:integer(.)) ¦ (.)?a
    pb:number(.) ¦ pb:date(string(.)) ¦ normalize-unicode("a", string(.)) ¦ matches("a", string(.))
    (if (string-length(.) = %small) then error(xs:QName("local:odd"), string(.)) else .)
    (for $c in (., 1) let $n := xs:double($c) where $c instance of xs:anyAtomicType return $n)
    (try { %risk } catch %codes { xs:boolean(.) }) ¦ <r>{%risk}</r> ¦ map { "a": %risk }
    sum(for $c in 1 to 2 return $c * xs:decimal(.)) ¦ count((., 2)[xs:integer(.) > 1])
    count(*[. > 1]) ¦ count(.//*[xs:integer(@*[1]) > 1]) ¦ count(*[contains(text(), "a")])
    for-each(., function($c) { xs:integer($c) }) ¦ (for $c in (., 1) order by $c return $c)
"""

ITEMS = """
    (%items ! (try { %risk } catch * { "bad" }))
    (%atoms ! (try { %risk } catch * { string($err:code) }))
    (%nodes ! (try { %risk } catch %codes { name() } catch * { $err:code }))
    (%pages//@* ! (try { %risk } catch %codes { 0 } catch * { () }))
    (for $c in %nodes return try { $c ! %risk } catch local:odd { $err:description } catch * { 0 })
    (for $c in %strs order by $c %direction collation %collation return $c)
    (for $c in %strs group by $k := $c collation %collation return ($k, count($c)))
    sort(%strs, %collation) ¦ sort(%nodes, %collation, function($c) { name($c), count($c/*) })
    (%nodes[self::*] ! count(in-scope-prefixes(.)))
    (%nodes ! random-number-generator(1)?permute(node())[1]/..)
    (%ints ! format-number(., "00", ()))
"""
