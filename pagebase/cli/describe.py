"""The `describe` command."""

import click

from pagebase.cli import options
from pagebase.cli.messages import say, show
from pagebase.cli.results import Output, with_output
from pagebase.cli.sources import database_or_pages, progress_bar
from pagebase.errors import UsageError


@click.command()
@click.argument("target", metavar="DB")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    help="Only the N largest kinds. By default the outline has 10, and rows have all.",
)
@click.option("--kind", type=click.IntRange(min=1), metavar="N", help="Only this kind, in full.")
@click.option("--query", is_flag=True, help="Print only the query of the --kind.")
@click.option(
    "--duplicates", is_flag=True, help="List the near-duplicates: url, original and similarity."
)
@options.collection
@options.as_of
@with_output
def describe(
    target: str,
    limit: int | None,
    kind: int | None,
    query: bool,
    duplicates: bool,
    collection: str | None,
    as_of: str | None,
    output: Output,
) -> None:
    """Say what kinds of page there are, and how to extract each.

    Groups the pages by template. Each kind has its count, its URL pattern, an example, its lists,
    tables and declared data, the values that vary, and a command to copy. With --format or -o,
    each kind is a row. DB may also be a folder of pages, a file or a URL.

    \b
    Examples:
      pagebase describe site.pb
      pagebase describe site.pb --kind 2 --query > products.xq
      pagebase describe site.pb --duplicates -o duplicates.csv
    """
    from pagebase.learn.describe.description import OUTLINED_KINDS

    as_rows = bool(output.format or output.file)
    if query and (kind is None or duplicates or as_rows):
        raise UsageError("--query needs --kind N, and takes no --duplicates, --format or -o")
    if duplicates and (kind or limit is not None):
        raise UsageError("--duplicates lists those of all kinds; leave out --kind and --limit")
    if limit is None:
        limit = 0 if duplicates else None if as_rows else OUTLINED_KINDS
    with database_or_pages(target) as database, progress_bar("Describing") as progress:
        found = database.describe(
            collection=collection,
            as_of=as_of,
            limit=limit,
            kind=kind,
            progress=progress,
            shown_as=target,
        )
    if query:
        show(found.kinds[0].query)
    elif duplicates:
        output.show(found.duplicates)
        if hint := found.duplicates.hint():
            say(hint)
    elif as_rows:
        output.show(found.rows)
    else:
        show(found.outline(None))
