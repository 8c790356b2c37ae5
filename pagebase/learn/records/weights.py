"""Every tuned number of the learner, a class for each score or decision.

After a change, run `python -m benchmarks.records`. Limits that only bound the work stand beside
their code. A share or a similarity runs from 0 to 1.
"""


class Menu:
    """Whether a node is a menu."""

    MIN_LINKS = 4
    MAX_LINK_CHARS = 25
    MAX_SHAPE_BITS = 20
    MAX_UNMARKED_LINKS = 10  # A longer list of links outside the frame is offered as a region.
    MAX_SHORT_LINKS = 5  # With more, a menu joins no other node unless they share a class.


class Grouping:
    """How similar two siblings must be to join one group, by how their classes compare."""

    SAME_CLASSES = 0.3
    NO_CLASSES = 0.55
    DESCRIPTIVE_CLASS = 0.1  # Taken off the first.
    STANDS_OUT = 0.2  # It has a further class, such as `featured`.
    MOST_CLASSES_SHARED = 0.45
    FEW_CLASSES_SHARED = 0.7
    UNRELATED_ITEMS = 0.6
    UNRELATED = 0.75
    MIN_SHAPE_BITS = 4  # Simpler nodes need a class in common.
    MIN_IDS = 4  # So many of one shape, each with classes of its own, have ids for classes.


class Runs:
    """The share of runs of siblings that must hold more than their first node."""

    MIN_AFTER_HEADING = 0.3
    MIN_AFTER_OTHER = 0.6
    MIN_LINES = 3


class RecordSize:
    """What one record adds to its group's score."""

    BASE = 20
    TEXT = 300  # Times the logarithm of its length in units.
    TEXT_UNIT = 150
    MAX_CHARS = 1500
    LINK = 20
    IMAGE = 30


class Rank:
    """The limits within the evidence for a page's main list."""

    MIN_PER_PARENT = 1.3
    MAX_FRAME_SHARE = 0.6  # Of the page's text.
    MAX_PRICE_CHARS = 30
    MAX_SHORT_CHARS = 25
    MIN_PROSE_CHARS = 80
    MIN_RUN_ON = 0.15  # The share of lines that go on with the sentence of the line before.
    MIN_MANY_LINKS = 10
    MIN_LINKED_VALUES = 0.7
    MAX_CHARS_TO_NEIGHBOUR = 400  # From the title to the list, and from the list to its pager.
    MIN_ON_OTHER_PAGES = 0.03
    MIN_SHOWN_VALUES = 1.5  # In a record. With fewer, the page's scripts are searched too.
    MAX_PROSE_EVENNESS = 0.4  # The length of a short line, as a share of that of a long one.
    SURE_SCORE = 20  # From this score on, it is a list wherever it lies.


# What each sign adds to a group's score as the main list. evidence.py says what they are, and
# `python -m benchmarks.records.fitting` prints this table.
EVIDENCE = {
    "records": 1.7,
    "size": 2.7,
    "two_records": -0.5,
    "regularity": 3.6,
    "variety": 0.6,
    "even_length": 1.1,
    "one_short_value": -3.0,
    "one_value": -2.1,
    "unlinked": -0.4,
    "menus": -2.2,
    "mostly_links": -0.6,
    "prose": -1.6,
    "only_links": -0.8,
    "prices": 3.0,
    "dates": 0.8,
    "pictures": 0.2,
    "repeated_links": 0.7,
    "distinct_links": 0.7,
    "topic": 2.2,
    "called_records": 1.3,
    "under_header": 1.6,
    "frame_element": -2.3,
    "frame_class": -1.9,
    "carousel": -1.8,
    "set_apart": -5.0,
    "slide": -5.0,
    "outside_main": -2.0,
    "hidden": -2.4,
    "links_above_title": -2.1,
    "after_title": 0.6,
    "before_pager": 2.2,
    "not_elsewhere": 2.5,
    "part_of_records": -1.7,
    "inside_a_few_records": -1.4,
    "holds_records": -1.8,
    "holds_linked_records": -1.2,
    "one_parent": 0.1,
    "also_starts_runs": -1.8,
    "runs_from_heading": -0.6,
    "runs_to_heading": -1.4,
    "other_runs": -1.3,
    "lines": 1.5,
}


