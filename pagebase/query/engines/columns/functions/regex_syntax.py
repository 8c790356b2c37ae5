"""Translates XPath regular expressions into RE2's, where the two are sure to mean the same."""

import re
from functools import lru_cache
from itertools import count
from typing import NamedTuple
from unicodedata import category

from pagebase.query.engines.columns.declined import NoKernel

_SINGLE_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", **{c: c for c in "\\|.?*+(){}-[]^$"}}
_CLASS_ESCAPES = {
    "s": r" \t\n\r",
    "S": r"\x21-\x{10FFFF}",
    "d": r"\p{Nd}",
    "D": r"\P{Nd}",
    "w": r"\p{L}\p{M}\p{N}\p{S}",
}
# RE2 takes milliseconds to compile a class of all of Unicode.
_ASCII_ESCAPES = {"S": r"\x21-\x7F", "d": "0-9", "D": r"\x00-/:-\x7F", "w": r"0-9A-Za-z$+<=>^`|~"}
_CATEGORY = r"[pP]\{(L[ultmo]?|M[nce]?|N[dlo]?|P[cdseifo]?|Z[slp]?|S[mcko]?|C[cf])\}"
_BLOCKS = {
    "IsBasicLatin": (0, 0x7F),
    "IsLatin-1Supplement": (0x80, 0xFF),
    "IsCyrillic": (0x400, 0x4FF),
    "IsCJKUnifiedIdeographs": (0x4E00, 0x9FFF),
}
# Runs of letters that Saxon and RE2 pair alike when they ignore case.
_PLAINLY_CASED = ((0, 0x7F), (0xC0, 0xDE), (0xE0, 0xFE), (0x400, 0x45F))
_ONE_CLASS = r"(\(\?i\))?(\()?(\[[^]]*\]|\\x\{\w+\}|\w)\+?(?(2)\))"
# Saxon pairs these with i when it ignores case, and RE2 does not.
_TURKISH_I = r"\x{130}\x{131}"
_QUANTIFIER = re.compile(r"(?:([?*+])|\{([0-9]{1,3})(?:,([0-9]{1,3})?)?\})\??")


class Regex(NamedTuple):
    pattern: str
    groups: int
    can_be_empty: bool
    literal: str | None
    """The text that it stands for, if it is no more than that."""
    ascii_pattern: str
    """The same for text that is all ASCII."""
    ignores_case: bool
    repeated_groups: frozenset[int] = frozenset()
    """Engines differ on what a group inside a repetition captures."""
    brackets: tuple[int, ...] = ()
    """The number of each group where it opens, and its negative where it closes."""
    has_inner_anchor: bool = False
    """Whether the text around a match may decide which groups take part in it."""
    may_match_last_line: bool = False
    """RE2, unlike XPath, has a line start after a final line break."""

    @property
    def is_one_class(self) -> bool:
        """Whether it matches one character of a class, or a run of them, perhaps as a group."""
        return re.fullmatch(_ONE_CLASS, self.pattern) is not None

    def for_groups(self) -> "Regex":
        """Matches just the text of a match, with the names that Arrow needs for groups."""

        def whole(pattern: str) -> str:
            numbers = count(1)
            named = re.sub(r"\((?!\?)", lambda _: f"(?P<g{next(numbers)}>", pattern)
            return rf"\A(?:{named})\z"

        return self._replace(pattern=whole(self.pattern), ascii_pattern=whole(self.ascii_pattern))


def _character(text: str) -> str:
    return text if text.isascii() and text.isalnum() else f"\\x{{{ord(text):X}}}"


def _letter(text: str, ignores_case: bool) -> str:
    return f"[i{_TURKISH_I}]" if ignores_case and text in "iI" else _character(text)


@lru_cache(maxsize=256)
def translate(pattern: str, flags: str) -> Regex:
    """Raises NoKernel for anything else, an invalid expression too."""
    ignores_case = "i" in flags
    if set(flags) - set("smixq") or (ignores_case and not all(map(_is_plainly_cased, pattern))):
        raise NoKernel("these flags of a regular expression")
    if "x" in flags and "q" not in flags:
        if re.search(r"\\\s|-\[", pattern):
            raise NoKernel("this regular expression")
        pattern = re.sub(r"(\\.|\[(?:\\.|[^\]\\])*\])|[ \t\n\r]", r"\1", pattern)
    prefix = "(?i)" * ignores_case
    if "q" in flags or re.fullmatch(r"[^\\.?*+(){}|\[\]^$]*", pattern):
        text = prefix + "".join(_letter(each, ignores_case) for each in pattern)
        return Regex(text, 0, not pattern, None if ignores_case else pattern, text, ignores_case)
    reader = _Reader(pattern, flags, is_for_ascii=False)
    translated, can_be_empty = reader.alternatives()
    if reader.rest:
        raise reader.unsupported()
    outer_anchors = pattern.startswith("^") + bool(re.search(r"(?<!\\)\$\Z", pattern))
    has_inner_anchor = reader.anchors > (0 if "|" in pattern else outer_anchors)
    return Regex(
        prefix + translated,
        reader.groups,
        can_be_empty,
        None,
        prefix + _Reader(pattern, flags, is_for_ascii=True).alternatives()[0],
        ignores_case,
        frozenset(reader.repeated_groups),
        tuple(reader.brackets),
        has_inner_anchor,
        "(?m:^)" in translated and (can_be_empty or has_inner_anchor),
    )


