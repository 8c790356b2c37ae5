"""Learns on a sample, runs the rule on every page, and learns again from the pages in doubt."""

from collections.abc import Mapping, Sequence
from itertools import islice
from statistics import fmean

import numpy as np

from pagebase.errors import InputError
from pagebase.learn.fields import queries, wrappers
from pagebase.learn.fields.annotations import AnnotatedExample, TrainingSet, annotate_examples
from pagebase.learn.fields.checking import (
    Rows,
    unmet_examples,
    unmet_negatives,
    unread_values,
    values_in,
)
from pagebase.learn.fields.column_types import ColumnType, check_types, column_type, inferred_type
from pagebase.learn.fields.examples import Example, Examples, read_examples
from pagebase.learn.fields.rule import Rule, Suggestion, doubtful_pages
from pagebase.learn.fields.verdicts import Verdict
from pagebase.learn.fields.weights import Certainty
from pagebase.learn.keys import suggest_key
from pagebase.learn.page.sampling import Sample, in_turn, spread
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.snapshot import Snapshot

_DOUBTFUL_PAGES = 10
_DROPPED_PAGES = 6
_ENOUGH_ALIKE = 10
_EXAMPLES_AT_A_TIME = 10
_SUGGESTIONS = 10
_GAPS: tuple[object, ...] = (None, "", [])
_WARNINGS = 20
_LOST = "pages that lose their row through the last example: {:,}"
_LONE_RECORD = "no other record is like the example; give a second one from the same list"


def learn(
    runner: Runner,
    snapshot: Snapshot,
    examples: Examples,
    *,
    is_list: bool = False,
    shown_only: bool = False,
) -> Rule:
    """The rule that gives the examples' values, and their like on the snapshot's other pages.

    With `shown_only` it reads no declared data and no script.
    """
    given = read_examples(examples)
    return learn_from(runner, snapshot, given, is_list=is_list, shown_only=shown_only)


