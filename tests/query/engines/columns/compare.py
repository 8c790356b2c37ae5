"""Compares the default engine with Saxon alone, on random pages and queries.

python -m tests.query.engines.columns.compare --cases 1000000 --seconds 600 --jobs 2

With each difference it prints what BaseX and elementpath say. An empty answer proves little, so
only one case in five may have one. Any more are compared too, but do not count as cases.
"""

import argparse
import re
import sys
import tempfile
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from inspect import get_annotations
from itertools import count, takewhile
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

import pagebase
from pagebase import Database
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.language.parameters import query_parameters
from pagebase.query.language.prepare import prepare
from pagebase.rows.result import Result
from pagebase.thresholds import RowThreshold, Threshold
from tests.query.engines.columns import sites
from tests.query.engines.columns.grammar import VARIABLES
from tests.query.engines.columns.operations import operation
from tests.query.engines.columns.queries import Phrase, Writer
from tests.query.engines.columns.third_opinions import ThirdOpinions

CASES_PER_SITE = 1000
OPERATION_SHARE = 0.1
EMPTY = ("same", "empty")
SURPLUS = "surplus"
_OVERLAP_SHARE = 0.05
_MOST_EMPTY_SHARE = 0.2
DIFFERENCES = ("different", "crashed", "wrongly failed", "missed an error")
_SECONDS = 2
_BATCH = 40
_SECONDS_TO_SHRINK = 5
_TINY = {Threshold: (1, 2, 5), RowThreshold: (60, 120, 300)}


class Verdict(NamedTuple):
    kind: str
    detail: str = ""


def exact(value):
    """A form that is equal only for the same types, values and order."""
    if isinstance(value, dict):
        return "map", [(exact(key), exact(member)) for key, member in value.items()]
    if type(value) in (list, tuple):
        return type(value).__name__, [exact(member) for member in value]
    return repr(value)


def variables_of(query):
    """Only those that it has a use for, since any other is refused."""
    names = ()
    with suppress(QueryError):
        names = (
            query_parameters(prepare(query)) if any(f"${it}" in query for it in VARIABLES) else ()
        )
    return {name: value for name, value in VARIABLES.items() if name in names}


def _run(db, query, engine, options):
    variables = variables_of(query)
    try:
        return db.query(query, engine=engine, variables=variables, timeout=_SECONDS, **options)
    except QueryError as error:
        return error
    except Exception:
        return Verdict("crashed", traceback.format_exc(-4))


def _agreement(result):
    """The verdict if Saxon gives the same. None if this is Saxon's answer on every page."""
    if result.plan.startswith("engine: columns"):
        return Verdict("same", "" if result.items else "empty")
    is_cut_up = "the index left" in result.plan or "page-local part" in result.plan
    return Verdict("same, on fewer pages") if is_cut_up else None


def judge(db, query, **options):
    return _judged(db, query, _run(db, query, "auto", options), True, options)


def _judged(db, query, ours, may_skip_errors, options):
    if isinstance(ours, Result) and not _agreement(ours):
        return _declined(ours)
    # Every dynamic error is Saxon's own, so only leaving pages out could have made it wrong.
    is_final = isinstance(ours, QueryError) and not may_skip_errors
    is_final |= isinstance(ours, Verdict | QueryTimeoutError)
    return _verdict(ours, ours if is_final else _run(db, query, "saxon", options), may_skip_errors)


def _declined(result):
    return Verdict("declined", re.sub(r" in line.*", "", result.plan.splitlines()[1]))


def _verdict(ours, theirs, may_skip_errors):
    has_failed = isinstance(ours, QueryError)
    if isinstance(theirs, Verdict):
        return theirs
    if isinstance(theirs, QueryTimeoutError):
        return Verdict("too slow")
    if isinstance(theirs, QueryError):
        if "a fault of its own" in theirs.message:
            return Verdict("broke Saxon")
        if has_failed:
            return Verdict("failed on both", f"{theirs.code} {theirs.message[:40]}")
        # XQuery lets an engine skip what cannot change the result, and the errors in it.
        is_allowed = may_skip_errors and not (theirs.code or "").startswith(("XPST", "XQST"))
        return Verdict("skipped an error" if is_allowed else "missed an error", str(theirs))
    if has_failed:
        return Verdict("wrongly failed", str(ours))
    if exact(ours.items) != exact(theirs.items):
        return Verdict("different", _first_difference(ours.items, theirs.items))
    return _agreement(ours)


