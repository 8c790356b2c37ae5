"""Every tuned number of the field learner, by the score that it is part of.

A hit is a value that an extractor reads, and an exemplar is a hit on an example. A mark is a class,
an id or an item property. An outline is a value with each number as `9` and its words as `a`.

A weight counts if the feature in its comment holds. Limits that only bound the work stay beside
their code. After a change, run `python -m benchmarks.fields`.
"""


class Salience:
    """How likely it is that the user meant one occurrence of a value, of several."""

    IN_H1 = 0.6  # It stands in an `h1`.
    IN_H2 = 0.3  # In an `h2`.
    IN_H3 = 0.15  # In an `h3`.
    BYLINE = 0.8  # It is a short line beside the page's heading.
    BY_HEADING = 0.4  # Or it is shown soon after that.
    WHOLE = 0.6  # The value is all of its text.
    PART = 0.3  # Times the share of its text that the value is.
    IN_TEXT = 0.5  # It is in text, and not in an attribute or a script.
    SHOWN = 0.9  # Its element is not hidden.
    IN_ASIDE = 0.6  # Penalty: it is in a menu or a sidebar.
    AFTER_COLON = 0.7  # A colon precedes it in its own text.
    LABELLED = 0.5  # Times the strength of its label.
    MIN_LABEL = 0.4  # The strength above which a label is compared with the field's name.
    NAME_NEARBY = 0.9  # Times the share of the field's name that a class or label has.
    LABEL_IS_NAME = 1.5  # Its label says just what the user calls the field.
    DECLARED = 1.9  # In place of most of those: it is a property of a declared thing.
    IN_STATE = 1.1  # Or it is a member of a script's data.
    IN_FRAME = 0.9  # Penalty: that thing is the site, a person or the like.
    IN_ARTICLE = 0.3  # Penalty: it is an article, which a site may call any page.
    IN_MARKUP = 0.3  # Penalty: it is declared in attributes, which a path can read as well.
    PER_MEMBER = 0.05  # Penalty for each member that leads to it.


class Confidence:
    """The log-odds that a value on an unlabelled page is the same field as an exemplar."""

    BIAS = 0.9  # With the usual shape and place, and no other evidence.
    SHAPE = 2.6  # Times the shape similarity, less the usual.
    USUAL_SHAPE = 0.75  # The shape similarity that counts neither way.
    PLACE = 1.2  # Times the place similarity, less the usual.
    USUAL_PLACE = 0.8  # The place similarity that counts neither way.
    LOST_DIGITS = 0.8  # Penalty: a figure has turned into words.
    MIN_LABEL_MATCH = 0.5  # Label evidence above this outweighs the value's looks.
    LABELLED_FLOOR = 0.8  # The least odds that such evidence leaves.
    DECLARED_FLOOR = 1.5  # The least odds of a declared property.
    SHAPE_SHARE = 0.25  # The share of a positive confidence that depends on shape.
    WRONG_VALUE = 1.5  # Factor of a negative confidence: a gap is better than a wrong value.
    OTHER_LINK = 0.7  # Penalty: it links to another kind of page.
    MIN_SUFFIX_SHARE = 0.8  # The share of pages above which the next words are the template's.
    OTHER_SUFFIX = 0.6  # Penalty: other words follow it.
    SAME_PLACE = 0.99  # The place similarity above which unmarked elements are in one place.
    LIKE_NEIGHBOUR = 3.5  # Penalty, times how much more it is like the exemplar's neighbour.
    NEIGHBOUR_MARGIN = 0.15  # So much of that is free.
    OTHER_UNIT = 1.5  # Penalty: another unit follows a number.
    NO_PREFIX = 0.1  # The match, from 0 to 1, if nothing is cut off before the value.
    NO_SUFFIX = 0.5  # The same, after it.
    USUAL_AFFIX = 0.7  # The match of what is cut off that counts neither way.
    CUT_SHORT = 0.6  # Factor: the text runs on in bold or in a link.
    EXTRA_PART = 0.6  # Factor: its element has gained a part or a link.
    EXTRA_LINE = 0.9  # Factor: it has gained a line.
    MIN_STOCK_LINK = 0.2  # The share of pages from which a link is the template's.


