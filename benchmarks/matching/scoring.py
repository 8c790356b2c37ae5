"""F1 over the pairs of a left and a right row that share an entity."""

import csv
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from itertools import product
from pathlib import Path

from pagebase import Database

Pairs = set[tuple[str, str]]

_NOT_COMPARED = ("id", "description", "price")


def rows_in(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def is_held_out(folder: Path) -> bool:
    return sha256(folder.name.encode()).digest()[0] % 3 == 0


def compared_columns(folder: Path) -> list[str]:
    left, right = (rows_in(folder / f"{side}.csv")[0] for side in ("left", "right"))
    return [name for name in left if name in right and name not in _NOT_COMPARED]


def gold_pairs(folder: Path) -> Pairs:
    return {(row["left"], row["right"]) for row in rows_in(folder / "gold.csv")}


def pairs_of(rows: Iterable[dict[str, str]]) -> Pairs:
    ids: dict[str, dict[str, list[str]]] = defaultdict(lambda: {"left": [], "right": []})
    for row in rows:
        ids[row["entity"]][row["view"]].append(row["id"])
    return {pair for own in ids.values() for pair in product(own["left"], own["right"])}


def found_pairs(folder: Path, columns: Iterable[str]) -> Pairs:
    with Database(folder / "unused.pb") as database:
        return pairs_of(database.match(folder / "left.csv", folder / "right.csv", on=columns))


def f1(found: Pairs, gold: Pairs) -> float:
    return 2 * len(found & gold) / (len(found) + len(gold))
