"""Exports rows to a table, in one transaction."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from sqlalchemy.exc import IntegrityError, SQLAlchemyError

from pagebase.errors import OutputError, UsageError
from pagebase.export.exported import Exported
from pagebase.export.guard import Appends, TableGuard
from pagebase.export.sql.address import PASSWORD_VARIABLE, SqlAddress
from pagebase.export.sql.columns import SqlColumn
from pagebase.export.sql.comparing import merge_by_comparing
from pagebase.export.sql.merge import Merge, MergeCounts, distinct_count, identities
from pagebase.export.sql.mysql import Mysql
from pagebase.export.sql.names import unused
from pagebase.export.sql.plan import RUN_MAKER, Plan, Planner, values_of
from pagebase.export.sql.postgresql import Postgresql
from pagebase.export.sql.server import STAGE, Server
from pagebase.export.sql.sqlite import Sqlite
from pagebase.export.sql.values import Values
from pagebase.export.targets import RUN_TIME
from pagebase.rows.formats.options import Origin
from pagebase.rows.items import from_python
from pagebase.rows.spool import Items

_SERVERS: dict[str, type[Server]] = {"sqlite": Sqlite, "postgresql": Postgresql, "mysql": Mysql}


def export_table(
    rows: Items,
    origin: Origin,
    address: SqlAddress,
    name: str,
    append: bool,
    prune: bool,
    guard: TableGuard | None = None,
) -> Exported:
    key = [] if append else list(origin.key)
    values = values_of(rows, key)
    run_time = unused(RUN_TIME, values) if append else None
    if run_time:
        values = {run_time: _repeated(origin, len(rows)), **values}

    with _connected(address) as server:
        table = server.table_name(name)
        server.begin(table)
        existing = server.columns(table)
        if not append and any(column.maker == RUN_MAKER for column in existing):
            raise UsageError(
                f"the table {table} holds a series of runs; give --append, or another --table"
            )
        notes: list[str] = []
        counts: MergeCounts | None
        if not rows:
            counts = MergeCounts()
            if existing and not append:
                counts = _without_rows(server, table, prune, guard)
        if rows or (values and not existing):
            plan = Planner(server, table, existing, origin).plan(values, key, run_time)
            notes = plan.notes
            if not existing:
                _refuse_repeats(plan, key)
                server.create(table, list(plan.columns.values()), plan.new_key, plan.data())
                counts = MergeCounts(added=len(rows))
            elif run_time:
                counts = _append(server, table, plan, run_time, guard.appends if guard else None)
            else:
                counts = _upsert(server, table, plan, key, prune, guard)
        elif not existing:
            notes = ["no table was made, since a view without rows has no columns"]
        server.commit()
    if counts is None:
        return Exported(address.shown, len(rows), table, repeated=True)
    if guard and append:
        guard.appends.record()
    elif guard:
        guard.record(counts.added, counts.kept, counts.removed)
    return Exported(address.shown, len(rows), table, *counts, notes=tuple(notes))


def _repeated(origin: Origin, count: int) -> Values:
    moment = pa.scalar(origin.time, pa.timestamp("us", "UTC"))
    return Values(pa.repeat(moment, count), lambda: [from_python(origin.time)] * count)


def _without_rows(server: Server, table: str, prune: bool, guard: TableGuard | None) -> MergeCounts:
    rows = server.count(table)
    if not prune:
        return MergeCounts(kept=rows)
    if guard and not guard.is_checked:
        guard.check_rows(table, rows, rows)
    return MergeCounts(removed=server.delete(table, "1 = 1"))


def _refuse_repeats(plan: Plan, key: list[str]) -> None:
    keys = pa.table([plan.arrays[name] for name in key], names=key)
    if key and distinct_count(keys) < keys.num_rows:
        [(repeated, count)] = Counter(identities(keys)).most_common(1)
        shown = ", ".join(
            f"{n} = {'null' if v is None else repr(v[:200])}"
            for n, v in zip(key, repeated, strict=True)
        )
        raise OutputError(
            f"{count:,} rows have the key {shown}, and a table would keep only one of them; save "
            "the view with a --key that tells them apart, or with none"
        )


def _append(
    server: Server, table: str, plan: Plan, run_time: str, appends: Appends | None
) -> MergeCounts | None:
    """None, if the table has this run."""
    data, column = plan.data(), plan.columns[run_time]
    if column not in plan.changes.added:
        server.make_temporary(STAGE, [column], data.select([column.name]).slice(0, 1))
        both = f"{STAGE} AS s {server.join} {server.quote(table)} AS t"
        found = server.run(f"SELECT 1 FROM {both} WHERE {server.same(column)} LIMIT 1").all()
        if appends.is_repeat(has_time=bool(found)) if appends else found:
            return None
    try:
        with server.altered(table, plan.changes, plan.notes) as working:
            server.load(working, data)
    except (IntegrityError, server.engine.dialect.loaded_dbapi.IntegrityError) as error:
        error.add_note(f"a series repeats its keys, so a unique one must include {column.name}")
        raise
    return MergeCounts(added=data.num_rows)


def _upsert(
    server: Server, table: str, plan: Plan, key: list[str], prune: bool, guard: TableGuard | None
) -> MergeCounts:
    data, columns = plan.data(), list(plan.columns.values())
    identity = [plan.columns[name] for name in key] or _telling_columns(plan, data)
    merge = Merge(server, columns, identity, is_keyed=bool(key))

    def merged(working: str) -> MergeCounts:
        # Reading the table pays only if it is not much larger than the rows.
        if (key or identity == columns) and server.count(working) <= 2 * data.num_rows:
            own = identity if key else []
            if counts := merge_by_comparing(server, working, columns, own, data, prune=prune):
                return counts
        _refuse_repeats(plan, key)
        return merge.into(working, merge.stage(data), data.num_rows, prune=prune)

    with server.altered(table, plan.changes, plan.notes) as working:
        if not guard or guard.is_checked:
            return merged(working)
        rows, values = server.value_counts(working, data.column_names)
        counts = merged(working)
        guard.check_rows(table, rows, counts.removed)
        guard.check_values(table, values, server.value_counts(working, data.column_names)[1])
        return counts


def _telling_columns(plan: Plan, data: pa.Table) -> list[SqlColumn]:
    """What a row without a key is known by. A new column alone does not make it a new row."""
    columns = list(plan.columns.values())
    old = [column for column in columns if column not in plan.changes.added]
    if old and old != columns:
        if distinct_count(data.select([column.name for column in old])) == distinct_count(data):
            return old
    return columns


@contextmanager
def _connected(address: SqlAddress) -> Iterator[Server]:
    """The one place where a database's errors become ours."""
    try:
        server = _SERVERS[address.url.get_backend_name()](address.url)
    except (SQLAlchemyError, ValueError) as error:
        raise UsageError(_failure(address, error, "check the options in the URL")) from None
    is_open = False
    try:
        with server.connected():
            is_open = True
            yield server
    except (SQLAlchemyError, server.engine.dialect.loaded_dbapi.Error) as error:
        if not is_open:
            advice = f"check the URL and the password, which may be given in {PASSWORD_VARIABLE}"
        elif server.is_committing:
            advice = "the table has either all of this export or none of it"
        else:
            advice = "; ".join([*getattr(error, "__notes__", ()), "the table is as it was"])
        raise OutputError(_failure(address, error, advice)) from None
    except (TypeError, ValueError, OSError) as error:
        if is_open:
            raise
        raise UsageError(_failure(address, error, "check the options in the URL")) from None


def _failure(address: SqlAddress, error: Exception, advice: str) -> str:
    cause = getattr(error, "orig", None) or error
    reason = " ".join(
        address.without_password(str(cause.args[-1] if cause.args else cause)).split()
    )
    return f"cannot export to {address.shown}: {reason[:500].rstrip('.')}; {advice}"
