import base64
import gzip
import socket
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from tests.loading import file_system_state, indexed, paragraphs, run


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.headers)
        status, headers, body = self.server.routes.get(self.path, (404, {}, b"missing"))
        self.send_response(status)
        for name, value in ({"Content-Type": "text/html"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.writelines([body] if isinstance(body, bytes) else body())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.routes, server.requests, server.closing = {}, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_a_page_is_stored_under_its_final_url_with_its_charset(db, server):
    def endless():
        while True:
            yield b"x" * 65536

    body = "<p>Привет".encode("koi8-r")
    headers = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip"}
    server.routes["/old"] = (301, {"Location": "/new#part"}, endless)
    server.routes["/new"] = (200, headers, gzip.compress(body))
    assert db.add(server.url + "/old").added == 1
    [row] = db.list().rows()
    assert (row["url"], row["status"]) == (server.url + "/new", 200)
    assert (indexed(db), db.get(row["url"], raw=True)) == (["Привет"], body)


@pytest.mark.parametrize("status", [404, 410])
def test_a_stored_page_that_is_gone_leaves_the_collection(db, server, status):
    url = server.url + "/a"
    server.routes["/a"] = (200, {}, b"<p>a")
    db.add(url)
    server.routes["/a"] = (status, {}, b"gone")
    report = db.add(url)
    assert (report.removed, report.failed, indexed(db)) == ((url,), (), [])
    assert [str(failure) for failure in db.add(url).failed] == [
        f"{url}: the server answered {status}"
    ]
    assert [row["status"] for row in db.list(history=True)] == [200, status]


def test_a_server_error_leaves_the_last_good_version(db, server):
    server.routes["/a"] = (200, {}, b"<p>a")
    db.add(server.url + "/a")
    server.routes["/a"] = (500, {}, b"<p>oops")
    assert "answered 500" in db.add(server.url + "/a").failed[0].cause
    assert paragraphs(db, history=True) == ["a"]


def test_one_url_that_changes_back_within_a_load(db, server):
    bodies = iter([b"<p>one", b"<p>two", b"<p>one", b"<p>one"])
    server.routes["/"] = (200, {}, lambda: [next(bodies)])
    db.add(server.url)
    report = db.add([server.url] * 3)
    assert (report.changed, report.unchanged) == (2, 1)
    assert (paragraphs(db, history=True), indexed(db)) == (["one", "two", "one"], ["one"])


def test_credentials_are_sent_but_never_stored_or_shown(db, server):
    server.routes["/old"] = (302, {"Location": "/a"}, b"")
    server.routes["/a"] = (200, {}, b"<p>a")
    server.routes["/error"] = (500, {}, b"")
    base = server.url.replace("//", "//me:hunter2@")
    paths = ("/old", "/missing", "/error", "x/")
    result = run("add", db.path, *(base + path for path in paths))
    assert "1 page added, 3 refused" in result.stderr
    assert "hunter2" not in result.stderr
    assert (
        server.requests[1]["Authorization"] == "Basic " + base64.b64encode(b"me:hunter2").decode()
    )
    assert not any(b"hunter2" in (data or b"") for data in file_system_state(db.path).values())


def bomb():
    yield gzip.compress(b" " * (MAX_PAGE_BYTES + 1), 1)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((404, {}, b""), "the server answered 404"),
        ((204, {}, b""), "the server answered 204"),
        ((200, {"Content-Type": "image/png"}, b"PNG"), "it is image/png, not HTML or XML"),
        ((302, {"Location": "/"}, b""), "redirects more than 20 times"),
        ((302, {"Location": "file:///page.html"}, b""), "not http or https"),
        ((200, {"Content-Length": "99"}, b"<p>cut"), "closed before the end"),
        ((200, {"Content-Length": str(2**40)}, b""), "larger than the limit"),
        ((200, {"Content-Encoding": "gzip"}, bomb), "larger than the limit"),
        ((200, {"Content-Encoding": "gzip"}, b"<p>plain"), "not compressed as"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_answer_is_refused_with_its_cause(db, server, answer, cause):
    server.routes["/"] = answer
    [failure] = db.add(server.url).failed
    assert cause in failure.cause
    assert len(db.list(history=True)) == 0


@pytest.mark.parametrize(("pause", "cause"), [(60, "no answer within"), (0.001, "too slowly")])
def test_a_slow_server_is_given_up_on(db, server, pause, cause):
    def drip():
        while not server.closing.wait(pause):
            yield b" "

    server.routes["/"] = (200, {}, drip)
    assert cause in db.add(server.url, timeout=0.2).failed[0].cause


def test_a_refused_connection(db):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        [failure] = db.add(f"http://127.0.0.1:{unused.getsockname()[1]}/").failed
    assert failure.cause == "Connection refused"


def test_a_url_in_place_of_a_database(server):
    server.routes["/"] = (200, {}, b"<h1>Hello")
    assert run("query", server.url, "//h1/string()").stdout == b"Hello\n"


@pytest.mark.parametrize(
    ("start", "drop"),
    [
        (b"HTTP/1.1 200 OK\r\nX-Long: ", b"x"),
        (b"", b"HTTP/1.1 100 Continue\r\n\r\n"),
        (b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n", b"0"),
        (b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n\x1f\x8b\x08\x08\0\0\0\0\0\0", b"x"),
    ],
    ids=["header", "interim answers", "chunk size", "gzip name"],
)
def test_an_answer_that_trickles_without_a_body_is_given_up_on(db, monkeypatch, start, drop):
    monkeypatch.setattr("pagebase.ingest.fetching.time_limit._TIMEOUTS_PER_ANSWER", 0.01)
    over = threading.Event()

    def drip(listener):
        with listener.accept()[0] as connection, suppress(ConnectionError):
            connection.sendall(start)
            while not over.wait(0.01):
                connection.sendall(drop)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=(listener,), daemon=True).start()
        report = db.add(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    over.set()
    assert "too slowly" in report.failed[0].cause
