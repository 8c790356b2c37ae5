"""Chooses the lines that are the body.

First the boilerplate is removed. Every other line gets a weight: prose counts for the elements
around it, the more if trafilatura chose it, and links count against them. The body is what is left
in the tightest element that has nearly the best sum.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pagebase.learn.articles.extract import Extract, Role, Trait
from pagebase.learn.articles.weights import Body, Break, Length, Letter, Teaser

Mask: TypeAlias = NDArray[np.bool_]
Numbers: TypeAlias = NDArray[Any]

_TIE_BREAK = 0.001
"""Of elements with the same text left, the one with fewer lines is the tighter."""


class _Layout:
    """A page's lines and regions as arrays, and the ways from the one to the other."""

    def __init__(self, page: Extract) -> None:
        self.genre, self.headline, self.lead = page.genre, page.headline, page.lead
        self.size = np.array(page.sizes, float)
        self._traits = np.array(page.traits)
        self.start, self.stop, self.role, self.group = np.array(page.regions).T
        self.link, self.chosen = self.has(Trait.LINK), self.has(Trait.CHOSEN)
        self.prose = (self.size >= Length.PROSE) & ~self.link

    def has(self, traits: Trait) -> Mask:
        return np.asarray(self._traits & traits > 0)

    def in_regions(self, per_line: Numbers) -> Numbers:
        """The sum over each region's lines."""
        before = _running_sum(per_line)
        return np.asarray(before[self.stop] - before[self.start])

    def sum_by_group(self, per_region: Numbers) -> Numbers:
        """For each region, the sum over all that look like it."""
        return np.asarray(np.bincount(self.group, per_region)[self.group])

    def lines_of(self, regions: Mask) -> Mask:
        ends = len(self.size) + 1
        opened = np.bincount(self.start[regions], minlength=ends)
        closed = np.bincount(self.stop[regions], minlength=ends)
        return np.asarray(np.cumsum(opened - closed)[:-1] > 0)

    def parent_group(self, line: int) -> int:
        """That of the innermost element that holds this line and others."""
        return int(self.group[(self.holding(line) & (self.stop - self.start > 1)).argmax()])

    def holding(self, line: int | None) -> Mask:
        at = -1 if line is None else line
        return np.asarray((self.start <= at) & (at < self.stop))


def choose_body(page: Extract, template: Mask | None = None) -> list[int]:
    """`template` marks the lines that the site repeats, which then count for nothing."""
    if not page.regions:
        return []
    layout = _Layout(page)
    if template is not None:
        layout.size[template] = 0
        layout.prose &= ~template
    _unfold(layout, page.lines)
    boilerplate = _boilerplate(layout) | layout.has(Trait.NOTICE | Trait.PAGER)
    removed = boilerplate | _above_headline(layout, boilerplate)
    if page.genre != "thread":
        removed |= _teasers(layout, removed) | _comments(layout, removed)
    if page.genre == "article":
        removed |= _later_stories(layout, removed)
    inside = _container(layout, removed)
    wanted = inside & ~removed & ~layout.has(Trait.TITLE) & (~layout.link | layout.chosen)
    if page.genre == "article":
        wanted = _without_extras(layout, wanted & ~_read_also(layout))
    body = _trimmed(layout, np.flatnonzero(wanted), removed)
    if page.genre == "thread":
        body = _without_quotations(page, body)
    # A catalogue or an index has little prose, and trafilatura knows better what it lists.
    listed = layout.chosen & ~boilerplate & ~layout.has(Trait.TITLE)
    size = layout.size[body].sum()
    if size < min(Length.SHORT_BODY, Body.MIN_OF_CHOSEN * layout.size[listed].sum()):
        is_menu = (layout.link & (layout.size < Length.MENU_ENTRY))[listed].all()
        if not is_menu and (page.genre != "article" or not layout.prose[body].any()):
            return np.flatnonzero(listed).tolist()
    return body


def _unfold(layout: _Layout, lines: list[str]) -> None:
    """Folded paragraphs that go on where the shown ones end are taken for ordinary ones."""
    folded = layout.role == Role.FOLDED
    text = layout.prose & layout.has(Trait.SENTENCE) & layout.has(Trait.PARAGRAPH)
    is_folded = layout.lines_of(folded)
    if layout.size[text & is_folded].sum() < Length.SHORT_BODY:
        return
    # A copy for small screens repeats them.
    open_lines = {lines[at] for at in np.flatnonzero(~is_folded)}
    copies = [at for at in np.flatnonzero(is_folded) if lines[at] in open_lines]
    text[copies] = layout.chosen[copies] = False
    shown = _running_sum(text & layout.chosen & ~is_folded)
    follows = shown[layout.start] > shown[np.maximum(layout.start - Body.MAX_FOLD_GAP, 0)]
    prose = layout.sum_by_group(layout.in_regions(layout.size * text) * folded)
    size = layout.sum_by_group(layout.in_regions(layout.size) * folded)
    goes_on = folded & (layout.sum_by_group(follows * folded) > 0)
    goes_on &= prose >= np.maximum(Length.SHORT_BODY, Body.MIN_FOLDED_PROSE * size)
    layout.role[goes_on] = Role.PLAIN
    layout.chosen |= layout.lines_of(goes_on) & text


