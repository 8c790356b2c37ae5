"""Tells the pages of the examples' kind from the others."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlsplit

from pagebase.learn.fields.data_paths import ARTICLE_TYPES, FRAME_TYPES, subjects_of
from pagebase.learn.fields.extractors import Extractor, Field
from pagebase.learn.fields.labels import LONGEST_LABEL, Labels, is_aside, stem
from pagebase.learn.fields.scoring import Scorer
from pagebase.learn.fields.similarity import outline
from pagebase.learn.fields.weights import Label, PageType, Size
from pagebase.learn.page.reading import TEXT
from pagebase.learn.page.sampling import address_shape, are_numbered_alike
from pagebase.learn.page.tree import Node, Unit

_INNER_LABEL = re.compile(r"(\w{2,}) ?[:：]")
_DIGITS = re.compile(r"\d[\d.,]*")
is_layout = re.compile(
    r".(?:(?:site|page|main|content|body|wrap|wrapper|container|inner|outer|layout|section|row"
    r"|col|column|grid|clearfix|app|root|fluid|title|xs|sm|md|lg|\d+)[-_]*)+",
    re.IGNORECASE,
).fullmatch
"""Whether a mark is one that pages of every kind tend to have."""


def surroundings(values: Sequence[Node]) -> list[Node]:
    """The nodes near an example's values, without the frame that all of a site's pages share."""
    hidden = [node.element for node in values if node.hider >= 0 or node.name == "script"]
    values = [node for node in values if node.element not in hidden] or values
    region = values[0].element
    for node in values:
        region = region.common_ancestor(node)
    while region.end - region.order < Size.MIN_REGION * (2 if len(values) < 2 else 1):
        if not region.parent.is_element or (region.parent.name == "body" and region not in values):
            break
        region = region.parent
    nodes = region.tree.nodes
    near = {each: None for node in values for each in islice(node.ancestors(), 5)}
    for node in values:
        window = nodes[
            max(region.order, node.order - Size.SURROUNDINGS) : min(
                region.end, node.order + Size.SURROUNDINGS
            )
        ]
        near |= {each: None for each in window if is_aside(node) or not is_aside(each)}
    return [*near, *hidden]


def _features(node: Node) -> Iterator[str]:
    if node.name == TEXT:
        text = node.text[:200]
        if labels := _INNER_LABEL.findall(text):
            yield from (f" {stem(label)}" for label in labels)
        elif len(text) <= LONGEST_LABEL and stem(text):
            yield f" {_DIGITS.sub('9', text)}"
            if len(words := text.split(" ", 2)) > 2:
                yield f" {words[0]} {words[1]}"
    elif node.marks:
        yield from node.marks
    elif node.is_element and node.name not in ("html", "body"):
        yield f"{node.parent.name}/{node.name}/{node.get('type') or node.get('property') or ''}"


def feature_counts(unit: Unit) -> Counter[str]:
    if unit.census is None:
        unit.census = Counter(feature for node in unit.tree.nodes for feature in _features(node))
    return unit.census


def _is_of_series(unit: Unit, home: Unit) -> bool:
    """Whether a page is numbered like an example, and has most of its site's frame."""
    urls = unit.tree.page.url, home.tree.page.url
    return are_numbered_alike(*urls) and _shared_texts(unit, home) >= PageType.MIN_SERIES_TEXTS


def _shared_texts(one: Unit, other: Unit) -> float:
    """Of the page that has fewer."""
    return len(one.texts & other.texts) / (min(len(one.texts), len(other.texts)) or 1)


def _declares_the_same_kind(unit: Unit, home: Unit) -> bool:
    """Whether a page of the example's site declares one thing of its type, by another name."""
    ours, its = (urlsplit(each.tree.page.url).hostname for each in (unit, home))
    is_same_site = (ours and ours == its) or not _is_of_another_site(unit, [home])
    if not ((theirs := subjects_of(home)) and is_same_site):
        return False
    return any(
        len(set(names)) == 1 and kind in theirs and names[0] not in theirs[kind]
        for kind, names in subjects_of(unit).items()
    )


def _is_of_another_site(unit: Unit, examples: Collection[Unit]) -> bool:
    """Which may have common labels such as `Phone:` too, but not the examples' menus."""
    return all(
        min(len(unit.texts), len(home.texts)) > PageType.MIN_TEXTS
        and _shared_texts(unit, home) < PageType.MAX_FOREIGN_TEXTS
        for home in examples
    )