class Similarity:
    """What two values, places or texts have in common."""

    TAG = 0.4  # Of texts: their elements have one name.
    MARKS = 0.8  # Of texts: the same classes and ids.
    LABEL = 0.9  # Of texts: the same label.
    ICON = 0.9  # Of texts: the same icon.
    OUTLINE = 0.25  # Of texts: the same outline.
    UNIT = 0.25  # Of texts: the same but for their numbers.
    WORDING = 1.2  # Of texts: they are the same label, or neither is one.
    SHAPE_OUTLINE = 0.35  # Of values: times the match of their outlines.
    SHAPE_DIGITS = 0.35  # Of values: times the match of their shares of digits.
    SHAPE_LENGTH = 0.3  # Of values: times the root of the ratio of their lengths.
    PLACE_DECAY = 0.75  # Of places: each ancestor counts this much of the one below.
    PLACE_TAG = 0.3  # Of places: the elements have one name.
    PLACE_MARKS = 0.7  # Of places: times the root of the share of common classes and ids.
    SHARED_MARK = 0.45  # Of elements: the least, if they share a class.
    UNMARKED = 0.2  # Of elements: the least, if neither has a class.
    OTHER_MARKS = 0.7  # Of elements: a factor, if their classes differ.


class LabelMatch:
    """What the labels of a value and of an exemplar add to the confidence."""

    SAME_INNER = 0.6  # The same label is in its own text.
    OTHER_INNER = 1.8  # Penalty: another one is, or none.
    FOREIGN_INNER = 1.5  # Penalty: its text has the label of another line of the example.
    TEMPLATE_SHARE = 0.5  # A value on more of the pages may be the template's.
    IS_TEMPLATE = 0.5  # Penalty: the value is the template's text.
    IS_LABEL = 3.5  # Further penalty, times its strength as a label.
    SAME = 0.7  # The same label precedes it; times that label's strength.
    MISSING = 0.5  # Penalty for other labels, times the exemplar's label's strength.
    REPLACED = 0.5  # Further, times the strengths of both.
    UNEXPECTED = 0.7  # Or, if that is more, times the square of its own label's.
    TWINS = 2.2  # Factor of that penalty if its neighbours have the same markup.
    NO_TWINS = 0.5  # And if they have not.
    DISPLACED = 1.3  # Factor if one of the labels is elsewhere on the other page.
    NOT_DISPLACED = 0.9  # And if neither is.
    MIN_TWIN_PLACE = 0.9  # The place similarity above which marked elements are twins.


class RecordMatch:
    """The confidence that an element is a record of an exemplar's list."""

    EMPTY = -0.02  # All of it, for an empty element.
    MIN_IF_MARKED_APART = 0.55  # The least similarity of elements whose classes differ.
    MIN_SIMILARITY = 0.15  # The least of any others.
    UNLIKE = -0.6  # All of it, below those or for a row of headings.
    PLACE = 5  # Times the place similarity of their lists, less the usual.
    USUAL_PLACE = 0.85  # The place similarity that counts neither way.
    USUAL_SIMILARITY = 0.3  # The similarity that counts neither way.
    TWIN = 1.2  # It shares a class, and is made very much alike.
    MIN_TWIN = 0.8  # The similarity above which it is so.
    OTHER_AREA = 2  # Penalty: only one of the two is in a menu or a sidebar.
    ONLY_LINKS = 2.5  # Penalty: its list has nothing but links.
    SAME_HEADER = 0.5  # Its table shares a header with the exemplar's.
    OTHER_HEADERS = 3  # Penalty: it shares none.
    FLOOR = -1.5  # The lowest confidence.


