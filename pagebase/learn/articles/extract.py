"""All that is learned from one version alone. It is what the catalog keeps."""

import json
import re
from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from itertools import accumulate
from typing import Literal, Self, TypeAlias

import zstandard

from pagebase.learn.articles.weights import Body, Length

Genre: TypeAlias = Literal["article", "thread", "other"]

_NOT_WORDS = re.compile(r"[\W_]+")
_IDEOGRAPHS = re.compile("[\u3040-\u9fff\uac00-\ud7af]+")


class Role(IntEnum):
    """What an element says it is."""

    PLAIN = 0
    BODY = 1
    BOILERPLATE = 2
    COMMENTS = 3
    DOUBTFUL = 4
    """Named as boilerplate often is."""
    STORY = 5
    """An `article` element, which holds the headline and credits too."""
    FOLDED = 6
    """Hidden or behind a paywall: a pop-up, or the rest of the article."""


class Trait(IntFlag):
    """What is known of a line."""

    CHOSEN = 1
    """By trafilatura."""
    HEADING = 2
    STRUCTURED = 4
    """Code, a table row or a list item."""
    LINK = 8
    """Mostly links."""
    OWN_LINK = 16
    """A link, long enough for a headline, to a page of the same site."""
    SENTENCE = 32
    TITLE = 64
    NOTICE = 128
    """The publisher speaks: a copyright line, a call to subscribe."""
    CLOSING = 256
    """What comes after it is seldom the article: "Related stories", an editor's credit."""
    DISCUSSION = 512
    """The heading of the readers' comments."""
    PAGER = 1024
    """Such as "Page 1 of 3"."""
    CAPTION = 2048
    POINTER = 4096
    """A link with a label such as "Read also:"."""
    PARAGRAPH = 8192
    """In a `p` element."""
    DECLARED = 16384
    """Part of the text that the page declares as its article."""
    POST = 32768
    """Part of a quoted post from a social network."""
    SIGN_OFF = 65536
    """Says who the writer is, or how to reach them."""
    UNSHOWN = 131072
    """Read from the page's data. Such lines come after all that it shows."""


@dataclass
class Extract:
    title: str | None = None
    date: str | None = None
    author: str | None = None
    canonical: str = ""
    """Where the page says that it is published."""
    declared_title: str = ""
    """The text of its `title` element."""
    later_pages: list[tuple[str, bool, bool]] = field(default_factory=list)
    """The fields of each `PageLink`. An index and a thread have none."""
    genre: Genre = "other"
    headline: int | None = None
    lead: int | None = None
    """The line that the page's description quotes."""
    lines: list[str] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    traits: list[int] = field(default_factory=list)
    regions: list[tuple[int, int, int, int]] = field(default_factory=list)
    """Each element's start and stop in `lines`, its role, and a number shared by its look-alikes.

    That number is odd if they share a class.
    """
    body: list[int] = field(default_factory=list)
    """The lines of the body, as far as this page alone can tell."""

    def within(self, *roles: Role) -> list[bool]:
        """For each line, whether it is in such an element, other than one that wraps the page."""
        steps = [0] * (len(self.lines) + 1)
        before = [0, *accumulate(self.sizes)]
        for start, stop, role, _ in self.regions:
            if role in roles and before[stop] - before[start] < Body.PAGE_WRAPPER * before[-1]:
                steps[start] += 1
                steps[stop] -= 1
        return [depth > 0 for depth in accumulate(steps)]

    def pack(self) -> bytes:
        text = json.dumps(vars(self), ensure_ascii=False, separators=(",", ":"))
        return zstandard.ZstdCompressor(write_checksum=True).compress(text.encode())

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        """Raises ZstdError if it is damaged."""
        return cls(**json.loads(zstandard.decompress(packed)))


def size_of(text: str) -> int:
    """Its length in letters, so that one threshold serves for every script."""
    if text.isascii():
        return len(text)
    ideographs = sum(map(len, _IDEOGRAPHS.findall(text)))
    return len(text) + int(ideographs * (Length.PER_IDEOGRAPH - 1))


def text_key(text: str) -> str:
    """Its letters and digits, for comparing two spellings of one text."""
    return _NOT_WORDS.sub("", text).casefold()
