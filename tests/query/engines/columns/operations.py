"""Single operations on awkward values of every type, whether or not the types fit.

Nothing here can be skipped as unneeded, so an error on Saxon must be an error on columns too.
"""

# ruff: noqa: SIM905

from tests.query.engines.columns.atomic_operations import atomic_operation
from tests.query.engines.columns.grammar import DECLARATIONS, WORDS_OF
from tests.query.engines.columns.queries import Phrase

_NUMBERS = [
    *WORDS_OF["number"],
    *"""0 1 2 3 -1 -7 7 1e6 999999.9e0 1e-6 0.5e0 -0.5e0 2.675 -0.0 0.49999999999999994e0 1e22
    1e-300 1000000 0.000001 -9223372036854775808 9223372036854775808 0.333333333333333333333333 1e15
    2147483648 4503599627370497e0 xs:float(1.5) xs:int(2) 1000.0 0.05 3000 70.0""".split(),
]
_TEXTS = [
    *WORDS_OF["word"],
    *(
        f'"{text}"'
        for text in """+1|-0|1.|.5|.|1e3|1E+3|1e|e1|INF|+INF|-INF|inf|NaN|nan|Infinity|true|TRUE|0\
|00|false|0x10|1_0|1,5|1d|1f|++1|+-1|- 1|١|1e400|1e-400|99999999999999999999|&#9;1&#10;\
|&#160;1|&#13;|&#133;|&#8232;|2024-03-05|2024-02-30|ǅ|ΑΣ|ŉ|ﬁ|ẞ\
|&#x212A;|$1|\\|a.b|aXb|%20""".split("|")
    ),
]
_OTHERS = """true() false() () xs:date("2024-03-05") xs:date("2024-03-05Z") xs:date("1999-12-31")
    xs:dateTime("2024-03-05T10:00:00Z") xs:dateTime("2024-03-05T10:00:00.5Z") xs:anyURI("a")
    xs:dateTime("2024-03-05T11:00:00+01:00") xs:dayTimeDuration("PT1H") xs:time("10:00:00")
    xs:anyURI("1") <a>1</a> <a/> <a>x</a> map{} map{"a":1} [1] [] (collection()//comment())[1]
    (collection()//@n)[1] (collection()//text())[1] collection()[1]""".split()

_UNARY = """abs avg boolean ceiling count data distinct-values floor has-children local-name
    lower-case max min name normalize-space not number reverse root round sort string string-join
    string-length sum tokenize upper-case xs:boolean xs:date xs:decimal xs:double xs:integer
    xs:string xs:untypedAtomic xs:anyURI - + map:size map:keys map:merge array:size pb:text pb:url
    pb:link pb:number doc-available exactly-one base-uri outermost"""
_BINARY = """concat contains contains-token deep-equal ends-with index-of map:contains map:entry
    map:get matches round starts-with string-join subsequence substring substring-after
    substring-before tokenize pb:resolve-url"""
_SIGNS = "+ - * div idiv mod div idiv mod = != < >= eq ne lt ge || is | and"
_FORMS = [
    *(f"{name}($a)" for name in _UNARY.split()),
    *(f"{name}($a, $b)" for name in _BINARY.split()),
    *(f"$a {sign} $b" for sign in _SIGNS.split()),
    *(f"{name}(($a, $b, $c))" for name in "sum avg min max distinct-values sort".split()),
    *(f"{name}($a, $b, $c)" for name in "substring translate replace".split()),
    *(f"{name}($a)" for name in DECLARATIONS if name.startswith("local:as-")),
    *(f"$a castable as {name}" for name in WORDS_OF["target"]),
    *(f"$a instance of {name}" for name in WORDS_OF["type"]),
    *("for $v in ($a, $b, $c) order by $v descending return $v", "(1, 2, 3)[$a]", "$a?($b)"),
    *("for $v in ($a, $b, $c) group by $k := $v return [$k, count($v)]", "head($a to 3)"),
    *("subsequence((1, 2, 3), $a, $b)", 'substring("a😀cd", $a, $b)', '<r a="{$a}">{$b, $c}</r>'),
    *("switch ($a) case $b return 1 default return 2", "index-of(($a, $b), $c)", "[1, 2]?($a)"),
    *("element { $a } {}", "map { $a : 1, $b : 2 }", "string($a div $b)", "string($a * $b)"),
]

_CHARACTERS = [*"aaaabbbABk1٣ -_.é É𠀀\xa0$", "&#10;", "&#13;", "&#9;", "&#x212A;", "\u0301"]
_REGEX_ATOMS = r"""a a a a b b b A k 1 é - . . ^ $ \s \S \d \D \w \W \. \- \n \$ [ab] [^a]
    [a-k] [^\s]
    [\w-] [^\d\s] [A-Z] [^A-Z] [\S\n] [a^] [.$]
    [a-z-[b]] \p{Lu} \P{L} [^\p{P}] \i \1 \b""".split()
_QUANTIFIERS = [*[""] * 12, *"? * + + ?? *? +? {2} {1,2} {0,1} {2,} {1,2}?".split()]


def _value(random, pool):
    value = random.choice(pool)
    if value.startswith('"') and random.random() < 0.4:
        return f"xs:untypedAtomic({value})"
    return f"({value})"


def _pattern(random, depth=2):
    """A regular expression, now and then an invalid one."""
    pieces = []
    for _ in range(random.randint(1, 3)):
        piece = random.choice(_REGEX_ATOMS)
        if depth and random.random() < 0.25:
            branches = "|".join(_pattern(random, depth - 1) for _ in range(random.randint(1, 2)))
            piece = f"({random.choice(('', '', '?:'))}{branches})"
        pieces.append(piece + random.choice(_QUANTIFIERS))
    return "".join(pieces)


def _regex_call(random):
    texts = ("".join(random.choices(_CHARACTERS, k=random.randint(0, 7))) for _ in range(12))
    name = random.choice(("matches", "replace", "replace", "tokenize"))
    replacement = f", {random.choice(WORDS_OF['replacement'])}" * (name == "replace")
    call = f'{name}(., "{_pattern(random)}"{replacement}, {random.choice(WORDS_OF["flags"])})'
    return f"""("{'", "'.join(texts)}") ! [{call}]"""


def operation(random):
    if random.random() < 0.4:
        return atomic_operation(random)
    if random.random() < 0.25:
        return Phrase("operation", (_regex_call(random),))
    mixed = [*_NUMBERS, *_TEXTS, *_OTHERS * 3]
    pool = random.choice((_NUMBERS, _NUMBERS, _TEXTS, _TEXTS, _OTHERS, mixed, mixed))
    form = random.choice(_FORMS)
    # With several rows, the values are no constants, and one column may hold several types.
    names = [name for name in ("$a", "$b", "$c") if name in form]
    rows = [[_value(random, pool) for _ in names] for _ in range(random.choice((1, 1, 2, 3)))]
    table = ", ".join(f"[{', '.join(row)}]" for row in rows)
    lets = " ".join(f"let {name} := $row?{place}" for place, name in enumerate(names, start=1))
    return Phrase("operation", (f"for $row in ({table}) {lets} return [{form}]",))
