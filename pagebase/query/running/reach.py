"""Whether a query may read old versions or derived trees, or search. These are built on demand."""

from pagebase.deadline import Deadline
from pagebase.query.language.analysis.effects import function_of
from pagebase.query.language.library.functions import DERIVATION_OF
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.names import FN, PB, Name
from pagebase.store.snapshot import Snapshot

_MAY_READ_HISTORY = (Name(PB, "history"), Name(FN, "function-lookup"))
_SEARCH = Name(PB, "search")


def pages_for(query: Query, snapshot: Snapshot, deadline: Deadline) -> Snapshot:
    reads_history = _names_any(query, *_MAY_READ_HISTORY)
    snapshot = snapshot.for_query(reads_history=reads_history, check=deadline.check)
    names = {name for function, name in DERIVATION_OF.items() if _names_any(query, function)}
    if not names:
        return snapshot.with_derivations(())
    from pagebase.query.language.library.derivations import DERIVATIONS

    return snapshot.with_derivations(DERIVATIONS[name] for name in names)


def searches(query: Query) -> bool:
    return _names_any(query, _SEARCH)


def _names_any(query: Query, *functions: Name) -> bool:
    return any(
        function_of(node) in functions
        for module in (query.main, *query.libraries)
        if module.may_name(*(name.local for name in functions))
        for node in tree.walk(module)
    )
