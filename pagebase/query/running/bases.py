"""What the links in a result's nodes are resolved against."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime

from xxhash import xxh3_128_digest

from pagebase.deadline import Deadline
from pagebase.query.language.syntax.names import PB
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import source_of
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Item, Node

_FN = "Q{http://www.w3.org/2005/xpath-functions}"
_BASE_AND_NODE = f"({_FN}string(Q{{{PB}}}base-uri(.)), .)"


def bases_of(
    items: Iterable[Item],
    request: Request,
    runner: Runner,
    as_of: datetime | None,
    collection: str | None,
) -> Iterator[str]:
    """For each of some items that the request gave. It is empty for what is in no stored page."""
    source = source_of(request.text, request.file)
    body = parse(source).body
    assert body and body.span
    prolog, rest = source.text[: body.span.start], source.text[body.span.start :]
    text = f"{prolog}({rest}\n)[. instance of node()] ! {_BASE_AND_NODE}"
    again = replace(request, text=text, deadline=Deadline())
    pairs = iter(runner.run(again, as_of, collection).stream)
    bases: dict[bytes, deque[str]] = defaultdict(deque)
    for base, node in zip(pairs, pairs, strict=True):
        assert isinstance(node, Node)
        bases[xxh3_128_digest(node.content.encode())].append(str(base))
    for item in items:
        found = isinstance(item, Node) and bases.get(xxh3_128_digest(item.content.encode()))
        yield found.popleft() if found else ""
