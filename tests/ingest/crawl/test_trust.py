"""Who gets credentials, and which addresses a crawl may be led to."""

import ssl
import subprocess

import pytest

from pagebase import UsageError
from pagebase.ingest.fetching.guard import is_public
from tests.loading import file_system_state, run
from tests.sites import crawl, links, redirect, require_program, serving, stored

SECRET = "hunter2"


def has_secret(request):
    return SECRET in str(request.headers) or "Authorization" in request.headers


@pytest.mark.parametrize("way", ["header", "cookie header", "cookie file", "password"])
def test_a_login_reaches_its_host_alone_and_is_kept_nowhere(db, site, other, tmp_path, way):
    jar = tmp_path / "cookies.txt"
    jar.write_bytes(f"\ufeff#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t{SECRET}\r\n".encode())
    arguments = {
        "header": [site.url, "--header", f"X-Key: {SECRET}"],
        "cookie header": [site.url, "--header", f"Cookie: id={SECRET}"],
        "cookie file": [site.url, "--cookies", jar],
        "password": [site.url.replace("//", f"//me:{SECRET}@")],
    }[way]
    home = (200, {"Set-Cookie": "more=1"}, links("a", "away", "error", other.url + "/y"))
    site.routes |= {
        "/": lambda it: home if has_secret(it) else 401,
        "/a": lambda it: "<p>a" if has_secret(it) and "more=1" in it.headers["Cookie"] else 401,
        "/away": redirect(other.url + "/x"),
        "/error": 400,
    }
    other.routes |= {"/x": "<p>x", "/y": "<p>y"}
    result = run("crawl", db.path, *arguments, "--delay", "0", "--allow-host", "127.0.0.2")
    assert "4 pages stored, 0 unchanged, 1 failed" in result.stderr
    assert SECRET not in result.stderr
    assert not any(map(has_secret, other.requests))
    assert not any(SECRET.encode() in (it or b"") for it in file_system_state(db.path).values())


def test_a_header_stays_off_other_ports_and_a_cookie_off_subdomains(db, site, names, tmp_path):
    names |= dict.fromkeys(("shop.test", "sub.shop.test"), "127.0.0.1")
    jar = tmp_path / "cookies.txt"
    jar.write_text("shop.test\tFALSE\t/\tFALSE\t0\town\t1\n.shop.test\tTRUE\t/\tFALSE\t0\tall\t1\n")
    with serving() as second:
        hosts = (f"http://{name}:{second.server_port}/" for name in names)
        site.routes["/"] = links(*hosts)
        header = {"X-Key": SECRET, "User-Agent": "mine"}
        start = f"http://shop.test:{site.server_port}"
        crawl(db, start, header=header, cookies=jar, allow_host="*shop.test")
    assert not any(map(has_secret, second.requests))
    assert {it.headers["User-Agent"] for it in second.requests} == {"mine"}
    below = [it for it in second.requests if it.headers["Host"].startswith("sub.")]
    assert {it.headers["Cookie"] for it in below} == {"all=1"}


def test_https_checks_the_name_and_sends_secure_cookies(db, names, tmp_path, monkeypatch):
    require_program("openssl")
    names |= dict.fromkeys(("localhost", "wrong.test"), "127.0.0.1")
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key"
    named = "-out certificate -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(f"{make} {named}".split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "certificate"))
    (jar := tmp_path / "cookies.txt").write_text(f"localhost\tFALSE\t/\tTRUE\t0\tid\t{SECRET}")
    with serving(tls=tls) as site:
        site.routes["/"] = lambda it: "<p>in" if has_secret(it) else 401
        assert crawl(db, f"https://localhost:{site.server_port}", cookies=jar).added == 1
        [failure] = crawl(db, f"https://wrong.test:{site.server_port}").failed
    assert "certificate" in failure.cause


def test_a_bad_cookie_file_is_refused_without_quoting_it(db, site, tmp_path):
    (tmp_path / "cookies.json").write_text(f'[{{"value": "{SECRET}"}}]')
    with pytest.raises(UsageError, match=r"line 1 .* cookies\.txt format") as raised:
        crawl(db, site.url, cookies=tmp_path / "cookies.json")
    assert SECRET not in str(raised.value)


