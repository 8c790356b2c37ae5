"""Ids that entities keep from run to run.

A row is recognised by its key, or less surely by its compared values. Each entity takes the id
that most of its rows had. A new id is a hash of the entity's first row, so that it is the same
before and after it is stored.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from xxhash import xxh3_64_intdigest

from pagebase.views.match.sources import Table

_KEY_VOTES, _VALUE_VOTES = 3, 1
_ID_DIGITS = 12


def entity_ids(
    table: Table, entities: Sequence[int], known: Mapping[int, int]
) -> tuple[list[str], dict[int, int]]:
    """By entity its id, and what must change in `known`, which has the id for a row's hash."""
    by_key = list(map(_hash, table.references))
    rows = zip(table.numbers.tolist(), *table.texts, strict=True)
    by_values = [
        _hash("\0".join([table.sources[number].name, *texts])) if any(texts) else own
        for own, (number, *texts) in zip(by_key, rows, strict=True)
    ]
    votes: Counter[tuple[int, int]] = Counter()
    for entity, key, values in zip(entities, by_key, by_values, strict=True):
        if key in known:
            votes[entity, known[key]] += _KEY_VOTES
        elif values in known:
            votes[entity, known[values]] += _VALUE_VOTES
    ids: dict[int, int] = {}
    taken: set[int] = set()
    for (entity, id), _ in votes.most_common():
        if entity not in ids and id not in taken:
            ids[entity] = id
            taken.add(id)
    # An entity that is gone may come back.
    taken.update(known.values())
    for entity, key in zip(entities, by_key, strict=True):
        if entity not in ids:
            fresh = (_hash(str(key), seed) % 16**_ID_DIGITS for seed in count())
            ids[entity] = next(id for id in fresh if id not in taken)
            taken.add(ids[entity])
    now = {
        row: ids[entity]
        for hashes in (by_values, by_key)
        for row, entity in zip(hashes, entities, strict=True)
    }
    # With a letter in front, no spreadsheet takes it for a number.
    texts = [f"e{ids[entity]:0{_ID_DIGITS}x}" for entity in range(len(ids))]
    return texts, {row: id for row, id in now.items() if known.get(row) != id}


def _hash(text: str, seed: int = 0) -> int:
    return xxh3_64_intdigest(text.encode(), seed) >> 1
