"""Who may ask, and what no request may do."""

import json
import os
import re
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
import requests

from pagebase.confinement import Confinement
from pagebase.ingest.fetching.credentials import Credentials
from pagebase.web.access import Throttle
from pagebase.web.settings import REQUEST_BYTES
from tests.web.servers import (
    ENDLESS,
    PASSWORD,
    PRICES,
    SHOP,
    add_shop,
    eventually,
    finished,
    is_running,
    read_if_there,
    serving,
)

OPEN_TO_ALL = {("post", "session"), ("post", "session/end"), ("get", "session/ways")}
SECRET = "kept on the server"


@pytest.fixture(scope="module")
def operations(owner):
    paths = owner.get("openapi.json").json()["paths"]
    return [(method, path.removeprefix("/api/")) for path in paths for method in paths[path]]


def generation(database):
    """It counts the catalog's writes."""
    with database._store.snapshot() as snapshot:
        return snapshot.select("SELECT generation FROM state")


def test_every_operation_needs_a_token(server, operations):
    assert len(operations) > 30
    for token in (None, "wrong"):
        with server.client(token) as stranger:
            for method, path in set(operations) - OPEN_TO_ALL:
                answer = stranger.request(method, re.sub(r"{\w+}", "1", path))
                assert answer.status_code == 401, (method, path)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "other.example@localhost"},
        {"Host": "192.0.2.1"},
        {"Host": "["},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_strange_host_or_origin_is_refused(server, owner, headers):
    assert owner.get("session", headers=headers).status_code == 403
    assert owner.get(server.url, headers=headers).status_code == 403
    assert owner.get("session", headers={"Origin": server.url}).status_code == 200


def test_a_reader_changes_nothing(shared, reader, operations):
    shared.view_save("kept", PRICES, key="url")
    before = generation(shared)
    harmless = ("session", "query", "results/", "learn", "locate", "records", "views/{name}/run")
    for method, path in operations:
        if method != "get" and not path.startswith(harmless):
            answer = reader.request(method, path.format(name="kept", id=1))
            assert answer.status_code == 403, (method, path)
    for asked in ({"record": True}, {"accept": True}):
        assert reader.post("views/kept/run", json=asked).status_code == 403
    run = reader.post("views/kept/run").json()
    assert (run["count"], run["run"]["number"]) == (5, None)
    assert generation(shared) == before


def test_a_result_is_its_askers_alone(reader, editor):
    result = editor.post("query", json={"query": "1"}).json()["id"]
    assert reader.get(f"results/{result}/rows").status_code == 404


def test_signing_out_and_removal_take_effect_at_once(server, shared):
    shared.user_add("Leaver", PASSWORD)
    with server.signed_in("leaver") as one, server.signed_in(" LEAVER") as other:
        assert one.delete("session").status_code == 204
        assert (one.get("session").status_code, other.get("session").status_code) == (401, 200)
        with slow_query(server, other) as running:
            shared.user_remove("leaver")
            assert running.result().status_code == 401
        shared.user_add("leaver", PASSWORD)
        assert other.get("session").status_code == 401


def test_guesses_are_slowed_down_even_when_sent_together(server):
    def guess(number):
        with server.client() as stranger:
            return stranger.post("session", json={"name": "nobody", "password": f"guess {number}"})

    with ThreadPoolExecutor(12) as threads:
        answers = list(threads.map(guess, range(12)))
    refused = [it for it in answers if it.status_code == 429]
    assert refused and all(int(it.headers["Retry-After"]) >= 1 for it in refused)
    assert {it.status_code for it in answers} == {401, 429}


def test_each_guess_doubles_the_wait_until_it_is_forgotten():
    throttle, waits = Throttle(free=2), []
    for _ in range(12):
        throttle.count("name", 0)
        waits.append(throttle.wait("name", 0))
    assert waits == [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 300, 300]
    throttle.count("name", 4000)
    assert throttle.wait("name", 4000) == 0


