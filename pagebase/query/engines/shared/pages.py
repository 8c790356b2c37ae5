"""Finds the pages that a query can reach, and describes them for pages.xqm.

A query asks questions: "collection", "collection NAME", "history", "history NAME" or "doc URL".
Those written as literals are answered before it runs. Any other comes to light in Saxon's log,
and if its answer could change the result, the query runs again.
"""

import json
import re
from collections.abc import Iterable
from urllib.parse import unquote

from pagebase.errors import NotFoundError, QueryError
from pagebase.query.engines.shared.host import PAGES
from pagebase.query.engines.shared.program import Program
from pagebase.query.language.syntax import tree
from pagebase.store.snapshot import PageReader

QUESTION_IN_LOG = re.compile(r"pagebase-question \[1\]: xs:string: (\w+):(\S*)\n")

_KIND_OF_QUESTION = {
    "collection": "collection",
    "uri-collection": "collection",
    "history": "history",
    "doc": "doc",
    "doc-available": "doc",
}
# A query that finds each URL on the page before would run once for each, so it gets them all.
_REPEATS_BEFORE_EVERY_URL = 3
_MAX_REPEATS = 500


class Reach:
    def __init__(self, program: Program, snapshot: PageReader) -> None:
        self._snapshot = snapshot
        # The versions, or the reason why there are none.
        self._answers: dict[str, list[int] | str] = {}
        self._repeats = 0
        computes_urls = False
        for node in program.references:
            if node.name.uri == PAGES and (kind := _KIND_OF_QUESTION.get(node.name.local)):
                match node:
                    case tree.Call(arguments=(tree.Literal("string", text),)):
                        self._answer(f"{kind} {text.partition('#')[0] if kind == 'doc' else text}")
                    case tree.Call(arguments=(tree.Sequence(()),)):
                        self._answer(kind)
                    case _:
                        computes_urls |= kind == "doc"
        if computes_urls:
            self._answer_urls_of(self.versions)

    @property
    def versions(self) -> list[int]:
        return sorted({v for a in self._answers.values() if isinstance(a, list) for v in a})

    def learn(self, log: str) -> bool:
        """Answers the questions in a run's log. True if the query must run again."""
        asked = {(mark, unquote(question)) for mark, question in QUESTION_IN_LOG.findall(log)}
        misled = [question for mark, question in asked if self._answer(question) or mark != "guess"]
        if not misled:
            return False
        self._repeats += 1
        if self._repeats == _REPEATS_BEFORE_EVERY_URL:
            self._answer_urls_of(self._snapshot.current().tolist())
        if self._repeats == _MAX_REPEATS:
            raise QueryError(
                f"the query keeps computing new names for pages, such as {min(misled)}: "
                "spell each URL as it is stored, as pb:link() does"
            )
        return True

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
        pages = self._snapshot.history if kind == "history" else self._snapshot.current
        versions: list[int] = pages(name if named else None).tolist()
        return versions

    def _answer_urls_of(self, versions: Iterable[int]) -> None:
        for url in self._snapshot.urls(list(versions)):
            self._answer(f"doc {url}")

    def catalog(self, program: Program, allow_external: bool) -> str:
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
            "knows-every-url": self._repeats >= _REPEATS_BEFORE_EVERY_URL,
            "base": program.base_uri,
        }
        called = {node.name.local for node in program.references if node.name.uri == PAGES}
        for name, times in ("fetched", self._snapshot.fetched), ("checked", self._snapshot.checked):
            if name in called:
                catalog[name] = [time.isoformat() for time in times(versions)]
        return json.dumps(catalog)
