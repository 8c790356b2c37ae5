"""Marks that must give the right column, in Chromium."""

from playwright.sync_api import expect

from tests.web.screens import button, column, held, mark, stored, write
from tests.web.servers import PRODUCTS, add_pages, version_of

NAMES = [name for name, _ in PRODUCTS]


def open_first(page, server, shared, folder, collection, pages):
    base = f"upload://files/{collection}/"
    add_pages(shared, folder, collection, pages, base)
    page.goto(f"{server.address}#mark?version={version_of(shared, base + next(iter(pages)))}")
    expect(page.locator("iframe")).to_have_attribute("aria-busy", "false")
    return stored(page)


def test_pictures_links_attributes_types_and_gaps(page, server, shared, tmp_path):
    pages = {
        f"{name}.html": f"<h1>{name}</h1><div style='position: relative'>"
        f"<img onload=go() width=1 height=1 src=blank.gif data-src=//cdn.test/{name}.jpg>"
        "<span style='position: absolute; inset: 0'></span></div>"
        f"<a class=maker href=//maker.test/{name} title='By {name}'>Maker</a>"
        f"<p class=price>${price}</p>{'<p class=gone>Sold out</p>' * (name == 'Pan')}"
        for name, price in PRODUCTS
    }
    frame = open_first(page, server, shared, tmp_path, "pictured", pages)
    source = page.get_by_label("Take the value from")
    expect(frame.locator("img")).to_have_js_property("naturalWidth", 64)
    frame.locator("img").click(force=True)  # It lies under an empty layer.
    expect(source.locator("option")).to_have_text(["image", "@width", "@height"])
    page.get_by_label("Field name").fill("picture")
    page.keyboard.press("Enter")
    expect(column(page, 2)).to_have_text([f"https://cdn.test/{it}.jpg" for it in NAMES])

    frame.locator("a").click()
    source.select_option("link")
    page.get_by_label("Field name").fill("maker")
    page.keyboard.press("Enter")
    expect(column(page, 3)).to_have_text([f"https://maker.test/{it}" for it in NAMES])
    button(page, "Correct maker").click()
    frame.locator("a").click()
    expect(source).to_have_value("link")
    page.keyboard.press("Escape")

    mark(page, frame.locator(".price"), "price")
    expect(page.locator(".field-card").last).to_contain_text("% sure")
    page.get_by_label("Type of price").select_option("number")
    expect(column(page, 4)).to_have_text([price for _, price in PRODUCTS])

    button(page, "Open, row 4").click()
    expect(frame.locator("h1")).to_have_text(["Pan"])
    button(page, "Correct price").click()
    button(page, "This page has none").click()
    expect(column(page, 4)).to_have_text(["3", "5", "12", "–", "2"])
    button(page, "Take this back").click()
    button(page, "This page is no row").click()
    expect(column(page, 4)).to_have_text(["3", "5", "12", "2"])


def test_correcting_a_list_and_keeping_an_edited_rule(page, server, shared, tmp_path):
    items = [
        f"<li class=item><h2>{name}</h2><em>new</em> <em>hot</em> <b>${price}</b>"
        f"{'<u class=gone>Sold out</u>' * (name == 'Pan')}"
        for name, price in PRODUCTS
    ]
    pages = {"a.html": f"<ul>{''.join(items)}</ul>"}
    frame = open_first(page, server, shared, tmp_path, "corrected", pages)
    prices = [f"${price}" for _, price in PRODUCTS]
    mark(page, frame.get_by_text("Cup"), "name")
    expect(page.get_by_text("in a list of 5 items")).to_be_visible()
    button(page, "Make a row of each item").click()
    expect(column(page, 2)).to_have_text(NAMES)
    mark(page, frame.locator("b").nth(1), "cost")  # In another item than the name.
    expect(column(page, 3)).to_have_text(prices)
    button(page, "Remove cost").click()
    mark(page, frame.locator("em").first, "price")
    # In the marked item, and then in another.
    for target, values in [
        (frame.locator("em").nth(1), ["hot"] * 5),
        (frame.locator("b").nth(2), prices),
    ]:
        button(page, "Correct price").click()
        mark(page, target, "price")
        expect(column(page, 3)).to_have_text(values)
        expect(page.locator(".example")).to_have_count(2)

    expect(frame.locator("b[data-pb-colour]")).to_have_count(5)
    button(page, "Correct price").click()
    button(page, "An item has none").click()
    frame.get_by_text("Pan").click()
    expect(column(page, 3)).to_have_text(["$3", "$5", "$12", "–", "$2"])
    button(page, "Take this back").click()
    expect(column(page, 3)).to_have_text(prices)
    expect(frame.locator("b[data-pb-colour]")).to_have_count(5)
    button(page, "An item is no row").click()
    frame.get_by_text("Sold out").click()
    expect(column(page, 2)).to_have_text(["Cup", "Jar", "Pot", "Tin"])

    button(page, "XQuery").click()
    write(page, "'mine'")
    for answer, count in [("Cancel", 2), ("Replace", 3)]:
        mark(page, frame.locator("em").first, "badge")
        page.get_by_role("dialog").get_by_role("button", name=answer).click()
        expect(page.locator(".field-card")).to_have_count(count)
        expect(page.locator(".CodeMirror:visible", has_text="'mine'")).to_have_count(3 - count)


def test_a_slow_search_says_so(page, server):
    page.goto(server.address)
    notice = page.get_by_text("Searching…")
    with held(page, "**/api/pages?search=*"):
        page.get_by_label("Search pages").fill("jar")
        expect(notice).to_be_visible()
    expect(notice).to_be_hidden()