def _judge_all(db, phrases, options):
    """The verdicts, most of them from one run of Saxon: much of a run's time is its start."""
    outcomes = {phrase: _run(db, phrase.query, "auto", options) for phrase in phrases}
    answers = {p: outcome for p, outcome in outcomes.items() if isinstance(outcome, Result)}
    rest = [phrase for phrase, result in answers.items() if _agreement(result)]
    verdicts = {
        phrase: _agreement(answers[phrase])
        for phrase, items in _from_saxon(db, rest, options)
        if exact(answers[phrase].items) == exact(items)
    }
    return [
        verdicts.get(p) or _judged(db, p.query, outcomes[p], _may_skip_errors(p), options)
        for p in phrases
    ]


def _from_saxon(db, phrases, options):
    """Each phrase with its items, but for the few around one that fails."""
    if len(phrases) < 3:
        return []
    together = Phrase("items", (", ".join(f"array {{ {phrase} }}" for phrase in phrases),))
    if isinstance(theirs := _run(db, together.query, "saxon", options), Result):
        return list(zip(phrases, theirs.items, strict=True))
    return [each for start in range(4) for each in _from_saxon(db, phrases[start::4], options)]


def _may_skip_errors(phrase):
    """With an empty operand, an operator need not look at its other one."""
    return phrase.sort != "operation" or "(())" in str(phrase)


def _first_difference(ours, theirs):
    pairs = enumerate(zip(ours, theirs, strict=False))
    index = next((i for i, (a, b) in pairs if exact(a) != exact(b)), min(len(ours), len(theirs)))
    texts = [str(items[index : index + 3]) for items in (ours, theirs)]
    start = max(len(list(takewhile(lambda p: p[0] == p[1], zip(*texts, strict=False)))) - 60, 0)
    return "\n".join(
        f"{name}: {len(items)} items; from item {index + 1}: {text[start : start + 160]}"
        for name, items, text in zip(("auto", "saxon"), (ours, theirs), texts, strict=True)
    )


@cache
def marked_thresholds():
    """The module, name and tiny values of each constant that is marked as a threshold."""
    root = Path(pagebase.__file__).parent
    files = (it for it in sorted(root.rglob("*.py")) if "Threshold = " in it.read_text("utf-8"))
    modules = (
        import_module(".".join(file.relative_to(root.parent).with_suffix("").parts))
        for file in files
    )
    return [
        (module, name, _TINY[mark])
        for module in modules
        for name, mark in get_annotations(module, eval_str=True).items()
        if mark in _TINY
    ]


@contextmanager
def thresholds(random):
    """Gives about half of the engines' thresholds a tiny value."""
    assert marked_thresholds()
    with ExitStack() as patches:
        for module, name, values in marked_thresholds():
            if random.random() < 0.5:
                patches.enter_context(patch.object(module, name, random.choice(values)))
        yield


def shrink(db, phrase, verdict, options):
    end = time.monotonic() + _SECONDS_TO_SHRINK
    while True:
        for simpler in phrase.simpler():
            if time.monotonic() > end:
                return phrase, verdict
            if (other := judge(db, simpler.query, **options)).kind == verdict.kind:
                phrase, verdict = simpler, other
                break
        else:
            return phrase, verdict


def with_opinions(db, query, verdict, options, opinions):
    outcomes = {engine: _run(db, query, engine, options) for engine in ("auto", "saxon")}
    answers = {
        engine: it.items if isinstance(it, Result) else None for engine, it in outcomes.items()
    }
    lines = opinions.on(query, variables_of(query), options, answers)
    return verdict._replace(detail="\n".join([verdict.detail, *lines]))


def _drawn(random, operation_share):
    if random.random() < operation_share:
        return operation(random)
    writer = Writer(random)
    return writer.overlapping_query() if random.random() < _OVERLAP_SHARE else writer.query()


