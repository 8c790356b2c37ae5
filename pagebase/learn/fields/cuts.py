"""Cuts a value out of a longer text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pagebase.learn.page.reading import fold_spaces
from pagebase.learn.page.writing import literal, regex_for

_TOKEN = re.compile(r"[^\W\d_]+|\d+|\S")
_CJK = "\u2e80-\u9fff\uac00-\ud7af"
_SHAPE_PART = re.compile(r"(?P<number>[0-9]+(?:[.,][0-9]+)*)|(?P<word>[^\W\d_]+)|.")
_LONGEST_DELIMITER = 40


class Cut(NamedTuple):
    """`write` puts the XQuery around an expression, and `apply` does the same to a text."""

    write: Callable[[str], str]
    apply: Callable[[str], str]
    cost: float
    label: str = ""
    """A label that the text must have."""

    def then(self, other: "Cut") -> "Cut":
        return Cut(
            lambda text: other.write(self.write(text)),
            lambda text: other.apply(self.apply(text)),
            self.cost + other.cost,
            self.label or other.label,
        )


WHOLE = Cut(lambda text: text, lambda text: text, 0)


def _after(delimiter: str, cost: float) -> Cut:
    return Cut(
        lambda text: f"substring-after({text}, {literal(delimiter)})",
        lambda text: text.partition(delimiter)[2],
        cost,
        delimiter if re.search(r"\w{2} ?[:：]", delimiter) else "",
    )


def _before(delimiter: str, cost: float) -> Cut:
    return Cut(
        lambda text: f"substring-before({text}, {literal(delimiter)})",
        lambda text: text[: max(0, text.find(delimiter))],
        cost,
    )


def _piece(delimiter: str, place: int, cost: float) -> Cut:
    """Counted from 1, and -1 is the last. A text without the delimiter is one piece."""
    index, position = (-1, "last()") if place < 0 else (place - 1, str(place))
    return Cut(
        lambda text: f"tokenize({text}, {literal(regex_for(delimiter))})[{position}]",
        lambda text: "".join(text.split(delimiter)[index:][:1]),
        cost,
    )


def _group(pattern: str, cost: float) -> Cut:
    """The pattern's first group, and nothing where it does not match."""
    whole = f"^{pattern}.*|.+"
    match = re.compile(whole).match
    return Cut(
        lambda text: f'replace({text}, {literal(whole)}, "$1")',
        lambda text: (found[1] or "") if (found := match(text)) else "",
        cost,
    )


def unless(pattern: str) -> Cut:
    """Leaves nothing of a text that matches."""
    search = re.compile(pattern).search
    return Cut(
        lambda text: f"{text}[not(matches(., {literal(pattern)}))]",
        lambda text: "" if search(text) else text,
        0,
    )


def shape_pattern(
    value: str, number: str = r"\d+(?:[.,]\d+)*", *, keep_words: bool = True
) -> str | None:
    r"""A pattern for values that are written like this one, if it has digits: `\$\d+([.,]\d+)*`."""
    parts = list(_SHAPE_PART.finditer(value))
    if len(parts) > 14 or not any(part["number"] for part in parts):
        return None
    return "".join(
        number
        if part["number"]
        else "[A-Za-z]+"
        if part["word"] and part[0].isascii() and not keep_words
        else regex_for(part[0])
        for part in parts
    )


def _delimiter_cost(delimiter: str) -> float:
    """Words and signs of the template make good delimiters; digits and bare spaces do not."""
    if delimiter.isspace():
        return 1.2
    return 1.5 * any(c.isdigit() for c in delimiter) + 0.3 * (delimiter in ("-", ".", "/"))


def _left_cuts(prefix: str) -> Iterator[Cut]:
    if not prefix:
        yield WHOLE
        return
    starts = [token.start() for token in _TOKEN.finditer(prefix)][::-1]
    delimiters: dict[str, float] = {}
    for count, start in enumerate(starts[:5]):
        if len(delimiter := prefix[start:]) > _LONGEST_DELIMITER:
            break
        is_sign = not any(c.isalnum() for c in delimiter)
        cost = 0.3 + 0.1 * count + 0.5 * is_sign - 0.2 * (start == 0 and not is_sign)
        if delimiter.rstrip()[-1] in ":：":
            delimiter = delimiter.rstrip()
        elif start and prefix[start - 1] == " " and (is_sign or count == 0):
            delimiter = f" {delimiter}"
        delimiters[delimiter] = cost + _delimiter_cost(delimiter)
    if re.search(f"[{_CJK}]$", prefix):
        delimiters.setdefault(prefix[-1], 0.9)
    if prefix.endswith(" "):
        delimiters[" "] = 1.6
    for count, (delimiter, cost) in enumerate(delimiters.items()):
        yield _after(delimiter, cost)
        if count < 2 or delimiter == " ":
            yield _piece(delimiter, -1, cost + 0.7)
            if (repeats := prefix.count(delimiter)) > 1:
                yield _piece(delimiter, repeats + 1, cost + 0.6)


def _right_cuts(suffix: str) -> Iterator[Cut]:
    if not suffix:
        yield WHOLE
        return
    delimiters: dict[str, float] = {}
    for count, token in enumerate(list(_TOKEN.finditer(suffix))[:3]):
        if len(delimiter := suffix[: token.end()]) > _LONGEST_DELIMITER:
            break
        if count == 0 and suffix[token.end() : token.end() + 1] == " ":
            delimiters[f"{delimiter} "] = 0.25 + _delimiter_cost(f"{delimiter} ")
        delimiters[delimiter] = 0.3 + 0.1 * count + _delimiter_cost(delimiter)
    if re.match(f"[{_CJK}]", suffix):
        delimiters.setdefault(suffix[0], 0.6)
    if suffix.startswith(" "):
        delimiters[" "] = 1.5
    for count, (delimiter, cost) in enumerate(delimiters.items()):
        yield _piece(delimiter, 1, cost + 0.1 * (count > 1))
        yield _before(delimiter, cost + 0.05)
        if count == 0:
            yield _group(f"(.*){regex_for(delimiter)}", cost + 0.6)


@lru_cache(maxsize=256)
def cuts_for(text: str, start: int, stop: int) -> list[Cut]:
    """The cuts that leave just this part of the text, simplest first."""
    value = text[start:stop]
    if value == text:
        return [WHOLE]
    rights = list(_right_cuts(text[stop:]))
    cuts = [left.then(right) for left in _left_cuts(text[:start]) for right in rights]
    patterns = (shape_pattern(value), shape_pattern(value, keep_words=False))
    for rank, pattern in enumerate(filter(None, dict.fromkeys(patterns))):
        cuts.append(_group(f".*?({pattern})", 1.4 + 0.3 * rank))
        cuts += [
            left.then(_group(f".*?({pattern})", 1.4 + 0.3 * rank))
            for left in sorted(_left_cuts(text[:start]), key=_cost)[:1]
            if start
        ]
        if value.isdigit():
            cuts.append(_group(rf".*?(\d{{{len(value)}}})", 1.8))
    return sorted((cut for cut in cuts if fold_spaces(cut.apply(text)) == value), key=_cost)


def _cost(cut: Cut) -> float:
    return cut.cost
