"""Fits the confidence of learned fields: python -m benchmarks.fields.fitting PRODUCTS RECIPES SWDE

Each page of a host is taught in turn, and the first of a site of SWDE. It prints how well the
confidences are calibrated in cross-validation by site, and then the weights for `CERTAINTY`.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.fields.contestants import BASE_URL, load
from benchmarks.fields.present_day import hosts_in
from benchmarks.fields.scoring import Site, normal
from benchmarks.measuring import note
from benchmarks.tables import table
from pagebase import Database
from pagebase.learn.fields.annotations import annotate_examples
from pagebase.learn.fields.examples import read_examples
from pagebase.learn.fields.verdicts import Verdict
from pagebase.learn.fields.weights import CERTAINTY, Certainty
from pagebase.learn.fields.wrappers import page_wrapper
from pagebase.learn.page.sampling import Sample
from pagebase.urls import normalise

Array = NDArray[np.float64]

_VALUES_PER_FIELD = 6
_PULL = 0.5  # Towards 0, since some signs are rare.
_STEPS = 30
_BANDS = ((0.0, 0.8), (0.8, 0.9), (0.9, 0.96), (0.96, 1.01))


class Case(NamedTuple):
    """One value that a rule gave. `rule` tells its field and its taught page."""

    data_set: str
    site: str
    rule: tuple[str, str]
    verdict: Verdict
    is_right: bool


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("products", "recipes", "swde"):
        parser.add_argument(name, type=Path)
    folders = parser.parse_args()
    with TemporaryDirectory() as work:
        cases = [
            *_of_hosts(folders.products, Path(work)),
            *_of_hosts(folders.recipes, Path(work)),
            *_of_swde(folders.swde, Path(work)),
        ]
    report(cases)


def report(cases: Sequence[Case]) -> None:
    signs = np.array(
        [[{"bias": 1, **it.verdict.signs}.get(n, 0) for n in CERTAINTY] for it in cases]
    )
    right, sites = np.array([it.is_right for it in cases]), np.array([it.site for it in cases])
    # A field's values are right or wrong together, so a large site must not outweigh the rest.
    sizes = Counter((it.site, it.rule[0]) for it in cases)
    counts = np.array([min(1, _VALUES_PER_FIELD / sizes[it.site, it.rule[0]]) for it in cases])
    stated = np.zeros(len(cases))
    for held_out in (sites == site for site in set(sites)):
        weights = _fit(signs[~held_out], right[~held_out], counts[~held_out])
        stated[held_out] = _probabilities(signs[held_out], weights)
    print(_calibration(cases, stated), _doubts(cases, stated), "", sep="\n\n")
    for name, weight in zip(CERTAINTY, _fit(signs, right, counts), strict=True):
        print(f'"{name}": {weight:.2f},')


def _verdicts(db: Database, example: Mapping[str, object]) -> Iterator[tuple[str, str, Verdict]]:
    with db._store.snapshot() as snapshot:
        training = annotate_examples(snapshot, read_examples([example]))
        if training.labelled:
            learned = page_wrapper(training, Sample(snapshot, training.pages).units)
            for name, judged in learned.verdicts.items():
                yield from ((name, url, verdict) for url, verdict in judged)


def _of_hosts(folder: Path, work: Path) -> Iterator[Case]:
    for host in hosts_in(folder):
        note(host.name)
        gold = {normalise(labels["url"]): labels for labels in host.gold.values()}
        with host.load(work / f"{host.name}.pb") as db:
            for taught in host.gold:
                for name, url, verdict in _verdicts(db, host.example(taught)):
                    is_right = host.is_right(name, verdict.value, gold[url].get(name))
                    yield Case(folder.name, host.name, (name, taught), verdict, is_right)


def _of_swde(folder: Path, work: Path) -> Iterator[Case]:
    for site in (Site.at(gold.parent) for gold in sorted(folder.glob("*/gold.json"))):
        note(site.name)
        [(taught, values)] = site.examples(1).items()
        with load(site.pages, work / f"{site.name}.pb") as db:
            for name, url, verdict in _verdicts(db, {"url": BASE_URL + taught, **values}):
                gold = site.gold[url.removeprefix(BASE_URL)].get(name, [])
                is_right = normal(verdict.value) in map(normal, gold)
                yield Case("SWDE", site.name, (name, taught), verdict, is_right)


def _probabilities(signs: Array, weights: Array) -> Array:
    odds: Array = np.exp(signs @ weights)
    return odds / (1 + odds)


def _fit(signs: Array, right: Array, counts: Array) -> Array:
    """A logistic regression, by Newton's method."""
    weights = np.zeros(signs.shape[1])
    pull = np.diag([0, *[_PULL] * (len(weights) - 1)])
    for _ in range(_STEPS):
        stated = _probabilities(signs, weights)
        curvature = (signs.T * (counts * stated * (1 - stated))) @ signs + pull
        weights += np.linalg.solve(
            curvature, signs.T @ (counts * (right - stated)) - pull @ weights
        )
    return weights


def _calibration(cases: Sequence[Case], stated: Array) -> str:
    """By the confidence of each value's field, which is the mean over its values."""
    fields = defaultdict(list)
    for n, case in enumerate(cases):
        fields[case.site, case.rule].append(n)
    confidences = np.array([stated[fields[it.site, it.rule]].mean() for it in cases])
    right = np.array([it.is_right for it in cases])
    rows = []
    for name in dict.fromkeys(it.data_set for it in cases):
        is_of_set = np.array([it.data_set == name for it in cases])
        for low, high in _BANDS:
            if (band := is_of_set & (low <= confidences) & (confidences < high)).any():
                means = (f"{each[band].mean():.2f}" for each in (confidences, right))
                rows.append([name, f"{low} to {min(high, 1)}", str(band.sum()), *means])
    return table(["Pages", "Confidence", "Values", "Mean confidence", "Share right"], rows)


def _doubts(cases: Sequence[Case], stated: Array) -> str:
    in_doubt = (stated < Certainty.MIN) | np.array([it.verdict.is_disputed for it in cases])
    wrong = np.array([not it.is_right for it in cases])
    rows = []
    for name in dict.fromkeys(it.data_set for it in cases):
        is_of_set = np.array([it.data_set == name for it in cases])
        shares = (each[is_of_set].mean() for each in (wrong, in_doubt, wrong & ~in_doubt))
        rows.append([name, *(f"{share:.1%}" for share in shares)])
    return table(["Pages", "Values wrong", "In doubt", "Wrong, and not in doubt"], rows)


if __name__ == "__main__":
    main()
