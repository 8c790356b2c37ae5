"""Writes the XQuery that gives the pages of one kind, and no others.

It tests the start of the URL if that is enough, and else the markup. The pages that those tests
get wrong are named one by one.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from pagebase.arrays import Ints, Mask, offsets_of, stable_order
from pagebase.learn.describe.addresses import shared_start
from pagebase.learn.describe.scanning import ScannedPage
from pagebase.learn.page.writing import literal

_MOST_ALTERNATIVES = 6
_MOST_TESTS = 5
_MOST_TIED = 500


class Selectors:
    """Pages are known by their places in `pages`."""

    def __init__(self, pages: Sequence[ScannedPage], urls: Sequence[str], marks: list[str]) -> None:
        self._pages, self._urls, self._marks = pages, urls, marks
        self._by_url = np.array(sorted(range(len(urls)), key=urls.__getitem__))
        self._sorted_urls = sorted(urls)
        codes = np.concatenate([page.marks for page in pages]).astype(np.int64)
        owners = np.repeat(np.arange(len(pages)), [len(page.marks) for page in pages])
        self._holders = owners[stable_order(codes)]
        self._totals = np.bincount(codes, minlength=len(marks))
        self._starts = offsets_of(self._totals)

    def predicate(self, members: Sequence[int]) -> str:
        """With its brackets. Empty if all pages are members."""
        if len(members) == len(self._pages):
            return ""
        if len(members) == 1:
            return self._for_one(members[0])
        is_member = self._mask(np.array(members))
        start = shared_start([self._urls[place] for place in members])
        low, high = (bisect_left(self._sorted_urls, it) for it in (start, start + "\U0010ffff"))
        is_near = self._mask(self._by_url[low:high])
        by_url = f"[starts-with(pb:url(.), {literal(start)})]"
        if high - low == len(members):
            return by_url
        alternatives: list[str] = []
        is_missed = is_member.copy()
        is_taken = np.zeros_like(is_member)
        while is_missed.sum() > 1 and len(alternatives) < _MOST_ALTERNATIVES:
            test, passes = self._conjunction(is_missed, is_near & ~is_member)
            if (passes & is_missed).sum() <= (passes & is_near & ~is_member).sum():
                break
            alternatives.append(test)
            is_missed &= ~passes
            is_taken |= passes
        if is_missed.any():
            alternatives.append(self._named(np.flatnonzero(is_missed).tolist()))
        strays = np.flatnonzero(is_taken & is_near & ~is_member).tolist()
        return (
            by_url * bool((is_taken & ~is_near).any())
            + f"[{' or '.join(alternatives)}]"
            + (f"[not({self._named(strays)})]" if strays else "")
        )

    def _for_one(self, place: int) -> str:
        """Another collection may hold another page under the same URL."""
        url, named = self._urls[place], f"[{self._named([place])}]"
        low, high = bisect_left(self._sorted_urls, url), bisect_right(self._sorted_urls, url)
        if high - low == 1:
            return named
        own = self._mask(np.array([place]))
        return f"{named}[{self._conjunction(own, self._mask(self._by_url[low:high]) & ~own)[0]}]"

    def _conjunction(self, wanted: Mask, unwanted: Mask) -> tuple[str, Mask]:
        """Tests that many of the wanted pages pass and few of the others, and who passes them."""
        tests: list[str] = []
        passes = np.ones_like(wanted)
        while len(tests) < _MOST_TESTS and (bad := int((passes & unwanted).sum())):
            good = int((passes & wanted).sum())
            have, others_have = self._counts(passes & wanted), self._counts(passes & unwanted)
            codes = np.flatnonzero(have + others_have)
            kept = np.concatenate([have[codes], good - have[codes]])
            others_kept = np.concatenate([others_have[codes], bad - others_have[codes]])
            # FOIL's information gain, which favours tests that keep many wanted pages.
            purity = np.maximum(kept, 1e-9) / np.maximum(kept + others_kept, 1)
            gains = kept * (np.log(purity) - np.log(good / (good + bad)))
            if gains.max() <= 1e-9:
                break
            tied = np.flatnonzero(gains >= gains.max() - 1e-9)[:_MOST_TIED].tolist()
            choices = [(place >= len(codes), int(codes[place % len(codes)])) for place in tied]
            is_negated, code = min(choices, key=self._cost)
            has = self._mask(self._holders[self._starts[code] : self._starts[code + 1]])
            tests.append(f"not(.{self._marks[code]})" if is_negated else f".{self._marks[code]}")
            passes &= has != is_negated
        return " and ".join(tests) or "true()", passes

    def _cost(self, choice: tuple[bool, int]) -> tuple[bool, int, bool, int]:
        """A mark that few pages have, with a short name, says the most about pages to come."""
        is_negated, code = choice
        mark = self._marks[code]
        return is_negated, int(self._totals[code]), "@" not in mark, len(mark)

    def _counts(self, among: Mask) -> Ints:
        """For each mark, how many of these pages have it."""
        if 2 * among.sum() > len(among):
            return self._totals - self._counts(~among)
        marks = [self._pages[place].marks for place in np.flatnonzero(among).tolist()]
        codes = np.concatenate([np.empty(0, np.int64), *marks])
        return np.bincount(codes, minlength=len(self._marks))

    def _mask(self, places: Ints) -> Mask:
        mask = np.zeros(len(self._pages), np.bool_)
        mask[places] = True
        return mask

    def _named(self, places: Sequence[int]) -> str:
        urls = ", ".join(literal(self._urls[place]) for place in places)
        return f"pb:url(.) = {urls if len(places) == 1 else f'({urls})'}"
