"""The lines that cannot be the body: menus, notices, teasers, comments and other articles."""

import numpy as np

from pagebase.learn.articles.extract import Role, Trait
from pagebase.learn.articles.outline import Mask, Outline, running_sum
from pagebase.learn.articles.weights import Body, Length, Teaser


def find_boilerplate(outline: Outline, lines: list[str]) -> tuple[Mask, Mask]:
    """The lines that are marked as such; and those with all that their place rules out."""
    _unfold(outline, lines)
    boilerplate = _boilerplate(outline) | outline.has(Trait.NOTICE | Trait.PAGER)
    removed = boilerplate | _above_headline(outline, boilerplate)
    if outline.genre != "thread":
        removed |= _teasers(outline, removed) | _comments(outline, removed)
    if outline.genre == "article":
        removed |= _later_stories(outline, removed)
    return boilerplate, removed


def _unfold(outline: Outline, lines: list[str]) -> None:
    """Folded paragraphs that go on where the shown ones end are taken for ordinary ones."""
    folded = outline.role == Role.FOLDED
    text = outline.prose & outline.has(Trait.SENTENCE) & outline.has(Trait.PARAGRAPH)
    is_folded = outline.lines_of(folded)
    if outline.size[text & is_folded].sum() < Length.SHORT_BODY:
        return
    # A copy for small screens repeats them.
    open_lines = {lines[at] for at in np.flatnonzero(~is_folded)}
    copies = [at for at in np.flatnonzero(is_folded) if lines[at] in open_lines]
    text[copies] = outline.chosen[copies] = False
    shown = running_sum(text & outline.chosen & ~is_folded)
    follows = shown[outline.start] > shown[np.maximum(outline.start - Body.MAX_FOLD_GAP, 0)]
    prose = outline.sum_by_group(outline.in_regions(outline.size * text) * folded)
    size = outline.sum_by_group(outline.in_regions(outline.size) * folded)
    goes_on = folded & (outline.sum_by_group(follows * folded) > 0)
    goes_on &= prose >= np.maximum(Length.SHORT_BODY, Body.MIN_FOLDED_PROSE * size)
    outline.role[goes_on] = Role.PLAIN
    outline.chosen |= outline.lines_of(goes_on) & text


def _boilerplate(outline: Outline) -> Mask:
    """The lines of elements that say they are no part of the article, unless they plainly are."""
    role, size = outline.role, outline.size
    evidence = size * ~outline.link * np.where(outline.prose, 1, Body.SHORT_EVIDENCE)
    evidence *= np.where(outline.chosen, 1, Body.UNCHOSEN_EVIDENCE)
    share = outline.in_regions(evidence) / (evidence.sum() or 1)
    has_headline = outline.holding(outline.headline)
    is_comments = role == Role.COMMENTS
    is_doubtful = (role == Role.DOUBTFUL) | (role == Role.FOLDED)
    marked = (role == Role.BOILERPLATE) | is_doubtful | is_comments
    marked &= is_comments | (outline.in_regions(~outline.has(Trait.POST)) > 0)
    if outline.genre == "thread":
        outside = ~outline.lines_of(is_comments)
        posts = (role == Role.BODY) & (outline.in_regions(outside * outline.prose) > 0)
        # Unless the posts have an element of their own, they are what is marked as comments.
        if posts.sum() < 2:
            marked &= ~is_comments
    # A wrapper may be named after anything in it, as "content-with-sidebar" is.
    alike_share = outline.sum_by_group(share * marked)
    wraps = np.where(has_headline, share >= Body.MIN_WITH_HEADLINE, alike_share >= Body.MIN_WRAPPER)
    chosen_prose = outline.in_regions(size * outline.prose * outline.chosen)
    least = np.maximum(Length.UNDER_WAY, Body.MIN_CHOSEN_PROSE * outline.in_regions(size))
    wraps_some = is_doubtful & (chosen_prose >= least)
    # But none begins when the article is under way, and comments follow even a short one.
    plain = size * outline.prose * ~outline.lines_of(marked & ~wraps)
    plain[: outline.headline or 0] = 0
    plain[outline.has(Trait.CAPTION | Trait.TITLE)] = 0
    first = np.full(outline.group.max() + 1, len(size))
    np.minimum.at(first, outline.group[marked], outline.start[marked])
    letters, paragraphs = (running_sum(it)[first[outline.group]] for it in (plain, plain > 0))
    is_under_way = (letters >= Length.UNDER_WAY) & (paragraphs > 1) & (outline.headline is not None)
    declared = size * outline.has(Trait.DECLARED)
    is_declared = outline.sum_by_group(outline.in_regions(declared) * marked) > declared.sum() / 2
    wraps &= has_headline | is_declared | ~np.where(is_comments, letters > 0, is_under_way)
    return outline.lines_of(marked & ~wraps & ~wraps_some)


