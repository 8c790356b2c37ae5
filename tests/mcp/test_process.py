"""The server's own streams, start and end, seen without the SDK."""

import json
import os
import signal
import subprocess

import pytest

from pagebase import StoreError, UsageError
from tests.loading import put
from tests.manual import ROOT
from tests.mcp.clients import ENDLESS, command


def started(db, scratch, *options):
    put(db, "https://shop.test/", "tea")
    scratch.mkdir()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    environment = os.environ | {"TMPDIR": str(scratch)}
    return subprocess.Popen(command(db.path, *options), cwd=ROOT, env=environment, **streams)


def send(server, method, **rest):
    server.stdin.write(f"{json.dumps({'jsonrpc': '2.0', 'method': method, **rest})}\n".encode())
    server.stdin.flush()


def greet(server):
    client = {"name": "test", "version": "1"}
    parameters = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    send(server, "initialize", id=0, params=parameters)
    assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "pagebase"
    send(server, "notifications/initialized")


def query(server, id, text):
    send(server, "tools/call", id=id, params={"name": "query", "arguments": {"query": text}})


def answer(server):
    return json.loads(json.loads(server.stdout.readline())["result"]["content"][0]["text"])


def test_only_the_protocol_reaches_standard_output_and_the_server_ends_with_its_input(db, tmp_path):
    with started(db, tmp_path / "scratch") as server:
        greet(server)
        query(server, 1, "trace(count(pb:search('tea')), 'noise')")
        assert answer(server)["rows"] == [1]
        query(server, 2, ENDLESS)
        rest, log = server.communicate(timeout=120)
    assert all(json.loads(line)["id"] == 2 for line in rest.splitlines())
    assert (server.returncode, b"noise" in log, b"Traceback" in log) == (0, True, False)
    assert not list((tmp_path / "scratch").iterdir())


def test_the_time_limit_and_ctrl_c(db, tmp_path):
    with started(db, tmp_path / "scratch", "--timeout", 0.2) as server:
        greet(server)
        query(server, 1, ENDLESS)
        assert "pagebase mcp --timeout" in answer(server)["hint"]
        server.send_signal(signal.SIGINT)
        assert server.wait(timeout=120) == -signal.SIGINT
    assert not list((tmp_path / "scratch").iterdir())


def test_what_is_wrong_is_refused_at_the_start(db):
    with pytest.raises(StoreError, match="no database"):
        db.mcp()
    with pytest.raises(UsageError, match="add --allow-write"):
        db.mcp(allow_private="wiki.internal")
    assert not db.path.exists()
