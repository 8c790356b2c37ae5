"""What a server does for a view by itself, and what it refuses to do for an editor."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from pagebase import Database
from pagebase.database import secret_key
from pagebase.errors import PagebaseError
from pagebase.web.tasks import schedules
from tests import sites
from tests.web.servers import PASSWORD, PRICES, eventually, product, serving

NAMES = "declare variable $end external; //h1 ! map { 'name': . || $end }"


def ended(client, view, after=None):
    def last():
        shown = client.get(f"views/{view}/schedule").json()
        return shown["status"] != "running" and shown["last_run"] != after and shown

    return eventually(last)


def test_an_editors_schedule_reaches_no_private_address(shared, editor, reader, site):
    site.routes = {"/": product("Cup", 3), "/s3cret": 200}
    shared.view_save("fenced", "1")
    hook = f"{site.url.replace('http', 'json')}/s3cret"
    asked = {"urls": [f"{site.url}/?key=k3y"], "collection": "fenced", "every": "1 day"}
    saved = editor.put("views/fenced/schedule", json=asked | {"notify": hook})
    shown = ended(editor, "fenced")
    assert (shown["status"], shown["notifies"]) == ("failed", "JSON")
    assert ["private address" in note for note in shown["notes"]] == [True, True]
    assert not site.requests

    assert editor.put("views/fenced/schedule", json=asked).json()["notifies"] == "JSON"
    job = editor.get("views/fenced/schedule/job")
    assert "${NOTIFY_URL}" in job.text
    assert "s3cret" not in saved.text + str(shown) + job.text
    assert "k3y" not in reader.get("views/fenced/schedule").text
    assert reader.get("views/fenced/schedule/job").status_code == 403
    assert editor.delete("views/fenced").is_success
    shared.view_save("fenced", "1")
    assert editor.get("views/fenced/schedule").json() is None


def test_the_address_to_notify_is_in_no_file_answer_or_log(shared, server, owner, site, tmp_path):
    site.routes = {"/": 404, "/S3cret": 500}
    shared.view_save("hushed", "1")
    asked = {"urls": [site.url], "collection": "hushed", "every": "1 day"}
    hook = site.url.replace("http://", "json://me:S3cret@") + "/S3cret?+Token=S3cret"
    bad = ["json://[S3cret", "slack://S3cret", "S3cret", "mailto://S3cret", ["S3cret"]]
    answers = [
        owner.put("views/hushed/schedule", json=asked | {"notify": it}) for it in [*bad, hook]
    ]
    assert [it.is_client_error for it in answers] == [True] * len(bad) + [False]
    shown = ended(owner, "hushed")
    assert "/S3cret" in str(site.asked())
    shared.backup(tmp_path / "copy.pb")
    # Another process reads them, as closing the live file here would drop SQLite's locks.
    search = ["grep", "-ril", "s3cret", shared.path, tmp_path / "copy.pb", server.log]
    assert subprocess.run(search, capture_output=True).returncode == 1
    assert "s3cret" not in str([shown, *(it.text for it in answers)]).lower()
    assert owner.delete("views/hushed").is_success


def test_a_schedule_without_its_key_runs_and_says_so(db, site, tmp_path, monkeypatch):
    site.routes = {"/": product("Cup", 3)}
    db.create()
    db.view_save("prices", PRICES)
    settings = {"urls": [site.url], "collection": "shop", "max_pages": 9, "delay": 0.0}
    settings |= {"every": "1 day"}
    hook = f"{site.url.replace('http', 'json')}/hook"
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "first"))
    db.schedules().save("prices", settings, hook, "")
    key = tmp_path / "first/pagebase/secret.key"
    assert key.stat().st_mode & 0o077 == 0
    monkeypatch.setenv("XDG_CONFIG_HOME", str(key))
    status, [note] = schedules.run(db, "prices", "", [], 60, lambda *_: None)
    assert (status, "enter the address again" in note) == ("good", True)
    with pytest.raises(PagebaseError, match=r"cannot use the key.*Not a directory"):
        db.schedules().save("prices", settings, hook, "")


def test_the_key_survives_an_editor_and_its_faults_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    token, key = secret_key.encrypted("hook"), tmp_path / "pagebase/secret.key"
    key.write_text(key.read_text() + "\r\n", "utf-8-sig")
    assert secret_key.decrypted(token) == "hook"
    for damaged in (b"", b"\xff", key.read_bytes()[:20]):
        key.write_bytes(damaged)
        with pytest.raises(PagebaseError, match="it is damaged; restore it"):
            secret_key.encrypted("hook")
        assert (secret_key.decrypted(token), key.read_bytes()) == (None, damaged)
    monkeypatch.delenv("XDG_CONFIG_HOME")
    monkeypatch.setattr("pathlib.Path.home", Mock(side_effect=RuntimeError))
    with pytest.raises(PagebaseError, match="no home folder, so set XDG_CONFIG_HOME"):
        secret_key.encrypted("hook")


def test_a_failed_crawl_is_told_and_accepted_in_the_screens_words(shared, owner, site):
    pages = {f"/{name}": product(name, 3) for name in "abcd"}
    site.routes = {"/": sites.links(*pages), **pages}
    shared.view_save("worded", "collection('worded')//h1 ! map { 'name': string() }")
    asked = {"urls": [site.url], "collection": "worded", "every": "1 day", "delay": 0}
    owner.put("views/worded/schedule", json=asked)
    first = ended(owner, "worded")
    site.routes = {"/": "<p>Log in"}
    owner.post("views/worded/schedule/run")
    notes = ended(owner, "worded", first["last_run"])["notes"]
    problems = owner.post("views/worded/run").json()["run"]["problems"]
    for shown in (str(notes), str(problems), owner.get("views/worded/runs").text):
        assert ("Crawl and accept" in shown, "--" in shown) == (True, False)
    accepted = owner.post("views/worded/run", json={"accept": problems})
    assert accepted.json()["run"]["status"] == "accepted"
    assert owner.delete("views/worded").is_success


def test_a_notification_is_not_redirected_to_a_private_address(site):
    """The sender is told that one address of this machine is public."""
    program = (
        "from pagebase.jobs.notify import confined;"
        "confined.is_public = '127.0.0.1'.__eq__;"
        "print(confined._send_to_public_addresses())"
    )

    def outcome(path):
        asked = json.dumps([site.url.replace("http", "json") + path, "Title", "Body", False, "pb"])
        command = [sys.executable, "-c", program]
        return subprocess.check_output(command, input=asked, text=True).strip()

    with sites.serving("127.0.0.2") as inner:
        site.routes = {"/hook": 200, "/moved": sites.redirect(f"{inner.url}/hook", 307)}
        inner.routes = {"/hook": 200}
        assert outcome("/hook") == "None"
        assert "private address" in outcome("/moved")
    assert (site.asked(), inner.clients) == (["/hook", "/moved"], set())


def test_a_schedule_accepts_only_what_was_seen_and_advises_in_the_screens_words(db, site):
    def run(accept=()):
        return schedules.run(db, "prices", "", accept, 60, lambda *_: None)

    def serve(tag):
        pages = {f"/{name}": product(name, 3).replace("b>", f"{tag}>") for name in "abcdef"}
        site.routes = {"/": sites.links(*pages), "/hook": 200, **pages}

    db.create()
    db.view_save("prices", PRICES, key="url")
    settings = {"urls": [site.url], "collection": "shop", "max_pages": 9, "delay": 0.0}
    hook = f"{site.url.replace('http', 'json')}/hook"
    db.schedules().save("prices", settings | {"every": "1 day"}, hook, "")
    serve("b")
    assert run() == ("good", [])
    serve("i")
    status, seen = run()
    [told] = [json.loads(it.body)["message"] for it in site.requests if it.path == "/hook"]
    assert (status, "“Repair”" in told, "--" in told) == ("failed", True, False)

    site.routes = {"/": "<p>Log in", "/hook": 200}
    status, seen = run(seen)
    assert (status, len(db.list())) == ("failed", 7)
    run(seen)
    assert len(db.list()) == 1


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("notify", "json://SITE/${HOME}"),
        ("notify", "json://SITE/?%20Template=FILE"),
        ("notify", "mailto://a:b@SITE?to=a@shop.example&pgpkey=FILE"),
        ("notify", "rsyslog://SITE"),
        ("notify", "no address"),
        ("urls", ["http://SITE/${HOME}"]),
        ("urls", ["http://me:password@SITE/"]),
        ("urls", ["FILE"]),
        ("allow_host", ["${HOME}"]),
        ("keep", "pb:nothing()"),
        ("cookies", "FILE"),
        ("export", "FILE"),
        ("every", "sometimes"),
    ],
)
def test_a_schedule_names_nothing_of_the_servers(shared, owner, site, tmp_path, field, value):
    def filled(text):
        return text.replace("SITE", site.url[7:]).replace("FILE", str(tmp_path / "file"))

    shared.view_save("refused", "1")
    value = filled(value) if isinstance(value, str) else list(map(filled, value))
    asked = {"urls": [site.url], "every": "1 day", field: value}
    answer = owner.put("views/refused/schedule", json=asked)
    assert (answer.is_client_error, answer.json()["field"]) == (True, field)
    assert os.environ["HOME"] not in answer.text.replace(str(tmp_path), "")
    assert owner.get("views/refused/schedule").json() is None


def test_a_schedule_outlasts_a_restart_but_not_its_editor(db, site, tmp_path):
    site.routes = {"/": product("Cup", 3)}
    db.user_add("editor2", PASSWORD, role="editor")
    db.view_save("names", NAMES)
    db.view_save("listed", "pb:view('names')", key="name", check="?name != ']]>'")
    settings = {"urls": [site.url], "collection": "own", "max_pages": 9, "delay": 0.0}
    settings |= {"every": "1 day", "variables": {"end": " <&>"}, "run_on": "own"}
    db.schedules().save("listed", settings, None, "editor2")

    with serving(db.path, "--allow-private") as server, server.owner() as owner:
        first = ended(owner, "listed")
        assert (first["status"], first["notes"]) == ("good", [])
        assert datetime.fromisoformat(first["next_run"]) > datetime.now(UTC)
        db.user_remove("editor2")
        owner.post("views/listed/schedule/run")
        second = ended(owner, "listed", first["last_run"])
        assert "is no editor now" in second["notes"][0]
        assert second["next_run"] == first["next_run"]
        (job := tmp_path / "job.xml").write_text(owner.get("views/listed/schedule/job").text)
    assert db.schedules().show("listed").status == "failed"
    with Database(tmp_path / "new.pb") as new:
        assert new.run(job).run.items == db.view_rows("listed").items == [{"name": "Cup <&>"}]
        assert new.view_show("listed").checks == ("?name != ']]>'",)
