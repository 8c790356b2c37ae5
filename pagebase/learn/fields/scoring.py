"""How believable a value is on a page for which nobody gave the answer."""

import math
import re
from itertools import islice, takewhile

from pagebase.learn.fields import data_paths, evidence
from pagebase.learn.fields.data_paths import ARTICLE_TYPES, FRAME_TYPES
from pagebase.learn.fields.extractors import VISIBLE, Hit
from pagebase.learn.fields.labels import Labels, icon_of, is_aside, stem
from pagebase.learn.fields.occurrences import Occurrence
from pagebase.learn.fields.similarity import (
    mask_numbers,
    outline,
    place_similarity,
    shape_similarity,
)
from pagebase.learn.fields.weights import Confidence, Label, LabelMatch, Salience, Similarity, Size
from pagebase.learn.fields.yields import names_a_yield
from pagebase.learn.page.embedded import DATA
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.tree import Node, Unit

_UNIT = re.compile(r" ([a-z]{4})")
_TOP_FOLDER = re.compile(r"(?:https?://[^/]+)?/([a-z_]+)[/?]")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_FORMATTING = ("b", "i", "em", "strong", "u", "sup", "sub", "mark", "code", "a", "abbr", "wbr")
_OTHER_THINGS = re.compile(r"(?i)related|recommend|similar|review|crumb|upsell|keyword|isPartOf")
_TITLE_WORDS = {"name", "title", "headl"}
_SEPARATORS = ("|", "·", "•")


def _words(text: str) -> set[str]:
    return {word[:5] for word in stem(_CAMEL.sub(" ", text)).split() if len(word) > 2}


