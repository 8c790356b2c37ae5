"""The runs of pages of fallback.py, on workers in place of threads."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial

import numpy as np

from pagebase.arrays import Ints
from pagebase.deadline import Deadline
from pagebase.errors import QueryError, QueryTimeoutError
from pagebase.query.engines.columns.values.forest import Forest
from pagebase.query.engines.saxon.engine import Saxon
from pagebase.query.language.prepare import Query
from pagebase.query.running.cluster.excerpt import Excerpt, Questions, columns_read_by
from pagebase.query.running.cluster.session import ClusterSession
from pagebase.rows.items import Item, Value
from pagebase.store.catalog.schema import CURRENT
from pagebase.store.snapshot import Snapshot


def results(
    session: ClusterSession,
    query: Query,
    variables: Mapping[str, Value],
    snapshot: Snapshot,
    runs: Sequence[Ints],
) -> Iterator[tuple[Ints, list[Item] | QueryError]]:
    """Each run of versions, with the query's outcome on it."""
    forest = Forest(snapshot)
    columns = {"url", *columns_read_by([query.main, *query.libraries])}

    def answered(excerpt: Excerpt, questions: Questions) -> Excerpt:
        return excerpt.answered(questions, snapshot.only(excerpt.versions))

    def excerpt_of(versions: Ints) -> Excerpt:
        numbers = np.unique(forest.segment_numbers(forest.documents(versions)))
        excerpt = Excerpt(forest.only(numbers), versions, snapshot.has_layouts)
        excerpt = excerpt.with_columns(columns, snapshot)
        return answered(excerpt, Questions({}, set(), {(CURRENT, None)}))

    return session.in_order(partial(_work, query, dict(variables)), map(excerpt_of, runs), answered)


def _work(
    query: Query, variables: Mapping[str, Value], excerpt: Excerpt, deadline: Deadline
) -> list[Item] | QueryError:
    # One that lived on would keep these pages, and take them for another database's.
    with closing(Saxon()) as saxon:
        try:
            return saxon.run(query, excerpt, variables, deadline)
        except QueryTimeoutError:
            raise
        except QueryError as error:
            return error