def _is_plainly_cased(low: str, high: str | None = None) -> bool:
    codes = range(ord(low), ord(high or low) + 1)
    if all(each.upper() == each.lower() for each in map(chr, codes)):
        return True
    return any(first <= codes[0] and codes[-1] <= last for first, last in _PLAINLY_CASED)


def _ascii_category(name: str, is_negated: bool) -> str:
    codes = (c for c in range(128) if category(chr(c)).startswith(name) != is_negated)
    return "".join(_character(chr(code)) for code in codes) or _character("\uffff")


class _Reader:
    """Each method consumes one production, and says whether it can match no character."""

    def __init__(self, pattern: str, flags: str, *, is_for_ascii: bool) -> None:
        self.rest = pattern
        self.groups = self.anchors = 0
        self.repeated_groups: set[int] = set()
        self.brackets: list[int] = []
        self._dot = r"[\x00-\x{10FFFF}]" if "s" in flags else r"[^\n\r]"
        self._anchors = {"^": "(?m:^)", "$": "(?m:$)"} if "m" in flags else {"^": r"\A", "$": r"\z"}
        self._ignores_case = "i" in flags
        self._is_for_ascii = is_for_ascii
        self._escapes = _CLASS_ESCAPES | (_ASCII_ESCAPES if is_for_ascii else {})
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
        if sign != "?":
            self.repeated_groups.update(range(groups_before + 1, self.groups + 1))
        self.rest = self.rest[quantifier.end() :]
        # RE2 reads a count with a leading zero as plain text.
        written = re.sub(r"[0-9]+", lambda digits: str(int(digits[0])), quantifier[0])
        return atom + written, sign in ("?", "*") or (fewest is not None and int(fewest) == 0)

    def _atom(self) -> tuple[str, bool]:
        match character := self._next():
            case "(":
                opening = "(?:" if self._accept("?:") else "("
                self.groups += opening == "("
                own = [self.groups] * (opening == "(")
                self.brackets += own
                inner, can_be_empty = self.alternatives()
                self.brackets += [-number for number in own]
                if not self._accept(")"):
                    raise self.unsupported()
                return f"{opening}{inner})", can_be_empty
            case "^" | "$":
                self.anchors += 1
                return self._anchors[character], True
            case ".":
                return self._dot, False
            case "[":
                return self._class(), False
            case "\\":
                if self._accept("W"):
                    return f"[^{self._escapes['w']}]", False
                if self._ignores_case and (members := self._category()):
                    return f"(?-i:[{members}])", False
                return f"[{self._escape()[0]}]", False
            case "?" | "*" | "+" | "{" | "}" | "]":
                raise self.unsupported()
        return _letter(character, self._ignores_case), False

    def _escape(self) -> tuple[str, str | None]:
        """As members of a class, and as a character if it is just one."""
        if not self._ignores_case and (members := self._category()):
            return members, None
        letter = self._next()
        if letter in _SINGLE_ESCAPES:
            return _character(_SINGLE_ESCAPES[letter]), _SINGLE_ESCAPES[letter]
        if letter in self._escapes:
            return self._escapes[letter], None
        raise self.unsupported()

    def _category(self) -> str | None:
        if not self.rest.startswith(("p{", "P{")):
            return None
        name, is_negated = self.rest[2:].partition("}")[0], self.rest[0] == "P"
        if name in _BLOCKS and "}" in self.rest:
            low, high = _BLOCKS[name]
            runs = [(0, low - 1), (high + 1, 0x10FFFF)] if is_negated else [(low, high)]
            members = "".join(f"\\x{{{a:X}}}-\\x{{{b:X}}}" for a, b in runs if a <= b)
        elif found := re.match(_CATEGORY, self.rest):
            members = _ascii_category(name, is_negated) if self._is_for_ascii else f"\\{found[0]}"
        else:
            return None
        self.rest = self.rest[len(name) + 3 :]
        return members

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
            if members[:1] != ["^"] and not self.rest.startswith("\\W-") and self._accept("\\W"):
                members.append("")
                continue
            text, low = self._member()
            high = low
            if not self.rest.startswith("-]") and self._accept("-"):
                high_text, high = self._member()
                if low is None or high is None or low > high:
                    raise self.unsupported()
                if self._ignores_case and not _is_plainly_cased(low, high):
                    raise self.unsupported()
                text = f"{text}-{high_text}"
            if self._ignores_case and low and high and any(low <= each <= high for each in "iI"):
                text += _TURKISH_I
            members.append(text)
        if "" in members:  # which stands for \W, a negated class
            others = f"|[{''.join(members)}]" * any(members)
            return f"(?:[^{self._escapes['w']}]{others})"
        return f"[{''.join(members)}]"
