"""Columns of functions."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from pagebase.arrays import Ints
from pagebase.query.engines.columns.declined import Declined
from pagebase.query.engines.columns.plan.function_nodes import Closure, FunctionGroup
from pagebase.query.engines.columns.values.column import FUNCTION, Column, Nodes, parts_of
from pagebase.query.engines.columns.values.containers import Containers
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.query.language.syntax import extended, tree
from pagebase.query.language.syntax.names import Name

_CALLS_PER_STEP = 300
"""Saxon makes about so many calls in the time that arrays take for one step, however narrow."""
_ITEMS_PER_STEP = 20
"""And so many items travel to Saxon in that time."""
_MOST_NARROW_STEPS = 200
_MOST_NARROW_STEPS_ON_NODES = 1500
"""Saxon would have to build their pages first."""
_ANYTHING = tree.SequenceType(tree.AnyItem(), "*")


class Effort:
    """Tells when a run of steps, each on all the calls that are due, is better left to Saxon."""

    def __init__(self) -> None:
        self._narrow_steps = 0.0
        self._most = _MOST_NARROW_STEPS
        self._items = 0

    def expect(self, values: Sequence[Sequences]) -> None:
        """These values would have to travel."""
        self._items = max(self._items, sum(len(each.items) for each in values))
        if any(isinstance(part, Nodes) for each in values for part in parts_of(each.items)):
            self._most = _MOST_NARROW_STEPS_ON_NODES

    def spend(self, calls: int, steps: int = 1) -> None:
        self._narrow_steps += steps - calls / _CALLS_PER_STEP
        if self._narrow_steps > self._most + self._items / _ITEMS_PER_STEP:
            raise Declined("a long chain of calls, with few side by side")


class Frame(NamedTuple):
    """The captured variables of one loop. Iteration i lies within `outer[i]` of the one before."""

    outer: Ints
    variables: dict[Name, Sequences]


@dataclass(eq=False)
class Environment:
    """Code, and what it captured in all the iterations of one loop. The first frame has one."""

    code: Closure | FunctionGroup
    frames: list[Frame]
    constants: dict[int, tuple[object, Sequences]] = field(default_factory=dict)
    effort: Effort = field(default_factory=Effort)

    def __reduce__(self) -> tuple[Any, ...]:
        """`constants` is by ids, which mean nothing in another process."""
        return Environment, (self.code, self.frames)


@dataclass(eq=False)
class Functions(Column):
    """Functions of one environment, by their iteration in its last frame."""

    environment: Environment
    places: Ints
    type = FUNCTION

    def __len__(self) -> int:
        return len(self.places)

    @property
    def family(self) -> Hashable:
        return self.environment

    @property
    def closure(self) -> Closure:
        assert isinstance(self.environment.code, Closure)
        return self.environment.code

    def take(self, indices: Ints) -> Functions:
        return Functions(self.environment, self.places.take(indices))

    @classmethod
    def join(cls, columns: Sequence[Self]) -> Functions:
        return Functions(columns[0].environment, np.concatenate([it.places for it in columns]))


def are_functions(items: Column, type: extended.FunctionType) -> bool:
    """Whether items of one kind match a function test."""
    if type.result is None or not isinstance(items, Functions | Containers):
        return isinstance(items, Functions | Containers)
    arity = len(items.closure.parameters) if isinstance(items, Functions) else 1
    if arity != len(type.parameters):
        return False
    if isinstance(items, Functions) and (own := items.closure.signature):
        pairs = [*zip(type.parameters, own.parameters, strict=True), (own.result, type.result)]
        if all(wide in (narrow, _ANYTHING) for narrow, wide in pairs):
            return True
    raise Declined("a test of a function's signature")
