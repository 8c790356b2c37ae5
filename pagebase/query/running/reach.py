"""Tells a snapshot whether a query may read old versions, which are indexed only on demand."""

from pagebase.deadline import Deadline
from pagebase.query.language.analysis.effects import function_of
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, PB, Name
from pagebase.store.snapshot import Snapshot

_MAY_READ_HISTORY = (Name(PB, "history"), Name(FN, "function-lookup"))


def pages_for(query: Query, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
    reads_history = any(
        function_of(node) in _MAY_READ_HISTORY
        for module in (query.main, *query.libraries)
        if module.may_name(*(name.local for name in _MAY_READ_HISTORY))
        for node in tree.walk(module)
    )
    return snapshot.for_query(reads_history=reads_history, check=deadline.check)
