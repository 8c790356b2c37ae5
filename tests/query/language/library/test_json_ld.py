from decimal import Decimal

import pytest

URL = "http://site.test/a/page?p=1"


def scripts(*texts):
    return "".join(f'<script type="Application/LD+JSON">{text}</script>' for text in texts) + "<p>"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('//<![CDATA[\n{"a": "http://x;"}\n//]]>', [{"a": "http://x;"}]),
        ('/*<![CDATA[*/ [{"a": "1"}, {"a": "2"}] /*]]>*/', [{"a": "1"}, {"a": "2"}]),
        ('<!-- {"a": "x\ny", "b": [",]",],}; -->', [{"a": "x y", "b": [",]"]}]),
        ('{"@context": "c", "@graph": [{"a": "Tea &amp; Cake"}]}', [{"a": "Tea & Cake"}]),
        ('{"a": ["&frac13;&#x41;&#233;&#150;&nbsp;"]}', [{"a": ["⅓Aé\u2013\xa0"]}]),
        ('{"a": "?b=1&copy=2; &none; &#0; &amp;lt;"}', [{"a": "?b=1&copy=2; &none; &#0; &lt;"}]),
        ('{"a": 1, "b": [null, true], "a": 2}', [{"a": 2, "b": [None, True]}]),
        (" ", []),
    ],
)
def test_what_pages_write_is_read_without_a_note(page, capsys, script, expected):
    assert list(page("<script>{}</script>" + scripts(script))("pb:json-ld(//p)")) == expected
    assert not capsys.readouterr().err


def test_numbers_keep_their_digits(page):
    ask = page(scripts('{"sku": 93133869, "id": 12345678901234567890, "price": 0.10, "e": 1e3}'))
    assert list(ask("pb:json-ld(//p)?* ! string()")) == [
        *("93133869", "12345678901234567890", "0.1", "1000")
    ]
    assert list(ask("pb:json-ld(//p)?price * 3")) == [Decimal("0.3")]


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("{&quot;a&quot;: &quot;Tea &amp;amp; Cake&quot;}", ["Tea & Cake"]),
        ("[{&#34;a&#34;: 1}]", [1]),
        ('{"a": "}{"}\n{"a": 2}, {"a": 3},', ["}{", 2, 3]),
        (r"""{"a": "it\'s 5\" \\' C:\data"}""", ["""it's 5" \\' C:\\data"""]),
        ('{"a"', []),
        ('{"a": "5" nails"}', []),
    ],
)
def test_a_broken_script_costs_no_other_and_its_page_is_named(page, capsys, script, expected):
    ask = page(scripts('{"a": "first"}', script, '{"a": "last"}'))
    assert list(ask("pb:json-ld(collection())?a", ["auto"])) == ["first", *expected, "last"]
    fate = "mended" if expected else "left out"
    note = f"note: {URL}: a JSON-LD script is not valid JSON, and was {fate}\n"
    assert capsys.readouterr().err == note
