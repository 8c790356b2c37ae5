"""Single operations on derived types, dates, durations, names, maps, arrays and JSON.

`@kind` in a form is a variable, which has a value of that kind in each row, or now and then of any.
"""

# ruff: noqa: SIM905

import re

from tests.query.engines.columns.queries import Phrase


def _typed(type, texts):
    return [f'xs:{type}("{text}")' for text in texts.split()]


def _forms(text):
    return [form.strip() for line in text.strip().splitlines() for form in line.split(" ¦ ")]


_DATES = """2024-02-29 2024-01-31 2023-12-31 2024-03-05Z 2024-03-05 2024-03-05+05:30 1969-12-31
    2021-01-03 2024-03-04-14:00 0001-01-01 9999-12-31 1900-03-01 2000-02-29 2020-12-31"""
_TIMES = "00:00:00 24:00:00 12:30:05.5 23:59:59Z 01:00:00+02:00 23:00:00Z 09:07:01.000120-05:00"
_DATE_TIMES = """2024-03-05T10:00:00Z 2024-03-05T11:00:00+01:00 2024-03-05T10:00:00
    2024-01-31T24:00:00 1969-12-31T23:59:59.999 2024-02-29T00:00:00.250-00:00
    2024-03-05T22:10:09-08:00"""
_SPANS = "PT0S P1D -P1D PT36H PT90M -PT0.5S P400DT1H1M1.25S PT1H -PT5H30M P7D PT86400S"
_MONTHS = "P0M P1M -P1M P1Y P13M -P2Y3M P100Y"
_INVALID = """2023-02-29 2024-13-01 2024-00-10 2024-1-1 25:00:00 10:60:00 10:00:60 24:00:01 P PT
    P1DT P1S P1.5D 2024-03-05+15:00 2024-03-05T10:00 x 12345 2024-03-05z P1Y2M3DT4H -0044-03-15
    10:00:00.123456789"""
_WORDS = "0 -0 +7 127 128 -129 65536 2147483648 99999999999999999999 1.0 1e2 NaN en-GB a:b 1a é _"
_DERIVED = """int long short byte unsignedByte unsignedShort unsignedInt positiveInteger
    nonNegativeInteger negativeInteger nonPositiveInteger token normalizedString language Name
    NCName NMTOKEN ID"""
