"""Differences in short names, where every word counts: `Siemens Energy` is not `Siemens`."""

from itertools import pairwise

from rapidfuzz.distance import OSA

from pagebase.views.match.linkage import vocabulary

Words = list[str]

_SOUND_ALIKE = ("aeiouyj", "ckqg", "csz", "fvw", "bp", "dt", "mn", "fh", "il")
_SPELLED_ALIKE = ("iy", "ck", "sz")
_LONGEST_LOOK_ALIKE, _LONGEST_SHORT_WORD = 7, 4
_LETTERS_PER_SLIP = 5
_MOST_WORDS = 3


def are_other_words(one: str, other: str) -> bool:
    """For names of one word, which nothing else bears out: `Niger` and `Nigeria`."""
    if not _are_plain(one, other):
        return False
    length = max(len(one), len(other))
    if OSA.distance(one, other) > max(length // _LETTERS_PER_SLIP, 1):
        return True
    return length <= _LONGEST_LOOK_ALIKE and _has_other_letter(one, other, _SOUND_ALIKE)


def have_other_letter(one: Words, other: Words) -> bool:
    """One letter differs where a slip is unlikely: as an initial, in a short word, or at the start
    of a word. So in `Series X` and `Series S`, or `Hall` and `Hill`."""
    if not 1 < len(one) == len(other) <= _MOST_WORDS:
        return False
    own, theirs = set(one) - set(other), set(other) - set(one)
    if not len(own) == len(theirs) == 1 or not _are_plain(a := own.pop(), b := theirs.pop()):
        return False
    if vocabulary.is_one_choice(a, b) or len(a) == 2:
        return False
    if len(a) <= _LONGEST_SHORT_WORD:
        return _has_other_letter(a, b, _SPELLED_ALIKE if a[1:] else ())
    return a[0] != b[0] and _has_other_letter(a, b, _SOUND_ALIKE)


def are_two_words(one: Words, other: Words) -> bool:
    """Such as a given name and a family name, where another word is half of the name."""
    both = one + other
    return len(one) == len(other) == 2 and _are_plain(*both) and min(map(len, both)) > 2


def telling(words: Words) -> Words:
    """Without those that one site adds to a name and another does not."""
    if words == ["united", "states", "america"]:
        return words[:2]
    return [
        word
        for word, following in pairwise([*words, ""])
        if word not in vocabulary.GENERAL
        if not (following == "republic" and word in vocabulary.GENERAL_BEFORE_REPUBLIC)
    ] or words


def added_words(shorter: Words, longer: Words) -> Words:
    """Those that may make another thing of a name. A brand before it, a middle name in it and the
    kind of thing after it do not."""
    added = [it for it in longer if it not in shorter]
    if not added or len(shorter) > _MOST_WORDS or not set(shorter) < set(longer):
        return []
    if not _are_plain(*shorter):
        # `Kindle 16 GB` has a name of one word, and a size.
        is_sized = len(shorter) == 3 and shorter[1].isdigit()
        return added if is_sized and longer == [shorter[0], added[0], *shorter[1:]] else []
    if len(shorter) == 1:
        return [it for it in added if len(it) > 2 or it.isdigit()]
    if longer[0] in added and longer[0] not in vocabulary.PLACE_PREFIXES:
        added.remove(longer[0])
    if shorter[0] in vocabulary.GIVEN or shorter[-1] in vocabulary.GIVEN:
        return [it for it in added if it == longer[-1] and it[1:] and it not in vocabulary.GIVEN]
    if longer[-1] in vocabulary.KINDS and longer[-1] in added:
        return []
    return [it for it in added if it[1:] and it.isalpha() and it not in vocabulary.CHOICE_OF]


def _are_plain(*words: str) -> bool:
    letters = "".join(words)
    return letters.isalpha() and max(letters) < "\u3040"  # Chinese has rules of its own.


def _has_other_letter(one: str, other: str, alike: tuple[str, ...]) -> bool:
    if len(one) != len(other):
        return False
    changed = [{a, b} for a, b in zip(one, other, strict=True) if a != b]
    return len(changed) == 1 and not any(changed[0] <= set(it) for it in alike)