class Label:
    """How sure it is that a text labels what follows it, from 0 to 1."""

    MIN = 0.45  # Above this strength, a text is taken for a label.
    STRONG = 0.7  # Above this strength, a text is a clear label.
    CERTAIN = 0.85  # Above this, a certain one.
    ENDS_A_BLOCK = 0.4  # Factor: the text ends some other block.
    UNKNOWN_SHARE = 0.3  # The share of pages assumed to have a text, if there is only one.
    MIN_TURNS = 0.5  # Two labels take turns if their counts multiply to this share of the pages.
    MIN_ANCHOR_SHARE = 0.1  # A text on more of the pages may anchor a path.
    MIN_HEADING_SHARE = 0.9  # The same, for the text of an `h1`.
    MIN_ANCHOR = 0.5  # And so may a stronger one.
    PAGES_FOR_COLON = 8  # From so many pages on, a text with a colon should recur.
    LONE_COLON = 0.6  # It does not.
    PAGES_FOR_TAG = 4  # From so many pages on, a `th`, `dt` or `label` should recur.
    LONE_TAG = 0.3  # It does not.
    BY_CLASS = 0.9  # It recurs, and a class calls it a label.
    MIN_SHARE = 0.2  # The share of pages from which a text is the template's.
    RARE = 0.5  # It is rarer; times its share of the pages.
    LINK = 0.25  # It is the template's, and a link.
    STRESSED = 0.8  # It is the template's, and emphasised or in a row's first cell.
    PLAIN = 0.6  # It is the template's, and plain.
    PLAIN_BASE = 0.4  # Times this plus its share of the pages, up to 1.


class Ranking:
    """How a candidate extractor is ranked, beside its mean confidence on the sample."""

    COST = 0.015  # Penalty, times the cost of its cheapest path and cut.
    SALIENCE = 0.12  # Times the salience of what it reads on the examples.
    NOT_REPEATED = 0.45  # Confidence lost if the page repeats another value more.
    VARYING_AFFIX = 0.1  # Penalty, times the share of pages where it cuts off other text.
    SURPLUS = 0.5  # Penalty: it gives more values than an example has.
    CUT = 0.2  # Penalty: it cuts the text; twice if that changes nothing on the sample.
    LABELLED_CUT = 0.08  # The same, for a cut after a label.
    IN_LIST = 0.12  # Penalty: a page's own value stands in a list of its like.
    FIRST_CONSTANT = 0.15  # It never varies, and is where a reader first sees the example's value.
    MENU_ENTRY = 0.4  # Penalty: it never varies, and is an entry of a menu.
    UNANCHORED = 0.04  # Penalty: its path has nothing to go by.
    MAX_FURTHER = 3  # So many further values of a list count.
    FURTHER_VALUE = 0.02  # Confidence for each of them.
    OTHER_TAG = 0.3  # Confidence lost for each value in another kind of element.
    PLACE_POWER = 2  # Without a label, confidence is times this power of place similarity.
    UNANCHORED_FACTOR = 0.9  # Factor of confidence, for a path with nothing to go by.
    UNANCHORED_POWER = 4  # The power for such a path.
    NO_LONGER_LAST = 0.8  # Its factor if only the exemplar is the last of its siblings.
    IN_TEASER = -1.0  # The confidence of a value that belongs to another page's subject.
    NOT_SHOWN = 0.6  # Factor: the page does not show embedded data, as the example's does.
    MIN_SAME_LIST = 0.9  # The place similarity above which a list is the example's list.
    SAME_LIST = 0.7  # The least confidence in it, whatever heading precedes it.
    MARKED_LIST = 0.4  # The least confidence in a list that a label or a mark leads to.
    BARE_ITEMS = 0.3  # Penalty: it reads text nodes, and so would lose an item's bold part.
    FIRST_WORDS = 0.3  # Penalty: only a space ends the name that it cuts out.
    TITLED_HEADING = 0.7  # The least confidence in a heading that the page's title repeats.
    MIN_ALIKE = 0.6  # The place similarity above which two values are of one list.
    MORE_VALUES = 0.1  # Penalty, times the logarithm of its values for each that is given.
    UNSEEN_PRICE = 0.6  # Penalty: a price that readers do not see is often stale.
    TEASED_PRICE = 0.5  # Penalty: a page's own price stands in a teaser.
    OWN_TEASER = 0.15  # Penalty: a page's own value stands in a teaser.
    GIVES_ABSENT = 0.4  # Penalty: it gives a value where an example has none.
    DECLARED = 0.2  # It is a declared property of the page's subject, and no figure.
    RESPELLED = 0.35  # Penalty: its list's punctuation is not the example's.
    MAX_UNCUT = 3  # A text that a cut leaves whole is at most so many times the example's length.
    UNCUT = 0.3  # Penalty, times the share of pages on which it is longer.


