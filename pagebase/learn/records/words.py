"""What names and values say about themselves."""

import re
from functools import lru_cache

from pagebase.learn.page.reading import is_compiled
from pagebase.learn.page.tree import Node
from pagebase.query.language.library.words import currency_pattern

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")
# Words for how a thing looks or where it sits, as style sheets and their frameworks use them.
_LOOKS = frozenset(
    """absolute align auto base before bg big black block blue body bold border bottom box btn
    center clamp clear clearfix col column container content dark display ellipsis end fa first
    fixed flex float fluid font full fw gap gray green grey grid grow hidden hover icon inline inner
    is italic item items js justify large last leading left lg light line link mb md medium middle
    ml mr ms mt muted mx my normal nowrap outer overflow pb pl pr primary pt pull px py red relative
    right rounded row secondary semibold shadow shrink slate sm small space span start strong text
    top tracking truncate ui underline uppercase value visible white wrap wrapper xl xs cell field
    card has none hide show transition color colors prose aspect square through decoration only
    object cover inset auto wide tight snug relaxed capitalize lowercase pointer cursor zinc neutral
    stone orange amber yellow emerald teal sky indigo purple pink rose ring opacity max min between
    self whitespace break words typo""".split()  # noqa: SIM905
)

_FOR_SCREEN_READERS = re.compile(r"screen.?reader|sr-only|visually.?hidden", re.IGNORECASE)

CURRENCY = rf"(?:{currency_pattern()}\.?)"
UNIT = re.compile(r"[\d.,]+ ?([^\W\d_]{2,}?)s?(?: [^\W\d]+)?")
_AMOUNT = r"\d[\d.,' ⁰¹²³⁴-⁹]*[-–]?"
PRICE = re.compile(rf"[A-Z]{{0,3}} ?{CURRENCY} ?{_AMOUNT}|{_AMOUNT} ?{CURRENCY}(?: ?\d\d)?")
DATE = re.compile(
    r"\d{4}[-/.年]\d\d?[-/.月]\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    r"|\d\d?(?:\.|st|nd|rd|th)? [^\W\d]{3,9}\.?,? \d{4}"
    r"|[^\W\d]{3,9}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}"
)


def words_of(name: str) -> list[str]:
    """`productCard__old-price` has product, card, old and price."""
    return [part.lower() for part in _PARTS.findall(name)]


@lru_cache(10_000)
def telling_words(class_name: str) -> tuple[str, ...]:
    """The words of a class that say what its element is. `text-sm` and `col-4` have none."""
    if re.search(r"[:\[/]|-\d+$", class_name) or is_compiled(class_name):
        return ()
    if class_name.endswith("__"):
        class_name = class_name.partition("_")[2].rstrip("_")
    words = words_of(class_name.rpartition("__")[2].partition("--")[0])
    return tuple(it for it in words if len(it) > 2 and it.isalpha() and it not in _LOOKS)


def is_for_screen_readers(node: Node) -> bool:
    return bool(_FOR_SCREEN_READERS.search(node.element.get("class") or ""))


def is_descriptive(class_name: str) -> bool:
    return bool(telling_words(class_name)) and not re.search(r"\d", class_name)
