"""The screens, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from tests.web.screens import button, column, downloaded, mark, run_query, sign_in, stored, write
from tests.web.servers import (
    ENDLESS,
    PRICES,
    PRODUCTS,
    SHOP,
    add_pages,
    product,
    version_of,
)


def test_mark_two_fields_then_preview_save_run_and_download(page, server, shared):
    page.goto(f"{server.address}#mark?version={version_of(shared, f'{SHOP}Jar.html')}")
    mark(page, stored(page).locator("h1"), "name")
    expect(column(page, 2)).to_have_text([name for name, _ in PRODUCTS])
    assert "token" not in page.url
    mark(page, stored(page).locator("b"), "price")
    expect(column(page, 3)).to_have_text([price for _, price in PRODUCTS])
    expect(stored(page).locator("[data-pb-colour]")).to_have_text(["Jar", "5"])
    button(page, "XQuery").click()
    rule = page.locator(".CodeMirror:visible").evaluate("it => it.CodeMirror.getValue()")
    assert 'collection("shop")' in rule

    page.reload()
    expect(column(page, 3)).to_have_text([price for _, price in PRODUCTS])
    button(page, "Save as view").click()
    page.get_by_role("textbox", name="Name").fill("marked")
    page.keyboard.press("Enter")
    button(page, "Run").click()
    expect(page.get_by_text("run 1, just now")).to_be_visible()
    assert downloaded(page) == (
        "marked.csv",
        [{"url": f"{SHOP}{name}.html", "name": name, "price": it} for name, it in PRODUCTS],
    )
    assert shared.view_show("marked").key == ("url",)


def test_correcting_a_wrong_row_teaches_the_rule(page, server, shared, tmp_path):
    pages = {f"{n}.html": f"<h1>Item {n}</h1><p><b>{n}0</b></p>" for n in range(1, 5)}
    pages["5.html"] = "<h1>Item 5</h1><p><b>55</b></p><div class=sale><i>50</i></div>"
    add_pages(shared, tmp_path, "taught", pages, "https://taught.example/")
    page.goto(
        f"{server.address}#mark?version={version_of(shared, 'https://taught.example/1.html')}"
    )
    mark(page, stored(page).locator("h1"), "name")
    expect(column(page, 2)).to_have_count(5)
    mark(page, stored(page).locator("b"), "price")
    expect(column(page, 3)).to_have_text(["10", "20", "30", "40", "55"])
    button(page, "Open, row 5").click()
    expect(stored(page).locator("[data-pb-colour]")).to_have_text(["Item 5", "55"])
    button(page, "Correct price").click()
    stored(page).locator("i").click()
    expect(page.get_by_label("Field name")).to_have_value("price")
    page.keyboard.press("Enter")
    expect(column(page, 3)).to_have_text(["10", "20", "30", "40", "50"])


def test_a_list_is_found_or_marked(page, server, shared, tmp_path):
    items = "".join(f"<li><a href={name}>{name}</a> <i>${it}</i>" for name, it in PRODUCTS)
    add_pages(shared, tmp_path, "list", {"a.html": f"<ul>{items}</ul>"}, "https://list.example/")
    page.goto(f"{server.address}#mark?version={version_of(shared, 'https://list.example/a.html')}")
    expect(stored(page).locator("li")).to_have_count(5)
    button(page, "Find lists").click()
    expect(page.locator("tbody tr")).to_contain_text([name for name, _ in PRODUCTS])
    page.get_by_role("combobox", name="Rows").select_option("list")
    mark(page, stored(page).get_by_text("Jar"), "thing")
    expect(page.locator("th")).to_have_text(["#", "url", "thing"])
    mark(page, stored(page).get_by_text("$5"), "price")
    expect(column(page, 3)).to_have_text([f"${price}" for _, price in PRODUCTS])


def test_marking_needs_no_mouse(page, server, shared):
    page.goto(f"{server.address}#mark?version={version_of(shared, f'{SHOP}Cup.html')}")
    tree, press = page.get_by_role("tree"), page.keyboard.press
    page.get_by_label("Tree").press("Space")
    expect(tree).to_contain_text("Cup")
    for _ in range(20):
        if not tree.evaluate("tree => tree === document.activeElement"):
            press("Shift+Tab")
    for keys, name in [("Down Down", "name"), ("Down Down Right Right", "price")]:
        expect(tree).to_be_focused()
        for key in keys.split():
            press(f"Arrow{key}")
        press("Enter")
        expect(page.get_by_label("Field name")).to_be_focused()
        page.keyboard.type(f"{name}\n")
    expect(column(page, 3)).to_have_text([price for _, price in PRODUCTS])


def test_a_correction_survives_a_run_and_can_be_undone(page, server, shared, tmp_path):
    base = "https://edited.example/"
    add_pages(shared, tmp_path, "edited", {it: product(it, 1) for it in "abc"}, base)
    shared.view_save("edited", PRICES.replace("shop", "edited"), key="url")
    page.goto(f"{server.address}#edit?name=edited")
    button(page, "Edit, row 1").click()
    page.get_by_role("textbox", name="name").fill("<b>Mended</b>")
    page.keyboard.press("Enter")
    expect(page.locator("td.corrected")).to_have_text("<b>Mended</b>")
    button(page, "Edit, row 2").click()
    button(page, "Hide record").click()
    expect(column(page, 2)).to_have_text(["<b>Mended</b>", "c"])

    add_pages(shared, tmp_path, "edited", {"a": product("a", 9)}, base)
    page.goto(f"{server.url}/#views?name=edited")
    button(page, "Run").click()
    expect(page.get_by_text("run 1, just now")).to_be_visible()
    rows = [(row["name"], row["price"]) for row in downloaded(page)[1]]
    assert rows == [("c", "1"), ("<b>Mended</b>", "9")]

    page.get_by_role("link", name="Correct records").click()
    for undo, left in [("Undo", "1 correction"), ("Unhide", "0 corrections")]:
        button(page, undo).click()
        expect(page.get_by_text(left)).to_be_visible()
    expect(column(page, 2)).to_have_text(["b", "c", "a"])


def test_a_reader_is_refused_an_edit(page, server, shared):
    shared.view_save("guarded", PRICES, key="url")
    page.goto(f"{server.url}/#edit?name=guarded")
    sign_in(page, "reader1")
    button(page, "Show, row 1").click()
    expect(page.get_by_role("textbox", name="name")).not_to_be_editable()
    expect(button(page, "Save correction")).to_have_count(0)

    # The server refuses too, when the screen's own restraint is taken away.
    page.get_by_role("textbox", name="name").evaluate("it => it.readOnly = false")
    page.get_by_role("textbox", name="name").fill("Mug")
    page.get_by_role("form", name="Record").evaluate("it => it.requestSubmit()")
    expect(page.get_by_role("alert")).to_contain_text("a reader cannot change anything")
    assert not shared.view_corrections("guarded")

    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()


def test_a_query_shows_errors_pages_its_rows_and_can_be_cancelled(page, server):
    page.goto(f"{server.address}#query")
    run_query(page, "1 +\n  pb:nothing(2)")
    expect(page.get_by_role("alert")).to_contain_text("Line 2, column 3")
    expect(page.locator(".error-place")).to_have_text("pb:nothing")
    run_query(page, ENDLESS)
    button(page, "Cancel").click()
    expect(page.get_by_text("Cancelled", exact=True)).to_be_visible()
    run_query(page, "(1 to 250) ! map { 'n': . }")
    button(page, "Next rows").click()
    expect(column(page, 1).first).to_have_text("101")
    page.get_by_label("Filter rows").fill("24")
    expect(page.get_by_text("13 of 250 rows")).to_be_visible()
    button(page, "Plan").click()
    expect(page.locator(".plan")).to_contain_text("engine: ")
    button(page, "Result").click()
    run_query(page, "collection('shop')//p[@class = 'stock']/string()")
    button(page, "Page, row 3").click()
    expect(stored(page).locator("h1")).to_have_text(["Pot"])


def test_pages_come_in_and_show_what_changed(page, server, site, tmp_path):
    site.routes = {
        "/": "<title>Start</title><p>was<p>same <a href=b>b</a>",
        "/b": "<title>B</title>",
    }
    page.goto(server.address)
    button(page, "Crawl").click()
    page.get_by_label("Start URLs").fill(site.url)
    page.get_by_label("Delay").fill("0")
    page.get_by_role("textbox", name="Collection").fill("crawled")
    button(page, "Start").click()
    expect(page.locator(".load", has_text="Show crawled")).to_contain_text(["2 added"])
    button(page, "Show crawled").click()
    expect(stored(page).locator("p")).to_have_text(["was", "same b"])

    (tmp_path / "b").write_text("<title>Later</title><p>new")
    button(page, "Upload").click()
    page.get_by_label("Files", exact=True).set_input_files(tmp_path / "b")
    page.get_by_label("Base URL").fill(site.url)
    page.get_by_role("textbox", name="Collection").fill("crawled")
    page.keyboard.press("Enter")
    expect(page.locator(".load").first).to_contain_text("1 changed")
    expect(page.get_by_role("list", name="Kinds of page")).to_be_visible()  # It moves the list.
    page.get_by_label("Search pages").fill("LATER")
    found = page.get_by_role("navigation", name="Pages")
    expect(found.locator("strong")).to_have_text(["Later"])
    found.get_by_role("link").click()
    expect(stored(page).locator("p")).to_have_text(["new"])
    button(page, "Changes").click()
    expect(page.locator(".changes ins")).to_have_text(["new", "Later"])

    site.routes["/b"] = "<title>Later</title><p>newest"
    button(page, "Add URL").click()
    page.get_by_label("URLs").fill(f"{site.url.rstrip('/')}/b")
    page.get_by_role("textbox", name="Collection").fill("crawled")
    button(page, "Add").click()
    expect(page.locator(".changes ins")).to_have_text(["newest"])


def test_a_view_shows_its_failed_checks_history_and_changes(page, server, shared, tmp_path):
    base = "https://falling.example/"
    add_pages(shared, tmp_path, "falling", {it: product(it, 1) for it in "abcdef"}, base)
    shared.view_save("falling", PRICES.replace("shop", "falling"), key="url")
    shared.view_run("falling")
    shared.remove([base + it for it in "abcde"])
    page.goto(f"{server.address}#views?name=falling")
    expect(column(page, 2)).to_have_count(6)
    button(page, "Run").click()
    expect(page.locator(".notice.bad:visible")).to_contain_text("from 6 to 1")
    button(page, "Changes").click()
    expect(page.get_by_text("5 removed")).to_be_visible()
    button(page, "Run and accept").click()
    expect(page.get_by_text("run 3, just now")).to_be_visible()
    button(page, "History").click()
    expect(column(page, 2)).to_have_text(["accepted", "failed", "good"])
    expect(page.get_by_role("img", name="rows, run by run").locator("circle")).to_have_count(3)


def test_typing_in_a_record_is_kept_until_it_is_saved(page, server, shared):
    shared.view_save("typed", PRICES, key="url")
    page.goto(f"{server.address}#edit?name=typed")
    name = page.get_by_role("textbox", name="name")
    button(page, "Edit, row 1").click()
    name.fill("Mug")
    button(page, "Edit, row 2").click()
    expect(name).to_have_value("Jar")
    page.reload()
    expect(page.locator("td.unsaved")).to_have_text("Cup")
    button(page, "Edit, row 1").click()
    expect(name).to_have_value("Mug")
    page.keyboard.press("Control+Enter")
    expect(page.locator("td.corrected")).to_have_text("Mug")
    expect(page.locator("td.unsaved")).to_have_count(0)


def test_an_edited_rule_outlasts_a_reload(page, server, shared):
    page.goto(f"{server.address}#mark?version={version_of(shared, f'{SHOP}Jar.html')}")
    mark(page, stored(page).locator("h1"), "name")
    expect(column(page, 2)).to_have_count(5)
    button(page, "XQuery").click()
    write(page, "map { 'mine': 7 }")
    page.reload()
    expect(column(page, 1)).to_have_text(["7"])


def test_a_views_query_is_neither_lost_nor_saved_over_a_newer_one(page, server, shared):
    shared.view_save("drafted", "1")
    page.goto(f"{server.address}#views?name=drafted")
    button(page, "Query").click()
    write(page, "'mine'")
    shared.view_save("drafted", "'theirs'")
    page.reload()
    button(page, "Save revision").click()
    expect(page.get_by_role("alert")).to_contain_text("Revision 2 was saved meanwhile")
    assert shared.view_show("drafted").query == "'theirs'"
    button(page, "Save revision").click()
    expect(page.get_by_text("Saved as revision 3")).to_be_visible()
    expect(page.get_by_text("not saved")).to_be_hidden()
    assert shared.view_show("drafted").query == "'mine'"

    shared.view_save("drafted", "1 div count(())")
    button(page, "Settings").click()
    page.get_by_label("Description").fill("about")
    page.keyboard.press("Enter")
    expect(page.locator(".heading")).to_contain_text("about")
    assert shared.view_show("drafted").query == "1 div count(())"
    button(page, "Run").click()
    expect(page.locator(".notice.bad:visible")).to_contain_text("The view does not run")


def test_a_saved_query_runs_on_what_it_was_tried_on(page, server, shared, tmp_path):
    add_pages(shared, tmp_path, "beside", {"a": product("Pin", 1)}, "https://beside.example/")
    page.goto(f"{server.address}#query")
    page.get_by_role("combobox", name="Collection").select_option("shop")
    write(page, "declare variable $s external; //h1[starts-with(., $s)] ! map { 'n': string() }")
    page.get_by_label("$s").fill("P")
    button(page, "Run").click()
    expect(column(page, 1)).to_have_text(["Pot", "Pan"])
    button(page, "Save as view").click()
    page.get_by_role("textbox", name="Name").fill("tried")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Not run yet")).to_be_visible()
    button(page, "Run").click()
    expect(page.get_by_text("run 1, just now")).to_be_visible()
    # The click comes before typing has paused.
    page.get_by_role("searchbox", name="Filter rows").press_sequentially("pan")
    assert downloaded(page)[1] == [{"n": "Pan"}]

    page.get_by_role("link", name="Correct records").click()
    button(page, "Edit, row 2").click()
    button(page, "Hide record").click()
    expect(column(page, 1)).to_have_text(["Pot"])
    page.go_back()
    expect(page.get_by_text("from before the last revision or corrections")).to_be_visible()


@pytest.mark.parametrize("shape", ["page", "list"])
def test_a_field_with_several_values_gets_them_all(page, server, shared, tmp_path, shape):
    tags = {"Tea": ["hot", "green", "loose leaf"], "Cup": ["china"], "Pan": ["iron", "flat"]}
    blocks = [
        f"<div class=item><h2>{name}</h2><ul>{''.join(f'<li>{it}' for it in own)}</ul></div>"
        for name, own in tags.items()
    ]
    pages = dict(zip("abc", blocks, strict=True)) if shape == "page" else {"a": "".join(blocks)}
    base = f"https://{shape}.tags.example/"
    add_pages(shared, tmp_path, f"tags-{shape}", pages, base)
    page.goto(f"{server.address}#mark?version={version_of(shared, f'{base}a')}")
    expect(page.get_by_text("Click a value", exact=True)).to_be_visible()
    page.get_by_role("combobox", name="Rows").select_option(shape)
    mark(page, stored(page).get_by_text("Tea"), "name")
    stored(page).get_by_text("green").click()
    page.get_by_label("Several values").check()
    page.get_by_label("Field name").fill("tags")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Click the next value of")).to_be_visible()
    stored(page).get_by_text("hot").click()
    expect(page.get_by_label("Field name")).to_have_value("tags")
    page.keyboard.press("Enter")
    expect(column(page, 3)).to_have_text([json.dumps(it) for it in tags.values()])


def test_the_tree_reaches_every_node_of_a_long_list(page, server, shared, tmp_path):
    items = "".join(f"<p>item {n}" for n in range(1, 1001))
    add_pages(shared, tmp_path, "long", {"a": items}, "https://long.example/")
    page.goto(f"{server.address}#pages?version={version_of(shared, 'https://long.example/a')}")
    chosen = page.get_by_role("treeitem", selected=True)
    page.get_by_label("Tree").check()
    page.get_by_text("401 to 600").click()
    for key, number in [("ArrowUp", 400), ("End", 1000)]:
        page.get_by_role("tree").press(key)
        expect(chosen).to_have_text(f"pitem {number}")
    stored(page).get_by_text("item 700").click()
    expect(chosen).to_have_text("pitem 700")