def test_a_query_or_a_view_reads_no_file(shared, owner, site, tmp_path):
    module, text = tmp_path / "m.xqm", tmp_path / "secret.xml"
    module.write_text(f"module namespace m = 'm'; declare variable $m:x := '{SECRET}';")
    text.write_text(f"<a>{SECRET}</a>")
    stylesheet = "<xsl:stylesheet version='3.0' xmlns:xsl='http://www.w3.org/1999/XSL/Transform'>"
    included = tmp_path / "included.xsl"
    included.write_text(
        f"{stylesheet}<xsl:template match='/'><a>{SECRET}</a></xsl:template></xsl:stylesheet>"
    )
    importing = f"import module namespace m = 'm' at '{module}'; $m:x"
    shared.view_save("importing", importing)
    queries = [
        importing,
        "pb:view('importing')",
        f"doc('{text.as_uri()}')",
        f"unparsed-text('{text.as_uri()}')",
        f"unparsed-text('{site.url}')",
    ]
    stylesheets = [
        f"{stylesheet}<xsl:include href='{included.as_uri()}'/></xsl:stylesheet>",
        f"""{stylesheet}<xsl:template match='/'><xsl:copy-of select="document('{text.as_uri()}')"/>
            </xsl:template></xsl:stylesheet>""",
    ]
    answers = [owner.post("query", json={"query": query}) for query in queries]
    answers.append(owner.post("views/importing/run"))
    for query in [importing, *stylesheets]:
        saved = owner.put("views/reading", json={"query": query})
        answers.append(owner.post("views/reading/run") if saved.is_success else saved)
    assert [it.status_code for it in answers] == [400] * len(answers)
    entity = f"""parse-xml('<!DOCTYPE a [<!ENTITY e SYSTEM "{text.as_uri()}">]><a>&amp;e;</a>')"""
    answers.append(owner.post("query", json={"query": entity}))
    assert not any(SECRET in it.text for it in answers) and not site.requests
    assert owner.post("query", json={"query": "1", "allow_external": True}).status_code == 422
    assert owner.post("query", json={"query": "1", "engine": "basex"}).status_code == 422


