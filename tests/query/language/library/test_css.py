import pytest

from pagebase import QueryError

PAGE = """
<div id="top" class="box wide" lang="en-GB">
  <h2 id="h">Tea</h2>
  <p id="p1" title="it's &quot;x&quot; &amp; {y}">one</p>
  <p id="p2" class="boxed"><a id="a1" href="/X.PDF">two</a></p>
  <ul id="ul"><li id="l1"><li id="l2"><li id="l3"><li id="l4"><li id="l5"><a id="a2"></a></ul>
  <svg id="svg" viewBox="0 0 1 1"><clipPath id="clip"/></svg>
</div>
"""


@pytest.fixture(scope="module")
def ask(page):
    return page(PAGE)


@pytest.mark.parametrize(
    ("selector", "ids"),
    [
        (".box", "top"),
        ("DIV#top.wide.box > P", "p1 p2"),
        ("div a, h2", "h a1 a2"),
        ("div > a", ""),
        ("h2 + p", "p1"),
        ("h2 ~ p", "p1 p2"),
        ("h2 + ul", ""),
        ("[lang|=en]", "top"),
        ("[href$='.pdf']", ""),
        ("[href$='.pdf' i]", "a1"),
        ("[class~=box], [class^=boxe]", "top p2"),
        ("[class*=''], [class~='box ']", ""),
        ('[title="it\'s \\"x\\" & {y}"]', "p1"),
        ("[viewBox] clipPath", "clip"),
        ("li:first-child, li:last-child", "l1 l5"),
        ("p:first-of-type, a:only-child", "p1 a1 a2"),
        ("li:nth-child(2)", "l2"),
        ("li:nth-child(odd)", "l1 l3 l5"),
        ("li:nth-child(3n-1)", "l2 l5"),
        ("li:nth-child(n+4)", "l4 l5"),
        ("li:nth-child(-2n+3)", "l1 l3"),
        ("li:nth-child(0)", ""),
        ("li:nth-last-child(-n+2)", "l4 l5"),
        ("p:nth-of-type(2)", "p2"),
        ("a:not(p a)", "a2"),
        (":is(p, li):has(> a)", "p2 l5"),
        ("p:has(+ ul a)", "p2"),
        ("li:not(:empty), a:link", "a1 l5"),
        (":root > body > *", "top"),
    ],
)
def test_selectors(ask, selector, ids):
    literal = selector.replace("&", "&amp;").replace("'", "''")
    assert list(ask(f"pb:css(collection(), '{literal}')/string(@id)")) == ids.split()


def test_matches_lie_below_the_nodes(ask):
    assert list(ask("pb:css(//ul, 'div a, ul')/string(@id)")) == ["a2"]
    assert list(ask("pb:css(//div, ':scope > p')[2]/string(@id)")) == ["p2"]
    assert list(ask("//p/(. => pb:css('a::attr(href)'))/string()")) == ["/X.PDF"]


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("'a >'", "invalid CSS selector"),
        ("''", "invalid CSS selector"),
        ("'a:hover'", ":hover is not supported"),
        ("'a::before'", "::text and ::attr"),
        ("'li:nth-child(x)'", r"An\+B"),
        (r"'a\]\[b'", "XML forbids the name"),
        ("'a' || 'b'", "must be a string in quotes"),
    ],
)
def test_errors_point_at_the_selector(ask, selector, message):
    with pytest.raises(QueryError, match=message) as raised:
        ask(f"pb:css(//p,\n  {selector})")
    assert (raised.value.position.line, raised.value.position.column) == (2, 3)
