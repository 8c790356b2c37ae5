"""The methods that get data out of pages without a hand-written query."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pagebase import times
from pagebase.database.base import Base, Location
from pagebase.deadline import Deadline
from pagebase.errors import UsageError
from pagebase.rows.result import Result
from pagebase.times import Time

if TYPE_CHECKING:
    from pagebase.learn.fields import Rule
    from pagebase.learn.fields.examples import Examples
    from pagebase.learn.records import Records

_NONE_FOUND = (
    "No HTML page has text to read. Pages that scripts fill in need `pagebase crawl --render`."
)
_NO_THING = (
    "No page is about one such thing. For a page that lists several, use `pagebase records "
    "--vocabulary`. Pages that scripts fill in need `pagebase crawl --render`."
)


class ExtractionMethods(Base):
    def learn(
        self,
        examples: Examples,
        *,
        collection: str | None = None,
        list: bool = False,
        typed: bool = False,
        types: Mapping[str, str] | None = None,
    ) -> Rule:
        """Writes the query that gives the examples' values, and their like on other pages.

        `examples` is a CSV or JSON file, or mappings, each with a page's `url` and a value for
        each field: a text, a list of texts, a `Mark`, or False if the page has none. An example
        with a true `no_row` is a page or a record that should give no row. Two examples for one
        page, or `list`, ask for a row from each record of a list, and not from each page.

        Columns are text. `types` makes the named ones "number" or "date", and `typed` infers the
        types of the rest.
        """
        from pagebase.learn.fields.examples import read_examples
        from pagebase.learn.fields.learner import learn_from

        runner, given = self._get_runner(), read_examples(examples)
        return runner.reading(
            lambda it: learn_from(
                runner, it, given, is_list=list, typed=typed, types=types, tracks_losses=True
            ),
            collection=collection,
        )

    def records(
        self,
        url: Location,
        *,
        region: int | None = None,
        vocabulary: Location | None = None,
        collection: str | None = None,
    ) -> Records:
        """Writes a query for the main list of a stored page, and for the pages like it.

        `region` picks another of the page's blocks by its number in `Records.regions`.
        `vocabulary` is a file of concepts, or the name of a shipped one, such as "products".
        """
        from pagebase.learn.extract.calling import vocabulary_of
        from pagebase.learn.records import find_records

        concepts = None
        if vocabulary is not None:
            concepts = vocabulary_of(vocabulary, self._confinement).list_columns
        runner = self._get_runner()
        return runner.reading(
            lambda snapshot: find_records(runner, snapshot, os.fspath(url), region, concepts),
            collection=collection,
        )

    def extract(
        self,
        vocabulary: Location,
        *,
        collection: str | None = None,
        as_of: Time | None = None,
        explain: bool = False,
        save: str | None = None,
    ) -> Result:
        """A row for each page that is about one thing of the vocabulary, with no examples.

        `vocabulary` is "products", "recipes", "jobs", "events", or a TOML file or its text.
        `explain` gives a row of url, column, value and source for each value instead.
        `save` keeps the rows as a view of that name, with the key `url`.
        What each page gives is kept, so a second call has only new pages to work on.
        """
        from pagebase.learn.extract.calling import call_for, vocabulary_of
        from pagebase.learn.extract.rows import read_things

        concepts, runner = vocabulary_of(vocabulary, self._confinement), self._get_runner()
        if save is not None:
            from pagebase.views.library import saving

            if as_of is not None:
                raise UsageError("a view reads the current pages; give --save or --as-of, not both")
            saving.check_name(save)
        rows = runner.reading(
            lambda it: read_things(concepts, collection, runner, it, Deadline(), explain=explain),
            times.latest(as_of),
            collection,
        )
        if save is not None:
            saving.save(runner, save, call_for(concepts, collection) + "\n", None, key=("url",))
        names = ("column", "value", "source") if explain else [it.name for it in concepts.columns]
        return Result(rows, hint=lambda: _NO_THING, columns=("url", *names))

    def articles(
        self, *, collection: str | None = None, as_of: Time | None = None, markdown: bool = False
    ) -> Result:
        """A row of url, title, date, author and body for each HTML page that has text to read.

        An article in several pages is one row. With `markdown`, the body is Markdown.
        What each page gives is kept, so a second call has only new pages to work on.
        """
        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            rows = self._read_articles(collection, snapshot, Deadline(), markdown)
            columns = ("url", "title", "date", "author", "body")
            return Result(rows, hint=lambda: _NONE_FOUND, columns=columns)
