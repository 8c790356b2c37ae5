"""The outcome of a match."""

from collections.abc import Mapping

from pagebase.rows.result import Result
from pagebase.rows.spool import Items


class Matched(Result):
    """`key` tells the rows apart, `counted` is what the checks see of them, and `changed_ids` is
    what the catalog must store for the entities to keep their ids."""

    def __init__(
        self,
        items: Items,
        plan: str,
        key: tuple[str, ...],
        counted: Items,
        changed_ids: Mapping[int, int],
    ) -> None:
        super().__init__(items, plan)
        self.key, self.counted, self.changed_ids = key, counted, changed_ids