def _boilerplate(layout: _Layout) -> Mask:
    """The lines of elements that say they are no part of the article, unless they plainly are."""
    role, size = layout.role, layout.size
    evidence = size * ~layout.link * np.where(layout.prose, 1, Body.SHORT_EVIDENCE)
    evidence *= np.where(layout.chosen, 1, Body.UNCHOSEN_EVIDENCE)
    share = layout.in_regions(evidence) / (evidence.sum() or 1)
    has_headline = layout.holding(layout.headline)
    is_comments = role == Role.COMMENTS
    is_doubtful = (role == Role.DOUBTFUL) | (role == Role.FOLDED)
    marked = (role == Role.BOILERPLATE) | is_doubtful | is_comments
    marked &= is_comments | (layout.in_regions(~layout.has(Trait.POST)) > 0)
    if layout.genre == "thread":
        outside = ~layout.lines_of(is_comments)
        posts = (role == Role.BODY) & (layout.in_regions(outside * layout.prose) > 0)
        # Unless the posts have an element of their own, they are what is marked as comments.
        if posts.sum() < 2:
            marked &= ~is_comments
    # A wrapper may be named after anything in it, as "content-with-sidebar" is.
    alike_share = layout.sum_by_group(share * marked)
    wraps = np.where(has_headline, share >= Body.MIN_WITH_HEADLINE, alike_share >= Body.MIN_WRAPPER)
    chosen_prose = layout.in_regions(size * layout.prose * layout.chosen)
    least = np.maximum(Length.UNDER_WAY, Body.MIN_CHOSEN_PROSE * layout.in_regions(size))
    wraps_some = is_doubtful & (chosen_prose >= least)
    # But none begins when the article is under way, and comments follow even a short one.
    plain = size * layout.prose * ~layout.lines_of(marked & ~wraps)
    plain[: layout.headline or 0] = 0
    plain[layout.has(Trait.CAPTION | Trait.TITLE)] = 0
    first = np.full(layout.group.max() + 1, len(size))
    np.minimum.at(first, layout.group[marked], layout.start[marked])
    letters, paragraphs = (_running_sum(it)[first[layout.group]] for it in (plain, plain > 0))
    is_under_way = (letters >= Length.UNDER_WAY) & (paragraphs > 1) & (layout.headline is not None)
    declared = size * layout.has(Trait.DECLARED)
    is_declared = layout.sum_by_group(layout.in_regions(declared) * marked) > declared.sum() / 2
    wraps &= has_headline | is_declared | ~np.where(is_comments, letters > 0, is_under_way)
    return layout.lines_of(marked & ~wraps & ~wraps_some)


def _above_headline(layout: _Layout, boilerplate: Mask) -> Mask:
    """Unless the text is up there, and what we took for the headline is something else."""
    above = np.arange(len(layout.size)) < (layout.headline or 0)
    text = layout.size * layout.prose * ~boilerplate
    is_near_top = text[above].sum() < max(Body.MAX_ABOVE_HEADLINE * text.sum(), 1)
    sure = text * layout.chosen * layout.has(Trait.PARAGRAPH)
    is_headline = is_near_top or text[~above].sum() > max(Length.BELOW_HEADLINE, sure[above].sum())
    return np.asarray(above & is_headline)


def _teasers(layout: _Layout, removed: Mask) -> Mask:
    """Rows of look-alikes, each a link to another page of the site with a few words about it."""
    lines = layout.stop - layout.start
    is_teaser = (
        (layout.in_regions(layout.has(Trait.OWN_LINK)) > 0)
        & (layout.in_regions(layout.prose) <= Teaser.MAX_PARAGRAPHS)
        & (layout.in_regions(layout.size * layout.prose) < Length.TEASER)
        & (lines >= Teaser.MIN_LINES)
        & (lines <= Teaser.MAX_LINES)
        & ~layout.holding(layout.headline)
        & (layout.in_regions(layout.has(Trait.DECLARED)) == 0)
    )
    alike = layout.sum_by_group(is_teaser)
    least = np.maximum(Teaser.MIN_IN_ROW, Teaser.MIN_SHARE * layout.sum_by_group(lines > 0))
    in_row = alike >= least
    teasers = layout.lines_of(is_teaser & in_row)
    has_other_text = layout.size[layout.prose & ~removed & ~teasers].sum() >= Length.PROSE
    # The entries of a ranking look like teasers, but little else is on its page.
    sure = layout.size * layout.prose * layout.chosen * ~removed
    is_ranking = layout.genre == "article" and sure[~teasers].sum() < min(
        Length.SHORT_BODY, Teaser.MAX_INTRODUCTION * sure[teasers].sum()
    )
    return np.asarray(teasers & has_other_text & ~np.bool_(is_ranking))


