"""What a page tells machines about itself, in meta elements, microdata and JSON-LD."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pagebase.learn.articles.extract import text_key
from pagebase.learn.page.reading import Element, fold_spaces
from pagebase.rows.items import NOT_XML

_WRAPPER = re.compile(r"<!\[CDATA\[|\]\]>")
_WORK = re.compile(r"Article|Posting|Report|Recipe|Question|Review$")
_PAGE = re.compile(r"Page$")


class Metadata:
    def __init__(self, root: Element) -> None:
        self._metas: dict[str, list[str]] = defaultdict(list)
        for meta in root.iter("meta"):
            if content := _tidy(meta.get("content", "")):
                for name in filter(None, map(meta.get, ("name", "property", "itemprop"))):
                    self._metas[name.strip().lower()].append(content)
        items = list(_json_ld_items(root))
        self._by_id = {str(item.get("@id")): item for item in items if "name" in item}
        self._works = [item for item in items if _WORK.search(_type_of(item))]
        self._pages = [item for item in items if _PAGE.search(_type_of(item))]
        self.types = " ".join([*map(_type_of, items), *root.xpath("//@itemtype")])
        self.canonical: str = root.xpath("string(//link[@rel = 'canonical']/@href)")

    def metas(self, names: str) -> list[str]:
        """The values of the meta elements with these names, in the order of the names."""
        return [value for name in names.split() for value in self._metas.get(name, ())]

    def site_names(self) -> set[str]:
        """Their keys, as `text_key` gives them."""
        return set(map(text_key, self.metas("og:site_name application-name sitename")))

    def of_work(self, key: str) -> list[str]:
        """A property of the first article in JSON-LD that has it. A person gives their name."""
        return self._property(self._works, key)

    def of_page(self, key: str) -> list[str]:
        return self._property(self._pages, key)

    def _property(self, items: list[dict[str, Any]], key: str) -> list[str]:
        for item in items:
            if texts := list(filter(None, map(self._text, _listed(item.get(key))))):
                return texts
        return []

    def _text(self, value: object) -> str:
        if isinstance(value, dict):
            value = value.get("name") or self._by_id.get(str(value.get("@id", "")), {}).get("name")
        return _tidy(value) if isinstance(value, str) else ""


def _tidy(text: str) -> str:
    return fold_spaces(NOT_XML.sub(" ", html.unescape(text)))


def _json_ld_items(root: Element) -> Iterator[dict[str, Any]]:
    for script in root.xpath("//script[contains(@type, 'ld+json')]/text()"):
        text = _WRAPPER.sub("", script)
        start = min((at for at in map(text.find, "[{") if at >= 0), default=0)
        with suppress(ValueError, RecursionError):
            pending = _listed(json.JSONDecoder(strict=False).raw_decode(text, start)[0])
            for item in pending:
                if isinstance(item, dict):
                    yield item
                    pending += _listed(item.get("@graph")) + _listed(item.get("mainEntity"))


def _listed(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list) else [] if value is None else [value]


def _type_of(item: dict[str, Any]) -> str:
    return " ".join(map(str, _listed(item.get("@type"))))
