import shutil

import pytest

from pagebase import UsageError
from tests.ingest.archives.test_archives import record, saved, zipped
from tests.loading import indexed, paragraphs, put, run, write_site
from tests.sites import serving

BASE = "https://site.test/"


@pytest.mark.parametrize("options", [{}, {"base_url": BASE}])
def test_pages_without_files_are_counted_and_pruned_with_their_history(db, tmp_path, options):
    site = write_site(tmp_path / "my site", 3)
    write_site(site / "sub", 1, mark="sub")
    db.add(site, at="2024-01-01", **options)
    (site / "0000.html").unlink()
    shutil.rmtree(site / "sub")
    (site / "0001.html").write_bytes(b"")
    report = db.add(site, **options)
    assert (len(report.missing), report.removed, len(db.list())) == (2, (), 4)
    assert len(db.add(site, prune=True, match="sub", **options).removed) == 1
    assert db.add(site, prune=True, **options).removed == report.missing[:1]
    assert indexed(db) == ["page 1", "page 2"]
    assert len(indexed(db, as_of="2024-01-02")) == 4
    assert db.add(site, **options).missing == ()


def test_pages_from_elsewhere_are_never_pruned(db, tmp_path):
    with serving() as server:
        server.routes |= {"/0000.html": "<p>page 0</p>", "/web.html": "<p>web</p>"}
        base, site = server.url + "/", write_site(tmp_path / "site", 3)
        db.add(site, base_url=base)
        db.add(site, base_url=BASE)
        db.add(site, base_url=base, collection="other")
        db.add(base + "0000.html", base + "web.html")
    put(db, base + "0001.html", "by hand")
    db.add(saved(site, "saved.html", b"<p>saved"), url=base + "saved")
    db.add(saved(site, "a.zip", zipped({"z.html": b"<p>zipped"})), base_url=base)
    db.add(write_site(tmp_path / "site2" / "x", 1).parent, base_url=base)
    shutil.rmtree(tmp_path / "site2")
    for file in site.iterdir():
        file.unlink()
    assert db.add(site, base_url=base, prune=True).removed == (base + "0002.html",)


def test_the_pages_of_an_archive_or_a_split_file_go_with_it(db, tmp_path):
    (site := tmp_path / "site").mkdir()
    warc = saved(site, "a.warc", record("a", 1, b"<p>a</p>"))
    db.add(site, saved(site, "a.zip", zipped({"z.html": b"<p>z</p>"})))
    db.add(xml := saved(site, "a.xml", b"<a><p>1</p><p>2</p></a>"), split="p")
    assert db.add(site, prune=True, split="p").removed == ()
    warc.unlink(), xml.unlink()
    assert (len(db.add(site, prune=True).removed), paragraphs(db)) == (3, ["z"])


def test_a_file_url_tells_the_file_where_none_is_noted(db, tmp_path):
    site = write_site(tmp_path / "a site", 2)
    db.add(site)
    with db._store.catalog.writing() as connection:
        connection.execute("UPDATE versions SET file = NULL")
    (site / "0001.html").unlink()
    assert db.add(site, prune=True).removed == ((site / "0001.html").as_uri(),)


def test_the_command(db, tmp_path):
    db.add(site := write_site(tmp_path / "site", 3))
    (site / "0000.html").unlink()
    assert "1 stored page has no file any more: --prune" in run("add", db.path, site).stderr
    assert "2 unchanged, 1 removed" in run("add", db.path, site, "--prune").stderr
    with pytest.raises(UsageError, match="no folder"):
        db.add(site / "0001.html", prune=True)
