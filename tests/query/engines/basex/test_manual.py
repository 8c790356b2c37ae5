"""The commands in docs/basex.md, with the test server's address."""

import re
import shlex
import subprocess
import sys

from tests.manual import ROOT


def test_the_commands_run(address, server, tmp_path, monkeypatch):
    server.ask("db:create('library', <book/>, 'poetry/a.xml')")
    for folder in ("examples", "queries"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    manual = (ROOT / "docs/basex.md").read_text("utf-8").replace("localhost:1984", address.server)
    outputs = []
    for command in re.findall(r"(?m)^pagebase ([a-z]+ \w+\.pb.*)", manual):
        arguments = [sys.executable, "-m", "pagebase", *shlex.split(command)]
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        outputs.append(done.stdout + done.stderr)
    _, first, answer, _, second, loaded = outputs
    assert "10 pages sent" in first
    assert "Chair of Databases" in answer
    assert "1 page sent, 1 deleted, 9 unchanged" in second
    assert "1 page added" in loaded
