"""Cuts a value out of a longer text."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pagebase.learn.fields.weights import CutCost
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
    return replacing(f"^{pattern}.*|.+", cost)


def replacing(pattern: str, cost: float = 0) -> Cut:
    """Puts the pattern's first group in the place of each match."""
    compiled = re.compile(pattern)
    return Cut(
        lambda text: f'replace({text}, {literal(pattern)}, "$1")',
        lambda text: compiled.sub(r"\1", text),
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
        return CutCost.BLANK
    has_digit = any(map(str.isdigit, delimiter))
    return CutCost.DIGIT * has_digit + CutCost.IN_WORD_SIGN * (delimiter in ("-", ".", "/"))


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
        cost = CutCost.DELIMITER + CutCost.PER_TOKEN * count + CutCost.ONLY_SIGNS * is_sign
        cost += CutCost.WHOLE_PREFIX * (start == 0 and not is_sign)
        if delimiter.rstrip()[-1] in ":：":
            delimiter = delimiter.rstrip()
        elif start and prefix[start - 1] == " " and (is_sign or count == 0):
            delimiter = f" {delimiter}"
        delimiters[delimiter] = cost + _delimiter_cost(delimiter)
    if re.search(f"[{_CJK}]$", prefix):
        delimiters.setdefault(prefix[-1], CutCost.IDEOGRAPH_BEFORE)
    if prefix.endswith(" "):
        delimiters[" "] = CutCost.SPACE_BEFORE
    for count, (delimiter, cost) in enumerate(delimiters.items()):
        yield _after(delimiter, cost)
        if count < 2 or delimiter == " ":
            yield _piece(delimiter, -1, cost + CutCost.LAST_PIECE)
            if (repeats := prefix.count(delimiter)) > 1:
                yield _piece(delimiter, repeats + 1, cost + CutCost.NTH_PIECE)


def _right_cuts(suffix: str) -> Iterator[Cut]:
    if not suffix:
        yield WHOLE
        return
    delimiters: dict[str, float] = {}
    for count, token in enumerate(list(_TOKEN.finditer(suffix))[:3]):
        if len(delimiter := suffix[: token.end()]) > _LONGEST_DELIMITER:
            break
        if count == 0 and suffix[token.end() : token.end() + 1] == " ":
            spaced = f"{delimiter} "
            delimiters[spaced] = CutCost.SPACED_DELIMITER + _delimiter_cost(spaced)
        delimiters[delimiter] = (
            CutCost.DELIMITER + CutCost.PER_TOKEN * count + _delimiter_cost(delimiter)
        )
    if re.match(f"[{_CJK}]", suffix):
        delimiters.setdefault(suffix[0], CutCost.IDEOGRAPH_AFTER)
    if suffix.startswith(" "):
        delimiters[" "] = CutCost.SPACE_AFTER
    for count, (delimiter, cost) in enumerate(delimiters.items()):
        yield _piece(delimiter, 1, cost + CutCost.LONG_SPLIT * (count > 1))
        yield _before(delimiter, cost + CutCost.NEEDS_DELIMITER)
        if count == 0:
            yield _group(f"(.*){regex_for(delimiter)}", cost + CutCost.UP_TO_LAST)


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
        by_shape = _group(f".*?({pattern})", CutCost.SHAPE + CutCost.ANY_WORDS * rank)
        cuts.append(by_shape)
        if start:
            cuts += [it.then(by_shape) for it in sorted(_left_cuts(text[:start]), key=_cost)[:1]]
        if value.isdigit():
            cuts.append(_group(rf".*?(\d{{{len(value)}}})", CutCost.DIGIT_COUNT))
    return sorted((cut for cut in cuts if fold_spaces(cut.apply(text)) == value), key=_cost)


def _cost(cut: Cut) -> float:
    return cut.cost
