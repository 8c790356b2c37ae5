"""Asks BaseX and elementpath about a query on which the default engine and Saxon differ.

Only string values are compared, so a difference of types alone has each agree with both.
"""

import os
import re
import signal
from contextlib import ExitStack, contextmanager
from itertools import count
from unittest.mock import patch

from elementpath import DocumentNode, ElementNode, ElementPathError, XPathContext, get_node_tree
from elementpath.xpath31 import XPath31Parser
from elementpath.xpath_tokens import XPathArray, XPathMap
from lxml import etree

from benchmarks.basex import serving
from benchmarks.measuring import BenchmarkError
from pagebase.errors import QueryError, QueryTimeoutError, ServerError, UsageError
from pagebase.query.engines.basex.address import PASSWORD_VARIABLE
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax.names import FN, PREDECLARED
from pagebase.query.language.syntax.printer import print_module
from pagebase.rows.items import Node, atomic_text, members

_SECONDS = 20
_LONGEST_QUOTE = 160
_FIXED_PROLOG = re.compile(r"\A(?:(?:xquery version|declare namespace) .*;\n)*")
_PAGES = "collection() ! [pb:url(.), .]"


class NoOpinion(Exception):
    pass


class ThirdOpinions(ExitStack):
    """On one database. The server starts at the first question, with its files in `home`."""

    def __init__(self, db, home):
        super().__init__()
        self._db = db
        self._home = home
        self._is_mirrored = False

    def on(self, query, variables, options, answers):
        """A line for each. `answers` has each engine's items, or None for its error."""
        lines = []
        for name, ask in ("basex", self._ask_basex), ("elementpath", self._ask_elementpath):
            try:
                answer = ask(query, variables, options)
            except NoOpinion as reason:
                lines.append(f"{name} has no opinion: {reason}")
                continue
            quote = "an error" if answer is None else f"{len(answer)} items: {answer}"
            lines.append(f"{name} {_side(answer, answers)}: {quote[:_LONGEST_QUOTE]}")
        return lines

    def _ask_basex(self, query, variables, options):
        try:
            self._mirror()
            options = {"variables": variables, "timeout": _SECONDS, **options}
            return _rough(self._db.query(query, engine="basex", **options).items)
        except (BenchmarkError, QueryTimeoutError, ServerError, UsageError) as error:
            raise NoOpinion(error) from None
        except QueryError as error:
            if "--engine basex" in error.message:
                raise NoOpinion(error.message) from None
            return None

    def _mirror(self):
        if not self._is_mirrored:
            self._home.mkdir(exist_ok=True)
            address, _ = self.enter_context(serving(self._home))
            self.enter_context(patch.dict(os.environ, {PASSWORD_VARIABLE: address.password}))
            self._db.sync(str(address))
            self._is_mirrored = True

    def _ask_elementpath(self, query, _variables, options):
        try:
            with _time_limit():
                expression, context = _as_xpath(query), self._context(options)
                return [_rough_item(item, expression) for item in expression.select(context)]
        except ElementPathError as error:
            if "XPST" in (error.code or "XPST"):
                raise NoOpinion(f"this is beyond its XPath: {error.message}") from None
            return None
        except NoOpinion:
            raise
        except Exception as error:
            raise NoOpinion(f"it crashed with {error!r}") from None

    def _context(self, options):
        def ask(query):
            return self._db.query(query, engine="saxon", **options).items

        documents, positions = {}, count(1)
        for url, page in ask(_PAGES):
            documents[url] = get_node_tree(etree.fromstring(page.content).getroottree(), uri=url)
            # It sorts nodes by this number, which would start again in each document.
            for node in list(documents[url].iter()):
                node.position = next(positions)
        collections = {}
        for name in ("pages", "feeds"):
            try:
                urls = ask(f"collection('{name}') ! pb:url(.)")
            except QueryError:
                continue
            collections[name] = [documents[url] for url in urls if url in documents]
        return XPathContext(
            item=False,
            documents=documents,
            collections=collections,
            default_collection=list(documents.values()),
        )


def _as_xpath(query):
    """The prepared query, in which each path starts from collection()."""
    try:
        text = print_module(prepare(query).main).text
    except QueryError as error:
        raise NoOpinion(error.message) from None
    body = _FIXED_PROLOG.sub("", text).replace("::Q{}", "::").replace(f"Q{{{FN}}}", "")
    if "&" in body:
        raise NoOpinion("XPath has no character references")
    return XPath31Parser({prefix: uri for prefix, uri in PREDECLARED.items() if prefix}).parse(body)


@contextmanager
def _time_limit():
    def give_up(*_):
        raise NoOpinion("it is too slow")

    previous = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _side(answer, answers):
    def in_any_order(items):
        return items and sorted(map(repr, items))

    for form, but in (lambda items: items, ""), (in_any_order, " but for the order"):
        allies = [name for name, other in answers.items() if form(_rough(other)) == form(answer)]
        if allies:
            return f"agrees with {' and '.join(allies)}{but}"
    return "agrees with neither"


def _rough(answer):
    """String values, which all four spell alike. None for an error."""
    return None if answer is None else list(map(_rough_value, answer))


def _rough_value(item):
    if isinstance(item, dict):
        return {atomic_text(key): _rough(members(value)) for key, value in item.items()}
    if isinstance(item, list):
        return [_rough(members(member)) for member in item]
    return item.text if isinstance(item, Node) else atomic_text(item)


def _rough_item(item, expression):
    """The same for an item of elementpath's."""

    def sequence(value):
        items = value if isinstance(value, list) else [value]
        return [_rough_item(each, expression) for each in items]

    if isinstance(item, XPathMap):
        return {expression.string_value(key): sequence(value) for key, value in item.items()}
    if isinstance(item, XPathArray):
        return list(map(sequence, item.items()))
    if isinstance(item, DocumentNode | ElementNode):
        return item.value.xpath("string()")  # Its own puts mixed content out of order.
    return expression.string_value(item)
