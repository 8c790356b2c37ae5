import random

import pytest

BASE = "http://site.test/a/page?p=1"


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("?p=2", "http://site.test/a/page?p=2"),
        ("a b.html", "http://site.test/a/a%20b.html"),
        ("x|y", "http://site.test/a/x|y"),
        ("", BASE),
        ("#a b", f"{BASE}#a%20b"),
        ("?", "http://site.test/a/page?"),
        (" \n x\t.html ", "http://site.test/a/x.html"),
        ("..\\..\\..\\b\\", "http://site.test/b/"),
        ("b/%2E%2e/./c/..", "http://site.test/a/"),
        ("100%.html?q='é'&r=a/../b", "http://site.test/a/100%.html?q=%27%C3%A9%27&r=a/../b"),
        ("{😀}", "http://site.test/a/%7B%F0%9F%98%80%7D"),
        ("http:other", "http://site.test/a/other"),
        ("https:other.test", "https://other.test/"),
        ("///Other.TEST:080", "http://other.test/"),
        ("HTTPS://a@b:c@x.test:80/", "https://a%40b:c@x.test:80/"),
        ("//例え.テスト/", "http://xn--r8jz45g.xn--zckzah/"),
        ("//B%C3%BCcher.test", "http://xn--bcher-kva.test/"),
        ("//0x7f.1", "http://127.0.0.1/"),
        ("//[2001:DB8:0:0:0:0:0:1]:81", "http://[2001:db8::1]:81/"),
        ("mailto:A@x.test?subject=a b", "mailto:A@x.test?subject=a%20b"),
        ("javascript:go(1, 2)", "javascript:go(1, 2)"),
        ("file:/", "file:///"),
        ("http://", None),
        ("//a b.test", None),
        ("//x.test:99999", None),
        ("//1.2.3.256", None),
    ],
)
def test_a_link_is_what_a_browser_gives(page, reference, expected):
    ask = page(f'<a href="{reference.replace("&", "&amp;")}">', BASE)
    assert list(ask("//a/pb:link(@href)")) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ('<base href="../lib/">', "http://site.test/a/lib/x.html"),
        ('<base target="_top"><base href="/1/"><base href="/2/">', "http://site.test/1/x.html"),
        ('<base href="http://">', "http://site.test/a/b/x.html"),
        ('<base href="javascript:1">', "http://site.test/a/b/x.html"),
    ],
)
def test_base(page, head, expected):
    ask = page(f'{head}<a href=" x.html ">', "http://site.test/a/b/page")
    assert list(ask("pb:link(//a/@href)")) == [expected]


def test_an_element_gives_its_link_and_not_its_label(page):
    ask = page('<a href="/1">one</a><a name="n">two</a><img src="/2"><img>')
    assert list(ask("pb:link(//(a | img))")) == ["http://site.test/1", "http://site.test/2"]


def test_a_feed_honours_xml_base(page):
    ask = page(
        '<?xml version="1.0"?><feed xml:base="/news/"><e xml:base="2024/">'
        "<link> x </link></e></feed>"
    )
    assert list(ask("pb:link(//link)")) == ["http://site.test/news/2024/x"]


def test_a_constructed_link_has_no_base(ask):
    query = "pb:link((<a href='x'/>, <a href='http://x.test'/>)/@href)"
    assert list(ask(query)) == ["http://x.test/"]


def test_plain_links_resolve_as_the_full_parser_has_them(ask):
    chance = random.Random(2)
    pieces = ["../", "../", "a", "b.c", "/", ".", "..", "?", "#", "%2e", ":", "http://x.test/"]
    references = ["".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(1500)]
    query = "$references ! string(pb:resolve-url($pad || ., 'http://site.test/a/b/c'))"
    plain, padded = (ask(query, references=references, pad=pad).items for pad in ("", " "))
    assert plain == padded


def test_host_names_agree_with_pythons_punycode(ask):
    chance = random.Random(3)
    labels = [
        "é" + "".join(chance.choices("ab-üж中語😀", k=chance.randint(0, 9))) for _ in range(200)
    ]
    found = ask("$labels ! pb:resolve-url('http://' || ., ())", labels=labels)
    assert list(found) == [f"http://xn--{label.encode('punycode').decode()}/" for label in labels]


@pytest.mark.parametrize("url", ["upload://files/pages/a.html", "file:///saved/a.html"])
def test_another_host_on_a_saved_page_is_on_the_web(page, url):
    ask = page('<a href="//cdn.test/x"></a><img src="//CDN.test/a b.png">', url)
    assert list(ask("pb:link(//a), pb:link(//img), pb:image(//img)")) == [
        "https://cdn.test/x",
        *["https://cdn.test/a%20b.png"] * 2,
    ]
