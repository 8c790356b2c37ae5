"""A possible value with its evidence, and how the evidence for one value adds up."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pagebase.learn.extract.amounts import amount_key
from pagebase.learn.extract.weights import Verdict
from pagebase.learn.extract.words import folded
from pagebase.learn.vocabularies import Concept

# Declared so and shown alike, it was copied from the page, where the point may group thousands.
_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")


class Candidate(NamedTuple):
    """`value` is text as the page has it. `origin` is the kind of evidence, `source` says for a
    person where it is, and `place` is its place in the site's template."""

    value: str | list[str]
    score: float
    origin: str
    source: str
    place: str = ""


def key_of(concept: Concept, value: str | list[str]) -> str:
    """The same for two spellings of one value."""
    text = value if isinstance(value, str) else " ".join(value)
    if concept.type == "number":
        return amount_key(text)
    return folded(text).replace(" ", "")


def merged(concept: Concept, candidates: Iterable[Candidate]) -> list[Candidate]:
    """One for each value, best first. Only evidence of different kinds adds up."""
    groups: dict[str, dict[str, Candidate]] = defaultdict(dict)
    for each in sorted(candidates, key=lambda each: -each.score):
        groups[key_of(concept, each.value)].setdefault(each.origin, each)
    values = []
    for group in groups.values():
        best, *others = group.values()
        support = [each for each in others if each.score > 0]
        # Declared data is written for programs, so its spelling is the safest to read.
        spelled = group.get("declared", best)
        if concept.kind == "id" and not concept.pattern:
            shown = (group[it] for it in ("labelled", "named") if it in group)
            spelled = next((it for it in shown if it.score >= Verdict.ENOUGH), spelled)
        elif concept.kind == "list" and len(spelled.value) == 1:
            spelled = group.get("shown", spelled)
        elif (
            "shown" in group
            and concept.type == "number"
            and _THOUSANDS.fullmatch(str(spelled.value))
        ):
            spelled = group["shown"]
        values.append(
            Candidate(
                spelled.value,
                best.score + Verdict.SECOND_SOURCE * sum(each.score for each in support),
                spelled.origin,
                "; ".join(each.source for each in (best, *support)),
                next((each.place for each in group.values() if each.place), ""),
            )
        )
    # Where variants differ, the vocabulary's first choice stands for the thing.
    choices = [name for name, _ in concept.choices]
    return sorted(
        values, key=lambda it: (-it.score, choices.index(str(it.value)) if choices else 0)
    )
