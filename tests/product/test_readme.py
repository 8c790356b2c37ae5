"""The README's examples, run in order in a copy of the files that they name."""

import doctest
import shutil

from tests.manual import ROOT, blocks, check_console

README = (ROOT / "README.md").read_text(encoding="utf-8")


def test_the_examples_print_what_the_readme_shows(tmp_path, monkeypatch):
    for folder in ("examples", "queries"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)

    check_console(README)

    session = doctest.DocTestParser().get_doctest(
        blocks(README, "pycon"), {}, "README", "README.md", 0
    )
    failed, attempted = doctest.DocTestRunner().run(session)
    assert attempted and not failed
