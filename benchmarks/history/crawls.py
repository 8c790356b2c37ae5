"""A folder of pages that change a little from crawl to crawl."""

import random
import re
from collections.abc import Sequence
from pathlib import Path

_PRICE = re.compile(rb"\d+[.,]\d\d\b")


class Site:
    def __init__(self, folder: Path, originals: Sequence[bytes], chance: random.Random) -> None:
        self.folder = folder
        self._originals = originals
        self._chance = chance
        folder.mkdir()

    def change(self, crawl: int, share: float) -> None:
        """Gives that share of the pages a new time stamp and one new value; all in crawl 0."""
        for number, page in enumerate(self._originals):
            if crawl and self._chance.random() >= share:
                continue
            body = max(page.find(b"<body"), 0)
            price = b"%.2f" % self._chance.uniform(1, 500)
            page = page[:body] + _PRICE.sub(price, page[body:], count=1)
            stamp = b"<time>%d</time>" % (1_700_000_000 + 86_400 * crawl + number)
            end = page.rfind(b"</body>") % (len(page) + 1)
            (self.folder / f"{number:04}.html").write_bytes(page[:end] + stamp + page[end:])
