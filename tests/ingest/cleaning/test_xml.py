import random

import pytest

from pagebase.errors import InputError
from pagebase.ingest.cleaning import clean
from tests.ingest.cleaning.support import read_canonical


def canonical(text):
    cleaned = clean(text.encode(), name="file.xml")
    assert cleaned.kind == "xml"
    read_canonical(cleaned.xml)
    return cleaned.xml.decode()


@pytest.mark.parametrize(
    ("content", "options", "kind"),
    [
        ('<?xml version="1.0"?><Feed/>', {}, "xml"),
        ('<?xml version="1.0"?><Feed/>', {"content_type": "text/html"}, "xml"),
        ('<?xml version="1.0"?><!-- a --><html/>', {"name": "a.xml"}, "html"),
        ('<?xml version="1.0"?><!DOCTYPE HTML><p>', {}, "html"),
        ('<?xml version="1.0"?><p>a<br>', {"name": "a.html"}, "html"),
        ("<rss><link>u</link></rss>", {"content_type": "text/html"}, "xml"),
        ("<table/>", {"name": "A.XML"}, "xml"),
        ("<table/>", {"content_type": "application/atom+xml; charset=utf-8"}, "xml"),
        ("<table/>", {}, "html"),
        ("<catalog/>", {}, "xml"),
        ("<catalog/>", {"name": "A.HTM"}, "html"),
        ("<my-app><br></my-app>", {}, "html"),
        ("just text", {}, "html"),
    ],
)
def test_html_or_xml(content, options, kind):
    assert clean(content.encode(), **options).kind == kind


@pytest.mark.parametrize(
    ("text", "xml"),
    [
        (
            "\n<?xml version='1.0'?>\r\n<!--a-->\n<r  a = '\"&#9;>' ><e></e>\r\n</r >\n<?p  d?>\n",
            '<!--a--><r a="&quot;&#9;&gt;"><e/>\n</r><?p d?>',
        ),
        ("<r><![CDATA[<&>]]>&#233;&apos;&#13;</r>", "<r>&lt;&amp;&gt;é'&#13;</r>"),
        (
            "<x:r xmlns:x='u' xmlns='v'><e x:a=''/></x:r>",
            '<x:r xmlns:x="u" xmlns="v"><e x:a=""/></x:r>',
        ),
        (
            "<!DOCTYPE r [<!--c--><!ENTITY e '<b>x</b>'><!ATTLIST r a CDATA '1'>]><r>&e;</r>",
            '<r a="1"><b>x</b></r>',
        ),
        ("<!DOCTYPE r SYSTEM 'absent.dtd'><r>&uuml;</r>", "<r>ü</r>"),
        (
            "<r xml:id=' a '><e xml:id='a'/><e xml:id='1 2'/></r>",
            '<r xml:id="a"><e xml_COLON_id="a"/><e xml_COLON_id="1 2"/></r>',
        ),
        (
            "<é \u2070='\u2070' _U2070_=''><?\u2070 \u2070?><!--<\u2070>-->\u2070</é>",
            '<é _U2070_="\u2070" _U005F_U2070_=""><?_U2070_ \u2070?><!--<\u2070>-->\u2070</é>',
        ),
    ],
)
def test_xml_becomes_canonical(text, xml):
    assert canonical(text) == xml


@pytest.mark.parametrize(
    ("feed", "xml"),
    [
        (
            "<rss a='?x&y'>R&D; &nbsp;&lt;&#x; &</rss>",
            '<rss a="?x&amp;y">R&amp;D; \xa0&lt;&amp;#x; &amp;</rss>',
        ),
        ("<rss>a\x0cb&#1;<![CDATA[&]]></rss>", "<rss>a b\ufffd&amp;</rss>"),
        ("<urlset><loc>/?a&copy=2</loc></urlset>", "<urlset><loc>/?a&amp;copy=2</loc></urlset>"),
        ("<sitemapindex>&</sitemapindex>", "<sitemapindex>&amp;</sitemapindex>"),
        ("<!DOCTYPE rss [<!ENTITY co 'Acme'>]><rss>&co; &</rss>", "<rss>Acme &amp;</rss>"),
        (
            "<rss><itunes:a my:b='c:d'>e</itunes:a></rss>",
            '<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"'
            ' xmlns:my="urn:prefix:my"><itunes:a my:b="c:d">e</itunes:a></rss>',
        ),
        (
            "<rss><x:a xmlns:x='u:1'/><x:b/></rss>",
            '<rss xmlns:x="u:1"><x:a xmlns:x="u:1"/><x:b/></rss>',
        ),
        ("<rss>a < b, <3 c> d</rss>", "<rss>a &lt; b, &lt;3 c&gt; d</rss>"),
        ("<rss/>Served in 2 ms --", "<rss/><!--Served in 2 ms - - -->"),
        ("<?xml version='1.0'?><?xml version='1.0'?><rss/>", "<rss/>"),
    ],
)
def test_feeds_are_mended(feed, xml):
    assert canonical(feed) == xml


LABELS = [{}, {"name": "feed.xml"}, {"content_type": "text/html"}]


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("root", ["rss", "feed", "urlset"])
@pytest.mark.parametrize(
    "stray",
    [
        "<br />\n<b>Warning</b>:  Undefined $a in <b>/www/feed.php</b> on line <b>3</b><br />\n",
        "Notice: a < b & c\n",
        "<font><table><tr><th>Deprecated</th></tr></table></font>",
    ],
)
def test_stray_output_before_a_feed_is_kept_as_a_comment(stray, root, label):
    feed = f'{stray}<?xml version="1.0" encoding="koi8-r"?><{root}><link>я</link></{root}>'
    cleaned = clean(feed.encode("koi8-r"), **label)
    assert cleaned.xml.decode() == f"<!--{stray}--><{root}><link>я</link></{root}>"
    assert cleaned.guessed_encoding is None


