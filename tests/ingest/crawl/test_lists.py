"""Sitemaps and feeds as sites really write them."""

import gzip

import pytest

from tests.sites import crawl, stored

PAGES = ["/a", "/b?x=1&y=2", "/caf%C3%A9"]
TEXT = "{0}/a\n{0}/b?x=1&y=2\n{0}/café\n"
URLS = "".join(f"<url><loc>{line}</loc></url>" for line in TEXT.split())
ITEMS = "".join(f"<item><itunes:x/><link>{line}</link></item>" for line in TEXT.split())
WARNING = "<br />\n<b>Warning</b>: Undefined variable in <b>feed.php</b> on line <b>3</b><br />\n"


@pytest.fixture(autouse=True)
def pages(site):
    site.routes |= dict.fromkeys(PAGES, "<p>page")


@pytest.mark.parametrize(
    ("text", "content_type"),
    [
        (TEXT, "text/plain"),
        (TEXT, "text/html"),
        (TEXT.strip(), None),
        ("\ufeff\r\n# made nightly\r\n" + TEXT.replace("\n", " \r\n\r\n  "), "text/plain"),
        (TEXT.replace("\n", "\r"), "application/octet-stream"),
        (f"<urlset>{URLS}</urlset>", "application/xml"),
        (f"{WARNING}<?xml version='1.0'?><urlset>{URLS}</urlset>", "text/xml"),
        (f"{WARNING}<rss><channel>{ITEMS}</channel></rss>", "application/rss+xml"),
    ],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_entries_are_followed(db, site, text, content_type, pack):
    site.routes["/list"] = 200, {"Content-Type": content_type}, pack(text.format(site.url).encode())
    for _ in range(2):
        report = crawl(db, site.url + "/list", keep="/html")
        assert (report.failed, stored(db, site)) == ((), PAGES)


def test_an_index_leads_to_a_text_sitemap_whose_entries_a_rule_picks(db, site):
    index = f"<sitemapindex><sitemap><loc>{site.url}/1.txt</loc></sitemap></sitemapindex>"
    site.routes["/"] = 200, {"Content-Type": "text/xml"}, index
    site.routes["/1.txt"] = 200, {"Content-Type": "text/plain"}, TEXT.format(site.url)
    crawl(db, site.url, follow="//*:loc[not(contains(., '?'))]")
    assert stored(db, site) == ["/", "/a", "/caf%C3%A9"]
