"""`serve` and `user`, from the command line and from Python, and the examples in the docs."""

import json
import os
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Event

import httpx
import pytest
from click.testing import CliRunner

from pagebase import PagebaseError, UsageError
from pagebase.cli import main
from pagebase.store.catalog import users
from tests.manual import ROOT
from tests.sites import require_program
from tests.web.servers import PASSWORD, serving


def command(*words, input=None):
    return CliRunner().invoke(main, list(map(str, words)), input=input)


def test_users_are_added_listed_and_removed(db):
    added = command("user", "add", db.path, "Ed", "--role", "editor", input=f"{PASSWORD}\r\n")
    assert added.exit_code == 0
    assert "UTF-8" in command("user", "add", db.path, "x", input=PASSWORD.encode("utf-16")).stderr
    db.user_add("viewer", PASSWORD)
    listed = command("user", "list", db.path, "--format", "json").stdout
    assert json.loads(listed) == [
        {"name": "ed", "role": "editor"},
        {"name": "viewer", "role": "reader"},
    ]
    assert users.verify(db._store.catalog, "ED", PASSWORD).password_hash.startswith("$argon2id$")
    assert users.verify(db._store.catalog, "ed", "something else") is None
    assert not any(PASSWORD.encode() in it.read_bytes() for it in db.path.glob("pagebase.*"))
    assert command("user", "remove", db.path, "ed").exit_code == 0
    assert "no user 'ed'" in command("user", "remove", db.path, "ed").stderr


@pytest.mark.parametrize(
    "name, password, role, message",
    [
        ("", PASSWORD, "reader", "cannot name"),
        ("a b", PASSWORD, "reader", "cannot name"),
        ("new", "short", "reader", "8 to"),
        ("new", PASSWORD, "admin", "no role"),
        ("TAKEN", PASSWORD, "editor", "already"),
    ],
)
def test_a_bad_account_is_refused(db, name, password, role, message):
    if name == "TAKEN":
        db.user_add("taken", PASSWORD)
    with pytest.raises(UsageError, match=message):
        db.user_add(name, password, role=role)


def test_serve_names_what_stops_it(db):
    with pytest.raises(UsageError, match="needs accounts"):
        db.serve(host="0.0.0.0", port=0)
    with pytest.raises(UsageError, match="--port takes"):
        db.serve(port=70000)
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(PagebaseError, match="--port 0"),
    ):
        db.serve(port=taken.getsockname()[1])
    assert not db.path.exists()


def test_the_library_serves_a_new_database_until_it_is_stopped(db):
    addresses, stop = SimpleQueue(), Event()
    with ThreadPoolExecutor(1) as thread:
        served = thread.submit(db.serve, port=0, ready=addresses.put, stop=stop)
        try:
            address = httpx.URL(addresses.get(timeout=60))
            headers = {"Authorization": f"Bearer {address.params['token']}"}
            answer = httpx.get(address.join("api/pages"), headers=headers, trust_env=False)
        finally:
            stop.set()
        served.result()
    assert answer.json() == {"count": 0, "pages": []}


def test_the_screens_load_nothing_from_elsewhere_and_parse_no_markup():
    static = ROOT / "pagebase" / "web" / "static"
    for file in set(static.rglob("*.*")) - set(static.glob("vendor/*")):
        text = file.read_text()
        assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|DOMParser|srcdoc", text), file
        assert not re.search(r"https?://(?!www\.w3\.org|example\.org)\w", text), file


def test_the_documented_calls_work_and_all_are_listed(db):
    require_program("curl")
    text = (ROOT / "docs" / "http-api.md").read_text()
    db.add(ROOT / "examples" / "university", base_url="https://university.example/")
    examples = re.findall(r"```console\n\$ (.*?[^\\])\n(.*?)```", text, re.DOTALL)
    assert len(examples) >= 3
    with serving(db.path) as server, server.owner() as owner:
        token = httpx.URL(server.address).params["token"]
        environment = os.environ | {"API": f"{server.url}/api", "TOKEN": token, "no_proxy": "*"}
        for line, output in examples:
            ran = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
            assert ran.stdout.strip() == output.strip()
        paths = owner.get("openapi.json").json()["paths"]
    listed = re.findall(r"`(GET|POST|PUT|DELETE) (/[^`?]+)`", text)
    assert {(method.lower(), f"/api{path}") for method, path in listed} == {
        (method, path) for path in paths for method in paths[path]
    }