def learn_from(
    runner: Runner,
    snapshot: Snapshot,
    examples: Sequence[Example],
    *,
    is_list: bool = False,
    shown_only: bool = False,
    typed: bool = False,
    types: Mapping[str, str] | None = None,
    tracks_losses: bool = False,
) -> Rule:
    """With `tracks_losses` it learns once more without the last example, to compare the rows."""
    check_types(types or {}, list(dict.fromkeys(name for it in examples for name in it.values)))
    training = annotate_examples(snapshot, examples, shown_only=shown_only)
    if not training.labelled:
        raise _nothing_learned(training)
    urls = list(dict.fromkeys(each.page.tree.page.url for each in training.labelled))
    taught = {page.tree.page.url for page in training.pages}
    is_list = is_list or training.repeats_a_page
    learn_wrapper = wrappers.list_wrapper if is_list else wrappers.page_wrapper
    sample = Sample(snapshot, (each.page for each in training.labelled), known=taught)
    query, rows, batch = "", Rows(), _first_batch(training)
    for is_last in (False, True):
        wrapper, alike, verdicts = learn_wrapper(training._replace(labelled=batch), sample.units)
        if not wrapper.fields:
            raise _nothing_learned(training)
        if query != (query := queries.query_for(wrapper, snapshot.collection, urls, {})):
            rows = runner.answer(Request(query), snapshot).rows()
        exemplars = {each.name: [hit.value for hit, _ in each.exemplars] for each in wrapper.fields}
        matched = dict.fromkeys(row["url"] for row in rows)
        verdicts = {
            name: [it for it in each if it[0] in matched] for name, each in verdicts.items()
        }
        doubts = doubtful_pages(rows, exemplars, verdicts, taught)
        further = [each.url for each in doubts if sample.is_new(each.url)][:_DOUBTFUL_PAGES]
        if len(alike) < _ENOUGH_ALIKE:
            further += spread([url for url in matched if sample.is_new(url)], _ENOUGH_ALIKE)
        # A page that is wrongly given no row shows no gap.
        dropped = [url for url in sample.kindred if url not in matched and sample.is_new(url)]
        further = in_turn([further, spread(dropped, _DROPPED_PAGES)])
        unmet = list(unmet_examples(training, rows, list(exemplars)))
        missed = list(dict.fromkeys(each for each, _ in unmet if each not in batch))
        if is_last or not (further or missed):
            break
        batch += spread(missed, _EXAMPLES_AT_A_TIME)
        sample.add(list(dict.fromkeys(further)))

    rowless = [url for unit in alike if (url := unit.tree.page.url) not in matched]
    lost = [
        Suggestion(it, "like the examples, but gives no row") for it in rowless if it not in taught
    ]
    losses = []
    if tracks_losses and not is_list:
        rowless = [url for url in sample.versions if url not in matched and url not in taught]
        studied = training._replace(labelled=batch)
        losses = _lost_by_last_example(runner, snapshot, studied, sample, rowless)
    chosen = {name: _type_of(name, training, rows, typed, types or {}) for name in exemplars}
    given, unread = rows, list[Suggestion]()
    if query != (query := queries.query_for(wrapper, snapshot.collection, urls, chosen)):
        given = runner.answer(Request(query), snapshot).rows()
        unread = list(unread_values(rows, given, chosen))
    suggestions: dict[str, Suggestion] = {}
    for suggestion in in_turn([losses + lost, unread, doubts]):
        suggestions.setdefault(suggestion.url, suggestion)
    return Rule(
        query=query,
        locator=queries.locator_for(wrapper),
        pages=len(snapshot.current()),
        matched=len(matched),
        rows=len(rows),
        filled={name: sum(row[name] not in _GAPS for row in given) for name in exemplars},
        unlearned={
            name: _reason(training, name) for name in training.misses if name not in exemplars
        },
        warnings=[
            *(f"{name}: {miss}" for name in exemplars for miss in training.misses[name]),
            *(warning for _, warning in unmet[:_WARNINGS]),
            *islice(unmet_negatives(training, rows, list(exemplars), is_list), _WARNINGS),
            *([_LOST.format(len(losses))] if losses else []),
            *([_LONE_RECORD] if is_list and len(rows) == 1 else []),
        ],
        suggestions=list(suggestions.values())[:_SUGGESTIONS],
        confidence={
            name: _confidence([verdict for _, verdict in judged])
            for name, judged in verdicts.items()
        },
        reads={each.name: each.extractors[0].source.name for each in wrapper.fields},
        types={name: each.name for name, each in chosen.items()},
        key=suggest_key(rows if is_list else ({"url": url} for url in matched)),
    )


def _confidence(verdicts: Sequence[Verdict]) -> float:
    if not verdicts:
        return Certainty.UNTESTED
    return round(fmean(each.probability for each in verdicts), 3)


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


def _type_of(
    name: str, training: TrainingSet, rows: Rows, typed: bool, types: Mapping[str, str]
) -> ColumnType:
    if not (typed or name in types):
        return ColumnType()
    texts = [text for row in rows for text in values_in(row[name])]
    annotations = [each.annotations[name] for each in training.labelled if name in each.annotations]
    examples = [(each.typed, found.value) for each in annotations for found in each.occurrences[:9]]
    language = annotations[0].unit.tree.page.root.get("lang", "")
    return column_type(types.get(name) or inferred_type(name, texts), texts, examples, language)


def _lost_by_last_example(
    runner: Runner, snapshot: Snapshot, training: TrainingSet, sample: Sample, rowless: list[str]
) -> list[Suggestion]:
    """The last example is often a correction, which should cost no other page its row."""
    last = training.labelled[-1].page
    earlier = training._replace(labelled=[it for it in training.labelled if it.page is not last])
    if not (rowless and earlier.labelled):
        return []
    wrapper = wrappers.page_wrapper(earlier, sample.units).wrapper
    if not wrapper.fields:
        return []
    query = queries.query_for(wrapper, snapshot.collection, [""], {})
    pages = snapshot.only(np.array(sorted(sample.versions[url] for url in rowless)))
    reason = f"gives a row only without the example {last.tree.page.url}"
    return [Suggestion(row["url"], reason) for row in runner.answer(Request(query), pages).rows()]