def _comments(layout: _Layout, removed: Mask) -> Mask:
    """Everything from the heading of the comments on. Above the text, that is only their count."""
    written = _running_sum(layout.size * layout.prose * ~removed)[:-1]
    enough = np.where(layout.has(Trait.HEADING), Length.PROSE, Length.BEFORE_COMMENTS)
    opens = layout.has(Trait.DISCUSSION) & (written >= enough)
    # Nor can it stand in the middle of the element that claims to be the body.
    claimed = layout.lines_of(layout.role == Role.BODY) & layout.prose & layout.chosen
    opens[: np.flatnonzero(claimed).max(initial=0)] = False
    return np.logical_or.accumulate(opens)


def _later_stories(layout: _Layout, removed: Mask) -> Mask:
    """Endless pages set further articles below the first, each in an element like its own."""
    own = (layout.role == Role.STORY) & layout.holding(layout.headline)
    own &= layout.in_regions(layout.size * layout.prose * ~removed) >= Length.UNDER_WAY
    is_headed = layout.in_regions(layout.has(Trait.HEADING)) > 0
    is_later = layout.start >= layout.stop[own].max(initial=0)
    return layout.lines_of(np.isin(layout.group, layout.group[own]) & is_later & is_headed)


def _closings(layout: _Layout, removed: Mask) -> Mask:
    """The closing phrases, but for those that head a box of links in the midst of the text."""
    closings = layout.has(Trait.CLOSING)
    text = np.flatnonzero(layout.prose & layout.chosen & ~removed & ~layout.has(Trait.HEADING))
    for at in np.flatnonzero(closings[:-1] & layout.link[1:]):
        place = np.searchsorted(text, at)
        if 0 < place < len(text):
            closings[at] = layout.parent_group(text[place - 1]) != layout.parent_group(text[place])
    return closings


def _line_scores(layout: _Layout, removed: Mask) -> Numbers:
    prose, chosen = layout.prose, layout.chosen
    if layout.genre == "thread":
        # Whatever is not a sentence is the frame around a post: name, rank, date.
        rates = np.select(
            [removed, prose, layout.has(Trait.SENTENCE)],
            [Letter.REMOVED, Letter.THREAD_PROSE, Letter.THREAD_SENTENCE],
            Letter.THREAD_OTHER,
        )
        return np.asarray(layout.size * rates)
    is_article = layout.genre == "article"
    link = Letter.ARTICLE_LINK if is_article else Letter.LINK
    rates = np.select(
        [removed, layout.link, prose & chosen, prose, chosen],
        [Letter.REMOVED, link, Letter.CHOSEN_PROSE, Letter.PROSE, Letter.CHOSEN],
        Letter.ARTICLE_OTHER if is_article else Letter.OTHER,
    )
    return np.asarray(layout.size * np.where(rates > 0, rates * _decay(layout, removed), rates))


def _decay(layout: _Layout, removed: Mask) -> Numbers:
    """Text counts for less past each break.

    That is a closing phrase, a long run of boilerplate, or the end of the headline's `article`.
    """
    top = layout.lead if layout.headline is None else layout.headline
    text = layout.prose & ~removed
    text[: top or 0] = False
    has_begun = _running_sum(layout.size * text)[:-1] >= Length.BEFORE_BREAK
    factors = np.where(_closings(layout, removed) & has_begun, Break.CLOSING_PHRASE, 1.0)
    if top is not None:
        paragraphs = np.flatnonzero(text)
        gaps = np.diff(_running_sum(removed | layout.link)[paragraphs])
        resumed = paragraphs[1:][gaps >= Break.GAP_LINES]
        factors[resumed[has_begun[resumed]]] *= Break.GAP
    story = np.flatnonzero((layout.role == Role.STORY) & layout.holding(layout.headline))
    for end in layout.stop[story[:1]]:
        factors[end : end + 1] *= np.where(has_begun[end : end + 1], Break.END_OF_ARTICLE, 1)
    return np.cumprod(factors)


