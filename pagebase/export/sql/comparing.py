"""Brings a table up to date by reading it, and sending only what differs.

Most rows of a repeated export are in the table already. SQLite and MySQL take several times as
long to store and index a row as to give it back.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pagebase import threads
from pagebase.arrays import NO_INTS, Ints, Mask
from pagebase.export.sql.columns import Kind, SqlColumn
from pagebase.export.sql.merge import MergeCounts
from pagebase.export.sql.names import unused
from pagebase.export.sql.server import STAGE, Server
from pagebase.views.pairing import combined_codes, repeat_numbers


def merge_by_comparing(
    server: Server,
    table: str,
    columns: Sequence[SqlColumn],
    key: Sequence[SqlColumn],
    data: pa.Table,
    *,
    prune: bool,
) -> MergeCounts | None:
    """Does what `Merge` does. Without a `key`, a row is known by all its values.

    Gives None, having changed nothing, if the database must do the comparing or a key repeats.
    """
    identity = key or columns
    # A user's own type, and JSON, may have other equal values than Arrow sees.
    if not all(column.maker for column in columns) or any(
        column.type.kind is Kind.JSON for column in identity
    ):
        return None
    if not (both := server.read_beside(table, data)):
        return None
    held, wanted, ids = both
    codes = combined_codes(_codes(held[it.name], wanted[it.name]) for it in identity)
    old, new = np.split(codes, [len(held)])
    present, copies = (np.bincount(side, minlength=len(codes)) for side in (old, new))
    if key and max(present.max(), copies.max()) > 1:
        return None

    is_added = present.take(new) <= (0 if key else repeat_numbers(new))
    added = int(is_added.sum())
    extra = len(held) - len(wanted) + added
    # Equal rows cannot be deleted singly: all go, and as many as are wanted come back.
    is_surplus = (present > copies) & prune
    gone = np.flatnonzero(is_surplus.take(old))
    changed = outdated = NO_INTS
    if others := [column.name for column in columns if column not in identity]:
        places = np.empty(len(codes), np.int64)
        places[old] = np.arange(len(old))
        kept = np.flatnonzero(~is_added)
        partners = places.take(new.take(kept))
        differs = np.zeros(len(kept), np.bool_)
        for own in threads.in_order(
            lambda name: _differ(held[name].take(partners), wanted[name].take(kept)),
            others,
            lambda: None,
        ):
            differs |= own
        changed, outdated = kept[differs], partners[differs]

    if ids is not None:
        values = wanted.select(others).take(changed)
        server.change_by_id(table, ids.take(gone), ids.take(outdated), values)
    elif len(gone) or len(changed):
        gone = gone[repeat_numbers(old.take(gone)) == 0]
        _change(server, table, columns, identity, held.take(gone), wanted.take(changed))
    if (is_loaded := is_added | is_surplus.take(new)).any():
        server.load(table, data.filter(is_loaded))
    return MergeCounts(added, len(changed), 0 if prune else extra, extra if prune else 0)


def _change(
    server: Server,
    table: str,
    columns: Sequence[SqlColumn],
    identity: Sequence[SqlColumn],
    gone: pa.Table,
    changed: pa.Table,
) -> None:
    staged = pa.concat_tables([gone, changed])
    place = unused("row_place", staged.column_names)
    staged = staged.append_column(place, pa.array(np.arange(len(staged))))
    server.make_temporary(STAGE, [*columns, SqlColumn(place, server.position_type())], staged)
    lookup = server.lookup(identity, staged, place, f"{place} >= 0")
    if len(gone):
        is_gone = f"{lookup.condition} AND s.{place} < {len(gone)}"
        server.delete(table, f"EXISTS (SELECT 1 FROM {lookup.source} WHERE {is_gone})")
    if len(changed):
        others = [column.name for column in columns if column not in identity]
        server.update(table, lookup, others, f"s.{place} >= {len(gone)}")


def _codes(held: pa.ChunkedArray, wanted: pa.ChunkedArray) -> Ints:
    """A number for each value of both, equal where the values are."""
    values = pa.chunked_array([*held.chunks, *wanted.chunks])
    if values.type == pa.float64():
        values = pc.add(values, 0.0)  # The sum has no negative zero.
    chunks = pc.dictionary_encode(values, null_encoding="encode").chunks
    return np.concatenate([chunk.indices.to_numpy() for chunk in chunks], dtype=np.int64)


def _differ(one: pa.ChunkedArray, other: pa.ChunkedArray) -> Mask:
    by_gaps = pc.xor(one.is_null(), other.is_null())
    return np.asarray(pc.coalesce(pc.not_equal(one, other), by_gaps).to_numpy())
