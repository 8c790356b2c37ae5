"""The tutorial's commands, in order, against a copy of the example site on loopback."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import openpyxl
import pytest

from tests.manual import ROOT, blocks, check_console, page


@pytest.fixture
def address(tmp_path, monkeypatch):
    """What the first step sets up, on a free port."""
    site = tmp_path / "tutorial" / "site"
    shutil.copytree(ROOT / "examples" / "university", site)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(site.parent)
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_commands_print_what_is_shown_and_fill_the_spreadsheet(address, tmp_path):
    text = page("tutorial.md").replace("127.0.0.1:8000", address)
    text = text.replace("crawl site.pb", "crawl site.pb --delay 0")
    text = text.replace("<source ", '<source delay="0" ')
    (tmp_path / "tutorial/funds.xq").write_text(blocks(text, "xquery"))
    (tmp_path / "tutorial/job.xml").write_text(blocks(text, "xml"))
    until_the_mending, mending = text.split("The run failed its checks")

    for part in (until_the_mending, mending):
        check_console(part)
        assert list(openpyxl.load_workbook("funds.xlsx").active.values) == [
            ("code", "name", "funds"),
            ("CS-101", "Web Archives", 500_000),
            ("CS-102", "Verified Compilers", 1_250_000),
            ("CS-103", "Field Robots", 350_500),
            ("PH-201", "Quantum Sensors", 2_045_000),
        ]
