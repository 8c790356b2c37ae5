"""Bytes that declare no encoding, each with the encoding that they are in."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_DECLARATION = re.compile(rb"<\?xml[^>]*>|<meta[^>]*charset[^>]*>|\xef\xbb\xbf", re.IGNORECASE)
_TITLE = re.compile(r"<title[^>]*>(?:<!\[CDATA\[)?([^<\]]+)")
_HAN = re.compile("[\u4e00-\u9fff]")
_PAGES = 120


class Case(NamedTuple):
    kind: str
    content: bytes
    codec: str


def all_cases(data: Path, seed: int) -> Iterator[Case]:
    chance = random.Random(seed)
    yield from _feeds(data / "feeds")
    yield from _pages(data, chance)
    yield from _western_files(data, chance)


def _case(kind: str, content: bytes, codec: str) -> Iterator[Case]:
    if not content.isascii():
        yield Case(kind, content, codec)


def _feeds(folder: Path) -> Iterator[Case]:
    for name, gold in json.loads((folder / "gold.json").read_bytes()).items():
        codec = re.sub(r"-[a-z]{4,}$", "", gold["encoding"])
        content = _DECLARATION.sub(b"", (folder / "pages" / name).read_bytes())
        yield from _case("Feeds", content, codec)
        titles = _TITLE.findall(content.decode(codec, "ignore"))[:3]
        yield from _case("Other CSV", _csv(titles).encode(codec), codec)


def _pages(data: Path, chance: random.Random) -> Iterator[Case]:
    folders = ("articles/magic", "articles/wcxb", "recipes", "products", "tables")
    files = sorted(file for folder in folders for file in (data / folder / "pages").iterdir())
    for file in chance.sample(files, _PAGES):
        text = _DECLARATION.sub(b"", file.read_bytes()).decode(errors="ignore")
        content = text.encode()
        yield from _case("UTF-8", content, "utf-8")
        legacy = "gb18030" if len(_HAN.findall(text)) > 200 else "cp1252"
        yield from _case("Legacy pages", text.encode(legacy, "xmlcharrefreplace"), legacy)
        if last_bytes := [it.end() - 1 for it in re.finditer(rb"[\x80-\xbf]+", content)]:
            cut = chance.choice(last_bytes)
            yield from _case("Cut inside", content[:cut] + content[cut + 1 :], "utf-8")
            yield from _case("Cut at the end", content[: last_bytes[-1]], "utf-8")


def _western_files(data: Path, chance: random.Random) -> Iterator[Case]:
    """Small files as Excel and Notepad save them, of names and of prices."""
    files = sorted((data / "matching" / "names").glob("*/left.csv"))
    # The published names were encoded in UTF-8 twice.
    texts = (
        it.read_text("utf-8").encode("latin-1", "ignore").decode(errors="ignore") for it in files
    )
    names = [line.partition(",")[2] for text in texts for line in text.splitlines()]
    prices = list(json.loads((data / "prices" / "gold.json").read_bytes()))
    for values in (names, prices):
        western = [it for it in values if it.encode("cp1252", "ignore").decode("cp1252") == it]
        accented = [it for it in western if not it.isascii()]
        for _ in range(50):
            text = _csv(chance.sample(accented, chance.randint(1, 3)))
            yield from _case("Western CSV", text.encode("cp1252"), "cp1252")
            yield from _case("UTF-8", text.encode(), "utf-8")
            codec = chance.choice(["utf-16", "utf-16-le", "utf-16-be"])
            yield from _case("UTF-16", text.encode(codec), codec)


def _csv(values: list[str]) -> str:
    rows = (f"https://shop.test/{number}.html,{value}\r\n" for number, value in enumerate(values))
    return "url,name\r\n" + "".join(rows)
