"""Downloads one large file from loopback, and takes it through a WARC into a second database.

    python -m benchmarks.files --mib 512

Prints each command's processor time and peak memory.
"""

import argparse
import os
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory


def _handler(mib: int) -> type[BaseHTTPRequestHandler]:
    noise = random.Random(1).randbytes(1 << 20)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            is_file = self.path == "/large.zip"
            pieces = [noise] * mib if is_file else [b"<a href=large.zip>"]
            self.send_response(200)
            self.send_header("Content-Type", "application/zip" if is_file else "text/html")
            self.send_header("Content-Length", str(sum(map(len, pieces))))
            self.end_headers()
            self.wfile.writelines(pieces)

        def log_message(self, *_: object) -> None:
            pass

    return Handler


def _measure(*arguments: object) -> None:
    command = [sys.executable, "-m", "pagebase", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"{arguments[0]} failed")
    peak = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    print(f"{arguments[0]:6} {usage.ru_utime + usage.ru_stime:6.1f} s {peak:5} MiB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=512)
    handler = _handler(parser.parse_args().mib)
    with TemporaryDirectory() as folder, ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        site = f"http://127.0.0.1:{server.server_port}"
        first, warc, second = (Path(folder, name) for name in ("a.pb", "a.warc", "b.pb"))
        _measure("crawl", first, site, "--download", "//a", "--delay", 0)
        _measure("dump", first, warc)
        _measure("add", second, warc, "--assets")
        _measure("get", second, f"{site}/large.zip", "--raw")
        server.shutdown()


if __name__ == "__main__":
    main()