def test_no_request_names_a_path(shared, server, owner, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("<h1>Here</h1>")
    shared.add(page, collection="files")
    for source in (str(page), page.as_uri(), "-", "basex://user@127.0.0.1:1/x", f" {page}"):
        for kind in ("add", "crawl"):
            assert owner.post(f"loads/{kind}", json={"urls": [source]}).status_code == 400
    example = {"url": str(page), "fields": {"name": {"text": "Here"}}}
    assert owner.post("learn", json={"examples": [example]}).status_code == 400
    assert owner.post("learn", json={"examples": str(page)}).status_code == 422
    assert owner.post("records", json={"url": str(page)}).status_code == 400
    assert owner.get(f"{server.url}/static/%2e%2e/app.py").status_code == 404

    names = ["../../up.html", str(tmp_path / "absolute.html"), "C:\\a\\b.html", "bad.xml"]
    files = [
        ("files", (name, "<?xml version='1.0'?><a>" * ("bad" in name) + "<p>")) for name in names
    ]
    load = finished(owner, owner.post("loads/upload?collection=named", files=files))
    assert [row["url"] for row in shared.list(collection="named")] == [
        f"upload://files/named/{name}.html" for name in ("absolute", "b", "up")
    ]
    assert load["report"]["failures"][0].startswith("bad.xml: ")
    assert list(tmp_path.iterdir()) == [page]
    assert owner.post("loads/upload", files={"files": ("..", "<p>")}).status_code == 400


def test_accounts_cannot_fetch_private_addresses(shared, owner, editor, site):
    site.routes["/"] = "<p>inside</p><img src=a.png>"
    asked = {"urls": [site.url], "collection": "private", "assets": False}
    for kind in ("add", "crawl"):
        load = finished(editor, editor.post(f"loads/{kind}", json=asked))
        assert "--allow-private" in str(load)
    assert not site.clients
    assert finished(owner, owner.post("loads/add", json=asked))["report"]["added"] == 1

    site.requests.clear()
    [page] = shared.list(collection="private")
    load = finished(editor, editor.post("loads/assets", json={"version": page["version"]}))
    assert "private address" in str(load) and not site.requests


@pytest.mark.parametrize("is_trusted", [True, False])
def test_only_trusted_fetches_use_the_servers_passwords(tmp_path, monkeypatch, is_trusted):
    (tmp_path / "netrc").write_text("machine shop.example login name password secret")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    unsent = requests.Request("GET", SHOP).prepare()
    Credentials(Confinement(allows_private_network=is_trusted)).apply(unsent)
    assert ("Authorization" in unsent.headers) == is_trusted


def test_a_reader_does_not_see_the_key_in_a_url_that_failed(owner, reader, site):
    asked = {"urls": [f"{site.url.rstrip('/')}/missing?key=hush"], "collection": "keyed"}
    load = finished(owner, owner.post("loads/add", json=asked))
    assert "hush" in load["report"]["failures"][0]
    assert reader.get(f"loads/{load['id']}").json()["report"]["failed"] == 1
    assert "hush" not in reader.get("loads").text + reader.get(f"loads/{load['id']}").text


def test_requests_have_limits_of_size(owner):
    body = json.dumps({"query": " " * REQUEST_BYTES}).encode()
    for content in (body, iter([body[:1000], body[1000:]])):
        answer = owner.post("query", content=content, headers={"Content-Type": "application/json"})
        assert (answer.status_code, answer.json()["error"][-5:]) == (413, "2 MiB")


def test_odd_input_is_refused_and_breaks_nothing(shared, owner):
    shared.view_save("odd", PRICES, key="url")
    deep = json.loads("[" * 400 + "]" * 400)
    odd = ["", "\0", "\ud800", "<&'\"", -1, 10**30, 1e999, None, [], [""], {}, {"": deep}, deep]
    url = f"{SHOP}Cup.html"
    example = {"url": url, "fields": {"a": {"text": "Cup"}}}
    bodies = {
        "query": {"query": "1", "variables": {}, "collection": "shop", "as_of": "2999-01-01"},
        "learn": {"examples": [example], "collection": "shop", "locate_on": url},
        "locate": {"locator": "1", "url": url},
        "records": {"url": url, "region": 1},
        "views": {"name": "odd", "query": "1", "key": [], "description": ""},
        "views/odd/run": {"variables": {}, "collection": "shop", "as_of": None},
        "views/odd/corrections": {"key": {"url": url}, "values": {"name": "x"}},
        "views/odd/corrections/undo": {"key": {"url": url}, "columns": []},
    }
    cases = [
        (path, body | {name: given})
        for path, body in bodies.items()
        for name, usual in body.items()
        for value in odd
        for given in (
            [value, dict.fromkeys(usual or "a", value)] if type(usual) is dict else [value]
        )
    ]
    for path, body in cases:
        content, headers = json.dumps(body), {"Content-Type": "application/json"}
        answer = owner.post(path, content=content, headers=headers)
        assert answer.is_success or (answer.is_client_error and answer.json()["error"]), content


def saxons(server):
    def is_saxon(pid):
        return is_running(pid) and "saxon" in read_if_there(Path(f"/proc/{pid}/cmdline"))

    return set(filter(is_saxon, server.descendants()))


def cpu_ticks(pid):
    fields = read_if_there(Path(f"/proc/{pid}/stat")).rpartition(") ")[2].split()
    return int(fields[11]) if fields else 0


def busy_saxon(server, before):
    return next((it for it in saxons(server) if cpu_ticks(it) > before.get(it, 0) + 30), None)


@contextmanager
def slow_query(server, client):
    """Gives its future once Saxon is hard at work on it, and afterwards sees that work end."""
    before = {pid: cpu_ticks(pid) for pid in saxons(server)}
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(client.post, "query", json={"query": ENDLESS, "engine": "saxon"})
        saxon = eventually(lambda: busy_saxon(server, before))
        yield running
    eventually(lambda: not is_running(saxon))


def test_a_slow_query_blocks_nobody_and_ends_with_its_connection(server, owner, reader):
    before = {pid: cpu_ticks(pid) for pid in saxons(server)}
    body = json.dumps({"query": ENDLESS, "engine": "saxon"})
    with socket.create_connection(("127.0.0.1", httpx.URL(server.url).port)) as connection:
        connection.sendall(
            f"POST /api/query HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Authorization: {owner.headers['Authorization']}\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        saxon = eventually(lambda: busy_saxon(server, before))
        quick = {"query": "count(collection('shop'))", "engine": "saxon"}
        assert reader.post("query?format=text", json=quick).text == "5\n"
        assert is_running(saxon)
    eventually(lambda: not is_running(saxon))


def test_a_server_for_others(db, tmp_path, site):
    """It has no token, keeps to its options, and leaves nothing behind."""
    add_shop(db, tmp_path / "pages")
    db.user_add("editor1", PASSWORD, role="editor")
    site.routes["/"] = "<p>inside</p>"
    (scratch := tmp_path / "scratch").mkdir()
    options = ["--host=0.0.0.0", "--allow-host=pb.example", "--allow-private", "--timeout=1"]
    with serving(db.path, *options, env=os.environ | {"TMPDIR": str(scratch)}) as server:
        assert "token" not in server.address
        with server.signed_in("editor1") as editor:
            for host, status in {"PB.example": 200, "192.0.2.1:80": 200, "x.example": 403}.items():
                assert editor.get("session", headers={"Host": host}).status_code == status
            load = finished(editor, editor.post("loads/add", json={"urls": [site.url]}))
            assert load["report"]["added"] == 1
            late = editor.post("query", json={"query": ENDLESS, "engine": "saxon"})
            assert late.status_code == 504 and "time limit of 1 s" in late.json()["error"]
        started = eventually(server.descendants)
        server.process.send_signal(signal.SIGTERM)
        server.process.wait()
    eventually(lambda: not any(map(is_running, started)))
    assert not list(scratch.iterdir())
