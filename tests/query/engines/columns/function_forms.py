"""Forms of random queries with function items, recursion, folds and windows. See grammar.py."""

# ruff: noqa: E501  A form cannot be wrapped.

# `$p ! %T@node` gives a function's body its argument as the focus.
FOR_PLURALS = """
    for-each(%nodes, function($p) { $p ! %T@node }) ¦ for-each(%ints, function($p) { $p ! %T@int })
    filter(%T, function($p) { $p ! boolean(%bool@one) }) ¦ sort(%T, (), function($p) { $p ! %sortkey@one })
    sort(%T, (), function($p) { $p ! %ints@one }) ¦ sort(%T, (), function($p) { $p ! (%strs@one) })
    for-each-pair(%T, %nodes, function($p, $q) { $p, $q ! %one@node })
    ((for %+node in %nodes return function() { 1 ! %T@int }) ! .())
    (for $f in (function($p) { $p ! %T@node }, function($p as node()) { $p ! %one@node }), $n in %nodes return $f($n))
    (let $f := function($p) { $p ! %T@str } return (%strs ! $f(.), $f("a")))
    local:each(%nodes, function($p) { $p ! %T@node }) ¦ local:times(%T, reverse#1, %small)
    local:times(%T, function($p) { $p, 1 ! %one@int }, %small) ¦ local:backwards(%T)
    local:walk(%node, function($p) { $p ! %one@node }) ¦ apply(function($p, $q) { $q, $p }, [%T, %T])
    fold-left(%nodes, %T, function($a, $p) { $a, $p ! %one@node })
    fold-right(%T, (), function($p, $a) { if ($p ! %bool@one) then ($a, $p) else $a })
    fold-left(%T, (), function($a, $p) { if ($p ! %bool@one) then $a else ($p, $a[1]) })
    fold-left(%T, [], array:append#2)?* ¦ array:for-each(array { %T }, function($p) { $p, $p })?*
    array:filter(array { %T }, function($p) { $p ! boolean(%bool@one) })?*
    array:sort(array { %T }, (), function($p) { $p ! %sortkey@one })?*
    array:fold-right([%T, %T], (), function($p, $a) { $a, $p })
    array:for-each-pair([%T, %T], array { %ints }, function($p, $q) { $p[$q] })?*
    (for %windowing window $w in %T %bounds return ($w[last()], $w[1]))
    (for $n in %nodes for %windowing window $w in $n ! %T@node %bounds return $w)
"""

WORDS_OF = {
    "windowing": "tumbling ¦ tumbling ¦ sliding",
    "bounds": """
        start $s at $i previous $b next $c when %opens %only end $e at $j previous $d next $f when %closes
    """,
    "only": "only ¦ (: any :)",
    "opens": """
        true() ¦ true() ¦ $i mod 3 = 1 ¦ $i > %small ¦ exists($b) ¦ not(deep-equal($s, $b))
        $c instance of %type
    """,
    "closes": """
        $j - $i = %small ¦ $j >= $i * 2 ¦ $j mod 4 = 0 ¦ empty($f) ¦ false() ¦ $j - $i = 7
        not(deep-equal($s, $f)) ¦ $e instance of %type ¦ deep-equal($d, $c)
        %endkey %general %startkey ¦ %startkey %value %endkey ¦ not(%endkey = %startkey) ¦ $j - $i + 1 %value 3
    """,
    "endkey": "$j mod 5 ¦ (7 * $j mod 11)[exists($f)] ¦ $e[. instance of node()] ! string-length()",
    "startkey": "$i mod 5 ¦ (3 * $i mod 7)[exists($b)] ¦ $s[. instance of node()] ! string-length()",
    "unary": """
        string#1 ¦ data#1 ¦ count#1 ¦ boolean#1 ¦ string-length#1 ¦ name#1 ¦ number#1 ¦ xs:string#1
        concat("<", ?, ">") ¦ substring(?, 2) ¦ local:both(?, 1) ¦ local:size#1 ¦ map { "a": 1 }
        [1, (2, 3)] ¦ function($p as %type%times) { $p } ¦ function($p) as %type%times { $p }
    """,
    "declared": "xs:integer ¦ xs:double ¦ xs:decimal ¦ xs:numeric? ¦ xs:anyAtomicType* ¦ item()*",
    "counting": """
        map:put($a, $k, ($a($k), 0)[1] + 1) ¦ map:put($a, $k, ($a?($k), $k)) ¦ map:put($a, $k, $p)
        if (map:contains($a, $k)) then map:put($a, $k, map:get($a, $k) + 1) else map:put($a, $k, 1)
        map:put($a, $k, if (exists($a($k))) then $a($k) * 2 mod 7 else 1)
        map:merge(($a, map { $k: $p })) ¦ map:merge((map { $k: $p }, $a))
        map:merge(($a, map { $k: 1 }), map { "duplicates": "combine" })
        map:merge(($a, map { $k: sum(($a($k), 1)) }), map { "duplicates": "use-last" })
        if (map:contains($a, $k)) then $a else map:put($a, $k, map:size($a))
    """,
}

