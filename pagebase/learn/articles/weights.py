"""Every tuned number of the article extractor, by the decision that it is part of.

Limits that only bound the work stay beside their code. After a change, raise `_REVISION` in
`derivation.py` and run `python -m benchmarks.articles`.
"""


class Length:
    """Lengths of text in letters, as `size_of` counts them."""

    PROSE = 50  # From this length on, a line is taken for running text.
    UNDER_WAY = 300  # After so much prose, the article has surely begun.
    SHORT_BODY = 600  # A shorter body may give way to trafilatura's.
    TEASER = 600  # A teaser has less prose.
    BEFORE_COMMENTS = 600  # After so much prose, a line that is no heading may open the comments.
    BEFORE_BREAK = 100  # After so much prose, a break counts.
    MENU_ENTRY = 25  # A shorter link may be a menu's.
    BELOW_HEADLINE = 500  # With more prose below the headline, all above it is dropped.
    TITLE = 300  # In characters: no title is longer.
    PARAGRAPH = 150  # A longer text ends the search for a headline below the site's name.
    BYLINE = 160  # No line with the date or the author is longer.
    NEARLY_EMPTY = 200  # A shorter body may give way to the text that the page declares.
    CUT_BODY = 1000  # The rest of a shorter article is looked for in the page's scripts.
    DECLARED = 100_000  # In characters: no more of a declared text is compared with the page.
    HEADLINE = 20  # A link to the same site that is so long may be a headline.
    QUOTE = 24  # In characters: two texts are the same if they share so much of an end.
    DATE_LABEL = 20  # In characters: a shorter line may label the date on the next.
    NOTICE = 300  # In characters: no notice or closing phrase is longer.
    CAPTION = 400  # A longer text is no caption, unless it is in `figcaption`.
    CAPTION_LINES = 3  # In lines: a box around a picture has no more, if they describe it.
    GALLERY_LINES = 200  # In lines: no gallery has more.
    NAME = 60  # In characters: no author's name is longer.
    PER_IDEOGRAPH = 2.5  # An ideograph counts as so many letters.


class Body:
    """Which lines are the body."""

    MIN_OF_CHOSEN = 0.3  # A short body gives way if it has less than this share of trafilatura's.
    SHORT_EVIDENCE = 0.2  # What a short line counts in an element's share of the text.
    UNCHOSEN_EVIDENCE = 0.3  # Factor of that, for a line that trafilatura left out.
    MIN_WITH_HEADLINE = 0.2  # Marked boilerplate stays if it has the headline and this share.
    MIN_WRAPPER = 0.5  # Or if it and its look-alikes have this share.
    MIN_CHOSEN_PROSE = 0.5  # A doubtful element stays if this share of it is chosen prose.
    MIN_FOLDED_PROSE = 0.8  # A folded part goes on with the text if this share of it is prose.
    MAX_FOLD_GAP = 3  # And if it starts no more lines than this below the text.
    MAX_SIGN_OFF = 0.3  # A line about the writer has no greater share of the body.
    MIN_IN_PARAGRAPHS = 0.7  # With this share in chosen `p` elements, loose labels are dropped.
    MAX_LOOSE_LABELS = 12  # Unless there are more: then they are the facts of a list's entries.
    MAX_ABOVE_HEADLINE = 0.3  # The share of the prose that may be dropped above the headline.
    MIN_SCORE_IF_CLAIMED = 0.6  # The share of the best score that a marked body needs.
    MIN_SCORE = 0.85  # The share that any other tighter element needs.
    LATE_CLOSING = 0.8  # Past this share of the body, a closing phrase ends it.
    DECLARED_RATIO = 2  # A declared text replaces the body if it is so many times what is shown.
    MAX_CAPTIONS = 0.5  # Captions with a greater share of the body are its text.
    MIN_AGREED = 0.6  # If trafilatura chose this share, the body ends where its text does.
    LINK_DENSITY = 0.7  # A line is a link if a greater share of it is linked.
    PAGE_WRAPPER = 0.5  # An element with this share of a page's text wraps the page.


