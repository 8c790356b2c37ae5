"""The `query` command."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from pagebase.cli import options
from pagebase.cli.messages import say
from pagebase.cli.results import Output, with_output
from pagebase.cli.sources import database_or_pages, progress_bar
from pagebase.errors import UsageError
from pagebase.text_files import checked_text

_QUERY_SUFFIXES = (".xq", ".xql", ".xqy", ".xquery", ".xpath", ".xsl", ".xslt", ".txt")


@click.command()
@click.argument("target", metavar="DB")
@click.argument("expression", metavar="[EXPR]", required=False)
@click.option(
    "-f",
    "--file",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    help="Read the query from this file, or from standard input with -.",
)
@options.variables
@options.collection
@options.as_of
@options.engine
@options.cluster
@click.option("--explain", is_flag=True, help="Say on standard error how the query ran.")
@options.time_limit
@options.allow_external
@with_output
def query(
    target: str,
    expression: str | None,
    file: Path | None,
    explain: bool,
    output: Output,
    **keywords: Any,
) -> None:
    """Run XPath or XQuery 3.1 over all pages.

    DB may also be a folder of pages, a file or a URL, which is loaded for this one query.

    \b
    Examples:
      pagebase query site.pb '//h1/pb:text(.)'
      pagebase query site.pb '//a[contains(., $word)]/pb:link(@href)' --var word=Report
      pagebase query site.pb -f projects.xq -o projects.csv
    """
    expression, file = given_query(expression, file)
    with database_or_pages(target) as database:
        with progress_bar("Indexing") as bar:
            result = database.query(expression, file=file, stream=True, progress=bar, **keywords)
        hint = result.hint()
        if explain:
            say(result.plan)
        output.show(result)
    if hint:
        say(hint)


def given_query(expression: str | None, file: Path | None) -> tuple[str | None, Path | None]:
    """The text or the file, from EXPR and -f."""
    if (expression is None) == (file is None):
        raise UsageError("give the query either as EXPR or with -f FILE")
    if expression and expression.lower().endswith(_QUERY_SUFFIXES) and os.path.isfile(expression):  # noqa: PTH113
        raise UsageError(f"{expression} is a file; to run the query in it, give -f {expression}")
    if str(file) == "-":
        return checked_text(sys.stdin.buffer.read(), "the query on standard input"), None
    return expression, file
