"""The labelled pages, and the score of an extraction."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from urllib.parse import urlsplit

_WORD = re.compile(r"[\u4e00-\u9fff]|[^\W\u4e00-\u9fff]+")


class Labelled(NamedTuple):
    file: Path
    url: str
    body: str
    title: str = ""
    date: str = ""
    author: str = ""
    is_chinese: bool = False
    is_article: bool = True

    @property
    def host(self) -> str:
        return (urlsplit(self.url).hostname or self.file.name).removeprefix("www.")

    @property
    def is_held_out(self) -> bool:
        """True for a third of the sites, on which no rule is to be tuned."""
        return hashlib.sha256(self.host.encode()).digest()[0] % 3 == 0


def read_set(folder: Path) -> list[Labelled]:
    gold = json.loads((folder / "gold.json").read_text(encoding="utf-8"))
    return [
        Labelled(
            folder / "pages" / name,
            **{key: labels.get(key, "") for key in ("url", "body", "title", "date", "author")},
            is_chinese=labels.get("chinese", False),
            is_article=labels.get("type", "article") == "article",
        )
        for name, labels in sorted(gold.items())
    ]


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = _WORD.findall(text)
    return Counter(tuple(words[at : at + 4]) for at in range(max(len(words) - 3, bool(words))))


def precision_and_recall(found: str, gold: str) -> tuple[float, float]:
    ours, theirs = shingles(found), shingles(gold)
    shared = (ours & theirs).total()
    return shared / (ours.total() or 1), shared / (theirs.total() or 1)


def f1(scores: Iterable[tuple[float, float]]) -> float:
    """Of the mean precision and the mean recall."""
    precision, recall = map(fmean, zip(*scores, strict=True))
    return 2 * precision * recall / (precision + recall or 1)