def test_which_addresses_are_public():
    """This only classifies text; nothing is asked."""
    private = (
        "127.0.0.1 10.0.0.1 192.168.0.1 169.254.0.1 100.64.0.1 0.0.0.0 224.0.0.1 ::1 :: fd00::1"
    )
    disguised = "fe80::1 fec0::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: ::10.0.0.1"
    assert not any(map(is_public, f"{private} {disguised}".split()))
    assert all(map(is_public, ["11.0.0.1", "2600::1", "::ffff:11.0.0.1", "64:ff9b::b00:1"]))


def test_a_public_site_cannot_lead_to_a_private_address(db, public_site, other, names):
    names["inner.test"] = "127.0.0.2"
    by_name, as_number = (f"http://{it}:{other.server_port}" for it in ("inner.test", 0x7F000002))
    public_site.routes |= {"/": links(by_name, as_number, "r"), "/r": redirect(other.url + "/x")}
    report = crawl(db, public_site.url, allow_host="*")
    assert (report.skipped, other.requests) == ({"at a private address": 3}, [])
    assert stored(db, public_site) == ["/"]


def test_robots_cannot_lead_there_either(db, public_site, other):
    public_site.routes["/robots.txt"] = redirect(other.url)
    assert "private address" in crawl(db, public_site.url).failed[0].cause
    assert other.requests == []


def test_a_name_that_turns_private_is_not_asked(db, public_site, other, names):
    answers = iter(["127.0.0.1"])
    names["shop.test"] = lambda: next(answers, "127.0.0.2")
    [failure] = crawl(db, f"http://shop.test:{other.server_port}").failed
    assert ("private address" in failure.cause, other.requests) == (True, [])


def test_a_proxy_is_used_but_not_for_a_private_address(db, public_site, other, names, monkeypatch):
    names |= {"shop.test": "127.0.0.1", "inner.test": "127.0.0.2"}
    monkeypatch.setenv("http_proxy", other.url)
    monkeypatch.setenv("no_proxy", "unused.test")
    other.routes["http://shop.test/"] = links("http://inner.test/")
    report = crawl(db, "http://shop.test/", allow_host="inner.test")
    assert (report.added, report.skipped) == (1, {"at a private address": 1})
    assert other.asked() == ["http://shop.test/", "http://shop.test/robots.txt"]


def test_netrc_gives_a_login_only_to_a_host_that_it_names(db, site, other, tmp_path, monkeypatch):
    file = tmp_path / "netrc"
    file.write_text(f"machine 127.0.0.1 login a password b\ndefault login me password {SECRET}\n")
    monkeypatch.setenv("NETRC", str(file))
    site.routes["/"] = redirect(other.url)
    crawl(db, site.url, allow_host="127.0.0.2")
    assert site.requests[-1].headers["Authorization"] == "Basic YTpi"
    assert {has_secret(request) for request in other.requests} == {False}


@pytest.mark.parametrize(
    "login", [f"http://me:{SECRET}/x", f"http://me:x/{SECRET}", f"me:{SECRET}"]
)
def test_a_mistyped_url_is_shown_without_its_password(db, login):
    with pytest.raises(UsageError, match=r"127\.0\.0\.1") as raised:
        crawl(db, f"{login}@127.0.0.1/")
    assert SECRET not in str(raised.value)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_cookies_file_gives_its_cookies_or_says_that_it_has_none(db, site, tmp_path, newline):
    jar = tmp_path / "cookies.txt"
    jar.write_bytes(f"# Cookies{newline}127.0.0.1\tFALSE\t/\tFALSE\t0\tid \t7{newline}".encode())
    crawl(db, site.url, cookies=jar)
    assert site.requests[-1].headers["Cookie"] == "id=7"
    jar.write_text("# Cookies")
    with pytest.raises(UsageError, match="has no cookies"):
        crawl(db, site.url, cookies=jar)
