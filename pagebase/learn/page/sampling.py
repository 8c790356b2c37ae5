"""Picks the unlabelled pages on which candidate rules are tried."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import TypeVar

from pagebase.learn.page.reading import read_page
from pagebase.learn.page.tree import Tree, Unit
from pagebase.store.snapshot import Snapshot

_T = TypeVar("_T")
_KINDRED_PAGES = 18
_OTHER_PAGES = 10
_NODES_AT_A_TIME = 80_000
_FEWEST_PAGES = 6
_DIGITS = re.compile(r"\d+")


def spread(items: Sequence[_T], count: int) -> list[_T]:
    """As many, from the first to the last, in an order of which any start is spread too."""
    if len(items) <= count:
        return list(items)
    # Steps of the golden ratio fall in with no period of the collection.
    places = dict.fromkeys(int(n * 0.6180339887 % 1 * len(items)) for n in range(2 * count))
    return [items[place] for place in dict.fromkeys([len(items) - 1, *places])][:count]


def in_turn(groups: Iterable[Sequence[_T]]) -> list[_T]:
    """The first of each group, then the second of each, and so on."""
    return [item for turn in zip_longest(*groups) for item in turn if item is not None]


def address_shape(url: str) -> tuple[str, int, str]:
    """Alike for the pages that one template fills: their top folders, depth and parameter."""
    path, _, query = url.partition("?")
    folder, _, name = path.removesuffix("/").rpartition("/")
    if not url.startswith("file:"):
        folder = "/".join(folder.split("/")[:4])
    kind = query.partition("=")[0] if query else "9" * name[:-1].isalpha()
    return _DIGITS.sub("9", folder), path.count("/"), kind


def are_numbered_alike(one: str, other: str) -> bool:
    """Whether two addresses differ only in their numbers, as those of one template often do."""
    return _DIGITS.sub("9", one) == _DIGITS.sub("9", other)


class Sample:
    """The pages that have been read, apart from the examples' own and the `known` URLs."""

    def __init__(
        self, snapshot: Snapshot, examples: Iterable[Unit], known: Iterable[str] = ()
    ) -> None:
        self._snapshot = snapshot
        self._taught = {unit.tree.page.url for unit in examples}
        self._read = {*self._taught, *known}
        self.units: list[Unit] = []
        groups = defaultdict(list)
        for url in self.versions:
            if url not in self._read:
                groups[address_shape(url)].append(url)
        kindred = [groups.pop(shape, []) for shape in sorted(set(map(address_shape, self._taught)))]
        self.kindred = [url for group in kindred for url in group]
        """The pages whose addresses are like the examples'."""
        others = spread(list(groups.values()), _OTHER_PAGES)
        near = in_turn(spread(group, _KINDRED_PAGES + _OTHER_PAGES) for group in kindred)
        far = in_turn(spread(group, _KINDRED_PAGES + _OTHER_PAGES) for group in others)
        self.add(in_turn([near[::2], near[1::2], far])[: _KINDRED_PAGES + _OTHER_PAGES])

    @cached_property
    def versions(self) -> dict[str, int]:
        """Of every page that the rule will run on, by URL."""
        versions = self._snapshot.current()
        return dict(zip(self._snapshot.urls(versions), versions.tolist(), strict=True))

    def is_new(self, url: str) -> bool:
        return url not in self._read

    def add(self, urls: Sequence[str]) -> None:
        nodes = 0
        for count, url in enumerate(urls, 1):
            self._read.add(url)
            tree = Tree(read_page(self._snapshot, self.versions[url]))
            self.units.append(Unit(tree.document))
            nodes += len(tree.nodes)
            if nodes > _NODES_AT_A_TIME * (1 if count >= _FEWEST_PAGES else 5):
                return
