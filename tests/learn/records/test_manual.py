"""The examples in docs/records.md."""

import pagebase
from tests import manual


def test_the_examples_print_what_is_shown(tmp_path, monkeypatch):
    text = manual.page("records.md")
    monkeypatch.chdir(tmp_path)
    for name, language in (("tea.html", "html"), ("tea.toml", "toml")):
        (tmp_path / name).write_text(manual.blocks(text, language), encoding="utf-8")
    manual.check_console(text)
    names = {"pagebase": pagebase}
    exec(manual.blocks(text, "python"), names)
    assert [row["title"] for row in names["rows"]] == ["Sencha", "Matcha", "Assam"]
