"""Writes the commands to copy. Text from pages stays text, in the shell and in the terminal."""

import re
import shlex
from datetime import datetime

from pagebase import times

_LONGEST_QUERY = 1500
# What a terminal obeys or hides. No name has these, so they stand in strings, as references may.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u00ad\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069]")


class Commands:
    """For the pages that were described. `database` is the path as the user gave it."""

    def __init__(self, database: str, collection: str | None, as_of: datetime | None) -> None:
        self._database = f"./{database}" if database.startswith("-") else database
        self._collection = ["--collection", collection] if collection else []
        self._as_of = ["--as-of", times.iso_text(as_of)] if as_of else []

    def describe(self) -> str:
        return self._command("describe", *self._collection, *self._as_of)

    def extract(self, vocabulary: str) -> str:
        return self._command("extract", vocabulary, *self._collection, *self._as_of)

    def records(self, url: str, region: int) -> str:
        return self._command("records", url, "--region", str(region), *self._collection)

    def query(self, text: str) -> str:
        """On one line. The query names its collection itself."""
        line = re.sub(r"\n *", " ", text)
        return self._command(
            "query", _UNPRINTABLE.sub(lambda found: f"&#{ord(found[0])};", line), *self._as_of
        )

    def kind_query(self, number: int, text: str) -> str:
        """A long query comes through a pipe, since a command's length is limited."""
        if len(text) <= _LONGEST_QUERY:
            return self.query(text)
        reader = self._command("query", "-f", "-", *self._as_of)
        return f"{self.describe()} --kind {number} --query | {reader}"

    def _command(self, name: str, *arguments: str) -> str:
        return shlex.join(["pagebase", name, self._database, *arguments])