def cases(folder, seed, wanted, shown=DIFFERENCES, operation_share=OPERATION_SHARE):
    """Each query on one random site, with its verdict. Those of the kinds `shown` are shrunk."""
    random = Random(seed)
    # Finding the page behind an error would take most of the time.
    with (
        Database(folder / f"{seed}.pb") as db,
        patch("pagebase.query.running.blame.needed_pages", return_value=[]),
        ThirdOpinions(db, folder / f"{seed}-basex") as opinions,
    ):
        sites.fill(db, random, random.choice((10, 15, 25, 25, 35, 50)))
        done = empty = 0
        for batch in count():
            random = Random(f"{seed} {batch}")
            phrases = [_drawn(random, operation_share) for _ in range(_BATCH)]
            options = random.choice([{}] * 18 + [{"as_of": "2024-03-04"}, {"collection": "pages"}])
            with thresholds(random):
                for phrase, verdict in zip(phrases, _judge_all(db, phrases, options), strict=True):
                    if verdict.kind in shown:
                        phrase, verdict = shrink(db, phrase, verdict, options)
                    if verdict.kind in DIFFERENCES:
                        verdict = with_opinions(db, phrase.query, verdict, options, opinions)
                    if verdict == EMPTY and empty >= done * _MOST_EMPTY_SHARE:
                        verdict = Verdict(SURPLUS)
                    yield phrase.query + f"  (: {options} :)" * bool(options), verdict
                    done, empty = done + (verdict.kind != SURPLUS), empty + (verdict == EMPTY)
                    if done == wanted:
                        return


def _on_one_site(arguments, end, first):
    """How often each verdict was given, in the cases from `first` on."""
    shown, verdicts = (*DIFFERENCES, *arguments.show), Counter()
    seed = arguments.seed + first // CASES_PER_SITE
    if time.time() > end:
        return verdicts
    with tempfile.TemporaryDirectory() as folder:
        wanted = min(CASES_PER_SITE, arguments.cases - first)
        with closing(cases(Path(folder), seed, wanted, shown, arguments.operations)) as judged:
            for query, verdict in judged:
                verdicts[verdict] += 1
                if verdict.kind in shown and verdicts[verdict] <= 2:
                    print(f"{verdict.kind}, seed {seed}: {query}\n{verdict.detail}\n", flush=True)
                if time.time() > end:
                    break
    return verdicts


def _print_totals(verdicts, *, with_reasons):
    surplus, kinds = verdicts.pop(Verdict(SURPLUS), 0), Counter()
    for verdict, times in verdicts.items():
        kinds[verdict.kind] += times
    for kind, times in kinds.most_common():
        print(f"{times:>9,} {times / kinds.total():>7.2%}  {kind}")
    print(f"{kinds.total():>9,} cases in all, of which {verdicts[EMPTY]:,} had an empty answer")
    print(f"{surplus:>9,} more queries had the same, empty answer, and are not counted")
    for (kind, detail), times in verdicts.most_common(40 * with_reasons):
        print(f"{times:>9,} {kind}: {detail.partition(chr(10))[0]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument(
        "--seconds", type=float, default=float("inf"), help="stop early after these"
    )
    parser.add_argument("--jobs", type=int, default=1, help="how many sites to try at once")
    parser.add_argument("--seed", type=int, default=1, help="each further site takes the next one")
    parser.add_argument("--show", action="append", default=[], help="a further verdict to print")
    parser.add_argument("--reasons", action="store_true", help="count declines and errors by cause")
    parser.add_argument("--operations", type=float, default=OPERATION_SHARE, help="their share")
    arguments, verdicts = parser.parse_args(), Counter()
    work = partial(_on_one_site, arguments, time.time() + arguments.seconds)
    pool = ProcessPoolExecutor(arguments.jobs)
    for_each = pool.map if arguments.jobs > 1 else map
    try:
        # Ctrl-C ends the run early, with the figures of the sites that are done.
        with suppress(KeyboardInterrupt):
            for counts in for_each(work, range(0, arguments.cases, CASES_PER_SITE)):
                verdicts += counts
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        _print_totals(verdicts, with_reasons=arguments.reasons)
    return any(verdict.kind in DIFFERENCES for verdict in verdicts)


if __name__ == "__main__":
    sys.exit(main())
