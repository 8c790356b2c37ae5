"""Paging loses nothing and keeps to the size, whatever the rows."""

import json
import random

import pytest

from pagebase import Result
from pagebase.mcp.answers import MOST_BYTES, blocks_of, with_rows


def some_value(chance, depth=0):
    size = chance.choice([0, 3, 3, 50, 900, 30_000][: 6 - depth])
    match chance.choice(["text", "text", "list", "map"] if depth < 2 else ["text"]):
        case "list":
            return [some_value(chance, depth + 1) for _ in range(min(size, 8))]
        case "map":
            return {f"key {it}": it for it in range(size // 10)}
    return chance.choice(["a", "茶", '"', "\n", "😀"]) * size


def fetched(head, rows, offset, limit):
    answer, text, following = with_rows(head, Result(rows), offset, limit), "", {"start": 0}
    while following:
        blocks = blocks_of(answer, following["start"])
        assert sum(len(block.encode()) for block in blocks) <= MOST_BYTES
        text += blocks[-1]
        following = json.loads(blocks[0])["next"] if blocks[1:] else None
    assert len(answer["rows"]) == 1 or not blocks[1:]
    return json.loads(text)


@pytest.mark.parametrize("seed", range(8))
def test_every_row_can_be_read_whole(seed):
    chance = random.Random(seed)
    rows = [some_value(chance) for _ in range(40)]
    head, limit = {"query": "q" * chance.choice([1, 9000, 30_000])}, chance.choice([2, 20, 1000])
    read, following = [], {"offset": 0}
    while following:
        answer = fetched(head, rows, following["offset"], limit)
        read += answer["rows"]
        for number in answer.get("shortened", []):
            [read[number]] = fetched(head, rows, number, 1)["rows"]
        following = answer["next"]
    assert read == rows


def test_past_the_end_there_are_no_rows():
    assert with_rows({}, Result([1, 2]), 5, 10) == {"total": 2, "next": None, "rows": []}
