"""Binds the pages that a query can reach to the documents of the mirror."""

from typing import Any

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


class MirrorPages(ReachablePages):
    """The server has every page at hand, so it gets every answer at once and runs only once."""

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
        arguments = tree.Literal("string", mirror.name), tree.Literal("string", PAGES_FOLDER)
        self._all = tree.Call(Name(_DB, "open" if is_before_10 else "get"), arguments)
        if "collection" in self._computed:
            for name in ("", *(f" {name}" for name in snapshot.collections())):
                self._answer(f"collection{name}")
        if "doc" in self._computed:
            # doc() finds a page in the snapshot's collection, however else that is narrowed.
            pages = current_pages(snapshot.select, snapshot.collection)
            self._answer_urls_of(page.version for page in pages)
        if not set(mirrored).issuperset(self.versions):
            raise ServerError(
                f"the mirror holds only the collection {mirror.collection!r}: query with "
                f"--collection {mirror.collection}, or sync with the address and no collection"
            )

    def variables(self, allow_external: bool) -> dict[Name, tree.Expr]:
        """The values of those that pages.xqm declares."""
        is_read = any(self.shortcut(node) is node for node in self._program.page_references)
        text = self.catalog(allow_external) if is_read else "{}"
        catalog = tree.Literal("string", text)
        return {Name(PAGES, "catalog"): catalog, Name(PAGES, "documents"): self._documents()}

    def shortcut(self, node: Any) -> Any:
        """BaseX uses its indexes only for a path that it sees start from the database."""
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