class Strays:
    """The least similarity to the list's records, and the most characters between it and them."""

    AMONG = 0.65, 100  # In a further section of the element that holds the list.
    BESIDE = 0.85, 0


class SideList:
    """Whether a further block is worth offering as a region."""

    MIN_VALUES = 2
    MIN_TITLE_CHARS = 30  # Of a record that is a single value.
    MIN_PLAIN_ITEMS = 5  # Of a list of plain texts under a heading.
    MAX_PLAIN_CHARS = 50  # Longer ones are prose.
    MIN_REGULARITY = 0.8
    MIN_RICH_VALUES = 3  # Such records of one shape are a list anywhere, even if only two.
    MIN_SCORE = 11  # Of those.
    MIN_FRAMED_SCORE = 18  # In a sidebar, hidden, or with one value in each record.
    MAX_RIVAL_GAP = 2  # A carousel or a menu that scores so nearly as much may be the main list.


class DataList:
    """The factors of a group's score as the main list of JSON or XML."""

    RECORDS_POWER = 0.7
    MAX_VALUES = 12
    NAMED = 2  # Its records have a name or a title.
    PRICED = 2
    ADDRESSED = 1.5
    CALLED_FURNITURE = 0.03  # Such as `facets`, `menu` or `locales`.
    PART_OF_RECORDS = 0.05
    MIN_OUTER_VALUES = 3  # With fewer of its own, an outer record only groups the inner ones.
    MIN_SHARED_KEYS = 0.6  # Of the members of an object that lists its records by their ids.
    MIN_EMBEDDED_VALUES = 2
    MIN_EMBEDDED_SCORE = 8


class Nesting:
    """Which of two groups, one within the other, has the records."""

    MAX_DISTINCT_LABELS = 0.55  # A share of the members.
    MAX_LABELLED_VALUES = 2.5
    MAX_PART_TEXT = 0.5  # A share of the outer group's text.
    MIN_COLUMN_GAIN = 0.1  # By which parts are more like those of the next record than their own.
    MIN_OUTER_RECORDS = 8
    MIN_OUTER_REGULARITY = 0.8
    MAX_OUTER_HOLDERS = 0.25  # A share of the outer records.
    MIN_INNER_TEXT = 0.65
    MIN_INNER_PER_OUTER = 1.5
    MIN_INNER_VALUES = 1.8
    MIN_INNER_REGULARITY = 0.7
    MIN_REPLY_SIMILARITY = 0.6


class PageKind:
    """Whether another page is a list of the same kind."""

    MIN_FRAME_OVERLAP = 0.9
    MIN_RECORD_SIMILARITY = 0.5


class TestCost:
    """How little a predicate is to be trusted on other pages."""

    NAMING_ATTRIBUTE = 1
    STRUCTURE = 1  # A table's header, or what a list's records start with.
    DESCRIPTIVE_CLASS = 1.1
    CLASS_OR_HIDDEN = 1.2  # It has that attribute, with any value.
    OTHER_CLASS = 1.6
    LABEL = 1.7
    COMPILED_CLASS = 1.9
    WHOLE_TEXT = 2
    ONE_OF_NAMES = 2
    CHILD = 2
    SECOND_CELL = 2.1
    ANY_TEXT = 2.2
    COLON = 2.3
    HEADING = 2.3
    STYLE = 2.4
    UNIT = 2.4
    ANY_ATTRIBUTE = 2.5
    CHILD_WITH_CLASS = 2.6
    GRANDCHILD = 2.8
    LAST_CELL = 2.9
    CURRENCY_SIGN = 3
    AT_SIGN = 3.1
    YEAR = 3.2
    FIRST_DIGIT = 3.3
    DIGIT = 3.4
    ELEMENT_BEFORE = 3.5
    TEXT_BEFORE = 3.6
    NEGATION = 0.7  # Added to the test's own.
    POWER = 2  # A test's gain is divided by this power of its cost.
    MAX_NAME = 1.5  # A cheaper test is written even where none is needed.
    MAX_ANCHOR = 2  # A step with a cheaper test may start a shortened path.
    MAX_VALUE_CHARS = 60  # A longer value's form is not tested.


