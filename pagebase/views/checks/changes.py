"""Columns that changed their nature as a whole, as when a site inserts a column before them."""

import math
import re
from collections.abc import Iterator, Mapping
from statistics import mean, median, pstdev

from pagebase.views.checks.problems import Problem
from pagebase.views.checks.profiles import Profile
from pagebase.views.checks.shapes import DATES, NUMBERS, WORDS, is_count
from pagebase.views.checks.summaries import Summary

FEWEST_VALUES = 3
FACTOR = 8
"""Numbers that move by less have changed in the ordinary way."""
SAME_FACTOR = 1.3
"""Factors within this of each other are one."""
_MOST_NEW_HOSTS = 0.25
"""If more of the rows come from other hosts than before, the two runs are not alike as wholes."""
_USUAL, _RARE, _MINORITY = 0.8, 0.05, 0.45
_LONGEST_STATUS = 30
_LARGEST_COUNT = 1000
_LEAST_EVIDENCE = 16
"""The G statistic of a change that chance makes about once in 15,000 times."""
_STANDARD_ERRORS = 5
_LENGTH_FACTOR = 3
_SALE_FACTOR = 2.5
_OFF_A_POWER_OF_TEN = 0.03
_SHARED_VALUES = 0.3
_MAY_RUN_OUT = re.compile(
    r"\b(?:(?:in)?stock|inventory|availab|quantity|qty|remaining|shipping|delivery|postage|freight"
    r"|discount|saving|lager|versand|rabatt|livraison|env[ií]o|left\b|fees?\b)"
    r"|bestand\b|库存|运费|在庫|送料"
)
_ONLY_NAMED_SO = re.compile(
    r"\b(?:id|code|sku|ticker|symbol|name|address|stockists?|with|incl|including|plus|after)\b"
    r"|stock ?(?:value|number|no\b)|^(?!.*(?:shipping|delivery|postage|freight)).*price"
)
"""Such as `stock_code`, `discounted_price` and `price_with_shipping`."""
_WORD_BREAK = re.compile(r"[\W\d_]+|(?<=[a-z])(?=[A-Z])")

_Columns = Mapping[str, Summary]


def find_changes(view: str, before: Profile, now: Profile) -> tuple[list[Problem], list[str]]:
    """The problems and the warnings. A host is named only if the column has not changed over all
    rows."""
    old, new = before.hosts or {}, now.hosts or {}
    parts: dict[str | None, tuple[_Columns, _Columns]] = {}
    newcomers = sum(new[host].rows for host in new.keys() - old.keys()) if old else 0
    leavers = sum(old[host].rows for host in old.keys() - new.keys()) if new else 0
    if max(newcomers / (now.total.rows or 1), leavers / (before.total.rows or 1)) < _MOST_NEW_HOSTS:
        parts[None] = before.total.values, now.total.values
    for each in sorted(old.keys() & new.keys()):
        parts[each] = before.values_on(each), now.values_on(each)
    problems, warnings, in_all = [], [], set()
    for host, columns in parts.items():
        place = f"{view}, on {host}" if host else view
        for name, change, is_problem in _changes(*columns):
            if (name, is_problem) in in_all:
                continue
            if host is None:
                in_all.add((name, is_problem))
            message = f"{place}: the column {name!r} {change}"
            if is_problem:
                problems.append(Problem(message, "values", view, name, host))
            else:
                warnings.append(message)
    return problems, warnings


def _changes(before: _Columns, now: _Columns) -> Iterator[tuple[str, str, bool]]:
    """Each column that changed, how, and whether that is a problem."""
    for name, new in now.items():
        if not (old := before.get(name)) or min(old.count, new.count) < FEWEST_VALUES:
            continue
        if _is_run_out(name, new) and not _has_new_words(old, new):
            if new.nothing == new.count and old.nothing < old.count:
                yield name, "is now 0, free or sold out in every row", False
            continue
        is_back = _is_run_out(name, old) and (new.kind == NUMBERS or new.nothing)
        change = _moved(name, before, now)
        if not (change or is_back):
            change = next(filter(None, (find(old, new) for find in _CHANGES)), None)
        if change:
            yield name, change, True