def _container(layout: _Layout, removed: Mask) -> Mask:
    """The lines of the element that holds the text; of several look-alikes, if it is in parts."""
    score = layout.in_regions(_line_scores(layout, removed))
    extent = layout.in_regions(layout.size * ~removed + _TIE_BREAK)
    claims = layout.role == Role.BODY
    has_class = layout.group % 2 == 1
    joined = has_class & (layout.genre == "thread" or claims)
    score = np.where(joined, layout.sum_by_group(score), score)
    extent = np.where(joined, layout.sum_by_group(extent), extent)
    best = score.max()
    if best <= 0:
        return np.zeros(len(layout.size), bool)
    is_whole = _holds_text_whole(layout, removed) | (layout.genre == "thread") | claims
    fit = claims & (score >= Body.MIN_SCORE_IF_CLAIMED * best)
    if not fit.any():
        fit = (score >= Body.MIN_SCORE * best) & is_whole | (score == best)
    winner = np.flatnonzero(fit)[extent[fit].argmin()]
    alone = np.arange(len(score)) == winner
    return layout.lines_of(layout.group == layout.group[winner] if joined[winner] else alone)


def _holds_text_whole(layout: _Layout, removed: Mask) -> Mask:
    """False for a paragraph, a list or a section that has more of the text next to it."""
    sure = layout.prose & layout.chosen & ~removed
    is_at, is_before = np.append(sure, False), np.append(False, sure)
    return np.asarray(
        (layout.stop - layout.start > 1) & ~is_before[layout.start] & ~is_at[layout.stop]
    )


def _read_also(layout: _Layout) -> Mask:
    """Links to the site's other pages, with their label. A lone item or heading may be the text."""
    own = layout.has(Trait.OWN_LINK)
    in_row = np.append(own[1:], False) | np.append(False, own[:-1])
    links = own & (in_row | ~layout.has(Trait.STRUCTURED | Trait.HEADING))
    is_label = (layout.size < Length.PROSE) & ~layout.has(Trait.SENTENCE | Trait.STRUCTURED)
    return np.asarray(links | is_label & np.append((links & in_row)[1:], False))


def _without_extras(layout: _Layout, wanted: Mask) -> Mask:
    """What publishers set between and around an article's paragraphs."""
    wanted = wanted & ~layout.has(Trait.POINTER)
    captions = wanted & layout.has(Trait.CAPTION)
    if layout.size[captions].sum() <= Body.MAX_CAPTIONS * layout.size[wanted].sum():
        wanted &= ~captions
    agreed = wanted & layout.chosen
    if layout.size[agreed].sum() > Body.MIN_AGREED * layout.size[wanted].sum():
        wanted[np.flatnonzero(agreed)[-1] + 1 :] = False
    return wanted & ~_loose_labels(layout, wanted)


def _loose_labels(layout: _Layout, wanted: Mask) -> Mask:
    """A few stray words of a widget, in a text that is otherwise set in paragraphs."""
    labels = wanted & ~layout.has(Trait.PARAGRAPH | Trait.HEADING | Trait.STRUCTURED)
    labels &= ~layout.chosen & ~(layout.prose & layout.has(Trait.SENTENCE))
    text = layout.size[wanted & layout.chosen & layout.has(Trait.PARAGRAPH)].sum()
    is_regular = text > Body.MIN_IN_PARAGRAPHS * layout.size[wanted].sum()
    return np.asarray(labels & is_regular & (labels.sum() <= Body.MAX_LOOSE_LABELS))


def _trimmed(layout: _Layout, lines: Numbers, removed: Mask) -> list[int]:
    """Without labels and links at either end, and without what follows a late closing phrase."""
    heading = layout.has(Trait.HEADING)
    done = np.cumsum(layout.size[lines])
    if len(lines) and layout.genre == "article":
        closings = np.flatnonzero(_closings(layout, removed))
        late = closings[closings > lines[np.searchsorted(done, Body.LATE_CLOSING * done[-1])]]
        lines = lines[lines < late[0]] if len(late) else lines
    is_text = (layout.chosen | layout.prose | layout.has(Trait.SENTENCE)) & ~layout.link
    is_text &= ~heading | (layout.prose & layout.chosen)
    if layout.genre == "article":
        is_text &= ~layout.has(Trait.SIGN_OFF) | (layout.size > Body.MAX_SIGN_OFF * done[-1:].sum())
    places = np.flatnonzero(is_text[lines])
    if not len(places):
        return []
    first = places[0]
    opens = heading & (layout.chosen | (layout.genre != "article"))
    while first and opens[lines[first - 1]]:
        first -= 1
    return list(lines[first : places[-1] + 1].tolist())


def _without_quotations(page: Extract, body: list[int]) -> list[int]:
    """Replies repeat what they answer."""
    firsts = {page.lines[at]: at for at in reversed(body)}
    return [at for at in body if page.sizes[at] < Length.PROSE or firsts[page.lines[at]] == at]


def _running_sum(values: Numbers) -> Numbers:
    """The sum of the values before each place, and lastly of all."""
    return np.concatenate([[0], np.cumsum(values)])
