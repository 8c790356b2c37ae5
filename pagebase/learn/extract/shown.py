"""Values that a page shows after a label, in an element named for them, or as a known phrase."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

from pagebase.embedded.pictures import picture_address
from pagebase.learn.extract.candidates import Candidate
from pagebase.learn.extract.sheet import Sheet, Zone, described
from pagebase.learn.extract.weights import Picture, Place, Shown
from pagebase.learn.extract.words import Phrases, folded, naming, phrases, similarity
from pagebase.learn.page.reading import BLOCKS, HEADINGS, Element, visible_text
from pagebase.learn.vocabularies import Concept
from pagebase.visual.elements import box_of

_AFTER_LABEL = re.compile(r"\s*[:：#№]+\s*")
_DIGIT = re.compile(r"\d")
_FIRST_DIGIT_WORD = re.compile(r"\s(?=\S*\d)")
_WORD_AND_DIGIT = re.compile(r"\A\D*+(?<=\D\D)\d|\d\D{3}\D*+\d")
_PARTS = re.compile(r"[|(),;•·（）【】\[\]]| [-–/] |(?<=\d) (?=[A-Z][A-Za-z .]{1,20}[:#])")
_BRACKETED_LABEL = re.compile(r"\A[【\[](\D{2,20})[】\]]")
_NUMBER_SIGN = re.compile("[#№]")
_FILLER = re.compile(r" (?:d[aeiou]|del|des|della|de la|of|the)(?= )")
_LABEL_AND_ID = re.compile(r"(\D+?(?:[\s:：#№.]|[^\x00-\u2e7f]))((?=[A-Za-z_-]*\d)[A-Za-z\d].*)")
_BYLINE = re.compile(
    r"((?:\w+ ){0,2}(?i:by|von|par|por|de|di|door|van|a[fv]|of))"
    r" ([A-ZÀ-Þ][^\d,|]{2,40}?)(?:(?:[,|]| on | am | le ).*)?"
)
_KIND_OF_TARGET = re.compile(r"[/?&]([A-Za-z]{3,20})(?:_id)?[/=][^/?&=]+/?\Z")
_NUMBER_ENDINGS = ("#", "#:", "№", "№:")
_CONTROLS = ("a", "button")
_PICTURE_NAMES = ("main", "primary", "hero", "featured", "gallery", "zoom*", "landing")
_NO_PICTURE = re.compile(r"logo|icon|sprite|avatar|badge|banner|flag|\.svg|\.gif", re.IGNORECASE)
_MOST_PIECES = 6
_MOST_CHARS_OF_VAGUE_LABEL = 10
_MOST_PICTURES = 150


def labelled_values(sheet: Sheet, concept: Concept, others: Phrases) -> Iterator[Candidate]:
    """`Brand: Acme`, in one text or in two. `others` are the labels of all concepts."""
    labels = phrases(concept.labels)
    texts, match = sheet.texts, labels.match
    for at, words in sheet.short_texts:
        text, value_at = texts[at], at
        if text[-1] in "#№:" and text.endswith(_NUMBER_ENDINGS) and not labels.fullmatch(words):
            words = _label_words(text)
        if not match(words):
            continue
        if _is_label(labels, words):
            value_at, value = _value_after(sheet, at)
            if others.fullmatch(folded(value)) or value.endswith(":") or _is_in_prose(sheet, at):
                continue
        else:
            label, value = [*_AFTER_LABEL.split(text, 1), ""][:2]
            if not value and concept.kind in ("id", "minutes", "number", "date"):
                label, value = [*_FIRST_DIGIT_WORD.split(text, 1), ""][:2]
            elif not value and (byline := _BYLINE.fullmatch(text)):
                label, value = byline.groups()
            if not _is_label(labels, folded(label)):
                continue
            text = label
        if value:
            standing = min(map(sheet.standing, (sheet.parents[at], sheet.parents[value_at])))
            # Facts are often in a tab that is closed at first.
            standing -= Place.HIDDEN * 0.7 * (Zone.HIDDEN in sheet.zone(sheet.parents[at]))
            score = Shown.LABELLED + standing + sheet.nearness(at)
            yield Candidate(value, score, "labelled", f"after the label “{text.strip(' :：')}”")


def _is_label(labels: Phrases, words: str) -> bool:
    """One label, or two that say the same, as in `Item no. (SKU)`."""
    first = labels.match(words)
    return bool(
        labels.fullmatch(words)
        or labels.fullmatch(_FILLER.sub("", words))
        or (first and labels.fullmatch(words[first.end() + 1 :]))
    )


def _is_in_prose(sheet: Sheet, at: int) -> bool:
    """Whether a label is only a stressed word of a sentence."""
    element = sheet.parents[at]
    before = (element.getparent().text or "").strip() if element.getprevious() is None else ""
    return element.tag not in BLOCKS and before[-1:].isalpha() and sheet.texts[at].isalpha()


def ids_within_texts(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """`Green tea (Art. no. 77)`, `Brand: Uji | SKU: T-1`, `Stock #77` and `Leaf item no: 77`."""
    labels, avoided = phrases(concept.labels), phrases(concept.avoid)
    # Other words may stand beside a label that can mean nothing else.
    clear = _clear_labels(concept.name, concept.labels)
    for at in sheet.near_title:
        text = sheet.texts[at][-Shown.MAX_VALUE_CHARS :]
        if not _DIGIT.search(text) or sheet.parents[at].tag == "a":
            continue
        if not (_WORD_AND_DIGIT.search(text) and labels.search(_label_words(text))):
            continue
        for part in _PARTS.split(_BRACKETED_LABEL.sub(r"\1: ", text)):
            if found := _LABEL_AND_ID.match(part.strip()):
                label = _label_words(found[1])
                within = clear.search(label)
                is_within = (
                    within
                    and not avoided.search(label)
                    and (within.end() == len(label) or (not within.start() and ":" in found[1]))
                )
                if is_within or _is_label(labels, label) or _is_label(labels, folded(found[1])):
                    score = Shown.LABELLED + sheet.nearness(at)
                    source = f"after the label “{found[1].strip(' :：#')}”"
                    score += sheet.standing(sheet.parents[at])
                    yield Candidate(found[2], score, "labelled", source)


@cache
def _clear_labels(name: str, labels: tuple[str, ...]) -> Phrases:
    return phrases(tuple(it for it in labels if _is_clear(it) or it == name))


def _is_clear(label: str) -> bool:
    return " " in folded(label) or len(label) > _MOST_CHARS_OF_VAGUE_LABEL


@lru_cache(1024)
def _label_words(text: str) -> str:
    return folded(_NUMBER_SIGN.sub(" no ", text))


def marked_times(sheet: Sheet, concept: Concept, telling: tuple[str, ...]) -> Iterator[Candidate]:
    """A `time` element that is named for the concept, or the first by the title."""
    labels, avoided = naming(concept.labels), phrases(concept.avoid)
    is_main = concept.name in telling and "date" in concept.labels
    for at in sheet.near_title:
        line = list(sheet.line(sheet.parents[at], 3))
        if marked := next((it.get("datetime") for it in line if it.tag == "time"), None):
            names = " | ".join(map(sheet.names, line))
            label = folded(sheet.texts[at - 1])[-Shown.MAX_LABEL_CHARS :]
            if avoided.in_name(names) or avoided.search(label):
                continue
            if is_main or labels.in_name(names) or labels.fullmatch(label):
                score = Shown.TIME + Place.NEAR_TITLE * sheet.nearness(at)
                yield Candidate(marked, score + sheet.standing(line[0]), "time", "a time element")
                return


def _value_after(sheet: Sheet, at: int) -> tuple[int, str]:
    """The text of the next element, if the two stand together as a label and its value do."""
    label, after = sheet.parents[at], at + 1
    has_colon = sheet.texts[at].endswith((":", "："))
    if after < len(sheet.texts) and sheet.texts[after] in (":", "：", "#"):
        after, has_colon = after + 1, True
    if after >= len(sheet.texts):
        return at, ""
    around = [label, *islice(label.iterancestors(), 4)]
    if not has_colon and any(it.tag in _CONTROLS for it in around[:2]):
        return at, ""
    element, holder = sheet.parents[after], None
    for _ in range(5):
        if element is None or element in around:
            break
        element, holder = element.getparent(), element
    if element not in around:
        return at, ""
    is_cell = holder is not None and holder.tag in ("td", "dd")
    if holder is not None and holder.tag == "th" and (cell := _cell_below(around)) is not None:
        return after, visible_text(cell)
    if holder is not None and holder.tag in ("th", "dt", "li", "tr", *HEADINGS) and not has_colon:
        return at, ""
    if not (has_colon or is_cell or _is_small(element) or label.tag in (*HEADINGS, "b", "strong")):
        return at, ""
    text = visible_text(holder) if holder is not None and _is_small(holder) else sheet.texts[after]
    return after, text.lstrip(":：# ")


def _cell_below(around: list[Element]) -> Element | None:
    """In a table that has labels in its first row, and values in its only other row."""
    label = next((it for it in around if it.tag == "th"), None)
    rows = [] if label is None else label.xpath("ancestor::table[1]/*/tr")
    if label is None or len(rows) != 2 or label not in rows[0] or len(rows[0]) != len(rows[1]):
        return None
    return rows[1][rows[0].index(label)]


def _is_small(element: Element) -> bool:
    return next(islice(filter(str.strip, element.itertext()), _MOST_PIECES, None), None) is None


def named_values(sheet: Sheet, concept: Concept, others: Phrases) -> Iterator[Candidate]:
    """`<span class="brand">Acme</span>`, and texts that the concept's pattern finds."""
    labels, avoided = naming(concept.labels), phrases(concept.avoid)
    for at, around in sheet.named_texts:
        text, parent = sheet.texts[at], sheet.parents[at]
        fits = bool(concept.pattern and concept.kind != "id" and concept.pattern.search(text))
        if not (fits or labels.in_name(around)):
            continue
        named = next((it for it in sheet.line(parent, 2) if labels.in_name(sheet.names(it))), None)
        words, names = folded(text), sheet.names(parent if named is None else named)
        if others.fullmatch(words) or text.endswith(":") or not words or avoided.in_name(names):
            continue
        label, *rest = _AFTER_LABEL.split(text, 1)
        score = (
            sheet.standing(parent)
            + Place.NEAR_TITLE * sheet.nearness(at)
            + Shown.PATTERN * fits
            + Shown.NAMED * (named is not None and _is_small(named))
            + Shown.NAMED_EXACTLY * any(labels.fullmatch(it.strip()) for it in names.split("|"))
        )
        value = rest[0] if rest and not label[-1:].isdigit() else text
        yield Candidate(value, score, "named", f"shown in {described(parent)}")


