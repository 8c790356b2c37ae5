"""What `--allow-write` adds, and where it stops."""

import pytest

from pagebase import Database, UsageError
from pagebase.mcp.settings import Settings
from tests.mcp.clients import connected
from tests.sites import links, redirect, serving


@pytest.fixture(scope="module")
def allowed():
    with serving() as server:
        yield server


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("writing")


@pytest.fixture(scope="module")
def assistant(folder, allowed):
    (folder / "netrc").write_text("machine 127.0.0.1 login owner password hunter2")
    arguments = ("--allow-write", "--allow-private", allowed.url.removeprefix("http://"))
    with connected(folder / "new.pb", *arguments, NETRC=str(folder / "netrc")) as session:
        yield session


def test_crawl_and_save_a_view(assistant, allowed, folder):
    allowed.routes |= {"/": links("/a"), "/a": "<h1>Sencha</h1>"}
    assert not assistant.tools()["crawl"].annotations.read_only_hint
    report = assistant.ask("crawl", urls=allowed.url)
    assert (report["added"], report["is_complete"]) == (2, True)
    assert not any("Authorization" in request.headers for request in allowed.requests)

    view = {"name": "teas", "query": "//h1 ! map { 'name': pb:text(.) }", "key": "name"}
    assert assistant.ask("save_view", **view)["revision"] == 1
    assert "replace" in assistant.error("save_view", name="teas", query="1")["hint"]
    assert assistant.error("save_view", name="other", query="//h1[")["code"] == "XPST0003"
    with Database(folder / "new.pb") as db:
        assert db.view_run("teas").rows() == [{"name": "Sencha"}]
    view["query"] += "[?name]"
    assert assistant.ask("save_view", **view, replace=True)["revision"] == 2


def test_only_the_named_private_site_is_open(assistant, allowed, site):
    """`site` has the same host, and another port."""
    allowed.routes["/away"] = redirect(f"{site.url}/")
    for url in (site.url, f"{allowed.url}/away"):
        report = assistant.ask("crawl", urls=[url], collection="closed")
        assert report["added"] == 0
        assert url != site.url or "pagebase mcp --allow-private" in str(report)
    assert not site.requests


def test_writing_opens_no_file(assistant, folder):
    table = folder / "secret.csv"
    table.write_text("name\nhunter2\nhunter2\n")
    assistant.error("crawl", urls=[table.as_uri()])
    module = f"import module namespace s = 'urn:s' at '{table}'; 1"
    assert "hunter2" not in str(assistant.error("save_view", name="leak", query=module))
    assistant.ask("save_view", name="leak", query=f'match = ["{table}"]\non = ["name"]\n')
    assert "there is no view" in assistant.error("views", name="leak")["error"]


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        ("Wiki.internal", {("wiki.internal", 80), ("wiki.internal", 443)}),
        ("wiki.internal:443", {("wiki.internal", 443)}),
        ("https://wiki.internal/", {("wiki.internal", 443)}),
        ("[::1]:8000", {("::1", 8000)}),
    ],
)
def test_ways_to_name_a_private_site(text, sites):
    assert Settings(True, (text,), 60, 1024).confinement().private_sites == sites


@pytest.mark.parametrize("text", ["", "*", "10.0.0.0/8", "wiki.internal/docs", "ftp://wiki"])
def test_what_is_no_single_site_is_refused(text):
    with pytest.raises(UsageError, match="one whole site"):
        Settings(True, (text,), 60, 1024).confinement()
