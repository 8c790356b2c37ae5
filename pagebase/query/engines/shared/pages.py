"""Finds the pages that a query can reach, and describes them for pages.xqm.

A query asks questions: "collection", "collection NAME", "history", "history NAME",
"search WORDS" or "doc URL". Those written as literals are answered before it runs. Each engine has
its own way with the rest.
"""

import json
from collections.abc import Iterable, Mapping

from pagebase.errors import NotFoundError
from pagebase.query.engines.shared.host import function_behind
from pagebase.query.engines.shared.program import Program
from pagebase.query.language.library.functions import DERIVATION_OF
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import FunctionUse
from pagebase.store.catalog.layouts import HIDDEN, Hidden
from pagebase.store.snapshot import PageReader


def question_of(use: FunctionUse) -> str | None:
    """What a use of a function of pages.xqm asks, if that is known before the query runs."""
    match function_behind(use).finds, use:
        case "doc", tree.Call(arguments=(tree.Literal("string", url),)):
            return f"doc {url.partition('#')[0]}"
        case str(kind), tree.Call(arguments=(tree.Literal("string", name),)):
            return f"{kind} {name}"
        case kind, tree.Call(arguments=(tree.Sequence(()),)):
            return kind
    return None


class ReachablePages:
    def __init__(self, program: Program, snapshot: PageReader) -> None:
        self._program = program
        self._snapshot = snapshot
        # The versions, or the reason why there are none.
        self._answers: dict[str, list[int] | str] = {}
        self._knows_every_url = False
        self._derivations = sorted(
            {DERIVATION_OF[use.name] for use in program.references if use.name in DERIVATION_OF}
        )
        self._computed: set[str | None] = set()
        """The kinds of question whose names the query computes."""
        for use in program.page_references:
            if (question := question_of(use)) is None:
                self._computed.add(function_behind(use).finds)
            else:
                self._answer(question)
        if "doc" in self._computed:
            self._answer_urls_of(self.versions)

    @property
    def versions(self) -> list[int]:
        return sorted({v for a in self._answers.values() if isinstance(a, list) for v in a})

    def _answer(self, question: str) -> bool:
        """True if the answer is some pages."""
        if question not in self._answers:
            try:
                self._answers[question] = self._versions_for(question)
            except NotFoundError as error:
                self._answers[question] = str(error)
        return isinstance(self._answers[question], list)

    def _versions_for(self, question: str) -> list[int]:
        kind, named, name = question.partition(" ")
        if kind == "doc":
            version = self._snapshot.find(name)
            if version is None:
                raise NotFoundError(
                    f"no stored page has the URL {name}: add it, or fetch it with --allow-external"
                )
            return [version]
        if kind == "search":
            return [int(version) for version in self._snapshot.search(name)]
        pages = self._snapshot.history if kind == "history" else self._snapshot.current
        versions: list[int] = pages(name if named else None).tolist()
        return versions

    def _answer_urls_of(self, versions: Iterable[int]) -> None:
        for url in self._snapshot.urls(list(versions)):
            self._answer(f"doc {url}")

    def catalog(self, allow_external: bool, settings: Mapping[str, object] | None = None) -> str:
        versions = self.versions
        position = {version: index for index, version in enumerate(versions, start=1)}
        answers = {
            question: [position[version] for version in answer] if type(answer) is list else answer
            for question, answer in self._answers.items()
        }
        catalog = {
            "answers": answers,
            "urls": self._snapshot.urls(versions),
            "external": allow_external,
            "knows-every-url": self._knows_every_url,
            "base": self._program.base_uri,
            **(settings or {}),
            "derived": [
                [name, [xml.decode() for xml in self._snapshot.derived_trees(name, versions)]]
                for name in (self._derivations if versions else ())
            ],
        }
        columns = {function_behind(use).reads for use in self._program.page_references}
        for name, times in ("fetched", self._snapshot.fetched), ("checked", self._snapshot.checked):
            if name in columns:
                catalog[name] = [time.isoformat() for time in times(versions)]
        if HIDDEN in columns and self._snapshot.has_layouts:
            catalog["hidden"] = list(map(_ways_of_hiding, self._snapshot.hidden(versions)))
        return json.dumps(catalog)


def _ways_of_hiding(hidden: Hidden | None) -> dict[int, str] | None:
    lists = hidden._asdict() if hidden else {}
    return {place + 1: way for way, places in lists.items() for place in places} or None