class Vote:
    """What the places that have an example's value say on another page."""

    DECLARED = 2.6  # Factor of the vote of the likeliest declared property.
    UNSEEN_PRICE = 0.3  # Factor of a price that readers do not see.
    CONFIRMED_PRICE = 1.5  # Of one that they do not see there, but elsewhere.
    SHOWN_AND_DECLARED = 0.95  # The least confidence in a price that a page shows and declares.
    IN_TEASER = 0.3  # Factor of a place that is about other pages.
    FURTHER = 0.5  # Each further vote for a value counts this much of the one before.
    DEEPEST_CUT = 0.25  # A sale's price is more than this share of the former.
    MIN_PRICE_PLACE = 0.9  # The place similarity below which a price needs a confirmation.
    STRAY_PRICE = -0.2  # The most confidence in one without.
    FORMER_PRICE = 0.8  # Confidence lost by the higher of two prices that stand together.
    CONSTANT = 0.5  # Factor of a text that is the same as on the example.
    MAX_CUT_COST = 1.0  # A place whose value needs a costlier cut has no vote.
    MAX_TEXT = 3  # Nor has one whose unlabelled text is so many times as long as the value.
    CLOSE_RANK = 0.15  # A candidate that lags less behind the chosen one is a runner-up.
    MIN_RIVAL = 0.7  # Its value is a rival if it has this share of the chosen value's confidence.
    RUNNER_UP = 0.4  # It then has at least this share of the chosen value's votes.
    DOUBT = 0.5  # So many votes go to no value.
    OUTVOTED = 0.6  # Confidence lost, times the share of the votes by which a value lags.


class Opinion:
    """What it counts that `extract` finds the same value on a page, or another."""

    AGREED = 0.9  # The least confidence in the same value.
    BY_CHANCE = 0.7  # Factor of that, for a path with nothing to go by.
    OTHER_VALUE = 0.6  # Factor of the confidence in another, if some path finds the same.
    OTHER_PRICE = -0.2  # The most confidence in another price, or in one where it finds none.


CERTAINTY = {
    "bias": 3.35,
    "unlike": -0.62,  # The confidence in it is not above 0.
    "prior": 2.56,  # The prior of its extractor.
    "support": 0.58,  # The votes of other places for it.
    "dissent": -2.11,  # The root of the share of their votes that its rival has.
    "few_pages": -1.51,  # One over the root of the number of sampled pages or records.
    "first_words": -0.93,  # Only a space ends it, and no other place has it.
    "other_opinion": -2.92,  # `extract` finds another value, or none.
    "unusual_example": -2.09,  # It finds another value on an example.
}
"""The log-odds that a value which a rule gives is right: the weight of each sign.
`python -m benchmarks.fields.fitting` prints them."""


class Certainty:
    """Which values are in doubt."""

    MAX_VOTES = 2  # No more votes count.
    UNTESTED = 0.85  # The probability, for a field that no sampled page has.
    MIN = 0.9  # A page with a less probable value is worth a further example.
    MAX_DISSENT = 0.2  # And so is one on which a rival has a greater share of the votes.


class DataCost:
    """The cost of a step into embedded data."""

    MEMBER = -0.1  # To a member by its name.
    SYNTAX = 0.3  # To the things of one syntax.
    ANY_DEPTH = 1.2  # To a member at any depth.
    GENERATED_KEY = 1.5  # To a member whose name has a number in it.
    NAMED_ITEM = 0.8  # To the item of an array that has a certain name.
    NTH_ITEM = 1.5  # To an item by its place.
    OWN_OBJECT = 0.9  # To the object that its page is about, where the example has no other.


