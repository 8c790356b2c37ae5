"""Small sites and real processes, for the tests of the store, loading and the command line."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

# A real load with batches so small that a few hundred pages take many, on two workers.
SMALL_BATCHES = """
import pagebase.ingest.loader as loader
loader._share_out = lambda *sizes: (2, 20_000)
"""
COMMAND_LINE = "from pagebase.cli import main; main()"


def write_site(folder, count, mark="page", padding=0):
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        filler = "".join(f"<i>{number * 7919 + n}</i>" for n in range(padding))
        (folder / f"{number:04}.html").write_text(f"<p>{mark} {number}</p>{filler}")
    return folder


def put(db, url, text, **options):
    """Adds one page with one paragraph."""
    file = db.path.parent / "put.html"
    file.write_text(f"<p>{text}</p>")
    return db.add(file, url=url, **options)


def paragraphs(db, **view):
    """The first paragraph of each current page, from the catalog."""
    return [
        re.search(rb"<p>(.*?)</p>", db.get(row["url"], version=row["version"]))[1].decode()
        for row in db.list(**view)
    ]


def indexed(db, **view):
    """The same, from the index."""
    return list(db.query("collection()//p/string()", engine="columns", **view))


def segment_files(db):
    return sorted((db.path / "segments").iterdir())


def start(*arguments, prelude="", **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    script = f"{prelude}\n{COMMAND_LINE}"
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], **options)


def run(*arguments, input=b"", **options):
    with start(*arguments, stdin=subprocess.PIPE, **options) as process:
        out, err = process.communicate(input, timeout=120)
    assert b"Traceback" not in err, err.decode()
    return subprocess.CompletedProcess(arguments, process.returncode, out, err.decode())


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return value


def children_of(pid):
    listing = subprocess.run(["ps", "-A", "-o", "pid=,ppid="], capture_output=True, check=True)
    pairs = (map(int, line.split()) for line in listing.stdout.splitlines())
    return [child for child, parent in pairs if parent == pid]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")


def file_system_state(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def respecting_permissions():
    """A prelude that drops capabilities, so that even root cannot write to read-only files."""
    if os.geteuid() != 0:
        return ""
    return (
        "import ctypes; words = ctypes.c_uint32 * 6\n"
        "assert ctypes.CDLL(None).capset(words(0x20080522), words()) == 0"
    )
