"""Fits the weights that rank a page's lists: python -m benchmarks.records.fitting LISTS WCXB

LISTS and WCXB are the unpacked data sets `lists` and `articles/wcxb`. main_lists.json has the main
list of some pages of WCXB, model-labelled. The sites that are set aside are not read. It prints the
score of the top group in cross-validation by site, and then the table for weights.py.
"""

import argparse
import json
import random
from collections.abc import Iterator, Sequence
from copy import deepcopy
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from urllib.parse import urlsplit
from zlib import crc32

import numpy as np
from lxml import etree
from numpy.typing import NDArray

from benchmarks.records.labelled import read
from benchmarks.records.scoring import f1, is_set_aside, site_of
from benchmarks.records.variants import UNWRAPPED, VARIANTS, Subject
from benchmarks.tables import table
from pagebase.learn.page.outline import outline
from pagebase.learn.page.reading import TEXT, Element, Page, positional_path
from pagebase.learn.page.tree import Node, Tree
from pagebase.learn.records.evidence import Evidence
from pagebase.learn.records.groups import Group
from pagebase.learn.records.ranking import candidates
from pagebase.learn.records.weights import EVIDENCE

Array = NDArray[np.float64]
Gold = Sequence[Sequence[str]]

_AS_IT_IS = "as it is"
# How much a case counts, where that is not 1. Few real lists have no links.
_COUNTS = {_AS_IT_IS: 3, "no links or pictures": 0.25, "lines of text": 0.15}
_FOLDS = 5
_STEPS = 300
_STEP_SIZE = 0.1
_PULL = 0.001  # Towards the first guess, and towards 0 where there is none.
_MOST_BLOCK_CHARS = 2500
# Set by hand, since these pages are neither rendered nor stored with others of their sites.
_FIXED = ("set_apart", "slide", "not_elsewhere")
_FIRST_GUESS = {
    **dict.fromkeys(("records", "size", "regularity", "variety", "prices", "under_header"), 1.0),
    **dict.fromkeys(("frame_class", "carousel", "outside_main", "prose", "runs_to_heading"), -1.0),
    **dict.fromkeys(("part_of_records", "inside_a_few_records", "holds_records"), -1.5),
    **dict.fromkeys(("frame_element", "hidden", "links_above_title", "menus", "one_value"), -2.0),
    "one_short_value": -3.0,
}


class Labelled(NamedTuple):
    site: str
    document: Node
    main: Group
    gold: Gold


class Case(NamedTuple):
    """A row of `signs` and an F1 for each group of a page."""

    site: str
    variant: str
    signs: Array
    scores: Array

    @property
    def source(self) -> str:
        """The sites of `lists` are named by their category too: `arts_example.com`."""
        return "lists" if "_" in self.site else "wcxb"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", type=Path)
    parser.add_argument("wcxb", type=Path)
    arguments = parser.parse_args()
    cases = [it for it in make_cases(arguments.lists, arguments.wcxb) if len(it.scores)]
    scores: dict[tuple[str, str], list[float]] = {}
    for case, weights in cross_validated(cases):
        best = case.scores[np.argmax(case.signs @ weights)]
        scores.setdefault((case.source, case.variant), []).append(best)
    rows = ([*names, str(len(it)), f"{fmean(it):.3f}"] for names, it in sorted(scores.items()))
    print(table(["Data set", "Variant", "Count", "F1"], rows), end="\n\n")
    for name, weight in zip(EVIDENCE, fit(cases), strict=True):
        print(f'    "{name}": {weight:.1f},')


def cross_validated(cases: Sequence[Case]) -> Iterator[tuple[Case, Array]]:
    """Each case, with weights that were fitted without its site."""
    folds = [crc32(case.site.encode()) % _FOLDS for case in cases]
    for fold in range(_FOLDS):
        weights = fit([case for case, it in zip(cases, folds, strict=True) if it != fold])
        yield from ((case, weights) for case, it in zip(cases, folds, strict=True) if it == fold)


