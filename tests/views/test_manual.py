import shutil

from tests.manual import ROOT, blocks, check_console, page


def test_the_examples_print_what_the_manual_shows(tmp_path, monkeypatch):
    text = page("views.md")
    shutil.copytree(ROOT / "examples" / "university", tmp_path / "examples" / "university")
    (tmp_path / "projects.xq").write_text(blocks(text, "xquery"))
    (tmp_path / "codes.xsl").write_text(blocks(text, "xml"))
    monkeypatch.chdir(tmp_path)
    check_console(text)
