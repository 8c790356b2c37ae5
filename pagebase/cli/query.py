"""The `query` command."""

import os
import sys
from pathlib import Path

import click

from pagebase.cli import options
from pagebase.cli.messages import say
from pagebase.cli.sources import database_or_pages
from pagebase.errors import UsageError
from pagebase.query import formats
from pagebase.query.items import Atomic

_QUERY_SUFFIXES = (".xq", ".xql", ".xqy", ".xquery", ".xpath", ".txt")


@click.command()
@click.argument("target", metavar="DB")
@click.argument("expression", metavar="[EXPR]", required=False)
@click.option(
    "-f",
    "--file",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Read the query from this file, or from standard input with -.",
)
@click.option(
    "--var",
    "assignments",
    metavar="NAME=VALUE",
    multiple=True,
    help="Bind $NAME to this text. Repeatable.",
)
@click.option(
    "--format",
    type=click.Choice(list(formats.WRITERS), case_sensitive=False),
    help="By default: from the extension of -o; table for records on a terminal; else items.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, readable=False, allow_dash=True, path_type=Path),
    help="Write to this file. It is replaced only if the query succeeds.",
)
@options.collection
@options.as_of
@click.option(
    "--engine",
    type=click.Choice(["auto", "columns", "saxon"]),
    default="auto",
    show_default=True,
    help="auto runs on columns, and hands Saxon what columns cannot do.",
)
@click.option("--explain", is_flag=True, help="Say on standard error how the query ran.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Stop the query after this long.",
)
@click.option(
    "--allow-external",
    is_flag=True,
    help="Let the query read files, the network and the environment.",
)
@click.option(
    "--exact", is_flag=True, help="In CSV, put no ' before cells that look like formulas."
)
@click.option("--bom", is_flag=True, help="Start CSV with the byte-order mark that Excel needs.")
def query(
    target: str,
    expression: str | None,
    file: Path | None,
    assignments: tuple[str, ...],
    format: str | None,
    output: Path | None,
    collection: str | None,
    as_of: str | None,
    engine: str,
    explain: bool,
    timeout: float | None,
    allow_external: bool,
    exact: bool,
    bom: bool,
) -> None:
    """Run XPath or XQuery 3.1 over all pages.

    DB may also be a folder of pages, a file or a URL, which is loaded for this one query.

    \b
    Examples:
      pagebase query site.pb '//h1/pb:text(.)'
      pagebase query site.pb '//a[contains(., $word)]/pb:link(@href)' --var word=Report
      pagebase query site.pb -f projects.xq -o projects.csv
    """
    if (expression is None) == (file is None):
        raise UsageError("give the query either as EXPR or with -f FILE")
    if expression and expression.lower().endswith(_QUERY_SUFFIXES) and os.path.isfile(expression):  # noqa: PTH113
        raise UsageError(f"{expression} is a file; to run the query in it, give -f {expression}")
    if str(output) == "-":
        output = None
    # Refuse a wrong format before the query takes its time.
    formats.choose(format, output, bom=bom)
    variables = _variables(assignments)
    if str(file) == "-":
        expression, file = _standard_input(), None

    with database_or_pages(target) as database:
        result = database.query(
            expression,
            file=file,
            variables=variables,
            collection=collection,
            as_of=as_of,
            engine=engine,
            timeout=timeout,
            allow_external=allow_external,
            stream=True,
        )
        hint = result.hint()

    if explain:
        say(result.plan)
    if not (format or output) and sys.stdout.isatty() and result.holds_records():
        format = "table"
    result.write(output or sys.stdout, format, exact=exact, bom=bom)
    if hint:
        say(hint)


def _variables(assignments: tuple[str, ...]) -> dict[str, Atomic]:
    """Untyped, as text from a page is, so that `$limit` compares with a number or a string."""
    variables = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        name = name.removeprefix("$")
        if not (name and equals):
            raise UsageError(f"--var takes NAME=VALUE, not {assignment!r}")
        if name in variables:
            raise UsageError(
                f"--var {name} is given twice; give it once, and split it in the query"
            )
        variables[name] = Atomic("untypedAtomic", text)
    return variables


def _standard_input() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError("the query on standard input is not UTF-8; convert it") from None
