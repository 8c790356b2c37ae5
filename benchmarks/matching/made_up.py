"""Made-up lists of people, with the mistakes that typing leaves."""

import random
from itertools import accumulate

Row = dict[str, str]
COLUMNS = ("first", "last", "street", "city", "born")

_SYLLABLES = [a + b + c for a in "bcdfghjklmnprstvwz" for b in "aeiou" for c in ("", *"lnrs")]
_MISSING, _MISSPELLED, _CHANGED = 0.05, 0.2, 0.04


class People:
    """A few names and towns are common, and most are rare."""

    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        sizes = {"first": 2000, "last": 20_000, "street": 5000, "city": 500}
        self._words = {column: [self._word() for _ in range(n)] for column, n in sizes.items()}
        self._shares = {
            column: list(accumulate(1 / (rank + 5) for rank in range(n)))
            for column, n in sizes.items()
        }

    def person(self) -> Row:
        draw = self._random
        row = {
            column: draw.choices(words, cum_weights=self._shares[column])[0]
            for column, words in self._words.items()
        }
        row["street"] = f"{draw.randint(1, 300)} {row['street']} {draw.choice(['Road', 'Street'])}"
        row["born"] = (
            f"{draw.randint(1930, 2005)}-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}"
        )
        return row

    def retyped(self, person: Row) -> Row:
        row = {}
        for column, text in person.items():
            chance, at = self._random.random(), self._random.randrange(len(text))
            if chance < _MISSING:
                text = ""
            elif chance < _MISSING + _CHANGED:
                text = self.person()[column]
            elif chance < _MISSING + _CHANGED + _MISSPELLED:
                typed = self._random.choice("0123456789" if text[at].isdigit() else "aeinorst")
                text = text[:at] + typed + text[at + 1 :]
            row[column] = text
        return row

    def lists(self, count: int, shared: float = 0.7) -> tuple[list[Row], list[Row]]:
        """Rows with the same `id` are one person."""
        left = [self.person() for _ in range(count)]
        right = [self.retyped(person) for person in left[: int(count * shared)]]
        numbers = [*range(len(right)), *range(count, 2 * count - len(right))]
        right += [self.person() for _ in range(count - len(right))]
        return (
            [{"id": str(number), **row} for number, row in enumerate(left)],
            [{"id": str(number), **row} for number, row in zip(numbers, right, strict=True)],
        )

    def _word(self) -> str:
        return "".join(self._random.choices(_SYLLABLES, k=self._random.randint(2, 3))).title()
