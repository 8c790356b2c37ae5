"""What only a database can tell: which lines belong to the site and not to the article.

Lines are counted once for each title, so copies of an article under several URLs are one witness.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_64_intdigest

from pagebase.learn.articles.body import PROSE, Mask, Numbers, choose_body
from pagebase.learn.articles.extract import Extract, Trait, essence

_ALWAYS_ENOUGH = 5
"""A line at an article's edge is the site's if this many titles have it, or half of all do."""
_ENOUGH_TO_OUTWEIGH = 6
"""Fewer titles that share most of their text may be one story, headed anew by each desk."""


class Site:
    def __init__(self, pages: Iterable[tuple[str | None, Numbers]]) -> None:
        """Takes the title and the `fingerprints` of the lines of each page."""
        stories: dict[str | bytes, list[Numbers]] = defaultdict(list)
        for title, lines in pages:
            stories[essence(title or "") or lines.tobytes()].append(lines)
        distinct = [np.unique(np.concatenate(copies)) for copies in stories.values()]
        self._lines, self._counts = np.unique(np.concatenate(distinct), return_counts=True)
        self._stories = len(stories)

    def body_of(self, page: Extract) -> list[int]:
        """The page's body without the site's template. It is never empty for that."""
        counts = self._counts[np.searchsorted(self._lines, fingerprints(page))]
        template = self._template(page, counts)
        if not template[page.body].any():
            return page.body
        body = np.array(choose_body(page, template), int)
        own = np.flatnonzero(~template[body])
        traits = np.array(page.traits)[body]
        has_prose = any(page.sizes[at] >= PROSE for at in page.body)
        if not len(own) or (has_prose and sum(page.sizes[at] for at in body[own]) < PROSE):
            return page.body
        # Amid the text, headings, code and rows recur by their nature, and so may a paragraph.
        is_part = (traits & (Trait.HEADING | Trait.STRUCTURED) > 0) | (
            counts[body] < max(3, self._stories / 2)
        )
        first = own[0]
        while first and traits[first - 1] & Trait.HEADING:
            first -= 1
        keep = is_part | ~template[body]
        keep[:first] = keep[own[-1] + 1 :] = False
        return list(body[keep].tolist())

    def _template(self, page: Extract, counts: Numbers) -> Mask:
        template = counts >= min(_ALWAYS_ENOUGH, max(2, self._stories / 2))
        prose = np.array([at for at in page.body if page.sizes[at] >= PROSE], int)
        sizes = np.array(page.sizes)[prose]
        if page.headline is not None:
            # Every page that shows the headline may be an index that quotes the opening.
            opening = np.logical_and.accumulate(counts[prose] > 1)
            if counts[page.headline] < self._stories or self._stories < _ENOUGH_TO_OUTWEIGH:
                template[prose[opening & (counts[prose] <= counts[page.headline])]] = False
        if 2 * sizes[template[prose]].sum() > sizes.sum():
            template[prose] &= counts[prose] >= max(_ENOUGH_TO_OUTWEIGH, self._stories / 5)
        return np.asarray(template)


def fingerprints(page: Extract) -> Numbers:
    return np.array([xxh3_64_intdigest(line.encode()) for line in page.lines], np.uint64)
