"""The `search` command."""

import click

from pagebase.cli import options
from pagebase.cli.messages import say
from pagebase.cli.results import Output, with_output
from pagebase.cli.sources import database_or_pages, progress_bar
from pagebase.database.querying import DEFAULT_SEARCH_LIMIT


@click.command()
@click.argument("target", metavar="DB")
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    metavar="N",
    default=DEFAULT_SEARCH_LIMIT,
    show_default=True,
    help="Give at most this many pages.",
)
@options.collection
@options.as_of
@with_output
def search(
    target: str,
    words: tuple[str, ...],
    limit: int,
    collection: str | None,
    as_of: str | None,
    output: Output,
) -> None:
    """Find pages by the words of their title and text, best first.

    Gives url, title, score and snippet. A page must have all the WORDS, in any of their forms.
    They may hold "a phrase", a prefix*, AND, OR, NOT and brackets. The first search indexes the
    pages. DB may also be a folder of pages, a file or a URL.

    \b
    Examples:
      pagebase search site.pb 'wal checkpoint'
      pagebase search site.pb '"foreign key" (cascade OR restrict) NOT sqlite' --limit 3
      pagebase query site.pb 'pb:search("wal checkpoint")//h1'
    """
    with database_or_pages(target) as database, progress_bar("Indexing") as progress:
        result = database.search(
            " ".join(words), limit=limit, collection=collection, as_of=as_of, progress=progress
        )
    output.show(result)
    if hint := result.hint():
        say(hint)
