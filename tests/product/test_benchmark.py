import subprocess
import sys
import tarfile
from xml.etree import ElementTree

import pytest

from benchmarks import xmark
from benchmarks.measuring import CappedError, Run
from benchmarks.memory import run_watched
from benchmarks.race import Race, race
from benchmarks.tables import overall, race_table
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source
from tests.manual import ROOT


def test_a_small_benchmark_runs_from_end_to_end(tmp_path):
    (tmp_path / "10-count.xq").write_text("count(collection('pages')//a[@href])")
    (tmp_path / "more").mkdir()
    with tarfile.open(tmp_path / "shops.tar", "w") as archive:
        archive.add(ROOT / "examples/university", "pages")
    (tmp_path / "more/links.xq").write_text("collection('pages')//a ! (pb:link(.), pb:text(.))")
    options = ["--corpus", "examples/university", "--queries", tmp_path, "--runs", "1"]
    options += ["--queries", tmp_path / "more", "--chart", tmp_path / "chart.svg", "--copies", "2"]
    options += ["--data-set", tmp_path / "shops.tar"]
    for section in ("load", "disk", "warm", "cold", "update", "small", "scale"):
        options += ["--section", section]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", *options, "--peer", "saxon", "--peer", "lxml"],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr

    def rows(start):
        return [line for line in done.stdout.splitlines() if line.startswith(f"| {start}")]

    warm, cold, small = rows("10-count")
    assert warm.count("×") == 2 and warm.endswith("| Saxon |")
    assert cold.endswith("| nothing |")
    assert small.endswith("| lxml |")
    assert rows("links")[0].endswith("| Saxon |")
    assert len(rows("**Geometric mean**")) == 5
    assert done.stdout.count("### shops") == 2 and len(rows("pagebase |")) == 4
    assert "Columns ran 1 of 1 (100%)." in done.stdout
    assert len(rows("Replacing one page")) == len(rows("Writing every link")) == 2
    dots = ElementTree.parse(tmp_path / "chart.svg").iterfind("{*}circle/{*}title")
    assert sorted(dot.text.partition(":")[0] for dot in dots) == [*["10-count"] * 3, "links"]


def test_the_xmark_queries_read_the_stored_document(data_set, db, tmp_path):
    data_set("qt3")  # Skips where the suite is absent.
    document, queries = xmark.unpack(ROOT.parent / "shared/data/qt3.tar.xz", tmp_path)
    db.add(document)
    assert [query.stem for query in queries] == [f"Q{number}" for number in range(1, 21)]
    assert db.query(file=queries[0]).dumps("text").strip() == "Seongtaek Mattern"


def test_private_memory_counts_the_children_and_no_mapped_file(tmp_path):
    (file := tmp_path / "mapped").write_bytes(bytes(200_000_000))
    child = f"""if True:
        import mmap, time
        mapped = mmap.mmap((file := open({str(file)!r})).fileno(), 0, access=mmap.ACCESS_READ)
        mapped.find(b"x")
        held = b"x" * 100_000_000
        time.sleep(0.5)
    """
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    assert 100e6 < run_watched([sys.executable, "-c", parent]).peak_bytes < 200e6


@pytest.mark.parametrize(
    "query", sorted(ROOT.glob("benchmarks/queries/*/*.xq")), ids=lambda q: q.stem
)
def test_each_benchmark_query_parses_and_says_what_it_is_for(query):
    text = query.read_text(encoding="utf-8")
    assert parse(Source(text)).body is not None
    assert text.startswith("(: ") and "collection('pages')" in text


def test_the_mean_of_several_folders_counts_the_queries_that_basex_wins():
    races = [
        Race("quick", False, seconds={"pagebase": 1.0, "BaseX": 32.0}),
        Race("slow", False, seconds={"pagebase": 2.0, "BaseX": 1.0}),
    ]
    assert overall(races, ["Saxon", "BaseX"]).splitlines()[2:] == [
        "| BaseX | 4.0× |",
        "",
        "Slower than BaseX: 1 of 2 (slow).",
    ]


def test_a_different_answer_is_not_timed_and_a_capped_peer_gives_a_bound(tmp_path):
    def capped(_):
        raise CappedError

    contestants = {
        "pagebase": lambda _: Run("<a b='>'/>\n", 2.0),
        "slow": capped,
        "same": lambda _: Run("<a b='&gt;'/>", 8.0),
        "wrong": lambda _: Run("<a/>", 1.0),
    }
    (query := tmp_path / "q.xq").write_text("<a/>")
    result = race(query, contestants, runs=3, warm=True)
    assert race_table([result], ["slow", "same", "wrong"]).splitlines()[2] == (
        "| q | 2.00 s | capped at 60 s | > 30.0× | 8.00 s | 4.0× | different answer |  | same |"
    )
