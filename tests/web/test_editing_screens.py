"""The screens for views and corrections, in Chromium, while someone else works on the database."""

from playwright.sync_api import expect

from pagebase import Database
from tests.web.screens import button, column, downloaded, held, run_query, write
from tests.web.servers import PRICES, SHOP, add_pages, eventually, product

CUP = f"{SHOP}Cup.html"
NUMBERS = "declare variable $n external := 6; (1 to xs:integer($n)) ! map { 'id': ., 'a': 'x' }"


def textbox(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def change(page, text):
    return page.locator(".change", has_text=text)


def values_in(db, view):
    return [(it["values"], it["hidden"]) for it in db.view_corrections(view)]


def test_no_correction_is_lost_to_another_editor_an_undo_or_a_slow_save(page, server, shared):
    shared.view_save("contended", PRICES, key="url")
    page.goto(f"{server.address}#edit?name=contended")
    button(page, "Edit, row 1").click()
    textbox(page, "name").fill("Mine")
    shared.view_correct("contended", CUP, {"name": "Theirs"})
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("someone has corrected 'name' to 'Theirs'")
    assert values_in(shared, "contended") == [({"name": "Theirs"}, False)]

    with held(page, "**/corrections"):
        button(page, "Save correction").click()
        textbox(page, "name").fill("Mine too")
    expect(change(page, "Mine")).to_be_visible()
    expect(button(page, "Save correction")).to_have_attribute("aria-busy", "false")
    expect(textbox(page, "name")).to_have_value("Mine too")
    button(page, "Save correction").click()
    expect(change(page, "Mine too")).to_be_visible()
    expect(page.get_by_text("No record chosen")).to_be_visible()

    shared.view_correct("contended", CUP, {"price": 4}, hide=True)
    shared.view_correct("contended", f"{SHOP}Jar.html", {"name": "Urn"})
    button(change(page, "Mine too"), "Undo").dblclick()
    expect(button(change(page, "Mine too"), "Redo")).to_be_visible()
    expect(change(page, "Urn")).to_be_visible()
    assert values_in(shared, "contended") == [({"price": 4}, True), ({"name": "Urn"}, False)]
    page.reload()
    button(page, "Unhide").click()
    expect(page.locator("td.corrected")).to_have_text(["4", "Urn"])
    button(change(page, "Mine too"), "Redo").click()
    expect(button(change(page, "Mine too"), "Undo")).to_be_visible()
    expect(page.locator("td.corrected")).to_have_text(["Mine too", "4", "Urn"])

    shared.view_correct("contended", f"{SHOP}Jar.html", {"name": "Vase"})
    button(change(page, "Urn"), "Undo").click()
    expect(page.get_by_role("alert")).to_contain_text("to 'Vase'")
    expect(page.locator("td.corrected")).to_have_text(["Mine too", "4", "Vase"])


def test_a_repeated_key_asks_and_a_renamed_column_or_a_removed_view_is_named(page, server, shared):
    rows = "(1 to 3) ! map { 'id': . idiv 2, 'note': if (. > 1) then 'n' || . else () }"
    shared.view_save("repeating", rows, key="id")
    shared.view_correct("repeating", 0, {"note": "mine"})
    page.goto(f"{server.address}#edit?name=repeating")
    button(page, "Edit, row 3").click()
    textbox(page, "note").fill("third")
    page.keyboard.press("Enter")
    expect(column(page, 2)).to_have_text(["mine", "n2", "third"])
    button(page, "Edit, row 2").click()
    button(page, "Hide record").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 rows have")
    assert not any(hidden for _, hidden in values_in(shared, "repeating"))
    button(page, "Change them all").click()
    expect(column(page, 2)).to_have_text(["mine"])

    shared.view_save("repeating", rows.replace("note", "remark"))
    page.reload()
    expect(page.locator(".notice.warn")).to_contain_text("the view has no such column")
    expect(page.locator("th")).to_have_text(["#", "id", "remark"])
    shared.view_remove("repeating")
    for screen in ("views", "edit"):
        page.goto(f"{server.url}/#{screen}?name=repeating")
        expect(page.locator("h2:visible")).to_have_text(["There is no view named repeating"])


def test_a_save_never_replaces_a_revision_that_was_not_seen(page, server, shared):
    shared.view_save("remade", "1")
    page.goto(f"{server.address}#views?name=remade")
    button(page, "Query").click()
    write(page, "'mine'")
    button(page, "Run").click()
    expect(column(page, 1)).to_have_text(["mine"])
    assert not shared.view_runs("remade")
    shared.view_remove("remade")
    page.reload()
    expect(page.locator(".rescued")).to_have_text(["'mine'"])
    shared.view_save("remade", "'anew'")
    page.reload()
    button(page, "Query").click()
    button(page, "Save revision").click()
    expect(page.get_by_role("alert")).to_contain_text("Revision 1 was saved meanwhile")
    with held(page, "**/views/remade"):
        button(page, "Save revision").click()
        write(page, "'later'")
    expect(page.get_by_text("Saved as revision 2")).to_be_visible()
    expect(page.locator(".CodeMirror-code:visible")).to_contain_text("'later'")
    assert shared.view_show("remade").query == "'mine'"

    # Only the price tells all rows apart by itself, and `name` does so in the first hundred.
    page.get_by_role("link", name="Query").click()
    row = "map { 'price': . + 0.5, 'name': 'n' || . mod 120, 'shop': 's' || . idiv 100 }"
    run_query(page, f"(1 to 150) ! {row}")
    expect(page.get_by_text("150 rows")).to_be_visible()
    button(page, "Save as view").click()
    textbox(page, "Name").fill("remade")
    button(page, "Save").click()
    page.get_by_label("Save this as its next revision").check()
    shared.view_save("remade", "'theirs'")
    button(page, "Save").click()
    expect(page.get_by_role("alert")).to_contain_text("revision 3 of 'remade' was saved meanwhile")
    page.get_by_label("Save this as its next revision").check()
    button(page, "Save").click()
    expect(page.locator(".heading")).to_contain_text("key: name, shop")


def test_a_view_shows_what_holds_for_the_inputs_and_the_rules_of_now(page, server, shared):
    shared.view_save("counted", NUMBERS, key="id")
    shared.view_correct("counted", 1, {"a": "mended"})
    page.goto(f"{server.address}#views?name=counted")
    button(page, "Run").dblclick()
    expect(page.get_by_text("run 1, just now")).to_be_visible()
    expect(page.locator("section.result:visible")).to_have_attribute("aria-busy", "false")
    shared.view_run("counted", variables={"n": 2})
    shared.view_run("counted", variables={"n": 2})
    textbox(page, "$n").fill("3")
    button(page, "Run").click()
    expect(page.get_by_text("run 4, just now")).to_be_visible()
    button(page, "Changes").click()
    expect(page.get_by_text("Nothing to compare yet")).to_be_visible()

    page.get_by_role("link", name="Correct records").click()
    button(page, "Undo").click()
    expect(button(page, "Redo")).to_be_visible()
    page.go_back()
    button(page, "Rows").click()
    expect(page.get_by_text("not recorded")).to_be_visible()
    assert [row["a"] for row in downloaded(page)[1]] == ["x", "x", "x"]

    button(page, "Settings").click()
    page.get_by_label("Checks").fill("?id < 3")
    button(page, "Save").click()
    expect(page.locator(".notice.bad:visible")).to_contain_text("?id < 3")
    textbox(page, "$n").fill("4")
    expect(page.get_by_text("Not run with these choices yet")).to_be_visible()
    expect(button(page, "Run and accept")).to_have_count(0)
    button(page, "Run").click()
    expect(page.get_by_text("run 5, just now")).to_be_visible()
    expect(page.locator("section.result:visible")).to_have_attribute("aria-busy", "false")
    shared.view_save("counted", NUMBERS, check=["?id < 3", "?a = 'y'"])
    button(page, "Run and accept").click()
    expect(page.locator(".notice.bad:visible")).to_contain_text("?a = 'y'")
    assert [it["status"] for it in shared.view_runs("counted")][4:] == ["failed", "failed"]

    shared.view_save("under", "1")
    shared.view_save("over", "pb:view('under')")
    shared.view_run("over")
    page.goto(f"{server.url}/#views?name=under")
    page.reload()
    button(page, "Remove").click()
    button(page.get_by_role("dialog"), "Remove").click()
    expect(page.get_by_role("alert")).to_contain_text("is read by 'over'")
    shared.view_remove("under", force=True)
    page.reload()
    page.get_by_role("link", name="over broken").click()
    expect(page.locator(".notice.bad:visible")).to_contain_text("there is no view 'under'")


def test_a_value_is_charted_and_a_failed_run_is_repaired(page, server, shared, tmp_path):
    base, names = "https://moving.example/", ["Cup", "Jar", "Pot", "Pan"]
    shared.view_save("moving", PRICES.replace("shop", "moving"), key="url")
    for price in (20, 20, 24):
        pages = {name: product(name, price + place) for place, name in enumerate(names)}
        add_pages(shared, tmp_path, "moving", pages, base)
        shared.view_run("moving")
    redesigned = {name: text.replace("b>", "em>") for name, text in pages.items()}
    add_pages(shared, tmp_path, "moving", redesigned, base)
    page.goto(f"{server.address}#views?name=moving")
    button(page, "Values").click()
    button(page, "Chart, row 2").click()
    points = page.get_by_role("img", name="price, run by run").locator("title")
    expect(points).to_contain_text(["price 21", "price 21", "price 25"])

    button(page, "Run").click()
    expect(button(page, "Repair")).to_be_visible()
    button(page, "Repair").click()
    for side in ("Last good rows (run 3)", "Proposed rows"):
        prices = column(page.get_by_role("region", name=side), 3)
        expect(prices).to_have_text(["24", "25", "26", "27"])
    page.set_viewport_size({"width": 375, "height": 740})
    for side in page.get_by_role("group", name="Rows").all():
        assert side.bounding_box()["height"] > 150
    assert shared.view_show("moving").revision == 1
    button(page, "Save as next revision").click()
    expect(page.get_by_text("not recorded")).to_be_visible()
    expect(column(page, 3)).to_have_text(["24", "25", "26", "27"])


def test_views_are_matched_and_an_uncertain_pair_is_decided(page, server, shared):
    names = {
        "east": ["Green tea pot", "Iron frying pan", "Glass jam jar"],
        "west": ["Green tea cup", "Iron frying pan", "Oak spoon"],
    }
    for view, own in names.items():
        shared.view_save(view, f"{tuple(own)} ! map {{ 'name': . }}", key="name")
    page.goto(f"{server.address}#views?name=east")
    button(page, "Match views").click()
    for view in names:
        page.get_by_role("checkbox", name=view, exact=True).check()
    page.get_by_label("Columns to compare").fill("name")
    textbox(page, "Name").fill("both")
    button(page, "Match").click()
    button(page, "Review").click()
    pair = page.locator(".pair", has_text="Green tea pot").filter(has_text="Green tea cup")
    expect(pair).to_be_visible()
    button(pair, "Same").click()
    expect(page.get_by_text("1 decision")).to_be_visible()
    entities = {row["name"]: row["entity"] for row in shared.view_run("both")}
    assert entities["Green tea pot"] == entities["Green tea cup"]
    button(page, "Undo").click()
    expect(pair).to_be_visible()


def test_a_view_gets_a_schedule_that_runs_notifies_and_downloads(
    page, server, shared, site, tmp_path
):
    site.routes = {"/": "<a href=cup>Cup</a>", "/cup": product("Cup", 3), "/s3cret": 200}
    shared.view_save("timed", PRICES.replace("shop", "timed"), key="url")
    page.goto(f"{server.address}#views?name=timed")
    button(page, "Schedule").click()
    button(page, "Set a schedule").click()
    page.get_by_label("Start URLs").fill(site.url)
    textbox(page, "Notify").fill(f"{site.url.replace('http', 'json')}/s3cret")
    page.get_by_text("More about the crawl").click()
    page.get_by_label("Delay").fill("0")
    page.get_by_label("When").fill("sometimes")
    button(page, "Save").click()
    expect(page.get_by_label("When")).to_have_attribute("aria-invalid", "true")
    page.get_by_label("When").fill("every 6 hours")
    button(page, "Save").click()
    expect(page.locator(".facts .badge")).to_have_text(["good"])
    expect(page.get_by_role("link", name="timed good")).to_be_visible()

    with page.expect_download() as download:
        button(page, "Download job file").click()
    site.routes["/cup"] = product("Cup", 4)
    button(page, "Crawl and run now").click()
    told = eventually(lambda: [it.body for it in site.requests if it.path == "/s3cret"])
    assert b"1 changed" in told[0]
    assert eventually(lambda: shared.schedules().show("timed").status) == "good"
    download.value.save_as(job := tmp_path / download.value.suggested_filename)
    assert "s3cret" not in job.read_text() + page.content()
    with Database(tmp_path / "new.pb") as new:
        assert new.run(job).run.items == [{"url": f"{site.url}/cup", "name": "Cup", "price": 4}]
        assert new.view_show("timed").key == ("url",)