class Matching:
    """Which children of the records are one field."""

    MIN_WRAPPER_SIMILARITY = 0.7
    MIN_WRAPPER_SHAPE_BITS = 3
    MIN_LABEL_USE = 1 / 3  # Of many labels, each needs this share of the records to be a column.
    MIN_TESTED_RECORDS = 0.2
    MIN_PARAGRAPH_CHARS = 50
    MIN_PARAGRAPHS = 0.75
    MAX_SEPARATOR_CHARS = 3
    MIN_ITEM_SIMILARITY = 0.8
    MAX_VARIANT_GAP = 0.5  # Between the shares of two fields' values that start with a digit.
    MIN_ITEMS = 4  # So many in one record are a list, even without a class.


class Splitting:
    """Whether an element is one value or several, and which values are kept."""

    MAX_DIVIDED_CELLS = 0.5
    MIN_DETAILS = 3
    MIN_EVEN_LINES = 0.8  # The share of lines with the same number of parts.
    MAX_LINE_CHARS = 80
    MAX_CONNECTIVE_CHARS = 4
    MIN_REPEATED = 0.8  # The share of its values that makes a field a copy of another.


class Prose:
    """Whether an element holds an author's text."""

    MAX_TITLED = 0.5
    MAX_LABELLED = 0.5
    MIN_PLAIN_BLOCKS = 0.7
    MIN_CHARS = 150
    FORMS_PER_RECORD = 1 / 3  # So many orders of blocks are irregular, within the next two.
    MIN_FORMS = 3
    MAX_FORMS = 6
    MIN_SIGNS = 2


class Formatting:
    """Whether inline elements are part of a sentence."""

    MIN_REGULAR_HOLDERS = 0.8
    SELDOM_AFTER_WORDS = 0.1
    MOSTLY_AFTER_WORDS = 0.9
    MAX_DISTINCT_WORDS = 0.2  # Search words in bold are much the same in all records.
    MAX_SPACES = 1.5
    MIN_IN_SENTENCE = 0.5
    MIN_SET_OFF = 0.7
    MIN_AMID_WORDS = 0.3
    MIN_CHARS_BEFORE = 20


class Labelling:
    """Whether a text names a value."""

    MIN_BARE_SHARE = 0.4  # Of the records, for a label without a colon.
    MIN_PREFIX_SHARE = 0.3
    MAX_VALUE_CHARS = 60
    MAX_LINE_CHARS = 200
    MAX_HEADER_CHARS = 40


class Naming:
    """What a column's values suggest for its name."""

    MIN_PRICES = 0.6
    MIN_DATES = 0.6
    MAX_DATE_CHARS = 40
    MIN_DESCRIPTION_CHARS = 60


class MainLink:
    """How likely it is that a link leads to the record's own page."""

    IN_TITLE = 1
    ONE_PER_RECORD = 1
    LEADS_ASIDE = 0.5  # A factor, where it leads to an author or to an action.
    PER_LINK_BEFORE = -0.1
    MAX_LINKS_BEFORE = 5
    PER_CHAR = 0.005
    MAX_CHARS = 60


class NextPage:
    """The rank of a way to name the link to the next page. The lowest wins."""

    ANCHOR_REL = 0
    LINK_REL = 1
    WORDS = 2
    DESCRIPTION = 3
    CLASS = 4
    ARROW = 5
    DOUBLE_ARROW = 6  # It often leads to the last page.
    MAX_PAGER_CHARS = 200


class Fit:
    """How well a column fits a vocabulary's concept."""

    NAME = 2
    GUESS = 0.6
    PART_OF_NAME = 0.3  # The resemblance of a label to a name that has further words.
    PER_SHARE_OF_NAME = 0.4
    PART_OF_UNSPACED_NAME = 0.5
    MIN_PATTERN_SHARE = 0.5
    MIN_NAME_WITHOUT_PATTERN = 0.5
    PATTERN_MISSED = 0.6  # A factor, as are the next two.
    NO_DATES = 1 / 3
    FORMER_VALUE = 0.6
    DATES = 0.55
    MIN_DATES = 0.5
    MAX_DATE_CHARS = 50
    MAIN_LINK_OR_IMAGE = 0.6
    FILLED = 0.01  # Of two that fit alike, the one that more records have.
    MIN_FIT = 0.5
    LINK_IN_BLOCK = 0.2  # What a link or an image counts towards its block's fit.
    PER_LOWER_RANK = 0.1  # Penalty of a block.