def _share_of_labels(unit: Unit, wanted: set[str]) -> float:
    """In whatever markup, since a site's second template keeps the words of its first."""
    texts = (each for each in unit.all(TEXT) if len(each.text) <= LONGEST_LABEL)
    found = {stem(each.text) for each in texts if each.parent.name != "a"}
    return len(wanted & found) / (len(wanted) or 1)


def page_similarities(
    examples: dict[Unit, list[Node]], sample: Sequence[Unit], labels: Labels
) -> dict[Unit, float]:
    """For each page, the share that it has of what stands around some example's values.

    A list of products repeats what a product's page has once, so that does not count.
    """
    similarity = dict.fromkeys(sample, 0.0)
    for home, values in islice(examples.items(), 12):
        own = feature_counts(home)
        features = {feature for node in surroundings(values) for feature in _features(node)}
        features -= {f" {node.text}" for node in values}
        # The words before a value may be its label, even if no sampled page is of this kind.
        leads = (text for node in values for text in home.tree.texts_before(node, 1))
        openings = {
            feature
            for text in leads
            if len(text.text) < PageType.LONGEST_OPENING
            and not any(node.holds(text) for node in values)
            for feature in _features(text)
        }
        weights: dict[str, float] = {}
        for feature in sorted(features):
            holders = sum(feature in feature_counts(unit) for unit in sample)
            if feature in openings:
                weights[feature] = PageType.OPENING
            elif feature[0] == " ":
                enough = min(PageType.ENOUGH_PAGES, len(sample) or 1)
                weights[feature] = min(1, holders / enough) * (feature != " 9")
            elif is_layout(feature):
                weights[feature] = PageType.LAYOUT_MARK
            else:
                weights[feature] = PageType.MARK if feature[0] in ".#@" else PageType.TAG
            # What few pages have is a passing detail, unless few pages are of this kind.
            weights[feature] *= 1 if holders else PageType.UNSHARED
        captions = {
            stem(lead.text)
            for node in values
            if (lead := labels.lead(node)) and labels.strength_for(lead, node) > Label.CERTAIN
        }
        for unit in sample:
            counts = feature_counts(unit)
            if _declares_the_same_kind(unit, home):
                similarity[unit] = max(similarity[unit], PageType.SAME_SUBJECT)
            if _is_of_series(unit, home):
                # It is no list of such pages, even if it has two models or two offices.
                counts = Counter(counts.keys())
                by_labels = PageType.SERIES_LABELS * _share_of_labels(unit, captions)
                similarity[unit] = max(similarity[unit], by_labels)
            shared = sum(
                weight * _is_as_often(counts[feature], own[feature], feature)
                for feature, weight in weights.items()
            )
            similarity[unit] = max(similarity[unit], shared / (sum(weights.values()) or 1))
    return similarity


def _is_as_often(count: int, expected: int, feature: str) -> float:
    if not count or expected > 1 or "/" in feature:
        return min(1, count)
    return {1: 1, 2: PageType.TWICE}.get(count, PageType.OFTEN)


def weight_of(similarity: float) -> float:
    """How much a page counts when rules are compared."""
    return min(1, max(0, (similarity - PageType.MIN_TO_COUNT) / PageType.RAMP))


def is_distinctive(extractor: Extractor) -> bool:
    """Whether a page of another kind is unlikely to give this extractor a value."""
    path = extractor.path
    if extractor.source.origin:
        kinds = re.findall(r'@type = "(\w+)"', path.text)
        return not kinds or not set(kinds) <= FRAME_TYPES | ARTICLE_TYPES
    if path.label or extractor.cut.label or (path.text.startswith("/json/") and not path.strays):
        return True
    name = path.step.name if path.step else ""
    if name == TEXT and path.step and path.step.tests:
        return not path.strays
    return not path.strays and "[" in path.text and name not in ("h1", "title", "meta", TEXT)


class PageTypes(NamedTuple):
    alike: list[Unit]
    other: list[Unit]


def _box_marks(values: Sequence[Node]) -> set[str]:
    """What marks the element around an example's values, such as `.product`."""
    box = reduce(Node.common_ancestor, values).element
    boxes = [box] * (len(values) > 1) + list(islice(box.ancestors(), 1))
    marks = next((each.marks for each in boxes if each.marks), frozenset())
    return {mark for mark in marks if not is_layout(mark)}


def _has_a_figure(unit: Unit, fields: Sequence[Field]) -> bool:
    """Whether a field such as a price has the very form that it has in an example."""
    return any(
        "9" in (form := outline(exemplar.value)) and "a" not in form and outline(hit.value) == form
        for field in fields
        for exemplar, _ in field.exemplars[:3]
        for hit in field.read(unit)[:1]
    )