class ConstantTrust:
    """How far a value is trusted that is the same on every page, from 0 to 1."""

    UNLABELLED_PART = 0.35  # At most, for an unlabelled part of a text that never changes.
    RECOVERY = 2.5  # Trust regained, times the share of pages with another value.
    BREADCRUMB = 0.6  # It is in a trail of links.
    ASIDE = 0.15  # In a menu or a sidebar.
    UNSEEN = 0.5  # In an attribute, a script or a hidden element.
    LABELLED = 0.85  # After a clear label of its own.
    BYLINE = 1.0  # Beside the page's heading.
    IN_LABELLED_LIST = 0.6  # In a list that a label with a colon opens.
    IN_LIST = 0.35  # In any other list.
    ELSEWHERE = 0.7  # Anywhere else.


class PathCost:
    """What a path adds to a rule's intricacy and fragility. Of equal paths the cheapest wins."""

    FRAGILITY = 0.15  # Times its fragility.
    STRAYS = 0.5  # It may land on another value where its own is missing.
    REDUNDANT = 0.6  # In a shortlist, for each cheaper path of its sort.
    AMBIGUOUS = 1  # In a shortlist: it selects several nodes.
    REST_OF_LINE = 0.3  # It reads the rest of the line after a label.
    TEXT_NODE = 0.4  # It reads an element's only text node.
    WRAPPER = 0.1  # It reads an element around the value's, with the same text.
    PRICE_BOX = -0.7  # That element is a price's, and so will hold a sale's price too.
    WIDER_LINE = 0.5  # It reads an element that adds a label or more of the line.
    MIN_LINE_LABEL = 0.5  # The strength above which that is a label.
    SEVERAL_TEXTS = 0.5  # It selects differing texts; plus the share of pages with several.


class Selection:
    """Which extractors are tried, and which of them make up a field's rule."""

    MIN_RESTATED = 0.8  # The share of pages on which a title must restate the field.
    MIN_WORD_CUTS = 3  # And on more pages than this, if it is cut at a space.
    MAX_LAG = 0.9  # An occurrence with so much less salience than the best is not tried.
    CLOSE_LAG = 0.6  # One with less of a lag is tried with more paths.
    EXAMPLE = 0.6  # For each example that it meets, less those that it gets wrong.
    MIN_UNANCHORED = 0.7  # The least confidence of an alternative that has nothing to go by.
    MIN_CONFIDENCE = 0.45  # The least of any other alternative.
    MIN_PRICE_CONFIDENCE = 0.85  # The least of one for a price, where a gap is often right.
    PRIOR = 0.3  # What an alternative's prior counts, beside the pages that it fills.
    MIN_RECALL = 0.6  # A fallback gives this share of the chosen values.
    MIN_PRECISION = 0.85  # And this share of its values are those.
    MONEY = 0.8  # Salience of an occurrence of a price that has its currency beside it.
    MAX_SILENCED = 0.3  # The share of pages that a guessed marker may leave without a value.
    MISS = 8  # Cost of a fallback, times its share of wrong and missing values.


class Fragility:
    """How likely each change to a site is, that would break a path."""

    IDS = 1  # Its ids change.
    CLASSES = 3  # Its classes are renamed.
    WRAPPERS = 2  # Elements are wrapped in new ones.
    ORDER = 2  # Its blocks change places.


class TestCost:
    """The cost of a predicate."""

    CLASS = 0.6  # The element's rarest class.
    COMMONER_CLASS = 0.05  # Further, for each rarer class that it has.
    CLASS_STEM = 0.55  # The start of a class that ends in a hash.
    HASHED_CLASS = 0.95  # A class that a build tool made up.
    ALL_CLASSES = 0.9  # The whole class attribute.
    ID = 0.5  # A stable id.
    COUNTED_ID = 1.3  # One with a short number, which may differ between pages.
    ID_STEM = 0.9  # The part of an id without its numbers.
    NAMING_ATTRIBUTE = 0.3  # The value of `itemprop`, `name` or the like.
    OTHER_ATTRIBUTE = 1.2  # The value of any other attribute.
    DATA_ATTRIBUTE = 0.95  # That it has some `data-` attribute.
    LINK_KIND = 0.9  # A folder or parameter of the address that it links to.
    OPENING_LABEL = 0.1  # Its text starts with a label and a colon.
    OPENING_WORD = 0.9  # Its text starts with a word.
    WORD_BEFORE = 0.8  # Its text has the word before the value.
    SHORT_WORD = 0.4  # Further, if that word is short.
    WORD_AFTER = 1.0  # Its text has the word after the value.
    SHAPE = 1.6  # Its text has the value's shape.
    SHAPE_WITH_NAME = 1.5  # Further, if that text has a name in it.
    LABEL_ANYWHERE = 1.5  # A text is the label, in whatever element.


