import subprocess
import sys
from pathlib import Path

from benchmarks.measuring import CappedError, Run
from benchmarks.race import race
from benchmarks.tables import race_table

ROOT = Path(__file__).resolve().parents[2]


def test_a_small_benchmark_runs_from_end_to_end(tmp_path):
    (tmp_path / "10-count.xq").write_text("count(collection('pages')//a[@href])")
    options = ["--corpus", "examples/university", "--queries", tmp_path, "--runs", "1"]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks", *options, "--peer", "saxon", "--peer", "lxml"],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
    )
    assert done.returncode == 0, done.stderr
    warm, cold = (line for line in done.stdout.splitlines() if line.startswith("| 10-count"))
    assert warm.count("×") == 2 and warm.endswith("| Saxon |")
    assert cold.endswith("| nothing |")


def test_a_different_answer_is_not_timed_and_a_capped_peer_gives_a_bound():
    def capped(_):
        raise CappedError

    contestants = {
        "pagebase": lambda _: Run("<a b='>'/>\n", 2.0),
        "slow": capped,
        "same": lambda _: Run("<a b='&gt;'/>", 8.0),
        "wrong": lambda _: Run("<a/>", 1.0),
    }
    result = race(Path("q.xq"), contestants, runs=3, warm=True)
    assert race_table([result], ["slow", "same", "wrong"]).splitlines()[2] == (
        "| q | 2.00 s | capped at 60 s | > 30.0× | 8.00 s | 4.0× | different answer |  | same |"
    )
