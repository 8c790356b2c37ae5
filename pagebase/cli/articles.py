"""The `articles` command."""

import click

from pagebase.api import Database
from pagebase.cli import fail_afterwards, options
from pagebase.cli.messages import say
from pagebase.cli.results import Output, with_output
from pagebase.cli.sources import database_or_pages
from pagebase.errors import InputError
from pagebase.urls import is_web_url

_MOST_PAGES = 100


@click.command()
@click.argument("target", metavar="DB")
@options.collection
@options.as_of
@click.option("--markdown", is_flag=True, help="Give the body as Markdown.")
@with_output
def articles(
    target: str, collection: str | None, as_of: str | None, markdown: bool, output: Output
) -> None:
    """Give the url, title, date, author and body of each article.

    The body leaves out menus, readers' comments and whatever repeats across the site's stored
    pages. An article in several pages is one row. DB may also be a folder of pages, a file or
    a URL.

    \b
    Examples:
      pagebase articles news.pb -o articles.csv
      pagebase articles news.pb --markdown -o articles.jsonl
      pagebase query news.pb 'pb:articles("pages")[contains(?body, "harbour")]?title'
    """
    with database_or_pages(target) as database:
        if is_web_url(target):
            _fetch_later_pages(database)
        result = database.articles(collection=collection, as_of=as_of, markdown=markdown)
    output.show(result)
    if hint := result.hint():
        say(hint)


def _fetch_later_pages(database: Database) -> None:
    """Of the one page that was fetched. Most articles have none, and need no crawl."""
    from pagebase.ingest.cleaning import clean
    from pagebase.learn.articles.derivation import later_page_finder

    for url in (page["url"] for page in database.list() if page["kind"] == "html"):
        xml = clean(database.get(url), content_type="text/html; charset=utf-8").xml
        if later := later_page_finder()(url, xml):
            report = database.crawl(later, follow="()", articles=True, max_pages=_MOST_PAGES)
            for failure in [*report.failed, *report.broken]:
                fail_afterwards(InputError(f"the article lacks a later page: {failure}"))
