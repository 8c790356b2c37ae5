"""Stored pages with their assets, and without them, in Chromium."""

import io
import socket

import httpx
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.ingest.files.samples import pdf
from tests.web.screens import button, column, mark, stored
from tests.web.servers import add_pages, finished, version_of


def png(width):
    file = io.BytesIO()
    Image.new("RGB", (width, 30), "teal").save(file, "PNG")
    return 200, {"Content-Type": "image/png"}, file.getvalue()


def css(text):
    return 200, {"Content-Type": "text/css"}, text


def svg(inner):
    text = f'<svg xmlns="http://www.w3.org/2000/svg" width="47" height="30">{inner}</svg>'
    return 200, {"Content-Type": "image/svg+xml"}, text


STYLED = """<title>Tea</title><link rel=stylesheet href=css/main.css>
<link rel=stylesheet media=print onload="this.media='all'" href=css/late.css>
<style>h2 { background: url(40.png) } tea-card:not(:defined) { display: none }</style>
<noscript><style>.lazyload { display: none }</style></noscript>
<template><style>h1 { color: red !important }</style></template>
<div style="position: fixed; inset: 0; background: white">We use cookies</div>
<h1>Green tea</h1><h2>Loose</h2><form class=buy><select id=style></select><b>4</b></form>
<img src=41.png><img srcset="42.png 1x, gone.png 0.5x">
<img class=lazyload width=1 height=1 src="data:," data-src=43.png>
<picture><source srcset=44.png><img src=41.png></picture><img src=drawing.svg>
<p style="background: url('45.png')">inline</p>
<tea-card><template shadowrootmode=open><style>i { color: rgb(7, 8, 9) }</style>
<i>shadow</i> <slot></slot></template><u>slotted</u></tea-card>
<iframe></iframe><frame-content><em>framed</em></frame-content>
<details><summary>More</summary><s>folded</s></details>"""


def styled_site():
    return {
        "/": STYLED,
        "/css/main.css": css(
            '@import "deep/more.css"; @import "main.css"; .lazyload { opacity: 0 }'
            "@font-face { font-family: f; src: url(../f.woff2) } h1 { font-family: f }"
        ),
        "/css/deep/more.css": css("h1 { color: rgb(1, 2, 3); background: url(../../46.png) }"),
        "/css/late.css": css("form.buy b { color: rgb(4, 5, 6) }"),
        "/f.woff2": (200, {"Content-Type": "font/woff2"}, b"wOF2" + bytes(60)),
        "/drawing.svg": svg(""),
        **{f"/{width}.png": png(width) for width in range(40, 47)},
    }


def test_one_button_makes_a_page_look_as_it_did(page, server, shared, site):
    site.routes = styled_site()
    shared.add(site.url, collection="styled")
    served = []
    page.on("response", lambda it: it.ok and "/assets/" in it.url and served.append(it.url))
    [row] = shared.list(collection="styled")
    page.goto(f"{server.address}#mark?version={row['version']}")
    frame = stored(page)
    button(page, "Fetch assets").click()
    expect(frame.locator("h1")).to_have_css("color", "rgb(1, 2, 3)", timeout=90_000)
    site.requests.clear()
    expect(frame.locator("b")).to_have_css("color", "rgb(4, 5, 6)")
    expect(frame.locator("i")).to_have_css("color", "rgb(7, 8, 9)")
    for picture, width in zip(frame.locator("img").all(), (41, 42, 43, 44, 47), strict=True):
        expect(picture).to_have_js_property("naturalWidth", width)
        expect(picture).to_have_css("width", f"{width}px")
        expect(picture).to_have_css("opacity", "1")
    expect(frame.locator("s")).to_be_hidden()
    frame.locator("summary").click()
    for tag, text in {"s": "folded", "i": "shadow", "u": "slotted", "em": "framed"}.items():
        frame.locator(tag).click()
        expect(page.get_by_label("Value", exact=True)).to_have_value(text)
    for name in ("40.png", "45.png", "46.png", "f.woff2"):
        while not any(url.endswith(name) for url in served):
            page.wait_for_event("response")
    assert not site.requests


