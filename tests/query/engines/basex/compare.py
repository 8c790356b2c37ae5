"""Compares BaseX with Saxon, on the random pages and queries of tests/query/engines/columns.

export PAGEBASE_BASEX_PASSWORD=...
python -m tests.query.engines.basex.compare basex://admin@127.0.0.1:1984 --cases 500
"""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random
from unittest.mock import patch

from pagebase import Database
from pagebase.errors import QueryError, QueryTimeoutError
from tests.query.engines.columns import sites
from tests.query.engines.columns.compare import _first_difference, exact, variables_of
from tests.query.engines.columns.operations import operation
from tests.query.engines.columns.queries import Writer

DIFFERENCES = ("different", "wrongly failed")
_CASES_PER_SITE = 100
_MOST_SHRINKING_STEPS = 40


def _run(db, query, engine):
    variables = variables_of(query)
    try:
        return db.query(query, engine=engine, variables=variables, timeout=20).items
    except QueryError as error:
        return error


def judge(db, query):
    """The verdict, and its evidence. The column engine is the quicker witness, Saxon the last."""
    query = query.replace("pb:history(", "collection(")
    ours = _run(db, query, "basex")
    if isinstance(ours, list) and exact(ours) == exact(_run(db, query, "auto")):
        return "same", ""
    theirs = _run(db, query, "saxon")
    if isinstance(theirs, QueryTimeoutError) or isinstance(ours, QueryTimeoutError):
        return "too slow", ""
    if isinstance(theirs, QueryError):
        return "failed on both" if isinstance(ours, QueryError) else "skipped an error", ""
    if isinstance(ours, QueryError):
        is_refusal = "without --engine basex" in ours.message or ours.code == "FOAR0002"
        return "refused" if is_refusal else "wrongly failed", f"{ours.code} {ours.message}"
    if exact(ours) == exact(theirs):
        return "same", ""
    return "different", _first_difference(ours, theirs).replace("auto:", "basex:", 1)


def _shrunk(db, phrase, verdict):
    steps = iter(range(_MOST_SHRINKING_STEPS))
    while True:
        for simpler, _ in zip(phrase.simpler(), steps, strict=False):
            if (other := judge(db, simpler.query))[0] == verdict[0]:
                phrase, verdict = simpler, other
                break
        else:
            return phrase, verdict


def cases(folder, address, seed, count):
    random = Random(seed)
    with (
        Database(folder / f"{seed}.pb") as db,
        patch("pagebase.query.running.blame.needed_pages", return_value=[]),
    ):
        sites.fill(db, random, random.choice((8, 15, 25)))
        db.sync(address)
        for _ in range(count):
            phrase = operation(random) if random.random() < 0.1 else Writer(random).query()
            if (verdict := judge(db, phrase.query))[0] in DIFFERENCES:
                phrase, verdict = _shrunk(db, phrase, verdict)
            yield phrase.query, *verdict


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("address", help="a server for tests: each site leaves a database on it")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    kinds = Counter()
    for seed, done in enumerate(range(0, arguments.cases, _CASES_PER_SITE), start=arguments.seed):
        with tempfile.TemporaryDirectory() as folder:
            count = min(_CASES_PER_SITE, arguments.cases - done)
            for query, kind, detail in cases(Path(folder), arguments.address, seed, count):
                kinds[kind] += 1
                if kind in DIFFERENCES:
                    print(f"{kind}, seed {seed}: {query}\n{detail}\n", flush=True)
    print(*(f"{count:>8,}  {kind}" for kind, count in kinds.most_common()), sep="\n")
    return any(kinds[kind] for kind in DIFFERENCES)


if __name__ == "__main__":
    sys.exit(main())
