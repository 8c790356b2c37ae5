"""What the URLs of a kind have in common."""

import re
from collections.abc import Sequence
from os.path import commonprefix

_PARTS = re.compile(r"([/?&=])")
_LAST_WORD = re.compile(r"[^\W_]+\Z")
_FIRST_WORD = re.compile(r"\A[^\W_]+")


def _same_start(texts: Sequence[str]) -> str:
    return commonprefix(list(texts))  # noqa: RUF071 (by characters, on purpose)


def shared_start(urls: Sequence[str]) -> str:
    """It ends between words, unless it is a whole URL."""
    start = _same_start(urls)
    return start if start in urls else _LAST_WORD.sub("", start)


def url_pattern(urls: Sequence[str]) -> str:
    """A pattern that all the URLs match, in which `*` stands for any text."""
    split = [_PARTS.split(url) for url in urls]
    if len(set(map(len, split))) > 1:
        return _with_a_gap(urls)
    return re.sub(r"\*+", "*", "".join(map(_with_a_gap, zip(*split, strict=True))))


def _with_a_gap(texts: Sequence[str]) -> str:
    if len(set(texts)) == 1:
        return texts[0]
    start = shared_start(texts)
    end = _same_start([text[len(start) :][::-1] for text in texts])[::-1]
    return f"{start}*{_FIRST_WORD.sub('', end)}"
