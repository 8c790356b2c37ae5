"""A stored page in Chromium: nothing in it acts, and a click in it finds the stored node."""

import random
import socket

import pytest
from playwright.sync_api import expect

from tests.web.servers import add_pages, version_of

ACTIVE = """<!doctype html>
<html manifest="OUT/manifest"><head>
<base href="OUT/base/" target="_top">
<meta http-equiv="refresh" content="0; url=OUT/refresh">
<link rel="stylesheet" href="OUT/sheet"><link rel="icon" href="OUT/icon">
<link rel="preconnect" href="OUT"><link rel="dns-prefetch" href="OUT">
<link rel="prefetch" href="OUT/prefetch"><link rel="prerender" href="OUT/prerender">
<link rel="preload" as="image" href="OUT/preload"><link rel="modulepreload" href="OUT/module">
<style>
  @import "OUT/import";
  @font-face { font-family: f; src: url(OUT/font) }
  h1 { font-family: f; color: rgb(1, 2, 3); background: url(OUT/background) }
  h1::after { content: image-set("OUT/set" 1x) }
  h1:hover { background: url(/api/openapi.json); list-style: url(OUT/hover) }
</style>
<script>top.ran = true; fetch("OUT/script"); document.write("written")</script>
<script src="OUT/source"></script>
<script type="speculationrules">{"prefetch": [{"urls": ["OUT/rules"]}]}</script>
</head><body onload="top.ran = true" background="OUT/body">
<h1 onclick="top.ran = true" style="border-image: url(OUT/inline)">Title</h1>
<img src="OUT/image" srcset="OUT/srcset 2x" onerror="top.ran = true" name="documentElement">
<img src="/api/openapi.json"><picture><source srcset="OUT/picture"><img alt="p"></picture>
<img src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'><image href='OUT/d'/></svg>">
<iframe src="OUT/frame"></iframe><iframe srcdoc="<script>top.ran = true</script>"></iframe>
<object data="OUT/object"></object><embed src="OUT/embed">
<video src="OUT/video" poster="OUT/poster" autoplay></video><audio src="OUT/audio"></audio>
<noscript><img src="OUT/noscript"></noscript>
<a class="act" href="OUT/link" ping="OUT/ping">link</a>
<a class="act" href="OUT/blank" target="_blank">blank</a>
<a class="act" href="javascript:top.ran = true">script</a>
<form action="OUT/form" method="post"><input name="parentNode" autofocus onfocus="top.ran = true">
  <input type="password"><input class="act" type="image" src="OUT/input">
  <button class="act" formaction="OUT/action">send</button></form>
<svg width="200" height="60" onload="top.ran = true"><script>top.ran = true</script>
  <image href="OUT/svg"/><use href="OUT/use#a"/><filter><feImage href="OUT/filter"/></filter>
  <a href="OUT/svg-link"><set attributeName="href" to="OUT/set"/>
    <rect class="act" width="50" height="50" fill="url(OUT/fill#a) red"/></a>
  <foreignObject><iframe src="OUT/foreign"></iframe></foreignObject></svg>
<math href="OUT/math"><mi class="act">x</mi></math>
"""


@pytest.fixture
def listener():
    """A port that nothing may so much as connect to."""
    with socket.create_server(("127.0.0.1", 0)) as waiting:
        waiting.setblocking(False)
        yield waiting


def opened(page, server, shared, tmp_path, name, text):
    add_pages(shared, tmp_path, "sandbox", {name: text}, "https://sandbox.example/")
    version = version_of(shared, f"https://sandbox.example/{name}")
    page.goto(f"{server.address}#pages?version={version}")
    return version, page.frame_locator("iframe")


def test_a_page_with_scripts_stays_inert(page, server, shared, owner, tmp_path, listener):
    out = f"http://127.0.0.1:{listener.getsockname()[1]}"
    answered = []
    page.on("response", lambda response: answered.append(response.url))
    version, frame = opened(
        page, server, shared, tmp_path, "active.html", ACTIVE.replace("OUT", out)
    )
    expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    for target in [frame.locator("h1"), *frame.locator(".act").all()]:
        target.click()
        target.click(button="middle")
    expect(page.get_by_role("group", name="Path")).to_have_text("/html/body/math/mi")
    assert page.evaluate("window.ran") is None
    assert [it.url for it in page.frames[1:]] == [f"{server.url}/static/frame.html"]
    assert len(page.context.pages) == 1
    assert not [url for url in answered if "openapi" in url]

    # The frame holds by itself too, if markup should ever get into it.
    markup = ACTIVE[ACTIVE.index("<h1 ") : ACTIVE.index("<iframe")].replace("OUT", out)
    frame.locator("body").evaluate("(it, text) => it.innerHTML = text", markup)
    frame.locator("h1").click()
    assert page.evaluate("window.ran") is None

    # Opened directly, a page's addresses give data, and with no token not even that.
    assert page.goto(f"{server.url}/api/pages/{version}/nodes").status == 401
    page.set_extra_http_headers({"Authorization": owner.headers["Authorization"]})
    answer = page.goto(f"{server.url}/api/pages/{version}/nodes")
    assert answer.headers["content-type"] == "application/json"
    assert page.evaluate("[window.ran, window.origin]") == [None, "null"]
    original = owner.get(f"pages/{version}/original")
    assert original.headers["content-disposition"].startswith("attachment")
    assert original.headers["content-security-policy"].endswith("sandbox")

    with pytest.raises(BlockingIOError):
        listener.accept()


def soup(seed):
    """Markup that a parser rearranges, and that would not survive being parsed a second time."""
    names = "div p b a table tr td li form span o:p my-tag noscript center font h2 button"
    tags = names.split()
    chance, pieces = random.Random(seed), []
    for n in range(30):
        pieces += [f"<{'/' * (chance.random() < 0.3)}{chance.choice(tags)}>" for _ in range(3)]
        pieces += [chance.choice(["<!--c-->", "<script>x</script>", "<iframe></iframe>", " "])]
        pieces += [f"<i>w{n}</i>"]
    return "".join(pieces)


FEED = """<feed xmlns="urn:a" xmlns:b="urn:b"><?note x?><b:i>w0</b:i><i>w1</i>
<script>w2</script><html><i>w3</i></html></feed>"""


@pytest.mark.parametrize(
    "name, text", [("soup1.html", soup(1)), ("soup2.html", soup(2)), ("feed.xml", FEED)]
)
def test_a_click_finds_exactly_its_stored_node(page, server, shared, owner, tmp_path, name, text):
    version, frame = opened(page, server, shared, tmp_path, name, text)
    for word in [f"w{n}" for n in range(30) if f">w{n}<" in text]:
        frame.get_by_text(word, exact=True).dispatch_event("click")
        path = page.get_by_role("group", name="Path").get_attribute("title")
        assert owner.get(f"pages/{version}/text", params={"path": path}).json() == {
            "text": "" if path.endswith("script[1]") else word
        }


def test_the_deepest_html_is_shown_and_deeper_xml_is_refused(page, server, shared, tmp_path):
    _, frame = opened(page, server, shared, tmp_path, "deep.html", "<div>" * 520 + "end")
    frame.get_by_text("end").click()
    page.get_by_label("Tree").check()
    expect(page.get_by_role("treeitem", selected=True)).to_have_text("divend")
    opened(page, server, shared, tmp_path, "deep.xml", "<a>" * 1500 + "</a>" * 1500)
    expect(page.get_by_role("alert")).to_contain_text("nests deeper")
