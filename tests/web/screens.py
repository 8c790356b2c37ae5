"""What the browser tests do on the screens."""

import csv
from contextlib import contextmanager

from tests.web.servers import PASSWORD


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def stored(page):
    return page.frame_locator("iframe:visible")


def column(page, number):
    return page.locator(f"tbody:visible td:nth-child({number + 1})")


def mark(page, target, name):
    target.click()
    page.get_by_label("Field name").fill(name)
    page.keyboard.press("Enter")


def downloaded(page):
    with page.expect_download() as download:
        button(page, "Download").click()
    with download.value.path().open() as file:
        return download.value.suggested_filename, list(csv.DictReader(file))


def write(page, text):
    page.locator(".CodeMirror:visible").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def run_query(page, text):
    write(page, text)
    page.keyboard.press("Control+Enter")


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")


@contextmanager
def held(page, pattern):
    """Requests to these addresses wait until the block ends."""
    waiting, is_holding = [], True
    page.route(pattern, lambda route: waiting.append(route) if is_holding else route.continue_())
    yield waiting
    is_holding = False
    for route in waiting:
        route.continue_()