FORMS = {
    "nodes": """
        local:below(%node) ¦ local:above(%node) ¦ fold-left(%nodes, (), function($a, $p) { $a | $p/.. })
        %nodes ! local:linked(., root(.)//*, 2)
    """,
    "str": """
        local:outline(%node) ¦ fold-left(%strs, %atom, concat#2) ¦ fold-right(%strs, "", concat(?, "-", ?))
        fold-left(%strs, "", function($a, $p) { if (string-length($p) > string-length($a)) then $p else $a })
        fold-left(%strs, "", function($a as xs:string, $p) as xs:string { if ($p > $a) then $p else $a })
        fold-left(%strs, (), function($a, $p) { if ($p = %word) then $a || $p else $a })
        fold-left(%strs, "", function($a, $p) { if ($a = "") then $p else $a || "," || $p })
        fold-right(%strs, (), function($p, $a) { if (not($a)) then string($p) else concat($p, "/", $a) })
    """,
    "int": """
        local:size(%node) ¦ local:fibonacci(count(%items) mod 7) ¦ function-arity(%unary)
        fold-left(%nodes, 0, function($a, $p) { if ($p ! %bool@node) then $a + 1 else $a })
    """,
    "num": """
        fold-left(%nums, %num, function($a, $p) { $a %sign $p })
        fold-left(%nodes/@n, %num, function($a as %declared, $p) as %declared { $p + $a })
        fold-right(%nums, %num, function($p, $a as %declared) { max(($a, $p)) })
        fold-left(%nums, (), function($a, $p) { sum(($a, $p)) })
        fold-left(%nums, 0, function($a as %declared, $p) { if ($p < $a) then $a else $p })
    """,
    "nums": """
        fold-left(%nums, %num, function($a, $p) { $a, $a[last()] + $p })
        fold-left(%ints, (0, 0), function($a, $p) { if ($p > %small) then ($a[1] + 1, max(($a[2], $p))) else $a })
        fold-left(%nums, [0, ()], function($a, $p) { [$a(1) + $p, ($p, $a?2)] })?*
        fold-left(%nums, map { "n": 0, "c": 1 }, function($a, $p) { map { "n": $a?n + 1, "m": min(($a("m"), $p)) } })?("c", "n", "m")
        fold-left(%nums, (), function($a, $p) { if (empty($a)) then $p else $a + $p })
    """,
    "strs": "fold-left(%strs, (), function($a, $p) { if ($a = $p) then $a else ($a, $p) })",
    "bool": """
        local:is-even(count(%items) mod 9) ¦ ((%unary, %item)[%small] instance of function(*))
        fold-left(%nodes, %bool, function($a, $p) { $a or $p ! %bool@node })
        fold-left(%strs, true(), function($a, $p) { $p and $a })
    """,
    "items": """
        for-each(%items, %unary) ¦ (for $f in (%unary, %unary) return $f(%item)) ¦ %map(%key) ¦ %array(1)
        map { "a": %unary, "b": %unary }("a")(%atom) ¦ local:each(%atoms, %unary)
        (for $f in (%unary, %unary), $p in %items return try { $f($p) } catch * { "failed" })
        (%nodes ! (try { local:total(.) } catch * { "failed" }))
        map:for-each(%map, function($k, $v) { $k, count($v) }) ¦ %nodes ! local:copy(.)
        (let $m := fold-left(%strs, map { "a": 2 }, function($a, $p) { let $k := string($p) return %counting }) return sort(map:keys($m)) ! (., $m(.)))
        (for %windowing window $w in %items %bounds return [$i, $j, $s, $e, $b, $c, $d, $f, count($w)])
        (for tumbling window $w as item()+ in %items start $s at $i previous $b next $c when %opens return [$w, $c])
    """,
}

DECLARATIONS = {
    "local:each": """declare function local:each($all, $f as function(item()) as item()*) {
        for $one in $all return $f($one) };""",
    "local:times": """declare function local:times($value, $f as function(*), $n as xs:integer) {
        if ($n le 0) then $value else local:times($f($value), $f, $n - 1) };""",
    "local:backwards": """declare function local:backwards($all) { if (count($all) < 2) then $all
        else let $half := count($all) idiv 2 let $front := local:backwards($all[position() <= $half])
        return (local:backwards(subsequence($all, $half + 1)), $front) };""",
    "local:walk": """declare function local:walk($node, $f) {
        $node ! $f(.), for $child in $node/* return local:walk($child, $f) };""",
    "local:below": "declare function local:below($node) { $node/(*[1], *[last()])/(., local:below(.)) };",
    "local:above": """declare function local:above($node as node()?) as node()* {
        $node/.. ! (local:above(.), .) };""",
    "local:linked": """declare function local:linked($node, $all as node()*, $n) { if ($n) then
        for $next in $all[@class = $node/@id][position() < 3] return local:linked($next, $all, $n - 1)
        else $node };""",
    "local:outline": """declare function local:outline($node as node()?) as xs:string {
        typeswitch ($node) case text() return normalize-space($node)
        case element(b) return "*" || string-join($node/node() ! local:outline(.)) || "*"
        case $e as element() return let $inner := $e/node()/local:outline(.)
            return if (exists($inner)) then string-join($inner, "|") else name($e)
        default return string-join(for-each($node/*, local:outline#1)) };""",
    "local:size": """declare function local:size($node) as xs:integer {
        fold-left($node/*, 1, function($sum, $child) { $sum + local:size($child) }) };""",
    "local:total": """declare function local:total($node) {
        sum(($node/@n ! xs:integer(.), $node/@id ! (1 idiv string-length()), $node/* ! local:total(.))) };""",
    "local:fibonacci": """declare function local:fibonacci($n) {
        if ($n < 2) then $n else local:fibonacci($n - 1) + local:fibonacci($n - 2) };""",
    "local:is-even": """declare function local:is-even($n) { $n = 0 or local:is-odd($n - 1) };
        declare function local:is-odd($n) { $n != 0 and local:is-even($n - 1) };""",
    "local:copy": """declare function local:copy($node) { typeswitch ($node)
        case element(b) return <strong>{$node/node() ! local:copy(.)}</strong>
        case element(p) return for $child in $node/node() return local:copy($child)
        case element() return element { local-name($node) } { $node/@n, $node/node() ! local:copy(.) }
        case attribute() return () default return $node };""",
}