class Scorer:
    """Compares what rules read with what an example's field looks like, and where it stands."""

    def __init__(self, field: str, labels: Labels) -> None:
        self._field_words = _words(field)
        self._labels = labels
        self._is_yield = names_a_yield(field)
        self._confidences: dict[tuple[Hit, Hit], float] = {}
        self._features: dict[Node, tuple[tuple[float, object], ...]] = {}
        self._twins: dict[tuple[Node, Unit], bool] = {}

    def salience(self, occurrence: Occurrence | Hit) -> float:
        """How likely it is that the user meant this occurrence, of several."""
        node, value, text, labels = occurrence.node, occurrence.value, occurrence.text, self._labels
        if occurrence.source.origin:
            return self._salience_in_data(node, occurrence.source.origin)
        element, before = node.element, text.partition(value)[0]
        is_visible = occurrence.source == VISIBLE
        near = [element, *islice(element.ancestors(), 2)]
        headings = {"h1": Salience.IN_H1, "h2": Salience.IN_H2, "h3": Salience.IN_H3}
        score = Salience.WHOLE if value == text else Salience.PART * len(value) / len(text)
        is_address = occurrence.source.is_image or (occurrence.source.is_link and node.name == "a")
        score += Salience.IN_TEXT * (is_visible or is_address) + Salience.SHOWN * (node.hider < 0)
        score += max(headings.get(it.name, 0) for it in near) - Salience.IN_ASIDE * is_aside(node)
        if is_visible and node.hider < 0 and not any(it.name == "h1" for it in near):
            is_near = evidence.follows_heading(node)
            score += Salience.BYLINE if evidence.is_byline(node) else Salience.BY_HEADING * is_near
        names = [mark for each in near[:2] for mark in each.marks]
        names += [element.get("name") or "", element.get("property") or "", before[-30:]]
        if members := [step.test_text for step in occurrence.source.members]:
            names.append(" ".join(members[-2:]))
            score -= Salience.IN_ASIDE * any(map(_OTHER_THINGS.search, members))
            score -= Salience.PER_MEMBER * len(members)
        label = ""
        if before.rstrip().endswith((":", "：")):
            score += Salience.AFTER_COLON
            label = before
        elif is_visible and (lead := labels.lead(node)):
            score += Salience.LABELLED * labels.strength(lead)
            names.append(label := lead.text if labels.strength(lead) > Salience.MIN_LABEL else "")
        if self._field_words:
            named = max(len(self._field_words & _words(name)) for name in names)
            score += Salience.NAME_NEARBY * named / len(self._field_words)
            score += Salience.LABEL_IS_NAME * (_words(label) == self._field_words)
        return score

    def _salience_in_data(self, node: Node, origin: str) -> float:
        line = data_paths.line_to(node)
        score = Salience.DECLARED if origin == DATA else Salience.IN_STATE
        kind = line[0].get("type")
        score -= Salience.IN_FRAME * (origin == DATA and (not kind or kind in FRAME_TYPES))
        score -= Salience.IN_ARTICLE * (kind in ARTICLE_TYPES)
        score -= Salience.IN_MARKUP * (line[0].get("syntax") in ("microdata", "rdfa"))
        score -= Salience.IN_ASIDE * any(_OTHER_THINGS.search(each.name) for each in line[1:])
        score -= Salience.PER_MEMBER * len(line)
        names = _words(" ".join(each.name for each in line[1:][-2:]))
        if len(line) == 2 and names & _TITLE_WORDS:
            names |= _TITLE_WORDS
        return score + Salience.NAME_NEARBY * bool(self._field_words & names)

    def confidence(self, hit: Hit, unit: Unit, exemplar: Hit, home: Unit) -> float:
        """At most 1, and negative if the hit is not on its unit what the exemplar is on its own."""
        if (confidence := self._confidences.get((hit, exemplar))) is None:
            # A yield is a number, with any words after it.
            is_yield = self._is_yield and (hit.value[0] + exemplar.value[0]).isdigit()
            shape = 1 if is_yield else shape_similarity(hit.value, exemplar.value)
            place = place_similarity(hit.node.element, exemplar.node.element)
            lost_digits = "a" not in outline(exemplar.value) and "9" not in outline(hit.value)
            odds = Confidence.BIAS + Confidence.SHAPE * (shape - Confidence.USUAL_SHAPE)
            odds += Confidence.PLACE * (place - Confidence.USUAL_PLACE)
            odds -= Confidence.LOST_DIGITS * lost_digits
            if exemplar.source.origin == DATA:
                # A property's name is its label.
                odds = max(odds, Confidence.DECLARED_FLOOR)
            elif exemplar.source == VISIBLE:
                odds += self._context_odds(hit.node, exemplar.node)
                label_odds = self._label_odds(hit, unit, exemplar, home)
                odds += label_odds - self._neighbour_penalty(hit, exemplar, home)
                # What stands under the same label is the field, whatever it looks like.
                if label_odds > Confidence.MIN_LABEL_MATCH:
                    odds = max(odds, Confidence.LABELLED_FLOOR)
            confidence = math.tanh(odds + (0 if is_yield else self._affix_odds(hit, exemplar)))
            if confidence > 0:
                fit = 1 - Confidence.SHAPE_SHARE + Confidence.SHAPE_SHARE * shape
                confidence *= fit * _completeness(hit, exemplar, self._labels)
            else:
                confidence *= Confidence.WRONG_VALUE
            self._confidences[hit, exemplar] = confidence
        return confidence

    def _context_odds(self, node: Node, exemplar: Node) -> float:
        """Whether it links to the same kind of page as the example's value, and is followed by the
        same words of the template, such as `(Author)`."""
        ours, theirs = _link_kind(node), _link_kind(exemplar)
        odds = -Confidence.OTHER_LINK if ours and theirs and ours != theirs else 0.0
        found, expected = (each.tree.texts_after(each, 1) for each in (node, exemplar))
        if found and expected and (words := stem(expected[0].text)):
            is_beside = expected[0].parent is _outermost(exemplar).parent
            is_beside &= not expected[0].text.endswith(":")
            if is_beside and self._labels.share(expected[0].text) > Confidence.MIN_SUFFIX_SHARE:
                odds -= Confidence.OTHER_SUFFIX * (stem(found[0].text) != words)
        return odds

    def _neighbour_penalty(self, hit: Hit, exemplar: Hit, home: Unit) -> float:
        """How much more the hit is like a neighbour of the example's value than like that value.
        This is what a path finds once a missing line has moved the others up."""
        ours, theirs = _first_text(hit.node), _first_text(exemplar.node)
        one, other = hit.node.element, exemplar.node.element
        is_same_place = one.marks == other.marks and (
            bool(one.marks)
            or (
                hit.node.name == exemplar.node.name
                and place_similarity(one, other) > Confidence.SAME_PLACE
            )
        )
        if not (ours and theirs) or (is_same_place and not self._has_twins(exemplar.node, home)):
            return 0
        near = home.tree.texts_before(exemplar.node, Size.NEIGHBOURS_BEFORE)
        near += home.tree.texts_after(exemplar.node, Size.NEIGHBOURS_AFTER)
        rivals = [each for each in near if home.holds(each) and each.text != theirs.text]
        best = max((self._text_similarity(ours, each) for each in rivals), default=0)
        lead = best - self._text_similarity(ours, theirs)
        return Confidence.LIKE_NEIGHBOUR * max(0, lead - Confidence.NEIGHBOUR_MARGIN)

    def _text_similarity(self, one: Node, other: Node) -> float:
        pairs = zip(self._text_features(one), self._text_features(other), strict=True)
        same = sum(weight for (weight, ours), (_, theirs) in pairs if ours == theirs)
        return same + shape_similarity(one.text, other.text)

    def _text_features(self, text: Node) -> tuple[tuple[float, object], ...]:
        """The features by which two texts are compared, each after its weight."""
        if text not in self._features:
            labels, parent = self._labels, text.parent
            lead, icon = labels.lead(text), icon_of(text)
            label = stem(lead.text) if lead and labels.is_label_of(lead, text) else None
            is_label = labels.strength(text) > Label.MIN
            has_digits = any(map(str.isdecimal, text.text))
            self._features[text] = (
                (Similarity.TAG, parent.name),
                (Similarity.MARKS, parent.marks or parent.parent.marks),
                (Similarity.LABEL, label),
                (Similarity.ICON, icon and (icon.marks, icon.get("src"))),
                (Similarity.OUTLINE, outline(text.text)),
                (Similarity.UNIT, mask_numbers(text.text) if has_digits else None),
                (Similarity.WORDING, text.text if is_label else None),
            )
        return self._features[text]

    def _label_odds(self, hit: Hit, unit: Unit, exemplar: Hit, home: Unit) -> float:
        labels = self._labels
        own, other = _inner_label(exemplar), _inner_label(hit)
        if own and (other or exemplar.value != exemplar.text):
            return LabelMatch.SAME_INNER if own == other else -LabelMatch.OTHER_INNER
        odds = 0.0
        if other and not own and labels.share(other) == 0 and self._is_elsewhere(other, home):
            odds -= LabelMatch.FOREIGN_INNER
        expected, found = labels.lead(exemplar.node), labels.lead(hit.node)
        is_same_label = bool(expected and found and stem(expected.text) == stem(found.text))
        if hit.value != exemplar.value and (hit.value.endswith(":") or hit.value in home.texts):
            first = _first_text(hit.node)
            share, usual_share = labels.share(hit.value), labels.share(exemplar.value)
            if first and share > LabelMatch.TEMPLATE_SHARE > usual_share:
                # Under the field's own label, `N/A` is a value, and only the next label is none.
                strength = labels.strength(first)
                is_led = strength < Label.STRONG < labels.strength(found or first)
                if not (is_same_label and is_led):
                    odds -= LabelMatch.IS_TEMPLATE + LabelMatch.IS_LABEL * strength
        if not (expected and found):
            return odds
        strength = labels.strength_for(expected, exemplar.node)
        other_strength = labels.strength_for(found, hit.node)
        if is_same_label:
            return odds + LabelMatch.SAME * strength
        is_same_form = mask_numbers(hit.value) == mask_numbers(exemplar.value)
        if is_same_form and labels.take_turns(expected.text, found.text):
            return odds
        # Where the markup cannot tell the value from its neighbours, only the label can.
        has_twins = self._has_twins(exemplar.node, home) or self._has_twins(hit.node, unit)
        is_displaced = found.text in home.texts or expected.text in unit.texts
        penalty = max(
            strength * (LabelMatch.MISSING + LabelMatch.REPLACED * other_strength),
            LabelMatch.UNEXPECTED * other_strength**2,
        )
        penalty *= LabelMatch.TWINS if has_twins else LabelMatch.NO_TWINS
        penalty *= LabelMatch.DISPLACED if is_displaced else LabelMatch.NOT_DISPLACED
        return odds - penalty

    def _is_elsewhere(self, label: str, home: Unit) -> bool:
        return any(stem(text.partition(":")[0]) == label for text in home.texts if ":" in text)

    def _has_twins(self, node: Node, unit: Unit) -> bool:
        if (node, unit) not in self._twins:
            element = node.element
            self._twins[node, unit] = (node is not element and len(element.children) > 3) or any(
                other is not element
                and other.marks == element.marks
                and (
                    not element.marks
                    or place_similarity(other, element, Size.TWIN_DEPTH) > LabelMatch.MIN_TWIN_PLACE
                )
                and other.parent.name == element.parent.name
                and other.parent.marks == element.parent.marks
                for other in unit.all(element.name)
            )
        return self._twins[node, unit]

    def _affix_odds(self, hit: Hit, exemplar: Hit) -> float:
        """Whether a cut leaves the same words on either side as in the example."""
        if exemplar.value == exemplar.text:
            return 0
        (before, _, after), (left, _, right) = (
            each.text.partition(each.value) for each in (exemplar, hit)
        )
        units = [_UNIT.match(text) for text in (after, right)]
        # 4 hours are not 4 points.
        is_other_unit = units[0] and units[1] and units[0][1] != units[1][1]
        odds = -Confidence.OTHER_UNIT if is_other_unit and exemplar.value.isdigit() else 0.0
        # What follows a value is often optional, and what introduces it seldom is.
        for expected, found, if_absent in (
            (before[::-1], left[::-1], Confidence.NO_PREFIX),
            (after, right, Confidence.NO_SUFFIX),
        ):
            if expected := mask_numbers(expected[:40]).strip()[: Size.AFFIX]:
                pairs = zip(expected, mask_numbers(found[:40]).strip(), strict=False)
                same = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
                match = math.sqrt(same / len(expected)) if found else if_absent
                odds += match - Confidence.USUAL_AFFIX
        return odds


