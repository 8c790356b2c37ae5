"""Binds the pages that a query can reach to the documents of the mirror."""

import re
from typing import Any
from urllib.parse import unquote

from pagebase.errors import ServerError
from pagebase.query.engines.basex.remote import PAGES_FOLDER
from pagebase.query.engines.shared.building import temporary
from pagebase.query.engines.shared.host import PAGES
from pagebase.query.engines.shared.pages import ReachablePages, question_of
from pagebase.query.engines.shared.program import Program
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.names import Name
from pagebase.store.catalog.mirror import Mirror, current_pages
from pagebase.store.snapshot import Snapshot

_DB = "http://basex.org/modules/db"
_ASKED_WORDS = re.compile(r"pagebase-search:([\w%.~-]*);")


class MirrorPages(ReachablePages):
    """The server has every page at hand, so it gets every answer at once.

    Only a search for words that the query computes makes it run again.
    """

    def __init__(
        self,
        program: Program,
        snapshot: Snapshot,
        mirror: Mirror,
        mirrored: list[int],
        is_before_10: bool,
    ) -> None:
        super().__init__(program, snapshot)
        self._mirrored = mirrored
        self._mirrored_collection = mirror.collection
        self._stops_to_ask = False
        self.computes_searches = "search" in self._computed
        arguments = tree.Literal("string", mirror.name), tree.Literal("string", PAGES_FOLDER)
        self._all = tree.Call(Name(_DB, "open" if is_before_10 else "get"), arguments)
        if "collection" in self._computed:
            for name in ("", *(f" {name}" for name in snapshot.collections())):
                self._answer(f"collection{name}")
        if "doc" in self._computed:
            # doc() finds a page in the snapshot's collection, however else that is narrowed.
            pages = current_pages(snapshot.select, snapshot.collection)
            self._answer_urls_of(page.version for page in pages)
        self._require_mirrored()

    def learn(self, message: str, *, has_failed: bool) -> bool:
        """Answers the searches in a run's trace or error. True if the query must run again."""
        if not self.computes_searches:
            return False
        asked = {f"search {unquote(words)}" for words in _ASKED_WORDS.findall(message)}
        new = asked.difference(self._answers)
        for question in new:
            self._answer(question)
        self._require_mirrored()
        # A run that fails loses its trace, and may have failed for want of an answer.
        self._stops_to_ask = has_failed and not new and not self._stops_to_ask
        return bool(new) or self._stops_to_ask

    def _require_mirrored(self) -> None:
        if not set(self._mirrored).issuperset(self.versions):
            name = self._mirrored_collection
            raise ServerError(
                f"the mirror holds only the collection {name!r}: query with "
                f"--collection {name}, or sync with the address and no collection"
            )

    def variables(self, allow_external: bool) -> dict[Name, tree.Expr]:
        """The values of those that pages.xqm declares."""
        is_read = any(self.shortcut(node) is node for node in self._program.page_references)
        settings = {"stops-to-ask": self._stops_to_ask}
        text = self.catalog(allow_external, settings) if is_read else "{}"
        catalog = tree.Literal("string", text)
        return {Name(PAGES, "catalog"): catalog, Name(PAGES, "documents"): self._documents()}

    def shortcut(self, node: Any) -> Any:
        """BaseX uses its indexes only for a path that it sees start from the database."""
        is_about_layout = isinstance(node, tree.Call) and node.name == Name(PAGES, "styled-away")
        if is_about_layout and not self._snapshot.has_layouts:
            return tree.Sequence(())
        is_collection = isinstance(node, tree.Call) and node.name == Name(PAGES, "collection")
        if is_collection and (question := question_of(node)):
            return self._all if self._answers.get(question) == self._mirrored else node
        return node

    def _documents(self) -> tree.Expr:
        if (versions := self.versions) == self._mirrored:
            return self._all
        position = {version: place for place, version in enumerate(self._mirrored, start=1)}
        text = tree.Literal("string", " ".join(str(position[version]) for version in versions))
        pages, place = temporary("pages"), temporary("place")
        clauses = (
            tree.Let(pages, self._all),
            tree.For(place, tree.Call(Name(names.FN, "tokenize"), (text,))),
        )
        number = tree.Call(Name(names.XS, "integer"), (tree.Variable(place),))
        return tree.Flwor(clauses, tree.Filter(tree.Variable(pages), number))
