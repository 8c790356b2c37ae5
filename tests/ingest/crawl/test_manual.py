"""The examples of the pages on loading and crawling, against a local site."""

import gzip
import re
import subprocess

import pytest

import pagebase
from tests import manual
from tests.sites import links, require_program

SCRIPTED = "<table id=t></table><script>t.insertRow().insertCell().append('made')</script>"
RESPONSE = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n<p>archived"
WARC = (
    b"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: https://old.test/\r\n"
    b"WARC-Date: 2020-01-01T00:00:00Z\r\nContent-Type: application/http; msgtype=response\r\n"
    b"Content-Length: %d\r\n\r\n%s\r\n\r\n" % (len(RESPONSE), RESPONSE)
)
PRODUCTS = b"<all><product><name>Pot</name><price>120</price></product></all>"


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("loading.md", {"mirrored", "news", "archived", "home"}),
        ("crawling.md", {"home", "cup", "story", "found"}),
        ("rendering.md", {"made"}),
    ],
)
def test_the_examples_store_what_they_say(site, tmp_path, monkeypatch, name, texts):
    require_program("curl" if name == "loading.md" else "chromium")
    monkeypatch.chdir(tmp_path)
    site.routes |= {
        "/": "<p>home",
        "/news": "<p>news",
        "/news/1": "<p>story",
        "/shop": f"<main><ul class=products><li>{links('/cup')}</ul></main>",
        "/cup": "<p id=price>cup",
        "/sitemap.xml": (
            200,
            {"Content-Type": "text/xml"},
            f"<urlset><url><loc>{site.url}/news/1</loc></url></urlset>",
        ),
        "/search": "<form><input name=q><input name=year></form>",
        "/search?*": "<p>found",
        "/app": SCRIPTED,
    }
    (tmp_path / "addresses.txt").write_text(f"{site.url}/news\n")
    (tmp_path / "mirror").mkdir()
    (tmp_path / "mirror/a.html").write_text("<p>mirrored")
    (tmp_path / "crawl.warc.gz").write_bytes(gzip.compress(WARC))
    (tmp_path / "catalogue.xml.gz").write_bytes(gzip.compress(PRODUCTS))

    page = manual.page(name).partition("## Lists that grow")[0]
    page = page.replace("https://example.org", site.url)
    script = re.sub(r"(?m)^pip .*", "", manual.blocks(page, "sh"))
    script = script.replace("crawl site.pb", "crawl site.pb --delay 0")
    subprocess.run(["bash", "-eo", "pipefail", "-c", script], env=manual.environment(), check=True)
    exec(manual.blocks(page, "python"), {"pagebase": pagebase})
    with pagebase.Database("site.pb") as db:
        assert set(db.query("//(p | td)/string()")) == texts
