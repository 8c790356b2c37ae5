"""Loads, signing out and the query screen in Chromium, on slow and broken networks too."""

import re
import threading
import zipfile

import pytest
from playwright.sync_api import expect

from tests.sites import links
from tests.web.screens import button, column, held, mark, run_query, sign_in, stored, write
from tests.web.servers import PRICES, SHOP, add_pages, eventually, version_of

LISTING = re.compile(r"/api/pages\?")


@pytest.fixture
def hanging():
    """A route that answers when the test is over."""
    release = threading.Event()
    yield lambda _: release.wait(120) and "<p>at last"
    release.set()


def fill_in(page, opener, collection, **fields):
    button(page, opener).click()
    page.get_by_role("textbox", name="Collection").fill(collection)
    for name, value in fields.items():
        control = page.locator(f"dialog [name={name}]")
        control.set_input_files(value) if name == "files" else control.fill(value)


def submit(page):
    page.locator("dialog .primary").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def card_of(page, text):
    return page.locator(".load", has_text=text).first


def urls_in(db, collection):
    return sorted(row["url"] for row in db.list() if row["collection"] == collection)


def test_a_crawl_starts_once_outlasts_a_lost_network_and_stops_with_its_tally(
    page, server, owner, site, hanging
):
    site.routes = {"/": links("a", "no", "gone", "slow"), "/a": "<p>a", "/no": 403}
    site.routes["/slow"] = hanging
    address = site.url.removeprefix("http://")
    page.goto(server.address)
    fill_in(page, "Crawl", "halted", urls=address, delay="0")
    with held(page, LISTING):
        page.locator("dialog .primary").dblclick()
        expect(page.get_by_role("dialog")).to_have_count(0)
        fill_in(page, "Crawl", "halted", urls=address, delay="0")
        submit(page)
    assert [it["collection"] for it in owner.get("loads").json()].count("halted") == 1

    card = card_of(page, address)
    page.reload()
    button(card, "Stop").focus()
    page.context.set_offline(True)
    expect(page.get_by_text("No connection")).to_be_visible()
    page.context.set_offline(False)
    expect(page.get_by_text("No connection")).to_be_hidden()
    expect(card).to_contain_text("4 of 5 URLs tried")
    expect(button(card, "Stop")).to_be_focused()
    page.keyboard.press("Enter")
    expect(button(card, "Dismiss")).to_be_focused()
    page.reload()
    tally = "stopped.*2 added, 1 not found, 1 failed.*goes on from here.*/no: .*403.*/gone"
    expect(card).to_contain_text(re.compile(tally))

    site.routes["/slow"] = "<p>slow"
    button(card, "Resume").click()
    expect(card).to_contain_text("Resumed: 1 added")


def test_a_crawl_refuses_at_the_field_and_says_what_changed(page, server, site):
    site.routes = {"/": links("a", "b"), "/a": "<title>Old</title><a href=/>home</a>", "/b": "<p>b"}
    page.goto(server.address)
    good = {"urls": site.url, "keep": "//nothing", "follow": "", "collection": "told"}
    fill_in(page, "Crawl", **good, delay="0")
    for name, value, message in [
        ("urls", "not an address", "is not a web address"),
        ("keep", "//a[", "“Keep”"),
        ("follow", "pb:nothing(.)", "pb:nothing"),
    ]:
        control = page.locator(f"dialog [name={name}]")
        control.fill(value)
        button(page, "Start").click()
        expect(control).to_have_accessible_description(re.compile(message))
        expect(control).to_be_focused()
        control.fill(good[name])
    submit(page)
    card = card_of(page, site.url.removeprefix("http://"))
    expect(card).to_contain_text(re.compile("3 walked but not kept.*“Keep” holds on none"))

    for most, report in [("1", "a higher “Most pages” goes on"), ("9", "2 added")]:
        fill_in(page, "Crawl", "told", urls=site.url, delay="0", max_pages=most)
        submit(page)
        expect(card).to_contain_text(report)
    site.routes |= {"/a": "<title>New</title><a href=/#top>home</a>", "/b": 404}
    fill_in(page, "Crawl", "told", urls=site.url, delay="0")
    submit(page)
    expect(card).to_contain_text(re.compile("1 changed.*Gone, and so removed.*/b"))
    card.locator("details").get_by_role("link").click()
    expect(page.locator(".changes del")).to_have_text(["Old", "/"])
    expect(page.locator(".changes ins")).to_have_text(["New", "/#top"])


def test_stopping_an_add_keeps_the_pages_that_came(page, server, shared, site, hanging):
    site.routes = {"/a": "<p>a", "/slow": hanging, "/b": "<p>b"}
    page.goto(server.address)
    fill_in(page, "Add URL", "partly", urls="\n".join(site.url + it for it in site.routes))
    submit(page)
    card = card_of(page, f"{site.url.removeprefix('http://')}/a and 2 more")
    expect(card).to_contain_text("2 of 3")
    button(card, "Stop").click()
    expect(card).to_contain_text(re.compile("stopped.*2 added.*Not fetched: .*/slow"))
    assert urls_in(shared, "partly") == [f"{site.url}/a", f"{site.url}/b"]


