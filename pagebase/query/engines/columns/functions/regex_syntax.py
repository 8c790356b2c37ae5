"""Translates XPath regular expressions into RE2's, where the two are sure to mean the same."""

import re
from functools import lru_cache
from typing import NamedTuple

from pagebase.query.engines.columns.declined import NoKernel

_SINGLE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", **{c: c for c in "\\|.?*+(){}-[]^$"}}
_CLASS_ESCAPES = {
    "s": r" \t\n\r",
    "S": r"\x21-\x{10FFFF}",
    "d": r"\p{Nd}",
    "D": r"\P{Nd}",
    "w": r"\p{L}\p{M}\p{N}\p{S}",
}
_CATEGORY = re.compile(r"[pP]\{(?:L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|Z[slp]?|S[mcko]?)\}")
_QUANTIFIER = re.compile(r"(?:([?*+])|\{([0-9]{1,3})(?:,([0-9]{1,3})?)?\})\??")


class Regex(NamedTuple):
    pattern: str
    groups: int
    repeats_a_group: bool
    """Engines differ on what a group inside a repetition captures."""
    can_be_empty: bool
    literal: str | None
    """The text that it stands for, if it is no more than that."""


def _character(text: str) -> str:
    return text if text.isascii() and text.isalnum() else f"\\x{{{ord(text):X}}}"


@lru_cache(maxsize=256)
def translate(pattern: str, flags: str) -> Regex:
    """Raises NoKernel for anything else, an invalid expression too."""
    ignores_case = "i" in flags
    if set(flags) - set("siq") or (ignores_case and not pattern.isascii()):
        raise NoKernel("these flags of a regular expression")
    prefix = "(?i)" * ignores_case
    if "q" in flags or re.fullmatch(r"[^\\.?*+(){}|\[\]^$]*", pattern):
        literal = None if ignores_case else pattern
        return Regex(prefix + "".join(map(_character, pattern)), 0, False, not pattern, literal)
    reader = _Reader(pattern, "s" in flags, ignores_case)
    translated, can_be_empty = reader.alternatives()
    if reader.rest:
        raise reader.unsupported()
    return Regex(prefix + translated, reader.groups, reader.repeats_a_group, can_be_empty, None)


class _Reader:
    """Each method consumes one production, and says whether it can match no character."""

    def __init__(self, pattern: str, dot_matches_all: bool, ignores_case: bool) -> None:
        self.rest = pattern
        self.groups = 0
        self.repeats_a_group = False
        self._dot = r"[\x00-\x{10FFFF}]" if dot_matches_all else r"[^\n\r]"
        self._ignores_case = ignores_case
        if len(pattern) > 2000 or pattern.count("(") > 100:
            raise self.unsupported()

    def unsupported(self) -> NoKernel:
        return NoKernel("this regular expression")

    def _accept(self, text: str) -> bool:
        found = self.rest.startswith(text)
        self.rest = self.rest.removeprefix(text)
        return found

    def _next(self) -> str:
        if not self.rest:
            raise self.unsupported()
        character, self.rest = self.rest[0], self.rest[1:]
        return character

    def alternatives(self) -> tuple[str, bool]:
        branches = [self._branch()]
        while self._accept("|"):
            branches.append(self._branch())
        return "|".join(text for text, _ in branches), any(empty for _, empty in branches)

    def _branch(self) -> tuple[str, bool]:
        pieces = []
        while self.rest and self.rest[0] not in "|)":
            pieces.append(self._piece())
        return "".join(text for text, _ in pieces), all(empty for _, empty in pieces)

    def _piece(self) -> tuple[str, bool]:
        groups_before = self.groups
        atom, can_be_empty = self._atom()
        if not (quantifier := _QUANTIFIER.match(self.rest)):
            return atom, can_be_empty
        sign, fewest, most = quantifier.groups()
        if can_be_empty or (most and int(most) < int(fewest)):
            raise self.unsupported()
        self.repeats_a_group |= self.groups > groups_before and sign != "?"
        self.rest = self.rest[quantifier.end() :]
        # RE2 reads a count with a leading zero as plain text.
        written = re.sub(r"[0-9]+", lambda digits: str(int(digits[0])), quantifier[0])
        return atom + written, sign in ("?", "*") or (fewest is not None and int(fewest) == 0)

    def _atom(self) -> tuple[str, bool]:
        match character := self._next():
            case "(":
                opening = "(?:" if self._accept("?:") else "("
                self.groups += opening == "("
                inner, can_be_empty = self.alternatives()
                if not self._accept(")"):
                    raise self.unsupported()
                return f"{opening}{inner})", can_be_empty
            case "^" | "$":
                return r"\A" if character == "^" else r"\z", True
            case ".":
                return self._dot, False
            case "[":
                return self._class(), False
            case "\\":
                if self._accept("W"):
                    return f"[^{_CLASS_ESCAPES['w']}]", False
                return f"[{self._escape()[0]}]", False
            case "?" | "*" | "+" | "{" | "}" | "]":
                raise self.unsupported()
        return _character(character), False

    def _escape(self) -> tuple[str, str | None]:
        """As members of a class, and as a character if it is just one."""
        if (category := _CATEGORY.match(self.rest)) and not self._ignores_case:
            self.rest = self.rest[category.end() :]
            return f"\\{category[0]}", None
        letter = self._next()
        if letter in _SINGLE_ESCAPES:
            return _character(_SINGLE_ESCAPES[letter]), _SINGLE_ESCAPES[letter]
        if letter in _CLASS_ESCAPES:
            return _CLASS_ESCAPES[letter], None
        raise self.unsupported()

    def _member(self) -> tuple[str, str | None]:
        character = self._next()
        if character in "[]-":
            raise self.unsupported()
        return self._escape() if character == "\\" else (_character(character), character)

    def _class(self) -> str:
        members = ["^"] if self._accept("^") else []
        if self.rest[:1] == "-" and self.rest[1:2] not in "-[":
            members.append(_character(self._next()))
        while members in ([], ["^"]) or not self._accept("]"):
            if self.rest.startswith("-]") and members not in ([], ["^"]):
                members.append(_character(self._next()))
                continue
            text, low = self._member()
            if not self.rest.startswith("-]") and self._accept("-"):
                high_text, high = self._member()
                if low is None or high is None or low > high:
                    raise self.unsupported()
                text = f"{text}-{high_text}"
            members.append(text)
        return f"[{''.join(members)}]"
