"""--post: asking an API with a JSON body.

Each request has a URL that stands for it, so that the frontier and the history need know nothing
else. `pagebase-post` is a hash of the body, which may hold a secret, and `pagebase-body` has what
a rule changed in it.
"""

import json
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any
from urllib.parse import quote, unquote

import xxhash

from pagebase.errors import InputError, UsageError
from pagebase.ingest.archives.captures import posted_url
from pagebase.ingest.fetching.download import HttpRequest
from pagebase.json_trees.to_json import tree_json
from pagebase.json_trees.to_tree import element_xml
from pagebase.json_trees.values import Number, read_json
from pagebase.rows.items import Atomic, Node, atomic_text
from pagebase.urls import normalise

_CHANGES = "&pagebase-body="
_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, */*;q=0.8"}


class Posting:
    """The body goes to the start URLs, whatever their queries, and nowhere else."""

    def __init__(self, body: str | Mapping[str, Any], starts: Iterable[str]) -> None:
        try:
            text = body if isinstance(body, str) else json.dumps(dict(body), allow_nan=False)
            self._value, self._body = read_json(text), text.encode()
        except (InputError, TypeError, ValueError) as error:
            raise UsageError(f'--post takes JSON, such as {{"page": 1}}: {error}') from None
        self._mark = posted_url("", xxhash.xxh32_hexdigest(self._body)).removeprefix("?")
        self._endpoints = set(map(_endpoint, starts))

    def url_for(self, link: str) -> str:
        """What following this link stands for."""
        is_posted = _endpoint(link) in self._endpoints and self._mark not in link
        return f"{link}{'&' if '?' in link else '?'}{self._mark}" if is_posted else link

    def url_with(self, page: str, changes: Mapping[str, Any]) -> str | None:
        """The page's request with these members changed. None if one of them has no value."""
        changes = _json_value(changes)
        if self._mark not in page or not _is_complete(changes):
            return None
        url, _, earlier = page.partition(_CHANGES)
        merged = _merged(read_json(unquote(earlier) or "{}"), changes)
        return normalise(f"{url}{_CHANGES}{quote(_text(merged), safe='')}")

    def request(self, url: str) -> HttpRequest | None:
        """None if the URL stands for no POST."""
        address, mark, rest = url.partition(self._mark)
        if not mark or _endpoint(url) not in self._endpoints:
            return None
        body = self._body
        if rest:
            body = _text(_merged(self._value, read_json(unquote(rest[len(_CHANGES) :])))).encode()
        return HttpRequest(address[:-1], body, _HEADERS)


def _endpoint(url: str) -> str:
    return url.partition("?")[0]


def _json_value(item: Any) -> Any:
    """An element gives the value that it was made from, so a number stays one."""
    if isinstance(item, Node) and item.kind == "element":
        return read_json(tree_json(item.content))
    if isinstance(item, Node | Atomic):
        return item.text
    if isinstance(item, Mapping):
        return {atomic_text(key): _json_value(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return list(map(_json_value, item))
    if isinstance(item, float | Decimal):
        return Number(atomic_text(Decimal(str(item)))) if math.isfinite(item) else None
    return item


def _is_complete(value: Any) -> bool:
    if isinstance(value, Mapping):
        return all(map(_is_complete, value.values()))
    return value not in (None, "", [])


def _merged(value: Any, changes: Any) -> Any:
    if not (isinstance(value, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**value, **{key: _merged(value.get(key), it) for key, it in changes.items()}}


def _text(value: Any) -> str:
    return tree_json(element_xml("json", value))
