from tests.manual import blocks, check_console, page


def test_the_examples_print_what_the_page_shows(tmp_path, monkeypatch):
    text = page("articles.md")
    (tmp_path / "bridge.html").write_text(blocks(text, "html"), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    check_console(text)
