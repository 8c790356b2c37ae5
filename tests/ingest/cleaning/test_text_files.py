import random

import pytest

from pagebase.errors import UsageError
from pagebase.text_files import checked_text, decode_text

QUERY = '//p[. = "Crème brûlée à 5 €"]\n'


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_text_reads_the_same_however_it_was_saved(codec, line_break, caplog):
    content = QUERY.replace("\n", line_break).encode(codec)
    assert checked_text(content, "the query") == decode_text(content) == QUERY
    assert ("read the query as windows-1252, a guess" in caplog.text) == (codec == "cp1252")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (random.Random(1).randbytes(500), "binary data"),
        ("é é".encode()[:-1], "byte 4 is not utf-8"),
        (b"caf\xc3\xa9 caf\xc3 x", "byte 10 is not utf-8"),
    ],
    ids=["binary", "cut", "lost"],
)
def test_what_is_not_text_is_refused(content, cause):
    with pytest.raises(UsageError, match=cause):
        checked_text(content, "the query")


@pytest.mark.parametrize("text", ["", "BM", "GIF89a", "# coding: koi8-r\né", "+AGE-", "a\x1bb"])
def test_utf8_is_never_taken_for_something_else(text, caplog):
    assert checked_text(text.encode(), "the query") == text
    assert not caplog.text


@pytest.mark.parametrize(
    "text",
    ["café or café", QUERY, "Привет, мир", "東京都の天気は晴れのち曇りです", "“Tea” — £5 😀 née"],
)
def test_utf8_that_lost_any_one_byte_keeps_its_other_characters(text):
    content = f"<p>{text}</p>".encode()
    for at in range(len(content)):
        damaged = content[:at] + content[at + 1 :]
        assert decode_text(damaged) == damaged.decode(errors="replace")


def test_windows_1252_that_forms_a_utf8_character_by_chance_is_not_utf8():
    text = "Sie sagte „groß“, und das Café war schön."
    assert decode_text(text.encode("cp1252")) == text