def _is_sparse_copy(unit: Unit, examples: Collection[Unit]) -> bool:
    """Whether it has no markup that an example lacks, as a page without its optional lines."""
    markup = [feature for feature in feature_counts(unit) if feature[0] not in " #"]
    return all(any(feature in feature_counts(home) for home in examples) for feature in markup)


def _unpriced_elsewhere(pages: Sequence[Unit], fields: Sequence[Field]) -> set[Unit]:
    """A home page has prices only in its tiles. So has a page that is sold out, but that lies where
    all the pages with a price do."""
    prices = [each for each in fields if each.is_price]
    folders = {unit: address_shape(unit.tree.page.url)[:2] for unit in pages}
    priced = {folders[unit] for unit in pages if any(each.read(unit) for each in prices)}
    return {unit for unit in pages if len(priced) == 1 and folders[unit] not in priced}


def classify_pages(
    examples: dict[Unit, list[Node]],
    sample: Sequence[Unit],
    fields: Sequence[Field],
    labels: Labels,
) -> PageTypes:
    """By their similarity, and by what the rules find there. Doubtful pages are in neither list."""
    types = PageTypes([], [])
    similarity = page_similarities(examples, sample, labels)
    boxes = [marks for values in examples.values() if (marks := _box_marks(values))]
    distinctive = [
        each for each in fields if each.exemplars and any(map(is_distinctive, each.extractors))
    ]
    scorers = [Scorer(each.name, labels) for each in distinctive]
    series = [unit for unit in sample if any(_is_of_series(unit, home) for home in examples)]
    elsewhere = _unpriced_elsewhere([*examples, *sample], fields)
    for unit, share in similarity.items():
        found = repeated = 0
        for field, scorer in zip(distinctive, scorers, strict=True):
            exemplar, home = field.exemplars[0]
            for extractor in filter(is_distinctive, field.extractors):
                if hits := extractor.read(unit, 4):
                    is_repeated = len(hits) > len(extractor.read(home, 4)) == 1
                    if _declares_the_same_kind(unit, home):
                        is_repeated &= len({hit.value for hit in hits}) > 1
                    if is_repeated and not field.is_list and unit not in series:
                        repeated += 1
                    else:
                        found += scorer.confidence(hits[0], unit, exemplar, home) > 0
                    break
        filled = sum(bool(field.read(unit)) for field in fields)
        is_mostly_filled = filled > PageType.MIN_FILLED * len(fields)
        is_listing = repeated > found and (share < PageType.MAX_LISTING or not is_mostly_filled)
        is_foreign = share < PageType.SURELY_OTHER and _is_of_another_site(unit, examples)
        is_listing |= not found and unit in elsewhere
        if is_listing or (is_foreign and filled < len(fields)):
            types.other.append(unit)
        elif (
            share >= PageType.SURELY_SAME
            or (found and found >= PageType.MIN_FOUND * len(distinctive) and is_mostly_filled)
            or ((found or _has_a_figure(unit, fields)) and _is_sparse_copy(unit, examples))
        ):
            types.alike.append(unit)
        elif share < PageType.SURELY_OTHER and found < 2 and not (found and filled == len(fields)):
            types.other.append(unit)
        elif any(all(feature_counts(unit)[mark] == 1 for mark in marks) for marks in boxes):
            types.alike.append(unit)
    odd = [unit for unit in series if unit not in types.alike]
    if len(odd) <= PageType.MAX_ODD * len(series):
        # In a series of one kind, the few that differ are sparse, or in a second template.
        kept = [unit for unit in odd if _has_a_subject(unit, fields)]
        return PageTypes(types.alike + kept, [unit for unit in types.other if unit not in kept])
    return types


def _has_a_subject(unit: Unit, fields: Sequence[Field]) -> bool:
    """Whether a value stands in an element that is marked as the example's is, or on a page about
    as full as the example. A page that only says "Not found" is neither."""
    for field in fields:
        for hit in field.read(unit)[:1]:
            for exemplar, home in field.exemplars[:3]:
                marks = hit.node.element.marks & exemplar.node.element.marks
                own = [len(one.texts - other.texts) for one, other in ((unit, home), (home, unit))]
                enough = max(PageType.MIN_OWN_TEXTS, PageType.MIN_OWN_SHARE * own[1])
                if not all(map(is_layout, marks)) or own[0] >= enough:
                    return True
    return False
