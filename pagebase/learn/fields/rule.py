"""What learning gives: a query, and a report on how far it reaches."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from pagebase.learn.fields.similarity import outline, shape_similarity
from pagebase.learn.fields.verdicts import Verdict
from pagebase.learn.fields.weights import Certainty, Outlier
from pagebase.learn.page.sampling import in_turn
from pagebase.rows import notebook


class Suggestion(NamedTuple):
    """A page that is worth a further example, and why."""

    url: str
    reason: str


@dataclass(frozen=True)
class Rule:
    """A learned query, which `str()` gives too, and what it does on the stored pages."""

    query: str
    locator: str
    """A query that gives `field` and `path` for each element that is read on the page `$url`."""
    pages: int
    """How many pages it ran on."""
    matched: int
    """How many of those give a row."""
    rows: int
    filled: dict[str, int]
    """For each learned field, the rows in which it has a value."""
    unlearned: dict[str, str]
    """The fields that the query lacks, each with the reason."""
    warnings: list[str]
    """The examples that were not found, or that the query does not reproduce."""
    suggestions: list[Suggestion]
    confidence: dict[str, float]
    """For each learned field, the share of its values that is expected to be right."""
    reads: dict[str, str]
    """What each field is read from: "text", "image", "link", "data", or an attribute, as "@alt"."""
    types: dict[str, str]
    """Each column's type: "text", "number" or "date"."""
    key: tuple[str, ...]
    """The columns that tell all rows apart, for a view's key. Empty if there are none."""

    @property
    def coverage(self) -> dict[str, float]:
        """For each learned field, the share of the rows in which it has a value."""
        return {name: count / (self.rows or 1) for name, count in self.filled.items()}

    def __str__(self) -> str:
        return self.query

    def _repr_html_(self) -> str:
        fields = [
            {"field": name, "rows": count, "confidence": round(self.confidence[name], 2)}
            for name, count in self.filled.items()
        ]
        notes = [
            *(f"{name}: {reason}" for name, reason in self.unlearned.items()),
            *self.warnings,
            *(f"Worth a further example: {url} ({reason})" for url, reason in self.suggestions),
        ]
        title = f"{self.rows:,} rows from {self.matched:,} of {self.pages:,} pages"
        return notebook.card(title, notebook.table(fields), notebook.code(self.query), notes=notes)


def doubtful_pages(
    rows: Sequence[Mapping[str, Any]],
    exemplars: Mapping[str, list[str]],
    verdicts: Mapping[str, Sequence[tuple[str, Verdict]]],
    known: Collection[str],
) -> list[Suggestion]:
    """The pages whose rows have doubtful values or gaps: one of each sort first, and of those the
    values before the gaps.

    `exemplars` has the examples' values of each field, and `verdicts` are on the sampled ones.
    """
    groups: dict[object, dict[str, str]] = defaultdict(dict)
    for name, judged in verdicts.items():
        for url, verdict in sorted(judged, key=lambda it: it[1].probability):
            value, rival = verdict.value, verdict.rival
            if verdict.probability < Certainty.MIN or verdict.is_disputed:
                doubt = f"{name} {value[:50]!r}" + (f" or {rival[:50]!r}" if rival else "")
                groups[name].setdefault(url, f"an uncertain {doubt}")
    for row in rows:
        if missing := tuple(name for name in exemplars if not row[name]):
            groups[missing].setdefault(row["url"], f"no {', '.join(missing)}")
    for name, examples in exemplars.items():
        values = {row[name]: row["url"] for row in rows if isinstance(row[name], str)}
        outlines = {value: outline(value) for value in values}
        counts = Counter(outlines.values())
        rare = [
            value
            for value in values
            if counts[outlines[value]] <= max(1, Outlier.MAX_SHARE * len(values))
        ]
        for value in rare[:500]:
            if all(shape_similarity(value, each) < Outlier.MAX_SIMILARITY for each in examples[:5]):
                groups[name].setdefault(values[value], f"an unusual {name}: {value[:50]!r}")
    ranked = [
        groups[it] for it in sorted(groups, key=lambda it: (it not in exemplars, -len(groups[it])))
    ]
    doubts = in_turn(
        [(url, why) for url, why in group.items() if url not in known] for group in ranked
    )
    reasons: dict[str, str] = {}
    for url, reason in doubts:
        reasons.setdefault(url, reason)
    return [Suggestion(*each) for each in reasons.items()]
