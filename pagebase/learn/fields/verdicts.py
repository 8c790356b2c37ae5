"""How likely it is that a value which a rule gives is right."""

import math
from typing import NamedTuple

from pagebase.learn.fields.weights import CERTAINTY


class Verdict(NamedTuple):
    """`signs` has the strength of each sign in `CERTAINTY` that it shows. `rival` is what other
    places of its page say instead, if they do."""

    signs: dict[str, float]
    value: str
    rival: str = ""

    @property
    def is_disputed(self) -> bool:
        return bool(self.rival or self.signs.get("unlike"))

    @property
    def probability(self) -> float:
        odds = sum(CERTAINTY[name] * each for name, each in {"bias": 1, **self.signs}.items())
        return 1 / (1 + math.exp(-odds))
