"""The method that learns a query from examples."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pagebase.database.base import Base

if TYPE_CHECKING:
    from pagebase.learn.fields import Rule
    from pagebase.learn.fields.examples import Examples


class Learning(Base):
    def learn(
        self, examples: Examples, *, collection: str | None = None, list: bool = False
    ) -> Rule:
        """Writes the query that gives the examples' values, and their like on other pages.

        `examples` is a CSV or JSON file, or mappings, each with a page's `url` and a value for
        each field: a text, a list of texts, or a `Mark`. Two examples for one page, or `list`,
        ask for a row from each record of a list, and not from each page.
        """
        from pagebase.learn.fields.examples import read_examples
        from pagebase.learn.fields.learner import learn_from

        runner, given = self._get_runner(), read_examples(examples)
        return runner.reading(
            lambda snapshot: learn_from(runner, snapshot, given, is_list=list), None, collection
        )