class Teaser:
    """What makes a row of look-alikes a list of other articles."""

    MAX_PARAGRAPHS = 2  # Each has no more lines of prose.
    MIN_LINES = 2  # Each has at least so many lines.
    MAX_LINES = 12  # And at most so many.
    MIN_IN_ROW = 3  # There are at least so many.
    MIN_SHARE = 0.7  # They are at least this share of their look-alikes.
    MAX_INTRODUCTION = 0.25  # With less other text, as a share of theirs, they are the article.
    MAX_GAP = 6  # On an index, prose no more lines below a link may be that article's.


class Letter:
    """What each letter of a line counts for the elements around it. The first that fits applies."""

    REMOVED = -0.03  # The line was removed as boilerplate.
    THREAD_PROSE = 1  # In a thread: prose.
    THREAD_SENTENCE = 0.5  # In a thread: a short sentence.
    THREAD_OTHER = -0.5  # In a thread: any other line.
    ARTICLE_LINK = -0.2  # A link, in an article.
    LINK = 0.1  # A link, on another page.
    CHOSEN_PROSE = 1  # Prose that trafilatura chose.
    PROSE = 0.5  # Other prose.
    CHOSEN = 0.5  # A short line that trafilatura chose.
    ARTICLE_OTHER = 0  # Any other line, in an article.
    OTHER = 0.3  # Any other line, on another page.


class Break:
    """The factor of what text counts past a break."""

    CLOSING_PHRASE = 0.3  # A closing phrase, such as "Related stories".
    GAP_LINES = 20  # So many lines of boilerplate or links make a gap.
    GAP = 0.3  # Such a gap.
    END_OF_ARTICLE = 0.1  # The end of the `article` element that has the headline.


class Template:
    """How many of a site's titles must have a line for it to be the site's own."""

    MIN_INSIDE = 3  # In the middle of a body: at least so many.
    SHARE = 0.5  # And this share. At a body's edge, this share is enough.
    MIN_AT_EDGE = 2  # At its edge: at least so many.
    ENOUGH_AT_EDGE = 5  # At its edge: so many are always enough.
    COPY = 0.5  # A body with a greater share of repeated prose may be a copy.
    MIN_IN_COPY = 6  # There: at least so many, as fewer may be one story headed anew.
    ONE_IN_COPY = 5  # And one in so many.


class Index:
    """What makes a page with a pager an index, and not a part of an article."""

    MIN_WRITTEN = 0.4  # An article's body has a greater share of sentences.
    LINES_AROUND = 4  # Entries are looked for so far around the body.
    MIN_HEADED = 2  # So many headings that are links make an index.
    MIN_ENTRIES = 3  # So do so many links, with no more than a teaser's text for each.


class Paging:
    """How a page that repeats an article in several pages is treated."""

    COPY = 0.7  # It has at least this share of the first page's paragraphs.
    MORE_COMPLETE = 1.1  # With so many times the paragraphs of the stored pages, it gives the body.


class Title:
    """How likely a line is the headline. Agreeing wholly with a declared title counts 1."""

    H1 = 0.8  # It is an `h1`.
    HEADING = 0.25  # It is another heading.
    LINK_DENSITY = 0.5  # It is a link if a greater share of it is linked.
    IN_BOILERPLATE = 0.3  # Penalty: it is in boilerplate or comments.
    LINK = 0.3  # Penalty: it is a link.
    MIN_SCORE = 0.55  # Below this, the declared title is taken.
    MIN_SHARED = 0.5  # Outside articles, a heading with fewer of its words declared is a slogan.
    REWORDED = 0.3  # It is an article's long `h1`, and most of its words are declared.
    MIN_ALIKE = 0.25  # A declared article whose headline is less like the page's is another one.
    MUCH_LONGER = 2.5  # A later part of a declared title wins if it is so many times the first.


class Byline:
    """Where the date and the author are looked for, in lines."""

    INTO_TEXT = 3  # Up to so far past the first paragraph, or the line below the headline.
    BELOW_HEADLINE = 15  # But less far than this below the headline.
    ABOVE_TEXT = 8  # Less far than this above the first paragraph.
    ABOVE_HEADLINE = 3  # Less far than this above the headline.
    BELOW_TEXT = 5  # Less far than this below the body.
