"""Chooses the lines that are the body.

First the boilerplate is removed. Every other line gets a weight: prose counts for the elements
around it, the more if trafilatura chose it, and links count against them. The body is what is left
in the tightest element that has nearly the best sum.
"""

import numpy as np

from pagebase.learn.articles.boilerplate import find_boilerplate
from pagebase.learn.articles.extract import Extract, Role, Trait
from pagebase.learn.articles.outline import Mask, Numbers, Outline, running_sum
from pagebase.learn.articles.weights import Body, Break, Length, Letter

_TIE_BREAK = 0.001
"""Of elements with the same text left, the one with fewer lines is the tighter."""


def choose_body(page: Extract, template: Mask | None = None) -> list[int]:
    """`template` marks the lines that the site repeats, which then count for nothing."""
    if not page.regions:
        return []
    outline = Outline(page)
    if template is not None:
        outline.size[template] = 0
        outline.prose &= ~template
    boilerplate, removed = find_boilerplate(outline, page.lines)
    inside = _container(outline, removed)
    wanted = inside & ~removed & ~outline.has(Trait.TITLE) & (~outline.link | outline.chosen)
    if page.genre == "article":
        wanted = _without_extras(outline, wanted & ~_read_also(outline))
    body = _trimmed(outline, np.flatnonzero(wanted), removed)
    if page.genre == "thread":
        body = _without_quotations(page, body)
    # A catalogue or an index has little prose, and trafilatura knows better what it lists.
    listed = outline.chosen & ~boilerplate & ~outline.has(Trait.TITLE)
    is_entry = outline.link & (outline.size < Length.MENU_ENTRY)
    if page.genre == "article":
        listed &= ~is_entry
    size = outline.size[body].sum()
    if size < min(Length.SHORT_BODY, Body.MIN_OF_CHOSEN * outline.size[listed].sum()):
        is_menu = is_entry[listed].all()
        if not is_menu and (page.genre != "article" or not outline.prose[body].any()):
            return np.flatnonzero(listed).tolist()
    return body


def _closings(outline: Outline, removed: Mask) -> Mask:
    """The closing phrases, but for those that head a box of links in the midst of the text."""
    closings = outline.has(Trait.CLOSING)
    text = np.flatnonzero(outline.prose & outline.chosen & ~removed & ~outline.has(Trait.HEADING))
    for at in np.flatnonzero(closings[:-1] & outline.link[1:]):
        place = np.searchsorted(text, at)
        if 0 < place < len(text):
            before, after = map(outline.parent_group, text[place - 1 : place + 1])
            closings[at] = before != after
    return closings


def _line_scores(outline: Outline, removed: Mask) -> Numbers:
    prose, chosen = outline.prose, outline.chosen
    if outline.genre == "thread":
        # Whatever is not a sentence is the frame around a post: name, rank, date.
        rates = np.select(
            [removed, prose, outline.has(Trait.SENTENCE)],
            [Letter.REMOVED, Letter.THREAD_PROSE, Letter.THREAD_SENTENCE],
            Letter.THREAD_OTHER,
        )
        return np.asarray(outline.size * rates)
    is_article = outline.genre == "article"
    link = Letter.ARTICLE_LINK if is_article else Letter.LINK
    rates = np.select(
        [removed, outline.link, prose & chosen, prose, chosen],
        [Letter.REMOVED, link, Letter.CHOSEN_PROSE, Letter.PROSE, Letter.CHOSEN],
        Letter.ARTICLE_OTHER if is_article else Letter.OTHER,
    )
    return np.asarray(outline.size * np.where(rates > 0, rates * _decay(outline, removed), rates))


def _decay(outline: Outline, removed: Mask) -> Numbers:
    """Text counts for less past each break.

    That is a closing phrase, a long run of boilerplate, or the end of the headline's `article`.
    """
    top = outline.lead if outline.headline is None else outline.headline
    text = outline.prose & ~removed
    text[: top or 0] = False
    has_begun = running_sum(outline.size * text)[:-1] >= Length.BEFORE_BREAK
    factors = np.where(_closings(outline, removed) & has_begun, Break.CLOSING_PHRASE, 1.0)
    if top is not None:
        paragraphs = np.flatnonzero(text)
        gaps = np.diff(running_sum(removed | outline.link)[paragraphs])
        resumed = paragraphs[1:][gaps >= Break.GAP_LINES]
        factors[resumed[has_begun[resumed]]] *= Break.GAP
    story = np.flatnonzero((outline.role == Role.STORY) & outline.holding(outline.headline))
    for end in outline.stop[story[:1]]:
        factors[end : end + 1] *= np.where(has_begun[end : end + 1], Break.END_OF_ARTICLE, 1)
    return np.cumprod(factors)