def _completeness(hit: Hit, exemplar: Hit, labels: Labels) -> float:
    """A text node is less than the value if it runs on in bold or in a link. An element is more
    than the value if it has gained a part of its own, or a further link."""
    if hit.node.name == TEXT:
        is_cut_short = _runs_on(hit.node, labels) and not _runs_on(exemplar.node, labels)
        return Confidence.CUT_SHORT if hit.value == hit.text and is_cut_short else 1
    if hit.source != VISIBLE or not exemplar.node.is_element:
        return 1
    ours, theirs = (
        [text for text in each.node.below(TEXT)[:20] if text.text in each.value]
        for each in (hit, exemplar)
    )
    if len(theirs) != 1 or len(ours) < 2:
        return 1
    if theirs[0].parent.name == "a" and sum(text.parent.name == "a" for text in ours) > 1:
        return Confidence.EXTRA_PART
    parts = {text.parent for text in ours} - {hit.node, ours[0].parent}
    is_apart = ours[0].text.endswith(_SEPARATORS) or any(
        each.marks or each.name not in _FORMATTING or _is_stock_link(each, labels) for each in parts
    )
    if is_apart:
        return Confidence.EXTRA_PART
    return Confidence.EXTRA_LINE if hit.node.below("br") else 1


def _link_kind(node: Node) -> str:
    """The top folder of the address that the node links to."""
    link = next(iter(node.below("a")), node.element)
    found = _TOP_FOLDER.match(link.get("href") or "")
    return found[1] if found else ""