def _above_headline(outline: Outline, boilerplate: Mask) -> Mask:
    """Unless the text is up there, and what we took for the headline is something else."""
    above = np.arange(len(outline.size)) < (outline.headline or 0)
    text = outline.size * outline.prose * ~boilerplate
    is_near_top = text[above].sum() < max(Body.MAX_ABOVE_HEADLINE * text.sum(), 1)
    sure = text * outline.chosen * outline.has(Trait.PARAGRAPH)
    is_headline = is_near_top or text[~above].sum() > max(Length.BELOW_HEADLINE, sure[above].sum())
    return np.asarray(above & is_headline)


def _teasers(outline: Outline, removed: Mask) -> Mask:
    """Rows of look-alikes, each a link to another page of the site with a few words about it."""
    lines = outline.stop - outline.start
    is_teaser = (
        (outline.in_regions(outline.has(Trait.OWN_LINK)) > 0)
        & (outline.in_regions(outline.prose) <= Teaser.MAX_PARAGRAPHS)
        & (outline.in_regions(outline.size * outline.prose) < Length.TEASER)
        & (lines >= Teaser.MIN_LINES)
        & (lines <= Teaser.MAX_LINES)
        & ~outline.holding(outline.headline)
        & (outline.in_regions(outline.has(Trait.DECLARED)) == 0)
    )
    alike = outline.sum_by_group(is_teaser)
    least = np.maximum(Teaser.MIN_IN_ROW, Teaser.MIN_SHARE * outline.sum_by_group(lines > 0))
    in_row = alike >= least
    teasers = outline.lines_of(is_teaser & in_row)
    has_other_text = outline.size[outline.prose & ~removed & ~teasers].sum() >= Length.PROSE
    # The entries of a ranking look like teasers, but little else is on its page.
    sure = outline.size * outline.prose * outline.chosen * ~removed
    is_ranking = outline.genre == "article" and sure[~teasers].sum() < min(
        Length.SHORT_BODY, Teaser.MAX_INTRODUCTION * sure[teasers].sum()
    )
    return np.asarray(teasers & has_other_text & ~np.bool_(is_ranking))


def _comments(outline: Outline, removed: Mask) -> Mask:
    """Everything from the heading of the comments on. Above the text, that is only their count."""
    written = running_sum(outline.size * outline.prose * ~removed)[:-1]
    enough = np.where(outline.has(Trait.HEADING), Length.PROSE, Length.BEFORE_COMMENTS)
    opens = outline.has(Trait.DISCUSSION) & (written >= enough)
    # Nor can it stand in the middle of the element that claims to be the body.
    claimed = outline.lines_of(outline.role == Role.BODY) & outline.prose & outline.chosen
    opens[: np.flatnonzero(claimed).max(initial=0)] = False
    return np.logical_or.accumulate(opens)


def _later_stories(outline: Outline, removed: Mask) -> Mask:
    """Endless pages set further articles below the first, each in an element like its own."""
    own = (outline.role == Role.STORY) & outline.holding(outline.headline)
    own &= outline.in_regions(outline.size * outline.prose * ~removed) >= Length.UNDER_WAY
    is_headed = outline.in_regions(outline.has(Trait.HEADING)) > 0
    is_later = outline.start >= outline.stop[own].max(initial=0)
    return outline.lines_of(np.isin(outline.group, outline.group[own]) & is_later & is_headed)
