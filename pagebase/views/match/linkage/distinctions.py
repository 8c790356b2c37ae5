"""Small differences that make two things of texts that are much alike, as `Galaxy S24 Ultra` and
`Galaxy S24` are. They are looked for word by word, so only in pairs that might match."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import OSA, LCSseq

from pagebase.views.match.linkage import spelling, vocabulary

Words = list[str]

_GENERAL_IN_CHINESE = re.compile("|".join(vocabulary.GENERAL_IN_CHINESE))
_CHINESE = re.compile("[\u4e00-\u9fff]+")
_MODEL_NUMBER = re.compile(r"\b(?:[a-z]+\d{3}|\d{6}|(?=\w{6})\w*[a-z]\d)\w*")
_LONGEST_CHINESE_NAME = 3
_MOST_OTHER_WORDS = 3


def choices(words: Words) -> set[tuple[int, str]]:
    """A letter may be an initial or a unit, so it is a size only at the end or after `size`."""
    return {
        vocabulary.CHOICE_OF[word]
        for at, word in enumerate(words)
        if word in vocabulary.CHOICE_OF
        if len(word) > 1 or not word.isascii() or at == len(words) - 1 or words[at - 1] == "size"
    }


def choose_differently(own: set[tuple[int, str]], theirs: set[tuple[int, str]]) -> bool:
    """Whether each has a colour, a size or the like that the other lacks."""
    return not {kind for kind, _ in own - theirs}.isdisjoint(kind for kind, _ in theirs - own)


def share_a_model_number(one: str, other: str) -> bool:
    return not set(_MODEL_NUMBER.findall(one)).isdisjoint(_MODEL_NUMBER.findall(other))


class Difference:
    """Of two texts: the places of the words that each has and the other lacks."""

    def __init__(self, one: Words, other: Words) -> None:
        self._texts = one, other
        self._extra = _extra(one, other), _extra(other, one)
        self._words = [
            [words[at] for at in own] for words, own in zip(self._texts, self._extra, strict=True)
        ]

    def is_other_edition(self, known: Sequence[Words], is_same_model: bool) -> bool:
        """`Pixel 8a`, `iPhone 15 Pro` or `iPhone 15 case`. `known` has each row's every word."""
        for side in (0, 1):
            words, extra, theirs = self._texts[side], self._extra[side], self._words[1 - side]
            is_brief = len(extra) + len(theirs) <= _MOST_OTHER_WORDS
            for at in extra:
                word = words[at]
                if at == 0 or at - 1 in extra or word in known[1 - side]:
                    continue
                follows_number = words[at - 1].isdigit()
                if is_same_model and not follows_number:
                    continue
                if word in vocabulary.EDITIONS and (is_brief or follows_number):
                    if not any(word in it for it in theirs):
                        return True
                elif extra[-1] == at == len(words) - 1 and not theirs and not extra[2:]:
                    if word in vocabulary.ACCESSORIES or (
                        follows_number and word in ("a", "s", "e")
                    ):
                        return True
        return False

    def is_other_place(self) -> bool:
        """`South Sudan` and `Sudan`."""
        only = self._words[0] + self._words[1]
        return [0] in self._extra and len(only) == 1 and only[0] in vocabulary.PLACE_PREFIXES

    def is_sequel(self) -> bool:
        """`Toy Story 2` and `The Godfather Part II`."""
        for words, own, theirs in zip(self._texts, self._words, self._words[::-1], strict=True):
            if own and not theirs and words[-len(own) :] == own:
                numbers = spelling.numbers(own[-1:])
                if numbers and own[:-1] in ([], ["part"], ["mark"], ["mk"], ["vol"]):
                    return len(numbers[0]) == 1 and numbers != ["1"]
        return False

    def is_other_pack(self) -> bool:
        """Only one is a `3 pack`, or a `pack of 3`."""
        for own, theirs in zip(self._words, self._words[::-1], strict=True):
            if len(own) == 2 and not theirs and not vocabulary.PACKS.isdisjoint(own):
                return spelling.numbers(own) not in ([], ["1"])
        return False

    def has_other_number(self) -> bool:
        """The words are the same, but a number is not, or goes with another word."""
        one, other = self._texts
        own, theirs = self._words
        if not own and not theirs:
            places = [at for at, word in enumerate(one) if word != other[at]]
            return bool(places) and all(one[at].isdigit() and other[at].isdigit() for at in places)
        if len(own) == len(theirs) == 1 and own[0].isdigit() and theirs[0].isdigit():
            # 2007-08 is 2007-2008.
            shorter, longer = sorted((own[0], theirs[0]), key=len)
            return len(one) > 1 and not (len(longer) == 4 and longer.endswith(shorter.zfill(2)))
        return False

    def has_other_model(self) -> bool:
        """After the same word each has its own number: `iPhone 14 Pro` and `iPhone 15`."""
        own, theirs = map(self._models, (0, 1))
        return any(own[word] != theirs[word] for word in own.keys() & theirs.keys())

    def _models(self, side: int) -> dict[str, str]:
        words, found = self._texts[side], {}
        for at in self._extra[side]:
            if words[at].isdigit() and len(words[at]) < 4:
                name = next((it for it in words[:at][:-3:-1] if len(it) > 2), "")
                is_measure = "".join(words[at + 1 : at + 2]) in vocabulary.ROUNDED_UNITS
                if name.isalpha() and not is_measure:
                    found[name] = words[at]
        return found

    def has_other_word(self) -> bool:
        """One word stands in place of another, which is no other spelling of it."""
        own, theirs = (
            [it for it in words if it not in vocabulary.GENERAL] for words in self._words
        )
        if not (own and theirs) or len(own) + len(theirs) > _MOST_OTHER_WORDS:
            return False
        if spelling.numbers(own) and spelling.numbers(own) == spelling.numbers(theirs):
            return False
        if self._has_same_short_model() and vocabulary.ACCESSORIES.isdisjoint(own + theirs):
            return False
        # A brand before one name and a kind of thing after the other do not contradict.
        if self._neighbours(0).isdisjoint(self._neighbours(1)):
            return False
        return not any(
            _may_be_one(a, b) for a in (*own, "".join(own)) for b in (*theirs, "".join(theirs))
        )

    def _has_same_short_model(self) -> bool:
        """After `R50` or `V15`, sites describe the thing in words of their own."""
        own, theirs = (
            {pair for pair in pairwise(words[: extra[0]]) if len(pair[0]) < 3 and pair[1].isdigit()}
            for words, extra in zip(self._texts, self._extra, strict=True)
        )
        return any(letters.isalpha() and letters.isascii() for letters, _ in own & theirs)

    def _neighbours(self, side: int) -> set[tuple[int, str]]:
        words = ["", *self._texts[side], ""]
        return {(step, words[at + 1 + step]) for at in self._extra[side] for step in (-1, 1)}