def _outermost(node: Node) -> Node:
    """The highest element that holds nothing else."""
    while len(node.parent.children) == 1 and node.parent.is_element:
        node = node.parent
    return node


def _first_text(node: Node) -> Node | None:
    return node if node.name == TEXT else next(iter(node.below(TEXT)), None)


def _inner_label(hit: Hit) -> str:
    """The label in the value's own text: that of `Size: M`."""
    before = hit.text.partition(hit.value)[0] if hit.value != hit.text else hit.text
    found = re.search(
        r"([^\W\d]+) ?[:：] ?$" if before != hit.text else r"^([^\d:]{2,25}):", before
    )
    return stem(found[1]) if found else ""


def _is_stock_link(node: Node, labels: Labels) -> bool:
    """Such as "Show on map": it belongs to the template, and not to the value beside it."""
    return node.name == "a" and labels.share(node.text) >= Confidence.MIN_STOCK_LINK


def _runs_on(node: Node, labels: Labels) -> bool:
    siblings = node.parent.children
    if node.name != TEXT or len(siblings) > 50 or node.text.endswith(_SEPARATORS):
        return False
    place = siblings.index(node)
    return any(
        each.name in _FORMATTING
        and not each.marks
        and not each.text.endswith(":")
        and not _is_stock_link(each, labels)
        for each in siblings[max(0, place - 1) : place + 2]
    )