def test_uploads_stay_apart_and_a_cancelled_one_stores_nothing(page, server, shared, tmp_path):
    files = [tmp_path / it for it in ("Review: X.html", "News: X.html", "Größe 価格.html")]
    for file in files:
        file.write_text(f"<p>{len(file.name)}")
    for name in ("one.zip", "two.zip"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("index.html", f"<p>{name}")
    page.goto(server.address)

    # The server has had the whole file when Cancel is pressed.
    answers = []
    page.route("**/loads/upload?*", lambda route: answers.append(route.fetch()), times=1)
    fill_in(page, "Upload", "cancelled", files=files[0])
    page.locator("dialog .primary").click()
    eventually(lambda: page.title() and answers)
    button(page, "Cancel").click()
    assert answers[0].json()["state"] == "held"

    for chosen in ([files[0], tmp_path / "one.zip"], [*files[1:], tmp_path / "two.zip"]):
        fill_in(page, "Upload", "apart", files=chosen)
        submit(page)
        expect(card_of(page, chosen[0].name)).to_contain_text(f"{len(chosen)} added")
    assert (len(urls_in(shared, "apart")), urls_in(shared, "cancelled")) == (5, [])
    page.get_by_label("Search pages").fill("größe")
    found = page.get_by_role("navigation", name="Pages").locator("strong")
    expect(found).to_have_text(["Größe 価格.html"])


def test_signing_out_with_no_network_signs_out_every_tab(page, server):
    page.goto(server.url)
    sign_in(page, "reader1")
    expect(button(page, "Sign out")).to_be_visible()
    token = page.evaluate("localStorage['pagebase.token']")
    other = page.context.new_page()
    other.goto(f"{server.url}/#query")
    expect(other.get_by_text("reader1")).to_be_visible()
    page.context.set_offline(True)
    button(page, "Sign out").click()
    for tab in (page, other):
        expect(button(tab, "Sign in")).to_be_visible()
        expect(tab.get_by_text("reader1")).to_have_count(0)
    assert token not in page.evaluate("JSON.stringify(localStorage)")
    page.context.set_offline(False)
    with server.client(token) as client:
        eventually(lambda: client.get("session").status_code == 401)


def test_the_query_screen_completes_filters_and_drops_overtaken_answers(page, server):
    page.goto(f"{server.address}#query")
    page.get_by_role("combobox", name="Collection").select_option("shop")
    write(page, "collection()")
    for typed, offered in [("//ti", "title"), ("/..//p[@class='pr", "price")]:
        page.keyboard.type(typed)
        expect(page.locator(".CodeMirror-hint-active")).to_have_text([offered])
        page.keyboard.press("Enter")
    page.keyboard.insert_text("'] ! ")
    page.keyboard.type("pb:tex")
    expect(page.locator(".CodeMirror-hint-active")).to_contain_text(["pb:text($items"])
    page.keyboard.press("Enter")
    expect(page.locator(".CodeMirror-line")).to_have_text(
        ["collection()//title/..//p[@class='price'] ! pb:text("]
    )

    with held(page, "**/api/query"):
        run_query(page, "'overtaken'")
        run_query(page, PRICES)
    expect(column(page, 2)).to_have_count(5)
    page.get_by_label("Filter rows").press_sequentially("12 POT")
    expect(column(page, 2)).to_have_text(["Pot"])
    expect(page.get_by_label("Filter rows")).to_be_focused()
    write(page, "2")
    expect(page.get_by_text("from before your changes")).to_be_visible()


def test_marks_and_a_found_list_are_not_lost(page, server, shared, tmp_path):
    items = "".join(f"<li><a href={n}>Thing {n}</a> <i>${n}</i>" for n in range(5))
    url = "https://kept.example/"
    add_pages(shared, tmp_path, "kept", {"a": f"<h1>All</h1><ul>{items}</ul>"}, url)
    page.goto(f"{server.address}#mark?version={version_of(shared, f'{url}a')}")
    mark(page, stored(page).locator("h1"), "title")
    button(page, "Find lists").click()
    expect(column(page, 1)).to_have_count(5)
    page.reload()
    expect(column(page, 1)).to_have_count(5)
    button(page, "Start over").click()
    button(page.get_by_role("dialog"), "Cancel").click()
    button(page, "Back to my marks").click()
    expect(column(page, 2)).to_have_text(["All"])
    button(page, "Start over").click()
    submit(page)
    expect(page.get_by_text("Click a value", exact=True)).to_be_visible()


def test_every_screen_fits_a_tablet_and_a_phone(page, server, shared):
    shared.view_save("fitted", PRICES, key="url")
    version = version_of(shared, f"{SHOP}Cup.html")
    cut_off = """() => [...document.querySelectorAll("button, select, input, .button, .top a")]
        .filter((it) => !it.closest(".scroll") && it.getBoundingClientRect().right > innerWidth)
        .map((it) => it.outerHTML)"""
    page.goto(server.address)
    for address, awaited in {
        f"pages?version={version}": "Original",
        f"mark?version={version}": "Find lists",
        "query": "Plan",
        "views?name=fitted": "History",
        "edit?name=fitted": "Edit, row 1",
    }.items():
        page.goto(f"{server.url}/#{address}")
        expect(button(page, awaited)).to_be_visible()
        for width in (375, 768):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate(cut_off) == [], (address, width)
            assert page.evaluate("document.documentElement.scrollWidth") == width
