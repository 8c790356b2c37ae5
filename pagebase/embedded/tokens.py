"""The tokens of JavaScript, as far as finding its literals needs them."""

import re
from collections.abc import Iterator

_COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
NAME = r"(?:[^\W\d]|\$)[\w$]*+"
STRING = r""""(?:[^"\\\n]++|\\\r\n|\\.)*+"|'(?:[^'\\\n]++|\\\r\n|\\.)*+'"""
PLAIN_TEMPLATE = r"`(?:[^`\\$]++|\\.|\$(?!\{))*+`"
BLANK = re.compile(rf"(?:[\s\ufeff]++|{_COMMENT})*+")

# A string that is never closed ends with its line, so that no text is searched twice.
_MARK = re.compile(
    r""""(?:[^"\\\n]++|\\\r\n|\\.)*+"?|'(?:[^'\\\n]++|\\\r\n|\\.)*+'?"""
    rf"|{_COMMENT}|[=!<>+*%&|^?-]=++>?|=>|[][(){{}},=`/]",
    re.DOTALL,
)
_REGEX_REST = re.compile(r"(?:[^/\\\[\n]++|\\.|\[(?:[^\]\\\n]++|\\.)*+\]?)*+/?")
_BEFORE_REGEX = re.compile(r"(?:(?<![+-])[+-]|[(,=:\[!&|?{};*%>~^]|\b(?:return|typeof|case))\s*\Z")
_TEMPLATE_TEXT = re.compile(r"(?:[^`\\$]++|\\.|\$(?!\{))*+(`|\$\{)?", re.DOTALL)
_ESCAPE = re.compile(
    r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|u\{([0-9a-fA-F]{1,5})\}|(\r\n|.))", re.DOTALL
)
_JSON_ESCAPES = dict(zip("bfnrt\"\\/'&", "\b\f\n\r\t\"\\/'&", strict=True))
_SCRIPT_ESCAPES = _JSON_ESCAPES | {"v": "\v", "0": "\0", "\n": "", "\r\n": ""}
_LOOK_BACK = 40


class Punctuation:
    """The brackets, commas and plain `=` of a script, outside its strings, comments and patterns.

    `at` is the place after the last one. A reader may move it on, past what is balanced.
    """

    def __init__(self, text: str, at: int = 0) -> None:
        self.at = at
        self._text = text
        self._open: list[str] = []

    @property
    def depth(self) -> int:
        """How many brackets enclose the last mark, or the text between it and its partner."""
        return len(self._open)

    def __iter__(self) -> Iterator[str]:
        text, opened = self._text, self._open
        while found := _MARK.search(text, self.at):
            mark, self.at = found[0], found.end()
            if mark in ("(", "[", "{"):
                yield mark
                opened.append(mark)
            elif mark in (",", "="):
                yield mark
            elif mark in (")", "]", "}"):
                if opened and opened.pop() == "${":
                    self._pass_template()
                else:
                    yield mark
            elif mark == "`":
                self._pass_template()
            elif mark == "/" and _BEFORE_REGEX.search(
                text, max(0, self.at - _LOOK_BACK), self.at - 1
            ):
                self.at = end_of(_REGEX_REST, text, self.at)

    def _pass_template(self) -> None:
        found = _TEMPLATE_TEXT.match(self._text, self.at)
        assert found
        self.at = found.end()
        if found[1] == "${":
            self._open.append("${")


def end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def unquoted(literal: str, *, is_script: bool = True) -> str:
    """A string's value. Broken JSON keeps the backslash of an escape that it lacks."""

    def character(found: re.Match[str]) -> str:
        if (letter := found[4]) is None:
            return chr(int(found[1] or found[2] or found[3], 16))
        if is_script:
            return _SCRIPT_ESCAPES.get(letter, letter)
        return _JSON_ESCAPES.get(letter, found[0])

    if "\\" not in literal:
        return literal[1:-1]
    text = _ESCAPE.sub(character, literal[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
