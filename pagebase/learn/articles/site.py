"""What only a database can tell: which lines belong to the site and not to the article.

Lines are counted once for each title, so that an article's copies under other URLs add nothing.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from xxhash import xxh3_64_intdigest

from pagebase.learn.articles.body import choose_body
from pagebase.learn.articles.extract import Extract, Trait
from pagebase.learn.articles.outline import Mask, Numbers
from pagebase.learn.articles.weights import Length, Teaser, Template

_HEADLINE = Trait.LINK | Trait.HEADING


class Site:
    def __init__(self, pages: Iterable[tuple[str, Numbers]]) -> None:
        """Takes the key of the title and the `fingerprints` of each page."""
        stories: dict[str | bytes, list[Numbers]] = defaultdict(list)
        for title, lines in pages:
            stories[title or lines.tobytes()].append(lines)
        distinct = [np.unique(np.concatenate(copies)) for copies in stories.values()]
        self._keys, self._counts = np.unique(np.concatenate(distinct), return_counts=True)
        self._stories = len(stories)

    def body_of(self, page: Extract) -> list[int]:
        """The page's body without the site's template. It is never empty for that."""
        lines = _line_keys(page)
        counts = self._count(lines)
        template = self._template(page, lines, counts)
        if not template[page.body].any() or page.traits[page.body[0]] & Trait.UNSHOWN:
            return page.body
        body = np.array(choose_body(page, template), int)
        own = np.flatnonzero(~template[body])
        traits = np.array(page.traits)[body]
        has_prose = any(page.sizes[at] >= Length.PROSE for at in page.body)
        if not len(own) or (has_prose and sum(page.sizes[at] for at in body[own]) < Length.PROSE):
            return page.body
        # Amid the text, headings, code and rows recur by their nature, and so may a paragraph.
        least = max(Template.MIN_INSIDE, self._stories * Template.SHARE)
        is_part = (traits & (Trait.HEADING | Trait.STRUCTURED) > 0) | (counts[body] < least)
        first = own[0]
        while first and traits[first - 1] & Trait.HEADING:
            first -= 1
        keep = is_part | ~template[body]
        keep[:first] = keep[own[-1] + 1 :] = False
        return list(body[keep].tolist())

    def _template(self, page: Extract, lines: Numbers, counts: Numbers) -> Mask:
        least = max(Template.MIN_AT_EDGE, self._stories * Template.SHARE)
        template = counts >= min(Template.ENOUGH_AT_EDGE, least)
        prose = np.array([at for at in page.body if page.sizes[at] >= Length.PROSE], int)
        if not template[prose].any():
            return np.asarray(template)
        if page.headline is not None:
            # Indexes quote the opening, or all of the text, under its headline.
            quotes = self._count(_paired(lines[[page.headline]], lines[prose[:3]])).max()
            template[prose[counts[prose] <= quotes + 1]] = False
        sizes = np.array(page.sizes)[prose]
        if sizes[template[prose]].sum() > Template.COPY * sizes.sum():
            # Most of the text is elsewhere too. It is a copy, unless it starts in its own words.
            opening = prose[0] if page.lead is None else page.lead
            least = max(Template.MIN_IN_COPY, self._stories / Template.ONE_IN_COPY)
            is_common = counts[prose] >= least
            template[prose] &= is_common & ~template[opening]
        return np.asarray(template)

    def _count(self, keys: Numbers) -> Numbers:
        """How many titles have each."""
        places = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._counts[places], 0)


def fingerprints(page: Extract) -> Numbers:
    """Of each line, and of each possible teaser: a link or heading with the prose after it."""
    lines, traits = _line_keys(page), np.array(page.traits, int)
    prose = np.flatnonzero((np.array(page.sizes) >= Length.PROSE) & (traits & _HEADLINE == 0))
    headlines = np.flatnonzero((traits & _HEADLINE > 0) & (traits & Trait.TITLE == 0))
    headlines = headlines[headlines < prose.max(initial=0)]
    following = prose[np.searchsorted(prose, headlines)]
    is_near = following - headlines <= Teaser.MAX_GAP
    return np.concatenate([lines, _paired(lines[headlines], lines[following])[is_near]])


def _line_keys(page: Extract) -> Numbers:
    return np.array([xxh3_64_intdigest(line.encode()) for line in page.lines], np.uint64)


def _paired(headlines: Numbers, paragraphs: Numbers) -> Numbers:
    return np.asarray(headlines * np.uint64(3) + paragraphs)
