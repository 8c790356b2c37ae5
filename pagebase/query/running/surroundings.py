"""What a result's nodes left behind in their pages: the base of their links, and their styles."""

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
_BASE = f"{_FN}string(Q{{{PB}}}base-uri(.))"
_STYLED_AWAY = (
    f"{_FN}string-join((self::*, *[.. instance of document-node()])[1]/descendant::*"
    f" ! (if (Q{{{PB}}}styled-away(.)) then 'x' else ' '))"
)


def surroundings_of(
    items: Iterable[Item],
    request: Request,
    runner: Runner,
    as_of: datetime | None,
    collection: str | None,
) -> Iterator[tuple[str, str]]:
    """For each of some items that the request gave. The base is empty if it is in no stored page.

    The second text has an `x` at the place of each descendant that the style sheets hid.
    """
    is_styled = runner.reading(lambda snapshot: snapshot.has_layouts)
    styled_away = _STYLED_AWAY if is_styled else "''"
    source = source_of(request.text, request.file)
    body = parse(source).body
    assert body and body.span
    prolog, rest = source.text[: body.span.start], source.text[body.span.start :]
    text = f"{prolog}({rest}\n)[. instance of node()] ! ({_BASE}, {styled_away}, .)"
    again = replace(request, text=text, deadline=Deadline())
    answers = iter(runner.run(again, as_of, collection).stream)
    known: dict[bytes, deque[tuple[str, str]]] = defaultdict(deque)
    for base, marks, node in zip(answers, answers, answers, strict=True):
        assert isinstance(node, Node)
        known[xxh3_128_digest(node.content.encode())].append((str(base), str(marks)))
    for item in items:
        found = isinstance(item, Node) and known.get(xxh3_128_digest(item.content.encode()))
        yield found.popleft() if found else ("", "")
