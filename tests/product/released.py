"""Writes a small database in today's format, with a record of all that it holds.

    python -m tests.product.released

Every later version must open each of these whole. Never write one again once it is released.
"""

import hashlib
import json
import shutil
import tempfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pagebase import ChecksFailedError, Database
from tests.manual import ROOT
from tests.sites import crawl, links, serving

FOLDER = Path(__file__).with_name("databases")
SITE = "https://university.example/"
PASSWORD = "only for this test"
PROJECTS = """declare variable $note external := 'none';
for $page in collection('pages')[.//dt = 'Code']
return map {
  'url': pb:url($page), 'name': pb:text($page//h1), 'seen': pb:fetched($page), 'note': $note,
  'numbers': (1, 2.50, 3e0, 123456789012345678901), 'nested': [true(), map { 'a': () }]
}"""
HEADINGS = """<xsl:stylesheet version="3.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/">
    <row><title><xsl:value-of select="(//title)[1]"/></title></row>
  </xsl:template>
</xsl:stylesheet>"""


def fill(db):
    examples = ROOT / "examples"
    db.add(examples / "university", base_url=SITE, at="2025-01-10")
    db.add(examples / "news/site", base_url="https://post.example/", collection="news")
    db.articles(collection="news")
    db.view_save("projects", PROJECTS, key=["url"], description="Research projects")
    db.view_save("headings", HEADINGS, collection="news")
    db.view_run("headings")
    db.view_run("projects")
    db.view_run("projects", variables={"note": "given"})
    db.add(examples / "university-update", base_url=SITE, at="2025-02-10")
    db.remove(f"{SITE}projects/robots.html")
    db.view_correct("projects", f"{SITE}projects/sensors.html", {"name": "Sensors"})
    db.view_run("projects")
    db.view_save("projects", PROJECTS.replace("//h1", "//h6"))
    with suppress(ChecksFailedError):
        db.view_run("projects")
    db.view_save("projects", PROJECTS)
    _write_history(db)
    db.user_add("editor", PASSWORD, role="editor")
    with serving() as site:
        site.routes |= {"/": links("/a", "/b"), "/a": "<p>a", "/b": "<p>b"}
        crawl(db, site.url, collection="crawled", max_pages=2)


def _write_history(db):
    """Deltas on two bases, an older capture, a return to an earlier state, and a removal."""
    text = (ROOT / "examples/university/index.html").read_text()
    url = "https://shop.example/offer.html"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "offer.html")
        for day in [*range(1, 10), *range(11, 40), 10]:
            file.write_text(text.replace("</body>", f"<p>{day % 20}.99</p></body>"))
            at = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=day)
            db.add(file, url=url, at=at, collection="shop")
    db.remove(url)


def contents(db):
    """Each part is a list of rows. A later version may add columns to them."""

    def rows(result):
        return json.loads(result.dumps("json"))

    def digest(content):
        return hashlib.sha256(content).hexdigest()

    versions = rows(db.list(history=True))
    found = {
        "versions": versions,
        "originals": [
            {"sha256": digest(db.get(row["url"], version=row["version"], raw=True))}
            for row in rows(db.list()) + rows(db.list(as_of="2025-01-31"))
        ],
        "old originals": [
            {"sha256": digest(db.get(row["url"], version=row["version"], raw=True))}
            for row in versions
            if row["kind"] != "removed"
        ],
        "trees": [{"sha256": digest(page.xml.encode())} for page in db.query("pb:history()")],
        "articles": rows(db.query("pb:articles('news') ! map { 'title': ?title }")),
        "views": rows(db.view_list()),
        "users": rows(db.user_list()),
    }
    for name in (view["name"] for view in found["views"]):
        runs = found[f"runs of {name}"] = rows(db.view_runs(name))
        found[f"revisions of {name}"] = rows(db.view_revisions(name))
        found[f"corrections of {name}"] = rows(db.view_corrections(name))
        found[f"rows of {name}"] = rows(db.query(f"pb:view('{name}')"))
        for number in (run["run"] for run in runs):
            items = db.view_rows(name, run=number).items
            found[f"run {number} of {name}"] = [{"typed": repr(item)} for item in items]
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        with Database(Path(scratch, "site.pb")) as database:
            fill(database)
            Path(scratch, "contents.json").write_text(json.dumps(contents(database), indent=1))
            name = f"format-{database.info().format}"
        print(shutil.make_archive(str(FOLDER / name), "zip", scratch))