class StepCost:
    """The cost of a step of a path. It is added to the base cost in `learn/page/paths.py`."""

    VAGUE = 1.2  # Nothing marks its element.
    VAGUE_BELOW = 0.5  # Factor of that, below an element that was found already.
    VAGUE_IN_RECORD = 0.7  # Factor of a vague first step, within a record.
    CHILD = 0.2  # To a child.
    COUNTED = 0.7  # To a child, further, if it counts siblings.
    COUNTED_PAST_FIRST = 0.4  # Further, if it takes a later one than the first.
    NTH_DESCENDANT = 1.6  # To a later descendant of its kind than the first.
    LAST_CHILD = 1.3  # To the last child of a name.
    FIRST_TEXT = 0.2  # To an element's first text.
    NTH_TEXT = 1.2  # To a later one.
    LAST_TEXT = 1.1  # To its last one.
    FARTHER_ANCESTOR = 0.1  # To an ancestor, for each nearer one that is marked.
    LABEL_TEXT = -0.2  # From an element to its text that is the label.
    FAR = 1.0  # To a later sibling or follower than the nearest.
    SKIPS = 0.4  # To a sibling by name, which may lie past the next label.
    ANY_SIBLING = 0.1  # To a sibling of any name.
    UP_AND_DOWN = 0.4  # By way of the element around both anchor and value.
    FOLLOWING = 0.3  # Along the following or preceding axis.
    LOOSE = 0.8  # Further, unless to the element next to the value's own label.
    LOOSE_TEXT = 0.8  # Further, to a text from what is not its own label.
    DEFINITION = -0.1  # Further, to a `dd`.
    PARENT = -0.2  # From a text to its element.
    FAR_ANCESTOR = 0.8  # To a farther ancestor of a name than the nearest.
    NEXT_TEXT = 1  # From a label to the next text, in whatever markup.
    OUT_OF_RECORD = 2  # From a record to an element around it or before it.
    EXCLUSION = 0.1  # A test that keeps out other nodes, beside its own cost.
    DEEP_PRICE = 2.8  # To a price at any depth, where a tile may have one too.
    FOLLOWING_PRICE = 1.5  # To a price along those axes, which go on to the next amount.
    PRICE_TEXT = 0.8  # To a price's bare text, which a sale wraps in an element.
    UNMARKED_PRICE = 4.0  # To a price in an element that nothing marks.
    TO_ROOT = 2.1  # From a record to the page's root.


class AnchorCost:
    """The cost of starting a path at a text of the template, or at a marked element."""

    AFTER = 1.3  # The text follows the value.
    WEAK_LABEL = 1.2  # It is the value's label; times what its strength lacks.
    PER_TEXT = 0.3  # For each text between, up to three.
    IN_RECORD = 0.6  # It is in a record.
    OTHER_TEXT = 2.2  # It is not the value's label; less its strength.
    COLUMN_HEADER = -0.9  # It heads the value's column, which offsets that long test.
    ICON = 0.3  # An icon opens the value's box.
    ELEMENT = 1.5  # Any other element before the value.


