"""Writes a view's run to a file or to a table of an SQL database."""

import os
from dataclasses import replace
from pathlib import Path

from pagebase.errors import ChecksFailedError, OutputError, UsageError
from pagebase.export.csv_series import SEPARATORS, append_rows, refuse_to_replace_series
from pagebase.export.exported import Exported
from pagebase.export.guard import Appends, FileGuard, TableGuard
from pagebase.export.targets import Target, is_sql_database
from pagebase.rows import formats
from pagebase.views.runs.run import Run


def check_target(
    target: Target,
    *,
    table: str | None = None,
    append: bool = False,
    prune: bool = False,
    format: str | None = None,
    exact: bool = False,
    bom: bool = False,
) -> None:
    """Refuses what can be seen to be wrong before the view is run."""
    if append and prune:
        raise UsageError("--append keeps every row and --prune removes some; give only one")
    if is_sql_database(target, format):
        from pagebase.export.sql.address import SqlAddress

        SqlAddress.of(target)
        if format or exact or bom:
            raise UsageError("--format, --exact and --bom are for files, not for a database")
        if table is not None and not table.strip():
            raise UsageError("--table needs a name")
        return
    if table is not None or prune:
        raise UsageError(
            "--table and --prune are for a database, such as sqlite:///rows.db; a file is "
            "replaced as a whole"
        )
    file = Path(target)
    if os.fspath(target) == "-":
        raise UsageError("the target must be a file or a URL; `view run` writes to standard output")
    if not os.fspath(target) or file.is_dir():
        raise UsageError("the target must be a file, such as rows.csv, or a database's URL")
    if not (format or file.suffix):
        raise UsageError(f"{file} has no extension; add one such as .csv, or give --format")
    chosen = formats.choose(format, file, bom=bom)
    if append and chosen not in ("xml", *SEPARATORS):
        raise UsageError("--append adds to a database's table or to a CSV, TSV or XML file")
    if chosen == "xml" and not append:
        from pagebase.export.xml_series import holds_series

        if holds_series(file):
            raise UsageError(f"{file} holds a series of runs; give --append, or another file")
    if not file.parent.is_dir():
        raise OutputError(f"cannot write {file}: there is no folder {file.parent}")


def export_run(
    run: Run,
    target: Target,
    *,
    table: str | None = None,
    append: bool = False,
    prune: bool = False,
    format: str | None = None,
    exact: bool = False,
    bom: bool = False,
) -> Exported:
    """Writes all of the run or nothing. A run that failed its checks is refused, and so is one
    that would take away most of what another series wrote."""
    check_target(
        target, table=table, append=append, prune=prune, format=format, exact=exact, bom=bom
    )
    origin = run.origin()
    if run.status == "failed":
        raise ChecksFailedError("\n".join(["nothing was exported:", *origin.problems]), run)
    if run.is_unproven and not append:
        _refuse_to_empty(run, target, prune, format)
    if is_sql_database(target, format):
        from pagebase.export.sql.address import SqlAddress
        from pagebase.export.sql.tables import export_table

        name = table or origin.view
        address = SqlAddress.of(target)
        guard = TableGuard(run, f"{address.identity} {name}")
        done = export_table(run.stream, origin, address, name, append, prune, guard)
    else:
        file = Path(target)
        done = _to_file(run, file, formats.choose(format, file), append, exact, bom)
    return replace(done, warnings=run.warnings)


def _to_file(run: Run, file: Path, format: str, append: bool, exact: bool, bom: bool) -> Exported:
    if not append:
        if format in SEPARATORS:
            refuse_to_replace_series(run, file)
        with FileGuard(run, file).replacing():
            run.write(file, format, exact=exact, bom=bom)
        return Exported(str(file), len(run))
    appends = Appends(run, os.path.realpath(file))
    if format in SEPARATORS:
        return append_rows(run, file, format, appends, exact=exact, bom=bom)
    from pagebase.export.xml_series import append_run

    return append_run(run, run.origin(), file, appends)


def _refuse_to_empty(run: Run, target: Target, prune: bool, format: str | None) -> None:
    """With a mistyped --var or --as-of, there is no earlier run that the checks could go by."""
    file = None if is_sql_database(target, format) else Path(target)
    if prune or (file and file.is_file() and file.stat().st_size):
        raise ChecksFailedError(
            f"nothing was exported: {run.view} has no rows, and no earlier run to be checked "
            "against. Check --var, --collection and --as-of, or empty the target with --accept.",
            run,
        )
