"""What the client does for each segment and each page, when there are very many."""

from pagebase.store import snapshot
from pagebase.store.index.segment import Segment
from tests.loading import indexed, put, run, segment_files, write_site

LITTLE_ADDRESS_SPACE = """
import resource, sys
from pathlib import Path
from pagebase.store.index.segment import Segment
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (1 << 30),) * 2)
"""


def test_the_client_reads_no_column_but_the_roots(cluster, site, monkeypatch):
    read, column = set(), Segment.column
    monkeypatch.setattr(Segment, "column", lambda self, name: read.add(name) or column(self, name))
    site.query("count(//a), //p ! string(.)", cluster=cluster.address)
    assert read == {"roots"}


def test_versions_are_listed_and_described_in_pieces(db, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "_VERSIONS_PER_READ", 3)
    monkeypatch.setattr(snapshot, "_MEMO_VALUES_PER_COLUMN", 4)
    db.add(write_site(tmp_path / "pages", 9), base_url="https://a.test/")
    assert indexed(db) == [f"page {number}" for number in range(9)]
    urls = db.query("collection()[position() < 4] ! pb:url(.), collection() ! pb:url(.)").items
    assert urls == [f"https://a.test/{number:04}.html" for number in (0, 1, 2, *range(9))]


def test_a_file_that_cannot_be_mapped_is_not_taken_for_damaged(db):
    put(db, "https://a.test/", "one")
    [file] = segment_files(db)
    with file.open("ab") as opened:
        opened.truncate(1 << 32)
    done = run("query", db.path, "count(//p)", prelude=LITTLE_ADDRESS_SPACE)
    assert "vm.max_map_count" in done.stderr
    assert segment_files(db) == [file]
