"""Learns on a sample, runs the rule on every page, and learns again from the pages in doubt."""

from collections.abc import Iterator, Sequence
from typing import Any

from pagebase.errors import InputError
from pagebase.learn.fields import queries, wrappers
from pagebase.learn.fields.annotations import AnnotatedExample, TrainingSet, annotate_examples
from pagebase.learn.fields.examples import Example, Examples, read_examples
from pagebase.learn.fields.occurrences import key_of
from pagebase.learn.fields.rule import Rule, Suggestion, doubtful_pages
from pagebase.learn.page.sampling import Sample, in_turn, spread
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.snapshot import Snapshot

_DOUBTFUL_PAGES = 10
_DROPPED_PAGES = 6
_ENOUGH_ALIKE = 10
_EXAMPLES_AT_A_TIME = 10
_SUGGESTIONS = 5
_WARNINGS = 20
_LONE_RECORD = "no other record is like the example; give a second one from the same list"

_Rows = list[dict[str, Any]]


def learn(runner: Runner, snapshot: Snapshot, examples: Examples, *, is_list: bool = False) -> Rule:
    """The rule that gives the examples' values, and their like on the snapshot's other pages."""
    return learn_from(runner, snapshot, read_examples(examples), is_list=is_list)


def learn_from(
    runner: Runner, snapshot: Snapshot, examples: Sequence[Example], *, is_list: bool = False
) -> Rule:
    training = annotate_examples(snapshot, examples)
    if not training.labelled:
        raise _nothing_learned(training)
    urls = list(dict.fromkeys(each.page.tree.page.url for each in training.labelled))
    is_list = is_list or training.repeats_a_page
    learn_wrapper = wrappers.list_wrapper if is_list else wrappers.page_wrapper
    sample = Sample(snapshot, (each.page for each in training.labelled))
    query, rows, batch = "", _Rows(), _first_batch(training)
    for is_last in (False, True):
        wrapper, alike = learn_wrapper(training._replace(labelled=batch), sample.units)
        if not wrapper.fields:
            raise _nothing_learned(training)
        if query != (query := queries.query_for(wrapper, snapshot.collection, urls)):
            rows = runner.answer(Request(query), snapshot).rows()
        exemplars = {each.name: [hit.value for hit, _ in each.exemplars] for each in wrapper.fields}
        doubts = doubtful_pages(rows, exemplars, urls)
        matched = dict.fromkeys(row["url"] for row in rows)
        further = [each.url for each in doubts if sample.is_new(each.url)][:_DOUBTFUL_PAGES]
        if len(alike) < _ENOUGH_ALIKE:
            further += spread([url for url in matched if sample.is_new(url)], _ENOUGH_ALIKE)
        # A page that is wrongly given no row shows no gap.
        dropped = [url for url in sample.kindred if url not in matched and sample.is_new(url)]
        further = in_turn([further, spread(dropped, _DROPPED_PAGES)])
        unmet = list(_unmet(training, rows, list(exemplars)))
        missed = list(dict.fromkeys(each for each, _ in unmet if each not in batch))
        if is_last or not (further or missed):
            break
        batch += spread(missed, _EXAMPLES_AT_A_TIME)
        sample.add(list(dict.fromkeys(further)))

    rowless = [unit.tree.page.url for unit in alike if unit.tree.page.url not in matched]
    doubts[:0] = [Suggestion(url, "like the examples, but gives no row") for url in rowless[:2]]
    return Rule(
        query=query,
        locator=queries.locator_for(wrapper),
        pages=len(snapshot.current()),
        matched=len(matched),
        rows=len(rows),
        filled={name: sum(bool(row[name]) for row in rows) for name in exemplars},
        unlearned={
            name: _reason(training, name) for name in training.misses if name not in exemplars
        },
        warnings=[
            *(f"{name}: {miss}" for name in exemplars for miss in training.misses[name]),
            *(warning for _, warning in unmet[:_WARNINGS]),
            *([_LONE_RECORD] if is_list and len(rows) == 1 else []),
        ],
        suggestions=doubts[:_SUGGESTIONS],
    )


def _reason(training: TrainingSet, name: str) -> str:
    if any(name in each.annotations for each in training.labelled):
        return (
            "its value is on the page, but no path leads to it; give an example from another page"
        )
    return next(iter(training.misses[name]), "no example gives it a value")


def _nothing_learned(training: TrainingSet) -> InputError:
    reasons = "".join(f"\n  {name}: {_reason(training, name)}" for name in training.misses)
    return InputError(f"no field could be learned; give each value as its page shows it{reasons}")


def _first_batch(training: TrainingSet) -> list[AnnotatedExample]:
    """Of many examples a few will do, if they show every field. The rest serve as a check."""
    batch = spread(training.labelled, _EXAMPLES_AT_A_TIME)
    for each in training.labelled:
        if any(all(name not in it.annotations for it in batch) for name in each.annotations):
            batch.append(each)
    return batch


def _unmet(
    training: TrainingSet, rows: _Rows, fields: list[str]
) -> Iterator[tuple[AnnotatedExample, str]]:
    """The examples that the query, as an engine runs it, does not reproduce, and a warning."""
    urls = {each.page.tree.page.url for each in training.labelled}
    given: dict[tuple[str, str], set[str]] = {(url, name): set() for url in urls for name in fields}
    for row in rows:
        for name in fields if row["url"] in urls else ():
            values = row[name] if isinstance(row[name], list) else [row[name] or ""]
            given[row["url"], name].update(map(key_of, values))
    for each in training.labelled:
        url = each.page.tree.page.url
        for name in filter(each.annotations.__contains__, fields):
            for value in each.annotations[name].values:
                if key_of(value) not in given[url, name]:
                    yield each, f"{name}: the rule does not give {value!r} on {url}"
