"""The `articles` command."""

import click

from pagebase.cli import options
from pagebase.cli.messages import say
from pagebase.cli.results import Output, with_output
from pagebase.cli.sources import database_or_pages


@click.command()
@click.argument("target", metavar="DB")
@options.collection
@options.as_of
@with_output
def articles(target: str, collection: str | None, as_of: str | None, output: Output) -> None:
    """Give the url, title, date, author and body of each article.

    The body leaves out menus, readers' comments and whatever repeats across the site's stored
    pages. DB may also be a folder of pages, a file or a URL.

    \b
    Examples:
      pagebase articles news.pb -o articles.csv
      pagebase query news.pb 'pb:articles("pages")[contains(?body, "harbour")]?title'
    """
    with database_or_pages(target) as database:
        result = database.articles(collection=collection, as_of=as_of)
    output.show(result)
    if hint := result.hint():
        say(hint)