_KINDS = {
    "date": _typed("date", _DATES),
    "time": _typed("time", _TIMES),
    "stamp": _typed("dateTime", _DATE_TIMES),
    "span": _typed("dayTimeDuration", _SPANS),
    "months": _typed("yearMonthDuration", _MONTHS),
    "duration": _typed("duration", f"{_SPANS} {_MONTHS} P1Y2DT3S"),
    "small": "0 1 1 1 2 2 2 3 -1 xs:int(2) xs:byte(1) xs:untypedAtomic('2')".split(),
    "integer": "0 1 2 3 11 12 21 27 113 702 1999 -5 1234567 xs:int(7) xs:short(-300)".split(),
    "number": """0 1 2 -7 1250 1234567 0.5 2.5 -2.5 0.125 2.675 1.0 -0.001 999.995 1e0 2.675e0 0.1e0
        -0e0 0.285e0 1e21 1e-7 12345.678e0 xs:double('NaN') xs:double('-INF') xs:float(1.5)
        xs:float('0.1') xs:float(2) xs:float('16777217') xs:float('NaN') xs:int(3) xs:long(-2)
        xs:unsignedByte(200) xs:untypedAtomic('4.5') 18446744073709551615 -9223372036854775809
        9223372036854775807""".split(),
    "text": [
        f'{wrapper}("{text}")'
        for text in (
            *f"{_DATES} {_TIMES} {_DATE_TIMES} {_SPANS} {_MONTHS} {_INVALID}".split(),
            *_WORDS.split() * 3,
            *("", " 12 ", " a&#9;b  c", "e\u0301 ﬁ/%~<😀>", " 2024-03-05&#10;"),
        )
        for wrapper in ("", "xs:untypedAtomic")
    ],
    "word": "'a' 'b' 'B' '' 'é' xs:token('a') xs:NCName('b') xs:anyURI('a') 'a/b%c~😀<'".split(),
    "name": """xs:QName('a') xs:QName('local:a') QName('urn:x','p:a') QName('urn:x','q:a')
        QName('urn:x','a') QName('','b')""".split(),
    "key": """1 2 1 2 3 'a' 'b' 'a' 1.5 2e0 1.0 xs:untypedAtomic('a') xs:anyURI('b') xs:int(1)
        xs:double('NaN') xs:date('2024-03-05') xs:date('2024-03-05Z') xs:dayTimeDuration('PT0S')
        xs:yearMonthDuration('P0M') xs:QName('a') <k>a</k> [1]""".split(),
    "map": _forms("""
        map {} ¦ map { 'a': 1 } ¦ map { 'b': (1, 2), 'a': () } ¦ map { 1: 'x', 2: 'y', 3: [] }
        map { 2: map { 'a': 5, 2: 6 }, 'a': [map { 'a': 7 }] } ¦ map { 1.5: 1, 'b': <b/> }
        map { xs:date('2024-03-05'): 1, xs:double('NaN'): 2 } ¦ map { xs:duration('P0D'): 1 }
    """),
    "array": _forms("""
        [] ¦ [1] ¦ [3, 1, 2] ¦ ['b', 'a', 'c'] ¦ [(1, 2), (), 'x'] ¦ [[1, [2]], [], 3]
        [map { 'a': 1 }, <b>2</b>] ¦ [<b>2</b>, <b>10</b>]
    """),
    "json": [
        f"'{text}'"
        for text in _forms(r"""
            {"a": 1, "b": [true, null, {"c": "x"}], "a": 2} ¦ [] ¦ {} ¦ null ¦ -0 ¦ 1e999 ¦ [1,]
            "\u00e9\n\ud83d\ude00\u0000\b" ¦ [1.5, "a", [[]], {"": null}] ¦ {a: 1} ¦ NaN ¦ 01 ¦ "
            {"b": {"b": {"b": 12345678901234567890}}} ¦ [{"a": 1}, {"a": "x", "b": false}] ¦ "\x"
        """)
    ],
}
_KINDS["any"] = [value for kind in _KINDS.values() for value in kind[:: len(kind) // 5]] + ["()"]
_CHOICES = {
    "type": f"""{_DERIVED} float numeric integer decimal double string date time dateTime duration
        dayTimeDuration yearMonthDuration anyURI gYear gYearMonth gMonthDay gMonth gDay""".split(),
    "derived": _DERIVED.split(),
    "order": "= != < >= eq ne lt le gt".split(),
    "sign": "+ - * div idiv mod".split(),
    "plus": "+-",
    "fold": "min max sum avg distinct-values sort".split(),
    "policy": "use-first use-last combine reject".split(),
    "digits": """0 # 000 0.00 #.## #,##0.00 #,### 0.0# 0% #.00 $#,##0 0.###% 00,000 #,##,##0
        0.0e0 0;(0) ###,##0.0""".split(),
    "numerals": "1 01 000 a A i I 1;o #,##0 0,000 w".split(),
    "day": """Y Y0001 Y01 M M01 MNn MN,*-3 Mn MNn,3-3 D D01 D1o d F FNn FNn,*-3 F1 W W01 M,2 Y,4 D,2
        Z""".split(),
    "clock": "H H01 h h01 m m01 m1 s s01 P PN f001 Z".split(),
}
_FORMS = _forms("""
    @text cast as xs:%type ¦ @text castable as xs:%type ¦ @any castable as xs:%type
    @number cast as xs:%type ¦ @stamp cast as xs:%type ¦ @date cast as xs:%type
    xs:%type(@duration)
    @any instance of xs:%type ¦ xs:%derived(@word)
    for $v in (xs:%derived(@small), 1e0) return ($v, $v instance of xs:%derived)
    (@text[. castable as xs:date] ! xs:date(.), @text[. castable as xs:dateTime] ! xs:dateTime(.))
    (@text[. castable as xs:time] ! xs:time(.), @text[. castable as xs:duration] ! xs:duration(.))
    @number %sign @number ¦ @number %order @number ¦ -@number ¦ string(@number %sign @number)
    %fold((@number, @number, @number)) ¦ %fold((@span, @span)) ¦ %fold((@months, @months, @months))
    max((@date, @date, @date)) ¦ sort((@stamp, @stamp, @stamp)) ¦ min((@time, @time))
    sum(@span, ())
    distinct-values((@any, @any, @duration, @months, @span)) ¦ distinct-values((@stamp, @stamp))
    @date %order @date ¦ @time %order @time ¦ @stamp %order @stamp ¦ @span %order @span
    @duration %order @months ¦ @name %order @name ¦ @word %order @word ¦ @text = @date
    @date - @date ¦ @time - @time ¦ @stamp - @stamp ¦ @date %plus @span ¦ @date %plus @months
    @stamp %plus @span ¦ @stamp %plus @months ¦ @time %plus @span ¦ @span + @date ¦ @months + @stamp
    @span %sign @span ¦ @months %sign @months ¦ @span %sign @integer ¦ @integer %sign @months
    @any %sign @any ¦ @any %order @any ¦ (@date, @date) = (@date, @date) ¦ @number = (@number, 1, 2)
    year-from-date(@date), month-from-date(@date), day-from-date(@date), timezone-from-date(@date)
    hours-from-time(@time), minutes-from-time(@time), seconds-from-time(@time)
    day-from-dateTime(@stamp), hours-from-dateTime(@stamp), seconds-from-dateTime(@stamp)
    years-from-duration(@duration), months-from-duration(@months), days-from-duration(@span)
    hours-from-duration(@span), minutes-from-duration(@duration), seconds-from-duration(@span)
    adjust-date-to-timezone(@date, @span) ¦ adjust-dateTime-to-timezone(@stamp)
    dateTime(@date, @time)
    adjust-time-to-timezone(@time, @span) ¦ adjust-dateTime-to-timezone(@stamp, ())
    format-date(@date, '[%day]/[%day]') ¦ format-time(@time, '[%clock]:[%clock]')
    format-date(@date, '[%day]', 'en', (), ()) ¦ @span * @number
    format-dateTime(@stamp, '[%day] at [%clock]') ¦ format-number(@number, '%digits')
    format-number(@number, '%digits') ¦ format-integer(@integer, '%numerals')
    round(@number, 2) ¦ round(@number, -2) ¦ round(@number) ¦ floor(@number), ceiling(@number)
    round-half-to-even(@number) ¦ round-half-to-even(@number, 2) ¦ round-half-to-even(@number, -2)
    abs(@number) ¦ boolean(@number) ¦ (4, 5, 6)[@number] ¦ math:sqrt(@number) ¦ math:pow(@number, 2)
    math:log(@number) ¦ math:log10(@number) ¦ math:pow(@small, @small) ¦ math:exp(@number)
    string-to-codepoints(@text) ¦ codepoints-to-string((@integer + 100, @integer * 100))
    encode-for-uri(@word), iri-to-uri(@text), escape-html-uri(@text) ¦ compare(@word, @word)
    normalize-unicode(@text), normalize-unicode(@text, 'NFKD') ¦ codepoint-equal(@word, @word)
    local-name-from-QName(@name), prefix-from-QName(@name), namespace-uri-from-QName(@name)
    string(@name) ¦ count(distinct-values((@name, @name, @name))) ¦ xs:QName(@word)
    for $v in (@date, @date, @date) order by $v descending return string($v)
    for $v in (@stamp, @stamp, @key, @key) group by $k := $v return count($v)
    @map?(@key) ¦ map:get(@map, @key) ¦ map:contains(@map, @key) ¦ map:keys(@map) ¦ (@map, @array)?*
    map:put(@map, @key, @any) ¦ map:remove(@map, (@key, @key)) ¦ map { @key: 1, @key: 2 }
    map:merge((@map, @map, map:entry(@key, 0)), map { 'duplicates': '%policy' }) ¦ map:size(@map)
    map:merge((@map, @map)) ¦ map:find((@map, @array), @key) ¦ (@map, @array)?(@small)
    @map instance of map(xs:%type, item()*) ¦ array:append(@array, 1) instance of array(xs:integer+)
    array:get(@array, @small) ¦ array:put(@array, @small, @any) ¦ array:append(@array, @any)
    array:subarray(@array, @small) ¦ array:subarray(@array, @small, @small) ¦ array:head(@array)
    array:remove(@array, (@small, @small)) ¦ array:insert-before(@array, @small, @any)
    array:tail(@array) ¦ array:reverse(@array) ¦ array:join((@array, @array)) ¦ array:sort(@array)
    array:flatten((@array, @any)) ¦ data(@array) ¦ sum(@array) ¦ @array = 2 ¦ string(@array)
    sort((@array, @array)) ¦ parse-json(@json) ¦ parse-json(@json, map { 'duplicates': '%policy' })
""")


def atomic_operation(random):
    kinds = []

    def variable(found):
        kinds.append(found[1])
        return f"$row?{len(kinds)}"

    form = re.sub(r"%(\w+)", lambda it: random.choice(_CHOICES[it[1]]), random.choice(_FORMS))
    form = re.sub(r"@(\w+)", variable, form)
    # Of several errors, an engine may report any.
    is_caught = random.random() < 0.5 and kinds.count("any") < 2
    odd_share = 0 if is_caught and kinds[1:] else 0.04

    def value(kind):
        return random.choice(_KINDS["any" if random.random() < odd_share else kind])

    rows = (", ".join(map(value, kinds)) for _ in range(random.randint(1, 4)))
    # The path finds nothing. It hides the types from Saxon, whose static errors no `try` catches.
    table = f"([{'], ['.join(rows)}], collection()/nothing)"
    if is_caught:
        form = f"try {{ {form} }} catch * {{ string($err:code) }}"
    return Phrase("operation", (f"for $row in {table} return array {{ {form} }}",))
