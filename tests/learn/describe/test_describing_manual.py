from tests.manual import ROOT, check_console, page


def test_the_examples_print_what_the_page_shows(tmp_path, monkeypatch):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    check_console(page("describing.md"))
