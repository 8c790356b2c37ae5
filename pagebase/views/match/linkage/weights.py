"""What each feature of a pair adds to the log-odds that it is a match.

The weights were fitted to public sets of names and products, and rounded. Those marked * were set
by hand, for cases that the sets lack. Most features run from 0 to 1.
"""

WEIGHTS = {
    "any pair": -6.0,
    # Runs of three characters and whole words, each weighed by its rarity.
    "shared letters": 3.7,
    "contained letters": 3.6,
    "shared words": 1.4,
    "rare words": 2.6,
    # Whole values.
    "spelling": 2.4,
    "same words": 1.5,  # *
    "same but for a remark": 1.2,
    "same first word": 0.6,
    "initials": 10.0,  # *
    # Model numbers, identifiers and other numbers.
    "same identifier": 4.0,  # *
    "other identifier": -3.0,  # *
    "same code": 1.0,
    "other codes": -0.5,  # *
    "other numbers": -0.5,  # *
    "only the numbers differ": -8.5,  # *
    # The setting. A short list cannot show which words are common.
    "other words in a short list": -4.0,  # *
    "crowding": -6.4,
    "several columns": -2.1,  # *
    "agreeing columns": 0.25,  # *
}

DOUBTED = -0.5
"""The most log-odds of a pair with an objection. It is no match, but comes early in a review."""

SHORT_LISTS = 0.0, 0.25
LIKE_WORDING = 0.35, 0.6
FEW_PARTNERS = 0.75, 0.85
"""Another or an added word grows from no objection to a full one between these values: of the
lists' shortness, of the share of likely matches that are spelled alike, or of the share of rows
without a clear partner. Within one view it is a full one."""

OVERLAP_WEIGHT = 3.0
"""For the logarithm of the share of rows that have a partner, against the usual half."""

LONG_LIST_BONUS = 0.8
"""Added to the final log-odds, since the best of many candidates is more often right."""

SHARPNESS = 1.6
"""The final log-odds are multiplied by it, so that many weak rivals do not sink one good pair."""

IMAGINED = 20
"""Each estimate starts from so many usual records, so that a short list does not sway it."""
