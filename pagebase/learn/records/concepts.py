"""Matches a block's columns with the concepts of a vocabulary."""

import re
import unicodedata
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from pagebase.learn.records.naming import NamedField
from pagebase.learn.records.weights import Fit
from pagebase.learn.records.words import DATE, words_of
from pagebase.learn.vocabularies import Concept

_SAMPLE = 40
_FORMER = frozenset(("old", "was", "before", "previous", "original", "regular"))
# Scripts that put no space between words.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")


class Match(NamedTuple):
    column: NamedField
    fit: float


def match(concepts: Sequence[Concept], columns: Sequence[NamedField]) -> dict[Concept, Match]:
    """Each concept has at most one column, and each column one concept. Best fits go first."""
    pairs = [(concept, Match(it, _fit(concept, it))) for concept in concepts for it in columns]
    matches: dict[Concept, Match] = {}
    for concept, found in sorted(pairs, key=lambda pair: -pair[1].fit):
        is_free = concept not in matches and all(
            it.column is not found.column for it in matches.values()
        )
        if found.fit >= Fit.MIN_FIT and is_free:
            matches[concept] = found
    return matches


def total_fit(matches: dict[Concept, Match]) -> float:
    """How well a block fits. Links and pictures say little, since every block has them."""
    return sum(
        it.fit * (1 if it.column.kind == "text" else Fit.LINK_IN_BLOCK) for it in matches.values()
    )


def _fit(concept: Concept, column: NamedField) -> float:
    if column.kind != (concept.type if concept.type in ("link", "image") else "text"):
        return 0
    values = column.values[:_SAMPLE]
    if not values:
        return 0
    named = max(
        (_resemblance(label, clue) for label in concept.labels for clue in column.clues), default=0
    )
    guessed = max(
        (_resemblance(label, it) for label in concept.labels for it in column.guesses), default=0
    )
    fit = max(Fit.NAME * named, Fit.GUESS * guessed)
    if concept.pattern:
        share = fmean(bool(concept.pattern.search(value)) for value in values)
        missed = Fit.PATTERN_MISSED * (named >= Fit.MIN_NAME_WITHOUT_PATTERN)
        fit = fit + share if share >= Fit.MIN_PATTERN_SHARE else fit * missed
    if concept.type in ("number", "date"):
        if not any(re.search(r"\d", value) for value in values):
            return 0
        if concept.type == "date":
            dates = fmean(len(it) < Fit.MAX_DATE_CHARS and bool(DATE.search(it)) for it in values)
            fit = fit + Fit.DATES if dates > Fit.MIN_DATES else fit * Fit.NO_DATES
    if named < 1 and any(_FORMER.intersection(_words(clue)) for clue in column.clues):
        fit *= Fit.FORMER_VALUE
    if column.is_main_link or column.kind == "image":
        fit += Fit.MAIN_LINK_OR_IMAGE * (not concept.pattern)
    return fit * (1 + Fit.FILLED * len(column.values) / (len(column.values) + 1))


def _resemblance(label: str, clue: str) -> float:
    """1 for the same words, and less the more words the clue has besides."""
    wanted, found = _words(label), _words(clue)
    if not wanted or not found:
        return 0
    if "".join(wanted) == "".join(found):
        return 1
    if set(wanted) <= set(found):
        return Fit.PART_OF_NAME + Fit.PER_SHARE_OF_NAME * len(wanted) / len(found)
    is_part = _UNSPACED.search(label) and "".join(wanted) in "".join(found)
    return Fit.PART_OF_UNSPACED_NAME if is_part else 0


def _words(name: str) -> list[str]:
    """Whatever their case, accents and width."""
    plain = (it for it in unicodedata.normalize("NFKD", name) if not unicodedata.combining(it))
    return [word.casefold() for word in words_of("".join(plain))]
