import shutil

import pytest
from playwright.sync_api import sync_playwright

from pagebase import Atomic, Result
from tests.sites import require_program

HOSTILE = "</td></table></title><script>document.title='run'</script><img src=x.png>&amp; %s"


@pytest.fixture(scope="module")
def browser():
    require_program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def show(browser, tmp_path):
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on(
        "request", lambda request: request.url.endswith("report.html") or faults.append(request)
    )

    def show(result):
        result.write(file := tmp_path / "report.html")
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert faults == []


def test_a_click_sorts_by_a_columns_values(show):
    instants = ["2024-03-05T12:00:00+09:00", "2024-03-05T04:00:00Z", "2024-03-04T23:30:00-05:00"]
    ordered = {
        "number": [-2.5, 9, 10],
        "big": [-(10**20) - 1, -(10**20), 10**20],
        "digits": ["-3", "1.25", "1.5"],
        "text": ["item 2", "Item 10", "jar"],
        "instant": [Atomic("dateTime", text) for text in instants],
    }
    rows = [{"n": n} | {name: values[n] for name, values in ordered.items()} for n in (1, 2, 0)]
    page = show(Result([{"n": 3}, *rows]))
    for name in ordered:
        for expected in ("0123", "2103"):
            page.get_by_role("button", name=name).click()
            assert "".join(page.locator("td:first-child").all_text_contents()) == expected


def test_a_views_report_shows_its_changes_and_all_text_as_text(show, db):
    query = "//p ! map { 'k': string(@id), 'v': string() }"
    page_file = db.path.with_name("page.html")
    for text in ("2", HOSTILE.replace("&", "&amp;").replace("<", "&lt;")):
        page_file.write_text(f"<p id=a>1<p id=b>{text}")
        db.add(page_file)
        db.view_save("cells", query, key=["k"], description=HOSTILE)
        run = db.view_run("cells")
    page = show(run)
    assert page.title() == "cells"
    assert page.locator("p").first.text_content() == HOSTILE
    assert page.locator("#rows td").all_text_contents() == ["a", "1", "b", HOSTILE]
    assert page.locator("#changes td").all_text_contents() == ["changed", "b", "v", "2", HOSTILE]
    assert show(Result([{HOSTILE: 1}])).locator("th").text_content() == HOSTILE
