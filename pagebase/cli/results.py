"""How every command that gives rows shows them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any

import click

from pagebase.rows import formats
from pagebase.rows.formats.output import for_bytes
from pagebase.rows.result import Result

exact = click.option(
    "--exact", is_flag=True, help="In CSV, put no ' before cells that look like formulas."
)
bom = click.option(
    "--bom", is_flag=True, help="Start CSV with the byte-order mark that Excel needs."
)
_OPTIONS = (
    click.option(
        "--format",
        type=click.Choice(formats.FORMATS, case_sensitive=False),
        help="By default: from the extension of -o; table for records on a terminal; else items.",
    ),
    click.option(
        "-o",
        "--output",
        type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
        help="Write to this file. It is replaced only if the command succeeds.",
    ),
    exact,
    bom,
)


@dataclass(frozen=True)
class Output:
    format: str | None
    file: Path | None
    exact: bool
    bom: bool

    def show(self, result: Result) -> None:
        format = self.format
        if not (format or self.file) and sys.stdout.isatty() and result.holds_records():
            format = "table"
        result.write(self.file or sys.stdout, format, exact=self.exact, bom=self.bom)


def with_output(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --format, -o, --exact and --bom, and hands them to the command as `output`."""

    @wraps(command)
    def run(format: str | None, output: Path | None, exact: bool, bom: bool, **rest: Any) -> None:
        file = None if str(output) == "-" else output
        # Refuse a wrong format before the command takes its time.
        if (chosen := formats.choose(format, file, bom=bom)) in formats.BINARY and not file:
            for_bytes(sys.stdout, chosen)
        command(output=Output(format, file, exact, bom), **rest)

    for option in reversed(_OPTIONS):
        run = option(run)
    return run
