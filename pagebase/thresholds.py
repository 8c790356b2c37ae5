"""Marks the constants that only choose between ways to one answer.

    _MOST_HOPS: Threshold = 24

Small pages would see only one side of each, so the generated-query test finds them by this mark and
gives them tiny values.
"""

from typing import Annotated, TypeAlias

Threshold: TypeAlias = Annotated[int, "items"]
RowThreshold: TypeAlias = Annotated[int, "rows of the index"]
