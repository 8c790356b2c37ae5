"""Stored pages, as the screens show them."""

import json
from collections import Counter

from lxml import etree

from pagebase.database import BaseDatabase
from pagebase.database.browsing import Listing, Names, PageDetails
from pagebase.database.page_changes import Change
from pagebase.errors import OutputError
from pagebase.web.settings import SHOWN_PAGE_DEPTH


def search(
    database: BaseDatabase, words: str, collection: str | None, offset: int, limit: int
) -> Listing:
    return database.browse().search(words, collection, offset, limit)


def names(database: BaseDatabase, collection: str | None) -> Names:
    return database.browse().names(collection)


def describe(database: BaseDatabase, version: int) -> PageDetails:
    return database.browse().describe(version)


def changes(database: BaseDatabase, version: int) -> list[Change]:
    return database.browse().changes(version)


def original(database: BaseDatabase, version: int) -> bytes:
    return database.browse().original(version)


def text_at(database: BaseDatabase, version: int, path: str) -> str:
    return database.browse().text_at(version, path)


def nodes(database: BaseDatabase, version: int) -> bytes:
    """JSON, which is made here because the server's own process would stall on a large page."""
    root = database.browse().tree(version)
    found: list[dict[str, object]] = []
    # For each open element: its index, and how many children of each name it has had.
    parents: list[tuple[int | None, Counter[str]]] = [(None, Counter())]
    for event, node in etree.iterwalk(root, events=("start", "end", "comment", "pi")):
        text = node.tail
        if event == "start":
            if len(parents) > SHOWN_PAGE_DEPTH:
                raise OutputError(
                    f"this page nests deeper than the {SHOWN_PAGE_DEPTH} levels that the workbench "
                    "shows; query it instead"
                )
            (parent, seen), name, text = parents[-1], node.tag.rpartition("}")[2], node.text
            seen[name] += 1
            parents.append((len(found), Counter()))
            attributes = {key.rpartition("}")[2]: value for key, value in node.items()}
            found.append(
                {"parent": parent, "name": name, "position": seen[name], "attributes": attributes}
            )
        elif event == "end":
            parents.pop()
        if text:
            found.append({"parent": parents[-1][0], "text": text})
    return json.dumps(found).encode()