def fit(cases: Sequence[Case]) -> Array:
    """Makes the right groups likely under a softmax over each page's groups, by Adam's method."""
    cases = [case for case in cases if case.scores.max() > 0.5]
    signs = np.concatenate([case.signs for case in cases])
    rightness = np.concatenate([(case.scores / case.scores.max()) ** 8 for case in cases])
    owner = np.repeat(np.arange(len(cases)), [len(case.scores) for case in cases])
    counts = np.array([_COUNTS.get(it.variant, 1) for it in cases])
    guess = np.array([EVIDENCE[it] if it in _FIXED else _FIRST_GUESS.get(it, 0) for it in EVIDENCE])
    weights, mean, square = guess.copy(), np.zeros_like(guess), np.zeros_like(guess)
    for step in range(1, _STEPS + 1):
        odds = np.exp(signs @ weights)
        right = odds * rightness
        error = odds / np.bincount(owner, odds)[owner] - right / np.bincount(owner, right)[owner]
        slope = (error * counts[owner]) @ signs / counts.sum() + _PULL * (weights - guess)
        mean, square = 0.9 * mean + 0.1 * slope, 0.99 * square + 0.01 * slope**2
        scale = np.sqrt(square / (1 - 0.99**step)) + 1e-8
        weights -= _STEP_SIZE * (1 - step / _STEPS) * mean / (1 - 0.9**step) / scale
    return weights


def make_cases(lists: Path, wcxb: Path) -> Iterator[Case]:
    present_day = list(_present_day_pages(wcxb))
    blocks = [block for page in present_day for block in _side_blocks(page)]
    for number, page in enumerate((*_search_pages(lists), *present_day)):
        yield _case(page.site, _AS_IT_IS, page.document, page.gold)
        if _f1(page.main, page.gold) > 0.85:
            yield from _variants(page, blocks, random.Random(number))


def _search_pages(folder: Path) -> Iterator[Labelled]:
    for name, page in sorted(json.loads((folder / "gold.json").read_bytes()).items()):
        if not is_set_aside(site_of(name)):
            document, gold = read(folder / "pages" / name), page["records"]
            main = max(candidates(document), key=lambda it: (_f1(it, gold), not it.is_runs))
            yield Labelled(site_of(name), document, main, gold)


def _present_day_pages(folder: Path) -> Iterator[Labelled]:
    pages = json.loads((folder / "gold.json").read_bytes())
    for name, label in json.loads(Path(__file__).with_name("main_lists.json").read_bytes()).items():
        document = read(folder / "pages" / name)
        for group in candidates(document):
            if (len(group.members), group.is_runs) == (label["count"], label["runs"]):
                if positional_path(group.starts[0].source) == label["first"]:
                    gold = [[_text(it)] for it in group.members]
                    yield Labelled(urlsplit(pages[name]["url"]).netloc, document, group, gold)
                    break


def _side_blocks(page: Labelled) -> Iterator[Element]:
    """Its three largest small lists beside the main one, within what they lie in."""
    first, last = page.main.members[0], page.main.members[-1]
    holders = {it.starts[0].common_ancestor(it.starts[-1]) for it in candidates(page.document)}
    beside = [it for it in holders if it.end <= first.order or it.order >= last.end]
    taken: list[Node] = []
    for holder in sorted(beside, key=lambda it: (-it.chars, it.order)):
        is_new = not any(it.holds(holder) for it in taken)
        if len(taken) < 3 and is_new and holder.chars < _MOST_BLOCK_CHARS and holder.hider < 0:
            taken.append(holder)
            block = deepcopy(holder.source)
            for ancestor in holder.ancestors():
                if not ancestor.holds(first):
                    shell = etree.Element(ancestor.source.tag, ancestor.source.attrib)
                    shell.append(block)
                    block = shell
            yield block


def _variants(page: Labelled, blocks: Sequence[Element], choose: random.Random) -> Iterator[Case]:
    original = page.document.tree.page.root
    for name, change in VARIANTS.items():
        root = deepcopy(original)
        twins = dict(zip(original.iter("*"), root.iter("*"), strict=True))
        runs = (it.children if page.main.is_runs else [it] for it in page.main.members)
        records = [[twins[it.source] for it in run if it.is_element] for run in runs]
        change(Subject(root, records, blocks, choose))
        gold = [[_shown_text(it) for it in record] for record in records]
        etree.strip_tags(root, UNWRAPPED)
        yield _case(page.site, name, outline(Page("https://site.test/", 0, root)), gold)


def _case(site: str, variant: str, document: Node, gold: Gold) -> Case:
    groups, evidence = candidates(document), Evidence(document, [])
    signs = [[it.get(name, 0) for name in EVIDENCE] for it in map(evidence.of, groups)]
    return Case(site, variant, np.array(signs, float), np.array([_f1(it, gold) for it in groups]))


def _f1(group: Group, gold: Gold) -> float:
    if not len(gold) / 4 <= len(group.members) <= 4 * len(gold):
        return 0
    return f1([{"text": _text(it)} for it in group.members], gold)


def _shown_text(element: Element) -> str:
    return _text(Tree(Page("", 0, element)).document.children[0])


def _text(record: Node) -> str:
    return " ".join(it.text for it in record.walk() if it.name == TEXT and it.hider <= record.order)


if __name__ == "__main__":
    main()
