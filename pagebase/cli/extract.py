"""The `extract` command."""

from typing import Any

import click

from pagebase.api import Database
from pagebase.cli import options
from pagebase.cli.messages import say
from pagebase.cli.results import Output, with_output
from pagebase.cli.sources import database_or_pages


@click.command()
@click.argument("target", metavar="DB")
@click.argument("vocabulary")
@options.collection
@options.as_of
@click.option("--explain", is_flag=True, help="Give a row for each value, with where it came from.")
@click.option("--save", metavar="NAME", help="Also keep the rows as a view of this name.")
@with_output
def extract(target: str, vocabulary: str, output: Output, **keywords: Any) -> None:
    """Give a row for each page about one product, recipe, job or event, on any site.

    VOCABULARY is products, recipes, jobs, events, or a TOML file of your own. Other pages give no
    row. DB may also be a folder of pages, a file or a URL.

    \b
    Examples:
      pagebase extract shops.pb products -o prices.csv
      pagebase extract shops.pb products --save prices
      pagebase extract https://shop.test/tea/sencha products --explain
    """
    name = keywords["save"]
    with Database(target) if name else database_or_pages(target) as database:
        result = database.extract(vocabulary, **keywords)
    output.show(result)
    if hint := result.hint():
        say(hint)
    if name:
        say(f"saved as the view {name}")
