"""Seeded changes to a real table. Each gives the table before and after, or None if it has none."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from random import Random

Table = list[list[str]]
"""Its columns."""
Change = Callable[[Table, Table, Random], tuple[Table, Table] | None]
"""The second table is another site's, for values that the first never had."""

_AMOUNT = re.compile(r"([^\d.]{0,3}?)(\d{1,3}(?:,\d{3})+|\d+)(\.\d+)?(\D{0,4})")
_DATE_FORMATS = ("%Y-%m-%d", "%b %-d, %Y", "%-d %B %Y", "%d.%m.%Y", "%A, %B %-d", "%-m/%-d/%y")


def slipped(table: Table, other: Table, chance: Random) -> tuple[Table, Table] | None:
    """The site inserts a column, and a positional query reads each later one in the wrong place."""
    place, values = chance.randrange(len(table)), chance.choice(other)
    inserted = [values[row % len(values)] for row in range(len(table[0]))]
    return table, [*table[:place], inserted, *table[place:-1]]


def swapped(table: Table, _: Table, chance: Random) -> tuple[Table, Table] | None:
    one, two = chance.sample(range(len(table)), 2)
    if sum(map(str.__ne__, table[one], table[two])) * 2 <= len(table[one]):
        return None
    after = list(table)
    after[one], after[two] = table[two], table[one]
    return table, after


def rescaled(table: Table, _: Table, chance: Random) -> tuple[Table, Table] | None:
    factor = Decimal(chance.choice(["100", "0.01", "1000", "10"]))
    return _with_amounts(table, chance, lambda amount: amount * factor)


def sale(table: Table, _: Table, chance: Random) -> tuple[Table, Table] | None:
    share = chance.uniform(0.2, 1.2)

    def reduced(amount: Decimal) -> Decimal:
        kept = chance.choice([30, 50, 70, 80, 90]) if chance.random() < share else 100
        return (amount * kept / 100).quantize(amount)

    return _with_amounts(table, chance, reduced)


def new_stock(table: Table, _: Table, chance: Random) -> tuple[Table, Table] | None:
    spell = chance.choice(
        [
            str,
            lambda count: "In stock" if count else "Sold out",
            lambda count: f"{count} in stock" if count else "Out of stock",
            lambda count: "Available" if count > 5 else f"Only {count} left" if count else "None",
        ]
    )
    low = [chance.choice([0, 0, 1, 2, 3, 5, 12]) for _ in table[0]]
    high = [count + chance.randrange(10, 200) for count in low]
    return [*table, list(map(spell, low))], [*table, list(map(spell, high))]


def next_day(table: Table, _: Table, chance: Random) -> tuple[Table, Table] | None:
    format, spread = chance.choice(_DATE_FORMATS), chance.choice([1, 3, 30])
    today = date(2024, chance.randint(2, 12), 1) - timedelta(chance.choice([1, 5]))
    days = [today - timedelta(chance.randrange(spread)) for _ in table[0]]
    before, after = ([format_day(day, n, format) for day in days] for n in (0, 1))
    return [*table, before], [*table, after]


def format_day(day: date, later: int, format: str) -> str:
    return (day + timedelta(later)).strftime(format)


def turnover(table: Table, _: Table, chance: Random) -> tuple[Table, Table] | None:
    """Up to a third of the rows go, and as many come."""
    count = chance.randint(1, len(table[0]) // 3)
    return [column[:-count] for column in table], [column[count:] for column in table]


def _with_amounts(
    table: Table, chance: Random, change: Callable[[Decimal], Decimal]
) -> tuple[Table, Table] | None:
    def changed(text: str) -> str:
        if not (found := _AMOUNT.fullmatch(text)):
            return text
        amount = change(Decimal(found[2].replace(",", "") + (found[3] or "")))
        return f"{found[1]}{amount:{',' * (',' in text)}f}{found[4]}"

    def holds_amounts(column: list[str]) -> bool:
        amounts = [text for text in column if _AMOUNT.fullmatch(text) and re.search("[1-9]", text)]
        return len(amounts) * 2 > len(column)

    places = [place for place, column in enumerate(table) if holds_amounts(column)]
    if not places:
        return None
    place = chance.choice(places)
    return table, [*table[:place], list(map(changed, table[place])), *table[place + 1 :]]


FAULTS: tuple[Change, ...] = (slipped, swapped, rescaled)
ORDINARY: tuple[Change, ...] = (sale, new_stock, next_day, turnover)
