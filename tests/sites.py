"""Real HTTP servers on loopback, for the tests of crawling and of archives."""

import shutil
import threading
import time
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from tests.requirements import absent


class Seen(NamedTuple):
    method: str
    path: str
    headers: object
    body: bytes
    time: float


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Seen(self.command, self.path, self.headers, sent, time.monotonic())
        site.requests.append(request)
        site.clients.add(self.client_address)
        answer = site.routes.get(
            self.path, site.routes.get(self.path.partition("?")[0] + "?*", 404)
        )
        answer = answer(request) if callable(answer) else answer
        if answer is None:
            self.close_connection = True
            return
        if not isinstance(answer, tuple):
            answer = (answer, {}, "") if isinstance(answer, int) else (200, {}, answer)
        status, headers, body = answer
        body = body.encode() if isinstance(body, str) else body
        headers = {"Content-Type": "text/html", "ETag": f'"{zlib.crc32(body)}"'} | headers
        if status == 200 and self.headers.get("If-None-Match", "") == headers["ETag"]:
            status, body = 304, b""
        if status == 200:
            site.bodies.append(self.path)
        if "Transfer-Encoding" in headers:
            body = b"".join(b"%x\r\n%s\r\n" % (len(it), it) for it in (body[:5], body[5:], b""))
        else:
            headers["Content-Length"] = str(len(body))
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                if value is not None:
                    self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """A route gives a body, a status, (status, headers, body), or None to hang up; or it is a
    function from the request to one of those. `/path?*` answers any query."""

    request_queue_size = 64

    def __init__(self, address):
        super().__init__((address, 0), Handler)
        self.routes, self.requests, self.bodies, self.clients = {}, [], [], set()
        self.url = f"http://{address}:{self.server_port}"

    def asked(self):
        """The paths asked for since the last call, but for robots.txt."""
        paths = [request.path for request in self.requests if request.path != "/robots.txt"]
        self.requests.clear()
        return sorted(paths)


@contextmanager
def serving(address="127.0.0.1", tls=None):
    with Site(address) as site:
        if tls:
            site.socket = tls.wrap_socket(site.socket, server_side=True)
        threading.Thread(target=site.serve_forever, args=(0.005,)).start()
        try:
            yield site
        finally:
            site.shutdown()


def links(*targets):
    return "".join(f'<a href="{target}">link</a>' for target in targets)


def redirect(target, status=302, **headers):
    return status, {"Location": target, **headers}, ""


def crawl(db, *urls, **options):
    return db.crawl(*urls, **{"delay": 0, "retries": 0} | options)


def stored(db, site, **view):
    """The paths of the current pages, in document order."""
    return [row["url"].removeprefix(site.url) for row in db.list(**view)]


def require_program(name):
    if not shutil.which(name):
        absent(f"{name} is not installed")
