"""Compares the default engine with Saxon alone, on random pages and queries.

python -m tests.columns.compare --cases 10000 --seed 1
"""

import argparse
import re
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import ExitStack, contextmanager
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from pagebase import Database
from pagebase.errors import QueryError, QueryTimeoutError
from tests.columns import sites
from tests.columns.grammar import VARIABLES
from tests.columns.queries import Writer

CASES_PER_SITE = 250
DIFFERENCES = ("different", "crashed", "wrongly failed", "missed a static error")
_SECONDS = 3
_MOST_SHRINKING_TRIES = 400
# Thresholds that choose between ways to one answer. Small pages would see only one side of each.
_THRESHOLD = re.compile(r"_?((FEWEST|MOST)_\w+|\w+_(BLOCK|PER_PART))")
_LIMITS = re.compile(r"INLINED|ARGUMENTS")


class Verdict(NamedTuple):
    kind: str
    detail: str = ""


def exact(value):
    """A form that is equal only for the same types, values and order."""
    if isinstance(value, dict):
        return "map", [(exact(key), exact(member)) for key, member in value.items()]
    if type(value) in (list, tuple):
        return type(value).__name__, [exact(member) for member in value]
    if isinstance(value, Decimal):
        return "decimal", value
    return repr(value)


def _run(db, query, engine, options):
    variables = {name: value for name, value in VARIABLES.items() if f"${name}" in query}
    try:
        return db.query(query, engine=engine, variables=variables, timeout=_SECONDS, **options)
    except QueryError as error:
        return error


def judge(db, query, **options):
    try:
        ours = _run(db, query, "auto", options)
    except Exception:
        return Verdict("crashed", traceback.format_exc(-4))
    has_failed = isinstance(ours, QueryError)
    on_columns = not has_failed and ours.plan.startswith("engine: columns")
    if not (has_failed or on_columns or "the index left" in ours.plan):
        return Verdict("declined", re.sub(r" in line.*", "", ours.plan.splitlines()[1]))
    theirs = ours if isinstance(ours, QueryTimeoutError) else _run(db, query, "saxon", options)
    if isinstance(theirs, QueryTimeoutError):
        return Verdict("too slow")
    if isinstance(theirs, QueryError):
        if has_failed:
            return Verdict("failed on both", f"{theirs.code} {theirs.message[:40]}")
        # XQuery lets an engine skip what cannot change the result, and the errors in it.
        is_static = (theirs.code or "").startswith(("XPST", "XQST"))
        return Verdict("missed a static error" if is_static else "skipped an error", str(theirs))
    if has_failed:
        return Verdict("wrongly failed", str(ours))
    if exact(ours.items) != exact(theirs.items):
        return Verdict("different", _first_difference(ours.items, theirs.items))
    return Verdict("same" if on_columns else "same, pruned", "" if ours.items else "empty")


def _first_difference(ours, theirs):
    pairs = enumerate(zip(ours, theirs, strict=False))
    index = next((i for i, (a, b) in pairs if exact(a) != exact(b)), min(len(ours), len(theirs)))
    return "\n".join(
        f"{name}: {len(items)} items; from item {index + 1}: {str(items[index : index + 3])[:300]}"
        for name, items in (("auto", ours), ("saxon", theirs))
    )


@contextmanager
def thresholds(random):
    """Gives about half of the column engine's thresholds a tiny value."""
    import pagebase.query.runner  # noqa: F401

    found = [
        (module, name)
        for path, module in sorted(sys.modules.items())
        if path.startswith("pagebase.query.columns.")
        for name, value in vars(module).items()
        if type(value) is int and _THRESHOLD.fullmatch(name) and not _LIMITS.search(name)
    ]
    assert found
    with ExitStack() as patches:
        for module, name in found:
            if random.random() < 0.5:
                value = random.choice((1, 2, 5)) * (40 if name.endswith("PER_PART") else 1)
                patches.enter_context(patch.object(module, name, value))
        yield


def shrink(db, phrase, verdict, options):
    tries = 0
    while True:
        for simpler in phrase.simpler():
            if (tries := tries + 1) > _MOST_SHRINKING_TRIES:
                return phrase, verdict
            if (other := judge(db, simpler.query, **options)).kind == verdict.kind:
                phrase, verdict = simpler, other
                break
        else:
            return phrase, verdict


def cases(folder, seed, count, shown=DIFFERENCES):
    """Each query on one random site, with its verdict. Those of the kinds `shown` are shrunk."""
    random = Random(seed)
    # Finding the page behind an error would take most of the time.
    with (
        Database(folder / f"{seed}.pb") as db,
        patch("pagebase.query.blame.needed_pages", return_value=[]),
    ):
        sites.fill(db, random, random.choice((6, 12, 12, 25, 25, 60)))
        for number in range(count):
            random = Random(f"{seed} {number}")
            phrase = Writer(random).query()
            options = random.choice([{}] * 18 + [{"as_of": "2024-03-04"}, {"collection": "pages"}])
            with thresholds(random):
                verdict = judge(db, phrase.query, **options)
                if verdict.kind in shown:
                    phrase, verdict = shrink(db, phrase, verdict, options)
            yield f"{phrase.query}{f'  (: {options} :)' if options else ''}", verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1, help="each further site takes the next one")
    parser.add_argument("--show", action="append", default=[], help="a further verdict to print")
    parser.add_argument("--reasons", action="store_true", help="count declines and errors by cause")
    arguments = parser.parse_args()
    shown, kinds, reasons = (*DIFFERENCES, *arguments.show), Counter(), Counter()
    for seed, done in enumerate(range(0, arguments.cases, CASES_PER_SITE), start=arguments.seed):
        with tempfile.TemporaryDirectory() as folder:
            count = min(CASES_PER_SITE, arguments.cases - done)
            for query, verdict in cases(Path(folder), seed, count, shown):
                kinds[verdict.kind] += 1
                reasons[verdict] += 1
                if verdict.kind in shown:
                    print(f"{verdict.kind}, seed {seed}: {query}\n{verdict.detail}\n", flush=True)
    for kind, count in kinds.most_common():
        print(f"{count:>8,} {count / arguments.cases:>7.2%}  {kind}")
    print(f"{reasons['same', 'empty']:>8,} of the same answers from columns were empty")
    for (kind, detail), count in reasons.most_common(40 * arguments.reasons):
        print(f"{count:>8,} {kind}: {detail.partition(chr(10))[0]}")
    return any(kinds[kind] for kind in DIFFERENCES)


if __name__ == "__main__":
    sys.exit(main())