def are_other_chinese_names(one: str, other: str) -> bool:
    """A character is a word, so another one is no slip: 中国南方航空 is not 中国东方航空, nor
    北京大学 北京师范大学."""
    if not (_CHINESE.fullmatch(one) and _CHINESE.fullmatch(other)):
        return False
    if max(len(one), len(other)) <= _LONGEST_CHINESE_NAME and len(one) != len(other):
        return True
    one, other = (_GENERAL_IN_CHINESE.sub("", it) for it in (one, other))
    if not (_is_simplified(one) and _is_simplified(other)) or sorted(one) == sorted(other):
        return False
    if set(one) - set(other) and set(other) - set(one):
        return True
    shorter, longer = sorted((one, other), key=len)
    is_parted = any(
        longer.startswith(shorter[:at]) and longer.endswith(shorter[at:])
        for at in range(2, len(shorter) - 1)
    )
    return is_parted and shorter not in longer and len(longer) - len(shorter) > 1


def _extra(words: Words, others: Words) -> list[int]:
    left, places = others.copy(), []
    for at, word in enumerate(words):
        if word in left:
            left.remove(word)
        else:
            places.append(at)
    return places


def _may_be_one(one: str, other: str) -> bool:
    """As a slip, an abbreviation or another ending. Paul is not Paula, nor Mario Maria."""
    shorter, longer = sorted((one, other), key=len)
    if longer in (shorter + "a", shorter + "le", shorter + "ine") and len(shorter) > 3:
        return False
    if one[:-1] == other[:-1] and {one[-1], other[-1]} == {"a", "o"}:
        return False
    is_short_form = shorter[0] == longer[0] and LCSseq.similarity(one, other) == len(shorter)
    is_part = (len(shorter) > 2 and shorter in longer) or longer == shorter[:-1] + "ies"
    return is_short_form or is_part or OSA.distance(one, other) <= (len(longer) + 1) // 4


def _is_simplified(text: str) -> bool:
    """Otherwise another character may be the traditional form of the same."""
    return b"?" not in text.encode("gb2312", "replace")
