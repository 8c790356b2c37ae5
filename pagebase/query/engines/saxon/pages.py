"""Answers the questions about pages that a query computes.

They come to light in Saxon's log. If an answer could change the result, the query runs again.
"""

import re
from urllib.parse import unquote

from pagebase.errors import QueryError
from pagebase.query.engines.shared.pages import ReachablePages

QUESTION_IN_LOG = re.compile(r"pagebase-question \[1\]: xs:string: (\w+):(\S*)\n")

# A query that finds each URL on the page before would run once for each, so it gets them all.
_REPEATS_BEFORE_EVERY_URL = 3
_MAX_REPEATS = 500


class SaxonPages(ReachablePages):
    _repeats = 0

    def learn(self, log: str) -> bool:
        """Answers the questions in a run's log. True if the query must run again."""
        asked = {(mark, unquote(question)) for mark, question in QUESTION_IN_LOG.findall(log)}
        misled = [question for mark, question in asked if self._answer(question) or mark != "guess"]
        if not misled:
            return False
        self._repeats += 1
        if self._repeats == _REPEATS_BEFORE_EVERY_URL:
            self._knows_every_url = True
            self._answer_urls_of(self._snapshot.current().tolist())
        if self._repeats == _MAX_REPEATS:
            raise QueryError(
                f"the query keeps computing new names for pages, such as {min(misled)}: "
                "spell each URL as it is stored, as pb:link() does"
            )
        return True