def _is_run_out(name: str, column: Summary) -> bool:
    """A shop may sell out, ship for free or end a sale. Only the column's name tells that from a
    rule that has broken, as one that makes every price 0 has."""
    words = _WORD_BREAK.sub(" ", name).lower()
    is_named = _MAY_RUN_OUT.search(words) and not _ONLY_NAMED_SO.search(words)
    return column.nothing * 2 > column.count and bool(is_named)


def _has_new_words(old: Summary, new: Summary) -> bool:
    """A column of "No" and "Yes" is not the stock that was counted, though most of it is "No"."""
    others = new.kinds.get(WORDS, 0) - new.nothing
    return WORDS not in old.kinds and others > (1 - _USUAL) * new.count


def _moved(name: str, before: _Columns, now: _Columns) -> str | None:
    old, new = before[name], now[name]
    own = new.overlap(old)
    if own > _SHARED_VALUES:
        return None
    source = max(before, key=lambda other: new.overlap(before[other]))
    if new.overlap(before[source]) <= max(_SHARED_VALUES, 3 * own):
        return None
    # Two flags may flip together.
    if max(old.distinct, new.distinct) < FEWEST_VALUES:
        return None
    is_swap = source in now and now[source].overlap(old) > _SHARED_VALUES
    # Yesterday's price becomes the previous price, and tomorrow's date today's.
    may_follow = old.kind == new.kind and (old.kind == DATES or _are_near(old, new))
    has_left = source not in now or now[source].overlap(before[source]) <= _SHARED_VALUES
    is_copy = (
        source in now and new.overlap(now[source]) == 1 and old.overlap(before[source]) <= _RARE
    )
    if (has_left or is_copy) and (is_swap or not may_follow):
        return f"has the values that {source!r} had"
    return None


def _are_near(old: Summary, new: Summary, factor: float = 2) -> bool:
    is_sized = old.kind == NUMBERS and old.sizes and new.sizes and old.unit == new.unit
    return bool(is_sized) and median(map(abs, _shifts(old, new))) < math.log(factor)


def _other_kind(old: Summary, new: Summary) -> str | None:
    was, still = old.kinds[old.kind] / old.count, new.kinds.get(old.kind, 0) / new.count
    if was < _USUAL or still > _MINORITY or _are_statuses(old, new):
        return None
    is_whole = was == 1 and still == 0
    # Most of a shop may sell out, as a few products had before.
    is_known = old.kinds.get(new.kind, 0) > _RARE * old.count and still > 1 - _USUAL
    if is_whole or (not is_known and _evidence(was, old, still, new) > _LEAST_EVIDENCE / 2):
        return f"held {old.kind}, and now holds {new.kind}"
    return None


def _are_statuses(old: Summary, new: Summary) -> bool:
    """Such as "Sold out" and "Only 2 left", which take each other's place in any number of rows."""

    def is_status(column: Summary) -> bool:
        is_worded = all("a" in each for each in column.patterns) and not column.with_fraction
        is_counted = column.with_digits and len(column.patterns) <= FEWEST_VALUES
        is_repeated = column.wordings and column.distinct < column.count
        return is_worded and column.length <= _LONGEST_STATUS and bool(is_counted or is_repeated)

    return is_status(old) and is_status(new) and WORDS in old.kinds | new.kinds


def _one_value(old: Summary, new: Summary) -> str | None:
    was_varied = old.distinct >= FEWEST_VALUES and old.commonest * 2 < old.count
    # All that is checked or restocked on one day gets one date, or one status.
    is_ordinary = new.kind == DATES == old.kind or (
        _are_statuses(old, new) and (old.with_digits or set(new.wordings) <= set(old.wordings))
    )
    is_one_discount = old.unit == new.unit == "#%" and old.distinct < old.count
    if was_varied and new.distinct == 1 and not (is_ordinary or is_one_discount):
        return "had varied values, and now has the same one in every row"
    return None


def _other_pattern(old: Summary, new: Summary) -> str | None:
    if old.kind != new.kind or _are_statuses(old, new):
        return None
    for first, second in ((old, new), (new, old)):
        usual = max(first.patterns, key=first.patterns.__getitem__)
        share, other = (
            first.patterns[usual] / first.count,
            second.patterns.get(usual, 0) / second.count,
        )
        is_whole = old.kind == NUMBERS and share == 1 and other == 0
        # Free text has no pattern to leave; only to arrive at one that it never had says much.
        is_apart = other <= (_MINORITY if first is old else _RARE) and share >= _USUAL
        if is_whole or (is_apart and _evidence(share, first, other, second) > _LEAST_EVIDENCE):
            return f"changed its shape, from {_spelled(old)} to {_spelled(new)}"
    return None


