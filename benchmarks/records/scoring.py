"""The F1 of found records against the gold ones, by the words that they share."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from hashlib import sha256

_URL = re.compile(r"(https?|file)://\S*")


def site_of(file_name: str) -> str:
    return file_name.rpartition("_")[0]


def is_set_aside(site: str) -> bool:
    """A third of the sites, which the weights are not fitted on."""
    return sha256(site.encode()).digest()[0] % 3 == 0


def words_of(cells: Iterable[object]) -> set[str]:
    texts = (text for text in _texts(cells) if not _URL.fullmatch(text))
    return {word for text in texts for word in re.findall(r"\w+", text.lower())}


def _texts(cells: Iterable[object]) -> Iterator[str]:
    for cell in cells:
        if isinstance(cell, list):
            yield from _texts(cell)
        elif cell is not None:
            yield str(cell).strip()


def f1(rows: Sequence[Mapping[str, object]], gold: Sequence[Sequence[str]]) -> float:
    """A row matches one gold record that shares 80% of its own words and 30% of the row's."""
    unmatched = [words_of(record) for record in gold]
    for row in rows:
        found = words_of(row.values())
        for place, wanted in enumerate(unmatched):
            shared = len(found & wanted)
            if shared and shared >= 0.8 * len(wanted) and shared >= 0.3 * len(found):
                del unmatched[place]
                break
    return 2 * (len(gold) - len(unmatched)) / (len(rows) + len(gold))
