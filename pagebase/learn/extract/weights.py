"""What each piece of evidence is worth. A value needs a score of `Verdict.ENOUGH`."""


class Verdict:
    ENOUGH = 3.0
    SECOND_SOURCE = 0.5
    """The share of its score that evidence of another kind adds to a value."""
    KEPT = 8
    """Candidates that are kept for each column, for the site's pages to choose from."""
    TAUGHT = 5.0
    MOST_TAUGHT_WORDS = 6
    MIN_SHARE_OF_TEACHERS = 0.5
    MIN_PAGES_FOR_CONSTANT = 3


class Subject:
    """What speaks for a page being about one thing. Each telling value counts 1."""

    DECLARED_AS_TITLED = 2
    DECLARED = 1
    SIGN = 1
    ADDRESS = 1
    TAUGHT = 1
    NO_THING = -3
    CLEAR_PRICE = 5.5
    CLEAR_ID = 5.8
    CLEAR_VALUE = 3.4
    """A value that is only shown, and scores less, tells nothing of the page's kind."""
    LISTING = -3
    OTHER_GENRE = -1
    OTHER_THING = -2
    IN_PASSING = -1
    """It takes back the point of a price that the page only mentions."""
    TEXTS_TO_STATE = 4
    """A phrase such as "Sold out" that is this near the title stands for the price."""
    HOME_PAGE = -3
    MIN_SIMILARITY = 0.55
    MIN_TILES = 4
    TILES_WITHIN = 150


class Declared:
    VALUE = 7.0
    PER_LATER_PATH = -0.7
    LATER_VALUE = -0.5
    SURE = 5.0
    """From this score, only what changes often is checked against the page."""
    OPEN_GRAPH = 4.0
    META = 3.2
    OTHER_NAME = -2.0
    """The thing's name is not the page's title."""
    NOT_SHOWN = -4.1
    """Another value is shown where this one should be."""
    MIN_CONTRADICTION = 4.5
    MIN_CONTRADICTION_BY_TITLE = 4.0
    MIN_FAR_CONTRADICTION = 6.0
    """For a price that is several times more or less than the declared one."""
    STATE = 3.2
    STATE_NAMED_EXACTLY = 0.4
    STATE_PRICE = 2.0


class Place:
    HIDDEN = -2.0
    ASIDE = -4.5
    TILE = -5.0
    NEAR_TITLE = 2.5
    TEXTS_AFTER_TITLE = 40
    TEXTS_BEFORE_TITLE = 10
    """At these distances, half of `NEAR_TITLE` is left."""
    REACH_BACK = 120
    REACH = 280
    """Texts further from the title count only if they have a label."""


class Shown:
    LABELLED = 3.8
    NAMED = 1.6
    NAMED_EXACTLY = 0.6
    PATTERN = 1.6
    LINKED = 1.2
    PHRASE = 2.2
    AVOIDED_NAME = -2.0
    MIN_NEARNESS = 0.2
    """Further from the title, an element's name is not enough."""
    ON_BUTTON = 2.2
    TIME = 1.6
    MAX_LABEL_CHARS = 40
    MAX_VALUE_CHARS = 100


class Title:
    H1 = 3.0
    ONE_OF_MANY = -0.5
    MANY = 6
    HEADING = 0.8
    NAMED = 1.0
    LIKE_DOCUMENT_TITLE = 4.0
    LIKE_DECLARED = 2.0
    SITE_NAME = -4.0
    LINK = -1.0
    LARGE = 1.0
    LARGE_PIXELS = 22
    DOCUMENT_TITLE = 3.0
    SURE = 5.0


class Price:
    AMOUNT = 1.6
    WITHOUT_CURRENCY = -1.2
    NAMED = 1.6
    LABELLED = 1.2
    NAMED_CURRENT = 0.7
    AVOIDED_NAME = -3.0
    AVOIDED_WORD = -3.5
    STRUCK = -6.0
    RATE = -3.5
    PER_WORD_BESIDE = -0.45
    OTHER_LABEL = -1.1
    RIVAL_WITHIN = 2.5
    TEXTS_TO_RIVAL = 12
    """A lesser price loses to one that scores about as well and stands as near as this."""
    AFTER_LINK = -3.5
    IN_MARKUP = 3.0
    CONFIRMED = 2.6
    MOST_IN_SCRIPTS = 6
    IN_SENTENCE = -2.0
    TO_TICK = -3.5
    FREE = 2.4
    NEAR_SIGN = 0.8
    TEXTS_TO_SIGN = 25
    FIRST = 0.7
    REPEATED = 0.4
    ABOVE_NEIGHBOUR = -1.5
    ONE_OF_A_SERIES = -3.2
    MIN_SERIES = 3
    AVOIDED_NEIGHBOUR = -2.5
    LARGEST = 1.5


class Id:
    ATTRIBUTE = 2.0
    IN_ADDRESS = 2.8
    ENDS_ADDRESS = 3.0
    VAGUELY_LABELLED = 4.4
    """What a value after a `lesser` label must score, which it does only near the title."""
    ONLY_NAMED = 3.1
    NAMED_AND_SHOWN = 4.0
    MIN_CHARS = 3


class Items:
    HEADED = 2.6
    NAMED = 2.0
    PER_ITEM = 0.25
    MOST_COUNTED = 6
    MIN_ITEMS = 3
    LINKS = -4.0
    PATTERN = 1.0
    TEXTS_BEFORE_FIRST = 25


class Picture:
    FIRST = 1.5
    NAMED = 1.2
    LIKE_TITLE = 2.5
    SURE = 4.0
    SMALL_PIXELS = 120
