"""Answers as bytes on the wire, for both `add` and `crawl`."""

import gzip
import socketserver
import threading
import zlib

import brotli
import pytest
import zstandard

from tests.loading import indexed
from tests.sites import crawl

PAGE = b"<html><p>new</p>" + bytes(range(48, 58)) * 30 + b"</html>"
HEAD = b'HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nETag: "new"\r\nConnection: close\r\n'
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n"
CODINGS = {
    "gzip": gzip.compress,
    "deflate": zlib.compress,
    "br": brotli.compress,
    "zstd": zstandard.compress,
}


def sized(body, head=HEAD):
    return head + b"Content-Length: %d\r\n\r\n" % len(body) + body


def chunk(body):
    return b"%04x\r\n%s\r\n" % (len(body), body)


def coded(coding):
    return HEAD + b"Content-Encoding: %s\r\n" % coding.encode()


OLD = sized(b"<p>old", HEAD.replace(b"new", b"old"))
RETRIED = {
    **{
        f"cut {name}": (coded(name) + b"\r\n" + compress(PAGE)[:-9], "ends before the end")
        for name, compress in CODINGS.items()
    },
    "cut gzip of a true length": (sized(gzip.compress(PAGE)[:30], coded("gzip")), "ends before"),
    "nothing": (b"", "closed before"),
    "cut status": (HEAD[:12], "closed before"),
    "cut header": (HEAD[:-5], "closed before"),
    "no end of headers": (HEAD, "closed before"),
    "only an interim answer": (b"HTTP/1.1 103 Early Hints\r\n\r\n", "closed before"),
    "short body": (sized(PAGE)[:-1], "closed before"),
    "cut chunk": (CHUNKED + chunk(PAGE)[:40], "closed before"),
    "no last chunk": (CHUNKED + chunk(PAGE), "closed before"),
    "cut chunk size": (CHUNKED + chunk(PAGE) + b"00", "closed before"),
    "bad chunk size": (CHUNKED + chunk(PAGE) + b"<p>\r\n", "no valid size"),
    "chunk size too large": (CHUNKED + b"5\r\n<p>a\r\n10\r\n" + PAGE[:16], "no valid size"),
    "not HTTP": (PAGE + b"\r\n", "not valid HTTP"),
}
REFUSED = {
    "empty": (sized(b""), "empty page"),
    "blank": (sized(b"\xef\xbb\xbf\r\n"), "empty page"),
    "empty until closed": (HEAD + b"\r\n", "empty page"),
    "empty of no type": (sized(b"", HEAD.replace(b"Content-Type", b"X")), "empty page"),
    "empty gzip": (sized(gzip.compress(b""), coded("gzip")), "empty page"),
    **{
        str(status): (sized(PAGE, HEAD.replace(b"200", b"%d" % status)), f"answered {status}")
        for status in (202, 205, 206, 226)
    },
}
WHOLE = {
    **{name: coded(name) + b"\r\n" + compress(PAGE) for name, compress in CODINGS.items()},
    "interim answers": b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n"
    b"HTTP/1.1 100 Continue\r\n\r\nHTTP/1.1 102 Processing\r\n\r\n" + sized(PAGE),
    "no line after the last chunk": CHUNKED + chunk(PAGE) + b"0\r\n",
    "gzip for the transfer": CHUNKED.replace(b"chunked", b"gzip, chunked")
    + chunk(gzip.compress(PAGE))
    + b"0\r\n\r\n",
    "a line that is no header": CHUNKED.replace(b"ETag", b"PHP warning\r\nETag")
    + chunk(PAGE)
    + b"0\r\n\r\n",
    "bare line feeds": sized(PAGE).replace(b"\r\n", b"\n"),
}


class Wire(socketserver.StreamRequestHandler):
    """Sends the server's answers in turn, and the last one from then on."""

    def handle(self):
        request = b"".join(iter(lambda: self.rfile.readline().rstrip(b"\r\n"), b""))
        self.server.requests.append(request)
        answers = self.server.answers
        self.wfile.write(answers.pop(0) if answers[1:] else answers[0])


@pytest.fixture
def wire(monkeypatch):
    monkeypatch.setattr("pagebase.ingest.fetching.download._SECONDS_BEFORE_RETRIES", (0, 0))
    monkeypatch.setattr("pagebase.ingest.crawl.politeness._FIRST_BACKOFF_SECONDS", 0)
    with socketserver.TCPServer(("127.0.0.1", 0), Wire) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_address[1]}/"
        threading.Thread(target=server.serve_forever, args=(0.005,)).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["add", "crawl"])
def load(request, db, wire):
    def load(*answers):
        wire.answers = list(answers)
        if request.param == "add":
            return db.add(wire.url)
        return crawl(db, wire.url, retries=2, ignore_robots=True)

    return load


@pytest.mark.parametrize("case", RETRIED | REFUSED)
def test_a_broken_answer_leaves_the_good_page_and_no_etag(db, wire, load, case):
    answer, cause = (RETRIED | REFUSED)[case]
    load(OLD)
    assert cause in load(answer).failed[0].cause
    assert len(wire.requests) == (4 if case in RETRIED else 2)
    assert indexed(db) == ["old"]
    assert load(sized(PAGE)).changed == 1
    assert b'"new"' not in wire.requests[-1]


def test_a_retry_brings_the_page(db, load):
    assert load(CHUNKED + b"zz\r\n", HEAD, sized(PAGE)).failed == ()
    assert indexed(db) == ["new"]


@pytest.mark.parametrize("case", WHOLE)
def test_a_whole_answer_is_stored_whole(db, wire, load, case):
    assert load(WHOLE[case]).failed == ()
    assert db.get(wire.url, raw=True) == PAGE


@pytest.mark.parametrize(("body", "is_kept"), [(PAGE, True), (PAGE[:40], False)])
def test_the_etag_of_a_body_without_a_marked_end(db, wire, body, is_kept):
    wire.answers = [HEAD + b"\r\n" + body]
    for _ in range(2):
        crawl(db, wire.url, ignore_robots=True)
    assert (b'"new"' in wire.requests[-1]) == is_kept
