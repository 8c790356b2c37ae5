"""Words that are other spellings of one in the same column: `proctor` for `procter`, and
`walmart` for `wal mart`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

from rapidfuzz.distance import OSA

from pagebase.views.match.linkage.vocabulary import CHOICE_OF, GENERAL, is_one_choice

_SHORTEST_WORD = 5
_LONGEST_WORD = 30


def variants(by_view: Sequence[Iterable[list[str]]]) -> dict[str, list[str]]:
    """Given the words of each view's texts, what to read for each variant."""
    texts = [list(each) for each in by_view]
    counts = [Counter(filter(_may_vary, chain.from_iterable(each))) for each in texts]
    total = sum(counts, Counter())
    found = {
        first + second: [first, second]
        for words in chain.from_iterable(texts)
        for first, second in pairwise(words)
        if first + second in total
    }
    # A spelling that two views use is meant, as is one that a lone view repeats.
    in_views = Counter(chain.from_iterable(counts)) if counts[1:] else total
    # Two words one edit apart are equal once at most one letter is dropped from each.
    standards: dict[str, str] = {}
    for word in sorted(total, key=lambda word: (in_views[word] == 1, -total[word], word)):
        forms = [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]
        near = (standards[form] for form in forms if form in standards)
        if in_views[word] == 1 and word not in found:
            if standard := next((it for it in near if _is_slip(word, it)), None):
                found[word] = found.get(standard, [standard])
                continue
        for form in forms:
            standards.setdefault(form, word)
    return found


def _may_vary(word: str) -> bool:
    return _SHORTEST_WORD <= len(word) <= _LONGEST_WORD and word.isalpha()


def _is_slip(word: str, standard: str) -> bool:
    if word in GENERAL and standard not in GENERAL:  # Or `Ford Motor` would no longer be `Ford`.
        return False
    if word in CHOICE_OF and standard in CHOICE_OF and not is_one_choice(word, standard):
        return False
    return max(len(word), len(standard)) > _SHORTEST_WORD and OSA.distance(word, standard) == 1