def test_hostile_assets_stay_inert_and_private(page, server, shared, owner, site):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        out = f"http://127.0.0.1:{listener.getsockname()[1]}"
        # Nothing names the listener in a way that a crawl would fetch.
        hidden = f':root {{ --a: "{out}/var" }} h1 {{ background: image-set(var(--a) 1x) }}'
        site.routes = {
            "/": "<link rel=stylesheet href=a.css><h1>Title</h1><img src=a.svg>"
            "<svg><use href=a.svg#shape /></svg>",
            "/a.css": css(
                hidden + 'h1 { color: rgb(1, 2, 3); --b: "/api/openapi.json";'
                " border-image: image-set(var(--b) 1x) }"
            ),
            "/a.svg": svg(
                f'<script>window.ran = true; fetch("{out}/script")</script><g id="shape">'
                f'<style>@import "{out}/import";</style><image href="{out}/image"/></g>'
            ),
        }
        load = finished(
            owner, owner.post("loads/add", json={"urls": [site.url], "collection": "hostile"})
        )
        assert (load["report"]["added"], load["report"]["assets"]["added"]) == (1, 2)
        [row] = shared.list(collection="hostile")
        answered = []
        page.on("response", lambda response: answered.append(response.url))
        page.goto(f"{server.address}#pages?version={row['version']}")
        expect(stored(page).locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
        expect(stored(page).locator("img")).to_have_js_property("naturalWidth", 47)
        assert page.evaluate("window.ran") is None
        assert not [url for url in answered if "openapi" in url]
        with pytest.raises(BlockingIOError):
            listener.accept()

    with server.signed_in("reader1") as reader:
        look = reader.get(f"pages/{row['version']}/look").json()
        [address] = [it["src"] for it in look["elements"].values() if "src" in it]
        key = address.split("/")[3]

        def get(path):
            return httpx.get(server.url + path, trust_env=False)

        headers = get(address).headers
        assert headers["content-type"] == "image/svg+xml"
        assert headers["content-disposition"] == "attachment"
        assert headers["content-security-policy"].endswith("sandbox")
        assert get(address.replace(key, key[::-1])).status_code == 401
        assert get(address.removesuffix("a.svg")).status_code == 404  # That is the page.
        with server.client(key) as holder:
            assert holder.get("pages").status_code == 401
        reader.delete("session")
        assert get(address).status_code == 401


def test_a_crawl_keeps_assets_and_offers_its_kinds_of_page(page, server, site):
    names = ["Cup", "Jar", "Pot"]
    site.routes = {"/": "".join(f"<p><a href=item/{it}>{it}</a>" for it in names), "/a.png": png(9)}
    for price, name in enumerate(names, 1):
        site.routes[f"/item/{name}"] = (
            f"<title>{name}</title><main itemscope itemtype=https://schema.org/Product>"
            f"<h1 itemprop=name>{name}</h1><img src=/a.png><div itemprop=offers itemscope"
            f" itemtype=https://schema.org/Offer><b itemprop=price>{price}.50</b></div></main>"
        )
    page.goto(server.address)
    button(page, "Crawl").click()
    page.get_by_label("Start URLs").fill(site.url)
    page.get_by_label("Delay").fill("0")
    page.get_by_role("textbox", name="Collection").fill("kinds")
    button(page, "Start").click()
    expect(page.locator(".load").first).to_contain_text("4 added. Assets: 1 added.")
    kind = page.get_by_role("listitem").filter(has_text="3 pages")
    kind.get_by_role("link", name="Table").click()
    expect(page.locator("tbody tr")).to_contain_text(names)
    kind.get_by_role("link", name="Extract products").click()
    expect(page.get_by_text("The products in kinds")).to_be_visible()
    expect(page.locator("tbody tr")).to_contain_text(["1.5", "2.5", "3.5"])


def test_pages_without_assets_and_data_can_be_read_and_marked(page, server, shared, tmp_path):
    menu = "".join(f"<li><a href={n}><svg viewBox='0 0 1 1'/>Aisle {n}</a>" for n in range(300))
    base = "https://bare.example/"
    pages = {
        "a.html": f"<link rel=stylesheet href=a.css><div><ul>{menu}</ul></div><h1>Tea</h1>",
        "b.json": '{"items": [{"name": "Cup", "size": null}, {"name": "Jar"}, {"name": "Pot"}]}',
        "c.csv": "name,price\nCup,3\n,5\nPot,12\n",
    }
    for name, text in pages.items():
        add_pages(shared, tmp_path, f"bare-{name[0]}", {name: text}, base)
    page.goto(f"{server.address}#mark?version={version_of(shared, base + 'a.html')}")
    title = stored(page).locator("h1")
    expect(title).to_be_in_viewport()
    assert title.evaluate("it => it.offsetTop") < 200

    for name, value, rows in [("b.json", "Jar", "Cup Jar Pot"), ("c.csv", "12", "3 5 12")]:
        page.goto(f"{server.url}/#mark?version={version_of(shared, base + name)}")
        stored(page).get_by_text(value).click()
        button(page, "Make a row of each item").click()
        mark(page, stored(page).get_by_text(value), "value")
        expect(column(page, 2)).to_have_text(rows.split())
    expect(stored(page).locator("th")).to_have_text(["name", "price"])

    (tmp_path / "d.pdf").write_bytes(pdf("Invoice 7"))
    shared.add(tmp_path / "d.pdf", collection="bare-d", base_url=base)
    page.goto(f"{server.url}/#mark?version={version_of(shared, base + 'd.pdf')}")
    mark(page, stored(page).get_by_text("Invoice 7"), "value")
    expect(column(page, 2)).to_have_text(["Invoice 7"])


def test_markdown_has_absolute_links(owner):
    query = "(collection('shop')//ul)[1]"
    kept = owner.post("query", json={"query": query}).json()
    answer = owner.get(f"results/{kept['id']}/download", params={"format": "markdown"})
    assert "[Home](https://shop.example/)" in answer.text
