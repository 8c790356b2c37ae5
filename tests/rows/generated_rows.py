"""Queries whose rows have cells of every kind, and all that a user can get from their results."""

import io

TEXT_FORMATS = (
    "items",
    "text",
    "table",
    "csv",
    "tsv",
    "markdown",
    "json",
    "jsonl",
    "xml",
    "html",
    "turtle",
)
PAGE = """<p id=1 title='a,"b"'>one <b>&amp; two</b></p><p id=2 title="">&nbsp;</p><!-- c -->
<p id=3 title='=1'><a href='https://a.example/x'>x</a><a href='https://b.example/'></a></p>"""

_TEXTS = (
    *("''", "' '", "'tea'", "'a,b'", "'say \"hi\"'", "'back\\slash'", "'a&#10;b'", "'&#13;'"),
    *("'&#9;x'", "'=1+1'", "' @x'", "'-5'", "'-'", "'＋1'", "'ｘ'", "'緑茶𠀀'", "'&#160;'"),
    *("'&lt;a&gt;&amp;'", "'100%s'", "'https://a.example/'", "'null'", "'&#133;'"),
)
_POOLS = (
    _TEXTS,
    _TEXTS,
    ("0", "-7", "42", "9007199254740993"),
    ("1.50", "-0.25", "100.0", "0.000001", "12345678901234567890.5"),
    ("0e0", "-0e0", "1.25e6", "1e-7", "1e21", "0.1e0", "number('x')", "-1e0 div 0"),
    ("true()", "false()"),
    ("xs:date('2024-03-05')", "xs:date('1999-12-31')"),
    ("xs:date('2024-03-05')", "xs:date('2024-03-06Z')"),
    ("xs:dateTime('2024-03-05T10:00:00Z')", "xs:dateTime('2024-03-05T10:00:00.5+01:00')"),
    ("xs:time('10:00:00')", "xs:time('23:59:59')"),
    ("xs:anyURI('a,b')", "xs:anyURI('')"),
    ("xs:untypedAtomic('=x')", "xs:untypedAtomic('a\"')"),
    ("xs:float(1.5)", "xs:float('INF')"),
    ("xs:QName('xs:int')", "xs:QName('b')"),
    ("1", "1.5", "'a'", "2e0"),
    ("$pages//p/@title",),
    ("$pages//p",),
    ("$pages//text()",),
    ("$pages//comment()",),
)
_NAMES = ("url", "b", "c d", 'q",', "=f", "50%", "value")
PROLOG = "let $pages := collection() for $i in 1 to {count} return "


def item(chance, plain=False):
    pool = chance.choice(_POOLS[:-4] if plain else _POOLS)
    some = ", ".join(chance.choices(pool, k=4))
    return f"({some})[$i * {chance.randint(1, 3)} mod 3 + 1]"


def cell(chance):
    one, other = item(chance), item(chance)
    gappy = f"{one}[$i mod {chance.randint(2, 4)} = 0]"
    rare = ["()", f"({one}, {other}[$i = 2])", f"[{one}]", f"map {{ 'k': {one} }}"]
    rare += [f"(if ($i > 6) then {one} else {other})", f"{one}[$i > 6]"]
    return chance.choice([one, one, one, gappy, gappy, chance.choice(rare)])


def map_row(chance):
    names = chance.sample(_NAMES, chance.randint(1, 4))
    return "map { " + ", ".join(f"'{name}': {cell(chance)}" for name in names) + " }"


def element_row(chance):
    def text():
        one = item(chance, plain=True)
        return "{" + chance.choice([one, one, f"{one}[$i mod 2 = 0]", f"{one}, {one}"]) + "}"

    def child(name):
        plain = f"<{name}>{text()}</{name}>"
        rare = [
            *(f"<{name}/>", f"<cell name='c d'>{text()}</cell>", "<cell name='{$i}'>x</cell>"),
            *(f"<{name} k='v'>{text()}</{name}>", f"<{name}><i>{text()}</i>!</{name}>", text()),
            *(f"{{{plain}[$i mod 2 = 0]}}", "{$pages//b}", f"<{name}>{{$pages//b}}</{name}>"),
            *(f"<x:{name} xmlns:x='u'>{text()}</x:{name}>", f"<{name}>a{text()}b</{name}>"),
            *(
                f"<{name}>{{$pages//b/text()}}</{name}>",
                "<!--c-->",
                f"<cell name='&lt;\"'>{text()}</cell>",
                f"<{name} xml:lang='a'/>",
                "<cell name=''>x</cell>",
            ),
        ]
        return chance.choice([plain, plain, plain, chance.choice(rare)])

    attributes = "".join(
        f' {name}="{text()}"' for name in chance.sample("abc", chance.randrange(3))
    )
    copied = chance.choice(["", "", "", "{($pages//p)[$i mod 4]/@title}"])
    children = "".join(map(child, chance.sample("cdefgh", chance.randrange(4))))
    return f"<row{attributes}>{copied}{children}</row>"


def row(chance):
    make = chance.choice([map_row, map_row, element_row, element_row, item])
    if chance.random() < 0.15:
        return f"if ($i > 6) then {make(chance)} else {chance.choice([make, map_row])(chance)}"
    return make(chance)


def query(chance):
    return PROLOG.format(count=chance.randint(1, 12)) + row(chance)


def outputs(result):
    found = {format: result.dumps(format) for format in TEXT_FORMATS}
    result.write(parquet := io.BytesIO(), "parquet")
    return found | {
        "exact": result.dumps("csv", exact=True),
        "parquet": parquet.getvalue(),
        "python": repr([result.items, list(result), result.rows()]),
    }