class CutCost:
    """The cost of cutting a value out of a text. The cheapest cut is tried first."""

    BLANK = 1.2  # The delimiter is only space.
    DIGIT = 1.5  # It has a digit.
    IN_WORD_SIGN = 0.3  # It is a sign that values often contain.
    DELIMITER = 0.3  # For any delimiter taken from the text.
    PER_TOKEN = 0.1  # For each of its further words or signs.
    ONLY_SIGNS = 0.5  # It precedes the value, and has no word.
    WHOLE_PREFIX = -0.2  # It is all the words before the value.
    IDEOGRAPH_BEFORE = 0.9  # It is the one ideograph before the value.
    SPACE_BEFORE = 1.6  # It is the space before the value.
    LAST_PIECE = 0.7  # The value is the last piece between delimiters.
    NTH_PIECE = 0.6  # It is a piece that is counted.
    SPACED_DELIMITER = 0.25  # For a delimiter after the value, with the space that follows it.
    IDEOGRAPH_AFTER = 0.6  # It is the one ideograph after the value.
    SPACE_AFTER = 1.5  # It is the space after the value.
    LONG_SPLIT = 0.1  # The text is split at a long delimiter.
    NEEDS_DELIMITER = 0.05  # A text without the delimiter gives nothing.
    UP_TO_LAST = 0.6  # The value runs up to the delimiter's last occurrence.
    SHAPE = 1.4  # The value is found by its shape.
    ANY_WORDS = 0.3  # Further, if any words may stand in that.
    DIGIT_COUNT = 1.8  # It is found by its number of digits.


class PageType:
    """Whether a page is of the examples' type, by its share of the features near their values."""

    SURELY_SAME = 0.6  # From this similarity on, it is.
    SAME_SUBJECT = 0.7  # At least, if it declares a thing of the same type.
    SURELY_OTHER = 0.4  # Below this it is not, unless the rules find values.
    MAX_ODD = 0.45  # If no more of a numbered series differ, they are of the type too.
    MIN_SERIES_TEXTS = 0.25  # The share of common texts that a page of a series has.
    MIN_TEXTS = 50  # A page with more texts is large enough to be told from another site's.
    MAX_FOREIGN_TEXTS = 0.1  # Another site's page has a smaller share of common texts.
    LONGEST_OPENING = 25  # A shorter text before a value may be its label.
    OPENING = 1.5  # Weight of such a text.
    ENOUGH_PAGES = 3  # Any other text weighs 1 once so many pages have it.
    LAYOUT_MARK = 0.15  # Weight of a class that pages of every type have.
    MARK = 1  # Weight of any other class or id.
    TAG = 0.4  # Weight of an unmarked element.
    UNSHARED = 0.5  # Factor of a feature that no sampled page has.
    SERIES_LABELS = 0.65  # In a series, at least this times its share of the labels.
    TWICE = 0.6  # Factor of a feature that it has twice, and the example once.
    OFTEN = 0.2  # And more than twice.
    MIN_TO_COUNT = 0.3  # From this similarity on, a page counts when extractors are ranked.
    RAMP = 0.35  # With so much more, it counts fully.
    MIN_FILLED = 0.5  # It is mostly filled if a greater share of the fields have values.
    MAX_LISTING = 0.7  # Below this similarity, repeated fields make it a listing.
    MIN_FOUND = 0.5  # And of the type, if this share of the distinctive ones are believable too.
    MIN_OWN_TEXTS = 8  # A page with a subject has so many texts that the example lacks.
    MIN_OWN_SHARE = 0.3  # And this many for each of the example's own.
    MIN_FOR_LABELS = 0.5  # Labels are learned from the pages that count more than this.


class Guarding:
    """The choice of conditions that keep out pages of another type. The cheaper one wins a tie."""

    NOISE = 0.1  # The share of pages that may have been sorted wrongly.
    MARKER = 2  # Cost of asking for an element or a text, beside that of its path.
    FRAGILITY = 0.2  # Further, times that path's fragility.
    ADDRESS = 8  # Cost of asking for the form of its URL.
    SINGLE_MARKER = 5  # Cost of asking that there is just one.
    MIN_WORDING_SHARE = 0.7  # A weaker label is a marker if more of the pages have it.
    MIN_WORDING = 0.3  # And if it is stronger than this.
    DISTANCE = 0.02  # Cost for each node between a marker and a value.
    MAX_DISTANCE = 50  # No more nodes count.
    LAYOUT_MARK = 1  # Cost of a class that pages of every type have.
    MAX_TEST_COST = 1  # Only a cheaper predicate makes a marker.
    WEAK_LABEL = 2  # Cost of a text, times what its strength as a label lacks.
    ALL_FIELDS = 4.5  # Cost of asking that every field has a value.
    MIN_STURDY_COVER = 0.6  # The share of pages that a condition for redesigns must take in.
    FALSE_POSITIVE = 2  # Penalty for each page that it wrongly takes in; a right one counts 1.
    EXCLUDED_ONE_IN = 3  # An exclusion must keep out one in so many of the other pages.