def linked_values(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    """The text of a link such as `/brands/acme` or `?author=7`."""
    labels = naming(concept.labels)
    for at, _ in sheet.named_texts:
        link = next((it for it in sheet.line(sheet.parents[at], 2) if it.tag == "a"), None)
        if link is None:
            continue
        kinds = [*_KIND_OF_TARGET.findall(link.get("href", "")), link.get("rel", "")]
        if any(labels.fullmatch(folded(it).removesuffix("s")) for it in kinds):
            text = sheet.texts[at]
            score = Shown.LINKED + Place.NEAR_TITLE * sheet.nearness(at) + sheet.standing(link)
            yield Candidate(text, score, "named", f"the link {described(link)}")


def chosen_phrases(sheet: Sheet, concept: Concept, signs: list[int]) -> Iterator[Candidate]:
    """Texts such as `Sold out`, which stand for one of the concept's choices."""
    every = phrases(tuple(it for _, own in concept.choices for it in own))
    labels = naming(concept.labels)
    others = phrases(
        tuple(it for name, own in concept.choices if name != concept.usual for it in own)
    )
    buttons = [at for at in signs if not others.search(folded(sheet.texts[at]))]
    for at, words in sheet.short_texts:
        if at in sheet.near_title and (found := every.search(words)):
            parent = sheet.parents[at]
            button = next((it for it in sheet.line(parent, 3) if it.tag == "button"), None)
            if button is not None and at in signs and button.get("disabled") is not None:
                continue
            # Beside a button to buy, "Notify me when back" is meant for other variants.
            if concept.usual and buttons and at in signs and at not in buttons:
                continue
            is_named = any(labels.in_name(sheet.names(it)) for it in sheet.line(parent, 3))
            if len(words) - len(found[0]) > Shown.MAX_LABEL_CHARS * (1 if is_named else 0.3):
                continue
            score = (
                Shown.PHRASE
                + max(Shown.NAMED * is_named, Shown.ON_BUTTON * (button is not None or at in signs))
                + Place.NEAR_TITLE * sheet.nearness(at)
                + Shown.AVOIDED_NAME * phrases(concept.avoid).in_name(sheet.names(parent))
                + sheet.standing(parent)
                + Place.HIDDEN * (Zone.HIDDEN in sheet.zone(parent))
            )
            text = sheet.texts[at]
            yield Candidate(
                text, score, "sign" if at in signs else "phrase", f"“{text}” in {described(parent)}"
            )


def pictures(sheet: Sheet, concept: Concept) -> Iterator[Candidate]:
    labels = phrases((*concept.labels[1:], *_PICTURE_NAMES))
    is_first = True
    for image in islice(sheet.root.iter("img"), _MOST_PICTURES):
        box, width = box_of(image), image.get("width", "")
        size = box.width if box and box.width else int(width) if width.isdecimal() else None
        if size is not None and size < Picture.SMALL_PIXELS:
            continue
        likeness = similarity(image.get("alt", ""), sheet.title)
        is_named = any(labels.in_name(sheet.names(it)) for it in sheet.line(image, 4))
        address = (likeness or is_named) and picture_address(image, sheet.base)
        if address and not (_NO_PICTURE.search(address) or sheet.is_in_tile(image)):
            score = Picture.LIKE_TITLE * likeness + Picture.NAMED * is_named
            score += Picture.FIRST * is_first
            yield Candidate(address, score, "shown", f"the picture {described(image)}")
            if score >= Picture.SURE:
                return
            is_first = is_first and score < Picture.LIKE_TITLE
