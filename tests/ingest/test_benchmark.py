from click.testing import CliRunner

from benchmarks.ingest.__main__ import main


def test_the_split_section_loads_what_it_writes():
    result = CliRunner().invoke(main, ["--section", "split", "--megabytes", "1"])
    assert result.exit_code == 0, result.output
    assert "| 1 MB |" in result.output