@pytest.mark.parametrize(
    "page",
    [
        "<p>Use <feed> here",
        "<div><feed a=b>x</feed></div>",
        "Warning<html><rss version=2></rss></html>",
        "<!-- <rss version=2></rss> --><p>a",
    ],
)
def test_html_that_holds_a_feeds_tag_stays_html(page):
    assert clean(page.encode()).kind == "html"


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("stray", ["", "<b>Warning</b>"])
@pytest.mark.parametrize("root", ["rss", "urlset"])
def test_a_feed_that_is_cut_off_anywhere_is_refused(root, stray, label):
    start = f"{stray}<{root} v='2'>"
    feed = f"{start}<a b='c'>R&D</a><a><![CDATA[<p>]]></a><!-- c --></{root}>".encode()
    for end in range(len(start), len(feed)):
        with pytest.raises(InputError, match="cut off"):
            clean(feed[:end], **label)


@pytest.mark.parametrize(
    "text",
    [
        "<?xml version='1.0'\n?>\n<r><a></r>",
        "<r>\n\nR&D</r>",
        "<r>\n\n<a>cut",
        "<r>\n\n<x:a/></r>",
        "<rss>&\n\n<a></b></rss>",
        "Warning\n<rss>\n<a></b></rss>",
        "<rss>a</rss>\n\n<rss>b</rss>",
        "<rss>a</rss>\n\n<item>b</item>",
    ],
)
def test_ill_formed_xml_names_the_line(text):
    with pytest.raises(InputError, match="not well-formed at line 3,"):
        canonical(text)


@pytest.mark.parametrize(
    "template",
    [
        "<!DOCTYPE r [<!ENTITY e SYSTEM '{text}'>]><r>&e;</r>",
        "<!DOCTYPE r [<!ENTITY % p SYSTEM '{dtd}'>%p;]><r>&e;</r>",
        "<!DOCTYPE r SYSTEM '{dtd}'><r>&e;</r>",
    ],
)
def test_other_files_are_never_read(template, tmp_path):
    text, dtd = tmp_path / "other.txt", tmp_path / "other.dtd"
    text.write_text("outside")
    dtd.write_text("<!ENTITY e 'outside'>")
    with pytest.raises(InputError, match="external entities are never loaded"):
        canonical(template.format(text=text.as_uri(), dtd=dtd.as_uri()))


@pytest.mark.parametrize(
    ("declarations", "content"),
    [
        pytest.param(
            "<!ENTITY e0 'ha'>"
            + "".join(f"<!ENTITY e{n + 1} '{f'&e{n};' * 10}'>" for n in range(9)),
            "&e9;",
            id="nested",
        ),
        pytest.param(f"<!ENTITY e '{'a' * 50_000}'>", "&e;" * 5000, id="repeated"),
        pytest.param(f"<!ATTLIST e a CDATA '{'a' * 50_000}'>", "<e/>" * 5000, id="defaulted"),
    ],
)
def test_entity_bombs_are_refused(declarations, content):
    with pytest.raises(InputError, match="entities expand"):
        canonical(f"<!DOCTYPE r [{declarations}]><r>{content}</r>")


def test_the_depth_limit():
    assert canonical("<e>" * 2048 + "end" + "</e>" * 2048).count("<e>") == 2048
    with pytest.raises(InputError, match="limit of 2,048"):
        canonical("<e>" * 2049 + "</e>" * 2049)


def test_damaged_input_is_cleaned_or_clearly_refused():
    chance = random.Random(4)
    sample = (
        "<?xml version='1.0' encoding='utf-8'?><!DOCTYPE {0} [<!ENTITY e 'é<i/>'>]><?p d?>"
        "<{0} xmlns:x='u' xml:id='a'><x:é a='&#9;'>&e;<![CDATA[<]]><!--c--></x:é>t</{0}>"
    )
    pieces = [*(bytes([byte]) for byte in b"<>&'\"/:; \0\r\xff-?"), "\u2070".encode(), b"&#13;"]
    refused = 0
    for _ in range(5000):
        content = bytearray(sample.format(chance.choice(["r", "rss", "html"])).encode())
        for _ in range(chance.randint(1, 2)):
            start = chance.randrange(len(content))
            content[start : start + chance.choice([0, 0, 1, 9])] = chance.choice(pieces)
        try:
            read_canonical(clean(bytes(content), name=chance.choice(["", "a.xml"])).xml)
        except InputError:
            refused += 1
    assert 1000 < refused < 4000


@pytest.mark.parametrize(
    "text", ["<rss><link>u</link><br></rss>", "<?xml version='1.0'?><catalog><item>cut"]
)
def test_broken_xml_that_is_sent_as_html_is_not_stored_as_html(text):
    with pytest.raises(InputError, match="not well-formed"):
        clean(text.encode(), content_type="text/html")


def test_xhtml_keeps_the_text_of_cdata_and_what_follows_an_empty_script():
    page = (
        "<?xml version='1.0'?><html><script/><script>//<![CDATA[ a<b ]]></script>"
        "<p><![CDATA[a>b <c/>]]></p></html>"
    )
    root = read_canonical(clean(page.encode(), name="a.xhtml").xml)
    assert [it.text for it in root.iter("script", "p")] == [None, "//<![CDATA[ a<b ]]>", "a>b <c/>"]