class RecordChoice:
    """Which element around an example's values is its record."""

    MIN_PEER = 0.45  # The similarity above which another element is its peer.
    MIN_GRID = 0.6  # Above this, the children of an element are a row of a grid.
    MIN_GROUP = 0.7  # Above this, peers that hold two values make their parent a group.
    REPEATS = 1.5  # It has a peer.
    PER_PEER = 0.01  # For each peer.
    MAX_PEERS = 10  # No more peers count.
    IN_ASIDE = 0.3  # Penalty: it is in a menu or a sidebar.
    SPANS = 0.2  # Penalty: it spans siblings.
    CELL = 0.6  # Penalty: it is a table's cell.
    HIDDEN = 1  # Penalty: it is hidden.
    TWO_EXAMPLES = 3  # Penalty: it holds another example too.
    GROUP = 1.2  # Penalty: it holds a group of records, as a section does.
    VALUE = 0.8  # For each of the values that it holds.
    WHOLE_VALUE = 0.1  # Further, if that is a whole text.
    VALUE_IN_TEXT = 0.1  # Further, if that is in text, and not in an attribute.


class ListChoice:
    """Which path leads to the records, beside the sum of their confidences."""

    MIN_MENU_SHARE = 0.8  # Texts on more of the pages are a menu's.
    MENU = 1.2  # Penalty for each record that opens with such texts.
    NESTED = 2  # Penalty for each record that holds the next.
    COST = 0.1  # Penalty, times the path's cost.
    FRAGILITY = 0.25  # Cost, times its fragility.
    EXAMPLE = 3  # For each example's record that it selects.
    UNMARKED_RECORD = 1.2  # Cost of a first step to a record that nothing marks by itself.
    UNMARKED_LIST = 1  # Cost of a first step to an unmarked element around it.
    TABLE_BY_HEADER = 0.2  # Cost of finding a table by a header.
    PER_LEVEL = 0.1  # Cost for each element between that one and the record.
    CHILD = -0.1  # Cost of a step to a child, and not to any descendant.
    MAX_UNWANTED = 0.4  # A mark on more of the records is not what makes one of them no row.
    MAX_EXCLUDED = -0.1  # A sibling with less confidence is worth a test to keep it out.


class Outlier:
    """Which values make their pages worth a further example."""

    MAX_SHARE = 0.05  # No greater share of the values have its outline.
    MAX_SIMILARITY = 0.55  # Its shape is less like every example's than this.


class Size:
    """How large or far a thing may be and still count. In nodes, unless it says otherwise."""

    SKIPPED = 60  # A node that a path passes over before the value is smaller.
    LINE = 24  # An element that is read for a value inside it is no larger.
    SURROUNDINGS = 30  # So far on either side of a value, nodes are features of its page type.
    MIN_REGION = 5  # The region around the values has so many; twice that for one value.
    BOX = 12  # An element that is smaller holds one value, and perhaps its label.
    LIST_ITEM = 40  # An item of a list is no larger.
    TEASER = 80  # A box about another page is no larger.
    ITEM_DEPTH = 3  # In levels: so far up, the places of a list's values are compared.
    LABEL = 8  # An element that is smaller may be a label as a whole.
    ICON_REACH = 4  # An icon is no farther before its value.
    SHORT_MENU = 12  # In entries: those of a longer menu anchor no path.
    SECTION = 60  # A path may go up to an element that is smaller, and down to the value.
    HEADING_REACH = 25  # In texts: so many after a page's heading are near it.
    NEIGHBOURS_BEFORE = 5  # In texts: so many before an exemplar are its neighbours.
    NEIGHBOURS_AFTER = 7  # And so many after it.
    AFFIX = 12  # In characters: so much of what is cut off is compared.
    TWIN_DEPTH = 2  # In levels: so far up, the places of twins are compared.
    LIST_DEPTH = 5  # The same, for the places of two lists.
    PLACE_DEPTH = 6  # The same, for those of two values.
    PATH_DEPTH = 10  # The same, for values that no label leads to.
