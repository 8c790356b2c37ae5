"""Folders of about equal size: a manual in HTML, and a shop's API in JSON."""

import json
import random
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

MANUAL = Path("/usr/share/doc/python3.11/html")
_ITEMS_PER_ANSWER = 100


def write_html(folder: Path, size: int) -> None:
    pages = sorted(MANUAL.rglob("*.html"))
    random.Random(1).shuffle(pages)
    _fill(folder, "html", (page.read_bytes() for page in cycle(pages)), size)


def write_answers(folder: Path, size: int) -> None:
    items = _items()
    answers = ({"page": n, "items": list(islice(items, _ITEMS_PER_ANSWER))} for n in count(1))
    _fill(folder, "json", map(_compact, answers), size)


def write_one_file(folder: Path, size: int) -> None:
    folder.mkdir()
    items = _up_to(map(_compact, _items()), size)
    (folder / "items.json").write_bytes(b"[%s]" % b",".join(items))


def _fill(folder: Path, extension: str, contents: Iterator[bytes], size: int) -> None:
    folder.mkdir()
    for number, content in enumerate(_up_to(contents, size)):
        (folder / f"{number}.{extension}").write_bytes(content)


def _up_to(contents: Iterator[bytes], size: int) -> Iterator[bytes]:
    while size > 0:
        yield (content := next(contents))
        size -= len(content)


def _compact(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def _items() -> Iterator[dict[str, Any]]:
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlucm", k=rng.randint(2, 9))) for _ in range(3000)]
    words += ["café", "R&D", '"new"'] * 10

    def text(length: int) -> str:
        return " ".join(rng.choices(words, k=length))

    for number in count(1):
        yield {
            "id": number,
            "sku": f"{rng.randrange(10**8):08}",
            "name": text(4),
            "description": text(rng.randint(10, 40)),
            "url": f"https://shop.test/items/{number}?from=api&v=2",
            "price": rng.randrange(100, 10**5) / 100,
            "in_stock": rng.random() < 0.8,
            "discount": None,
            "brand": {"id": rng.randrange(500), "name": text(1)},
            "tags": rng.choices(words, k=rng.randrange(5)),
            "offers": [
                {"seller": text(2), "price": rng.randrange(10**5) / 100, "currency": "EUR"}
                for _ in range(rng.randint(1, 3))
            ],
        }
