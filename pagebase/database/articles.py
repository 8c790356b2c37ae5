"""The method that extracts articles."""

from pagebase import times
from pagebase.database.base import Base
from pagebase.deadline import Deadline
from pagebase.rows.result import Result
from pagebase.times import Time

_NONE_FOUND = (
    "No HTML page has text to read. Pages that scripts fill in need `pagebase crawl --render`."
)


class Articles(Base):
    def articles(self, *, collection: str | None = None, as_of: Time | None = None) -> Result:
        """A row of url, title, date, author and body for each HTML page that has text to read.

        What each page gives is kept, so a second call has only new pages to work on.
        """
        with self._store.snapshot(as_of=times.latest(as_of), collection=collection) as snapshot:
            rows = self._read_articles(collection, snapshot, Deadline())
            return Result(rows, hint=lambda: _NONE_FOUND)
