import doctest
import re

from tests.manual import ROOT, blocks, check_console, page


def test_the_examples_run(tmp_path, monkeypatch):
    for folder in ("examples", "queries"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    text = page("exporting.md")
    check_console(text)
    session = doctest.DocTestParser().get_doctest(blocks(text, "pycon"), {}, "exporting", None, 0)
    assert doctest.DocTestRunner().run(session) == (0, 3)


def test_the_name_with_a_digest(target):
    target.export([{"Name": 1, "name": 2}])
    assert list(target.rows()[0]) == ["Name", *re.findall(r"`(name_\w+)`", page("exporting.md"))]
