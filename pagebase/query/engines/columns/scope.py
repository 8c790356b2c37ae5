"""Loops and their variables."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from pagebase.arrays import Ints, run_starts
from pagebase.deadline import Deadline
from pagebase.query.engines.columns.trace import Trace
from pagebase.query.engines.columns.values.column import Column
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.columns.values.sequences import Sequences, integers, singles
from pagebase.query.language.analysis.variables import FOCUS, LAST, POSITION
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.tree import Expr
from pagebase.store.snapshot import PageReader

if TYPE_CHECKING:
    from pagebase.query.engines.saxon.engine import Saxon


Sender: TypeAlias = Callable[[Sequence[Sequences]], Iterator[list[Any]]]
"""Takes runs of pages, and gives the results of each in order."""


class RemoteWorkers(Protocol):
    """Other machines that can take the page-local parts of a query."""

    @property
    def is_used(self) -> bool: ...

    @property
    def threads(self) -> int:
        """How many parts they run at once."""

    @property
    def place(self) -> str:
        """Their name in --explain."""

    def sender(self, plan: Any, scope: Scope, work: Callable[[Any, Scope], Any]) -> Sender | None:
        """What runs `work` there. None if the variables that it reads are too large to send."""


@dataclass
class QueryRun:
    """What all the loops of one query share."""

    snapshot: PageReader
    forest: Forest
    saxon: Callable[[], Saxon]
    deadline: Deadline
    trace: Trace
    allow_external: bool
    saves_memory: bool
    failed_on_slices: set[int] = field(default_factory=set, kw_only=True)
    """The ids of expressions to evaluate plainly, as only that tells which iterations fail."""
    workers: RemoteWorkers | None = None
    now: int = field(default_factory=time.time_ns)
    found_urls: dict[str, int] = field(default_factory=dict, kw_only=True)
    """The version of each URL that was looked for, or zero."""
    batches_with_errors: dict[Any, dict[str, Any]] = field(default_factory=dict, kw_only=True)
    """By operation and row: Saxon's outcomes, which `try` will ask for again."""


class Lazy:
    """A value that is computed once, if it is asked for. `count` is a quicker way to its length.

    `compute` is handed the scope that holds it. Were it to keep that scope, the cycle would keep
    every array of the loop in memory until the next garbage collection.
    """

    def __init__(
        self,
        compute: Callable[[Scope], Sequences],
        count: Callable[[], Ints] | None = None,
        expr: Expr | None = None,
    ) -> None:
        self.count = count
        self.expr = expr
        """What gives the value in that scope, for whoever needs only a part of it."""
        self.slices: Any = None
        self.definition: Expr | None = None
        """What gives the value in any loop within that scope, with no new nodes."""
        self.has_failed = False
        self._compute = compute
        self._value: Sequences | None = None
        self._lock = threading.Lock()

    def get(self, scope: Scope) -> Sequences:
        with self._lock:
            if self._value is None:
                self._value = self._compute(scope)
            return self._value


class Scope:
    """A loop of `size` iterations. Iteration i lies within `outer[i]` of the parent."""

    def __init__(
        self, run: QueryRun, parent: Scope | None = None, outer: Ints | None = None
    ) -> None:
        self.run = run
        self.parent = parent
        self.outer: Ints = np.zeros(1, np.int64) if outer is None else outer
        self.size = len(self.outer)
        self.bindings: dict[Name, Sequences | Lazy] = {}
        self.constants: dict[int, tuple[object, Sequences]] = {}
        """With one iteration: the values of expressions that inner loops hoisted, by their id."""
        self.repeats: tuple[Column, Ints] | None = None
        """Where a few items recur as the focus: those items, and which one each iteration has."""
        self._lifted: dict[Name, Sequences] = {}
        self._narrowed: dict[int, tuple[Scope, Ints] | None] = {}

    def nested(self, outer: Ints) -> Scope:
        return Scope(self.run, self, outer)

    def focused_on(self, items: Column) -> Scope:
        """A loop over items, within this loop of one iteration."""
        inner = self.nested(np.zeros(len(items), np.int64))
        inner.bindings[FOCUS] = singles(items)
        return inner

    def over(self, sequences: Sequences, *, backwards: bool = False) -> Scope:
        """A loop with each item as the focus."""

        def lasts() -> Ints:
            return sequences.counts.take(sequences.iterations)

        def positions() -> Ints:
            return lasts() + 1 - sequences.positions() if backwards else sequences.positions()

        inner = self.nested(sequences.iterations)
        inner.bindings[FOCUS] = singles(sequences.items)
        inner.bindings[POSITION] = Lazy(lambda _: integers(positions()))
        inner.bindings[LAST] = Lazy(lambda _: integers(lasts()))
        return inner

    def home_of(self, names: Iterable[Name]) -> Scope:
        """The outermost loop in which these variables all have the values that they have here."""
        scope = self
        while scope.parent is not None and scope.bindings.keys().isdisjoint(names):
            scope = scope.parent
        return scope

    def map_to(self, ancestor: Scope) -> Ints:
        """The ancestor's iteration that each of this loop's lies within."""
        if ancestor.size == 1:
            return np.zeros(self.size, np.int64)
        if ancestor is self:
            return np.arange(self.size)
        places, scope = self.outer, self.parent
        while scope is not ancestor:
            assert scope is not None
            places, scope = scope.outer.take(places), scope.parent
        return places

    def narrowed(self, home: Scope) -> tuple[Scope, Ints] | None:
        """A loop over just the iterations of `home` that this one lies in, and the map to it.

        None if it would not be much shorter than this one.
        """
        if home is self or self.size < 2:
            return None
        if id(home) not in self._narrowed:
            self._narrowed[id(home)] = self._narrow(home)
        return self._narrowed[id(home)]

    def _narrow(self, home: Scope) -> tuple[Scope, Ints] | None:
        places = self.map_to(home)
        if home.size == 1:
            return home, places
        if (places[1:] >= places[:-1]).all():
            is_first = run_starts(places)
            used, places = places[is_first], is_first.cumsum() - 1
        else:
            used, places = np.unique(places, return_inverse=True)
        return (home.nested(used), places) if len(used) * 4 < self.size * 3 else None

    def length_of(self, name: Name) -> Ints:
        """The number of items in a variable, with no copy of them."""
        home = self.home_of((name,))
        if isinstance(bound := home.bindings[name], Lazy) and bound.count:
            lengths = bound.count()
        else:
            lengths = home.lookup(name).counts
        return lengths if home is self else lengths.take(self.map_to(home))

    def lookup(self, name: Name) -> Sequences:
        if (bound := self.bindings.get(name)) is not None:
            return bound.get(self) if isinstance(bound, Lazy) else bound
        if (lifted := self._lifted.get(name)) is None:
            home = self.home_of((name,))
            assert home is not self, f"{name} is not bound"
            lifted = home.lookup(name)
            if home.size != 1 or self.size != 1:
                lifted = lifted.gather(self.map_to(home))
            self._lifted[name] = lifted
        return lifted
