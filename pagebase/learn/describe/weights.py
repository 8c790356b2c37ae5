"""Every tuned number of `describe`."""


class Grouping:
    SAME_FAMILY = 0.55
    """The cosine between a page's markup and the mean of a family's."""
    SAME_DATA = 0.65
    """The same for JSON, CSV and XML, whose few names leave less room."""
    MIN_OWN = 0.3
    """A place holds content if this share of the pages that have it have their own text there."""
    SAME_PLACES = 0.6
    """The same for the places of pages' own texts, within a family."""
    MIN_KNOWN_PLACES = 0.5
    """Two groups are one kind if each knows more than this share of the other's usual places."""
    MIN_KNOWN_OF_MANY = 0.35
    """The same where both have `MANY_PLACES`. Rich pages have more optional parts."""
    MANY_PLACES = 12
    KNOWN = 0.05
    """A group knows a place if this share of its pages have it."""
    MOST_TRIED = 50
    """A group is compared with so many of the largest kinds of its family."""
    MIN_NAMED_PAGES = 20
    """So many pages with one class of body may be a kind, though their texts lie as others' do."""
    MIN_OWN_MARKS = 4
    """They are if `TYPICAL` of them have this much markup of their own. A category has less."""
    TYPICAL = 0.9
    MOST_IDS = 20
    """Later ids are mostly anchors in the content."""
    MIN_HEADINGS = 3
    """With fewer different titles, a text that most pages share may be one page's, in copies."""


class Duplicate:
    SIMILAR = 0.75
    """The share of their shingles that two pages with one title have in common."""
    SIMILAR_RETITLED = 0.9
    """The same under different titles. Two models of a camera share less."""
    SHINGLE_WORDS = 3
    LONGEST_LABEL = 60
    """In bytes. Menus and labels are no longer."""
    MIN_OWN_BYTES = 100
    """Less own text than this, such as "Page 2", says nothing across templates."""


class Study:
    SAMPLE_PAGES = 6
    SAMPLE_BYTES = 400_000
    """No fourth page of a kind is read once the others have this much XML."""
    LARGEST_PAGE = 3_000_000
    """The learners would take seconds for a page with more XML."""
    MIN_RECORDS = 3
    LONGEST_RECORD = 3000
    MIN_OWN_SHARE = 0.4
    """Of a list's text. The rest is the template's."""
    MIN_LIST_SHARE = 0.6
    """Of a page's own text, for the list's records to be the kind's rows."""
    MIN_LONG_LIST_SHARE = 0.45
    """The same from `MANY_RECORDS` on. Search results stand beside filters that vary too."""
    MANY_RECORDS = 10
    MIN_FILLED = 0.6
    MOST_VALUES = 10
    MOST_LISTS = 3
    MOST_TABLES = 3
    MOST_STATES = 3
    MIN_STATE_CHARS = 150
    PROSE_CHARS = 60
    """An element whose texts are this long on average is one value, such as a description."""