def _spelled(column: Summary) -> str:
    pattern = max(column.patterns, key=column.patterns.__getitem__)
    return "“" + pattern.replace("a", "text").replace("9", "99") + "”"


def _other_traits(old: Summary, new: Summary) -> str | None:
    if _are_statuses(old, new) or old.kind != new.kind:
        return None

    def flipped(before: int, now: int) -> bool:
        was, share = before / old.count, now / new.count
        return abs(was - share) >= _USUAL and _evidence(was, old, share, new) > _LEAST_EVIDENCE

    if old.kind == NUMBERS and not new.with_fraction and flipped(old.with_fraction, 0):
        # A sale may have round prices.
        if not _are_near(old, new, _SALE_FACTOR):
            return "held fractions, and now holds whole numbers"
    if old.kind == WORDS and flipped(old.with_digits, new.with_digits):
        return (
            "now has digits in most values"
            if new.with_digits * 2 > new.count
            else "lost its digits"
        )
    shorter, longer = sorted((old.length, new.length))
    if old.kind == WORDS and longer > _LENGTH_FACTOR * (shorter + 1):
        if min(old.distinct, new.distinct) >= 2 * FEWEST_VALUES:
            return f"had texts of about {old.length:,} characters, and now of {new.length:,}"
    return None


def _other_scale(old: Summary, new: Summary) -> str | None:
    if old.unit != new.unit or old.kind != NUMBERS or min(old.sized, new.sized) < FEWEST_VALUES:
        return None
    shifts = _shifts(old, new)
    middle = median(shifts)
    if abs(middle) < math.log(FACTOR):
        return None
    unlike = sum(abs(each - middle) > math.log(SAME_FACTOR) for each in shifts)
    is_varied = len(set(old.sizes)) >= FEWEST_VALUES
    digits = abs(middle) / math.log(10)
    is_rescaled = not unlike and abs(digits - round(digits)) < _OFF_A_POWER_OF_TEN
    if (is_rescaled and (is_varied or round(digits) > 1)) or (
        _keeps_its_scale(old, new) and ((is_varied and unlike <= 2) or _is_beyond_chance(old, new))
    ):
        return factor_text(math.exp(middle))
    return None


def factor_text(factor: float) -> str:
    rounded = float(f"{max(factor, 1 / factor):.2g}")
    direction = "larger" if factor > 1 else "smaller"
    return f"has numbers about {rounded:,.0f} times {direction} than before"


def _keeps_its_scale(old: Summary, new: Summary) -> bool:
    """Neither a small count, such as the stock, nor a difference, such as a day's gain, does."""
    counts = is_count(old.unit, bool(old.with_fraction or new.with_fraction))
    is_small = counts and max(old.sizes[-1], new.sizes[-1]) < _LARGEST_COUNT
    return not (old.negative or new.negative or is_small)


def _is_beyond_chance(old: Summary, new: Summary) -> bool:
    """Other rows than before may be of any size that the column had."""
    spread = pstdev(map(math.log, old.sizes))
    error = spread * math.sqrt(1 / old.sized + 1 / new.sized)
    return abs(mean(_shifts(old, new))) > _STANDARD_ERRORS * error


def _shifts(old: Summary, new: Summary) -> list[float]:
    return [math.log(now / before) for before, now in zip(old.sizes, new.sizes, strict=True)]


def _evidence(share: float, column: Summary, other_share: float, other: Summary) -> float:
    """The G statistic against the two shares being one."""
    pooled = (share * column.count + other_share * other.count) / (column.count + other.count)
    return 2 * sum(
        count * seen * math.log(seen / expected)
        for own, count in ((share, column.count), (other_share, other.count))
        for seen, expected in ((own, pooled), (1 - own, 1 - pooled))
        if seen
    )


_CHANGES = (_other_kind, _one_value, _other_scale, _other_pattern, _other_traits)