def _container(outline: Outline, removed: Mask) -> Mask:
    """The lines of the element that holds the text; of several look-alikes, if it is in parts."""
    score = outline.in_regions(_line_scores(outline, removed))
    extent = outline.in_regions(outline.size * ~removed + _TIE_BREAK)
    claims = outline.role == Role.BODY
    has_class = outline.group % 2 == 1
    joined = has_class & (outline.genre == "thread" or claims)
    score = np.where(joined, outline.sum_by_group(score), score)
    extent = np.where(joined, outline.sum_by_group(extent), extent)
    best = score.max()
    if best <= 0:
        return np.zeros(len(outline.size), bool)
    is_whole = _holds_text_whole(outline, removed) | (outline.genre == "thread") | claims
    fit = claims & (score >= Body.MIN_SCORE_IF_CLAIMED * best)
    if not fit.any():
        fit = (score >= Body.MIN_SCORE * best) & is_whole | (score == best)
    winner = np.flatnonzero(fit)[extent[fit].argmin()]
    alone = np.arange(len(score)) == winner
    return outline.lines_of(outline.group == outline.group[winner] if joined[winner] else alone)


def _holds_text_whole(outline: Outline, removed: Mask) -> Mask:
    """False for a paragraph, a list or a section that has more of the text next to it."""
    sure = outline.prose & outline.chosen & ~removed
    is_at, is_before = np.append(sure, False), np.append(False, sure)
    return np.asarray(
        (outline.stop - outline.start > 1) & ~is_before[outline.start] & ~is_at[outline.stop]
    )


def _read_also(outline: Outline) -> Mask:
    """Links to the site's other pages, with their label. A lone item or heading may be the text."""
    own = outline.has(Trait.OWN_LINK)
    in_row = np.append(own[1:], False) | np.append(False, own[:-1])
    links = own & (in_row | ~outline.has(Trait.STRUCTURED | Trait.HEADING))
    is_label = (outline.size < Length.PROSE) & ~outline.has(Trait.SENTENCE | Trait.STRUCTURED)
    heads = np.append(in_row[1:], False) | outline.has(Trait.CLOSING)
    return np.asarray(links | is_label & heads & np.append(links[1:], False))


def _without_extras(outline: Outline, wanted: Mask) -> Mask:
    """What publishers set between and around an article's paragraphs."""
    wanted = wanted & ~outline.has(Trait.POINTER)
    captions = wanted & outline.has(Trait.CAPTION)
    if outline.size[captions].sum() <= Body.MAX_CAPTIONS * outline.size[wanted].sum():
        wanted &= ~captions
    agreed = wanted & outline.chosen
    if outline.size[agreed].sum() > Body.MIN_AGREED * outline.size[wanted].sum():
        wanted[np.flatnonzero(agreed)[-1] + 1 :] = False
    return wanted & ~_loose_labels(outline, wanted)


def _loose_labels(outline: Outline, wanted: Mask) -> Mask:
    """A few stray words of a widget, in a text that is otherwise set in paragraphs."""
    labels = wanted & ~outline.has(Trait.PARAGRAPH | Trait.HEADING | Trait.STRUCTURED)
    labels &= ~outline.chosen & ~(outline.prose & outline.has(Trait.SENTENCE))
    text = outline.size[wanted & outline.chosen & outline.has(Trait.PARAGRAPH)].sum()
    is_regular = text > Body.MIN_IN_PARAGRAPHS * outline.size[wanted].sum()
    return np.asarray(labels & is_regular & (labels.sum() <= Body.MAX_LOOSE_LABELS))


def _trimmed(outline: Outline, lines: Numbers, removed: Mask) -> list[int]:
    """Without labels and links at either end, and without what follows a late closing phrase."""
    heading = outline.has(Trait.HEADING)
    done = np.cumsum(outline.size[lines])
    if len(lines) and outline.genre == "article":
        closings = np.flatnonzero(_closings(outline, removed))
        late = closings[closings > lines[np.searchsorted(done, Body.LATE_CLOSING * done[-1])]]
        lines = lines[lines < late[0]] if len(late) else lines
    is_text = (outline.chosen | outline.prose | outline.has(Trait.SENTENCE)) & ~outline.link
    is_text &= ~heading | (outline.prose & outline.chosen)
    if outline.genre == "article":
        is_short = outline.size <= Body.MAX_SIGN_OFF * outline.size[lines].sum()
        is_text &= ~(outline.has(Trait.SIGN_OFF) & is_short)
    places = np.flatnonzero(is_text[lines])
    if not len(places):
        return []
    first = places[0]
    opens = heading & (outline.chosen | (outline.genre != "article"))
    while first and opens[lines[first - 1]]:
        first -= 1
    return list(lines[first : places[-1] + 1].tolist())


def _without_quotations(page: Extract, body: list[int]) -> list[int]:
    """Replies repeat what they answer."""
    firsts = {page.lines[at]: at for at in reversed(body)}
    return [at for at in body if page.sizes[at] < Length.PROSE or firsts[page.lines[at]] == at]
