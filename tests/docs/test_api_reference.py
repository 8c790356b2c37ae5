import pagebase
from scripts import api_reference


def test_the_page_is_current():
    written = api_reference.FILE.read_text(encoding="utf-8")
    assert written == api_reference.reference(), "run: python -m scripts.api_reference"


def test_every_public_name_has_a_section():
    text = api_reference.reference()
    assert [name for name in pagebase.__all__ if f"# `{name}`\n" not in text] == []


def test_every_class_and_method_has_a_docstring():
    assert api_reference.undocumented() == []
