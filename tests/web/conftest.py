"""One server for most tests. Each test keeps to its own collections and views."""

import os
import shutil

import pytest

from pagebase import Database
from tests import sites
from tests.web.servers import PASSWORD, add_shop, serving

_NAMES = "MAP *workbench.example 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture(scope="session", autouse=True)
def _own_secret_key(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workbench")
    with Database(folder / "shop.pb") as database:
        add_shop(database, folder / "pages")
        database.user_add("reader1", PASSWORD)
        database.user_add("editor1", PASSWORD, role="editor")
        yield database


@pytest.fixture(scope="session")
def server(shared):
    with serving(shared.path) as running:
        yield running


@pytest.fixture(scope="session")
def owner(server):
    with server.owner() as client:
        yield client


@pytest.fixture(scope="session")
def reader(server):
    with server.signed_in("reader1") as client:
        yield client


@pytest.fixture(scope="session")
def editor(server):
    with server.signed_in("editor1") as client:
        yield client


# Not for the session: while Playwright is open, its event loop occupies this thread.
@pytest.fixture(scope="module")
def browser():
    sites.require_program("chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[f"--host-resolver-rules={_NAMES}", "--no-proxy-server"],
            chromium_sandbox=os.geteuid() != 0,
        )


@pytest.fixture
def page(browser):
    """A tab in which any error of our scripts fails the test."""
    errors = []
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        tab = context.new_page()
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
    assert not errors
