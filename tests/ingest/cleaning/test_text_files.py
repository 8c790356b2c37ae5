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
    ],
    ids=["binary", "cut"],
)
def test_what_is_not_text_is_refused(content, cause):
    with pytest.raises(UsageError, match=cause):
        checked_text(content, "the query")


@pytest.mark.parametrize("text", ["", "BM", "GIF89a", "# coding: koi8-r\né", "+AGE-", "a\x1bb"])
def test_utf8_is_never_taken_for_something_else(text, caplog):
    assert checked_text(text.encode(), "the query") == text
    assert not caplog.text
