"""The command that learns a query from examples."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from pagebase.api import Database
from pagebase.cli import fail_afterwards, options
from pagebase.cli.messages import counted, say, show
from pagebase.errors import InputError, UsageError

if TYPE_CHECKING:
    from pagebase.learn.fields import Rule

_PAGE = "--page"
_PAGE_MARK = "\0"  # in no argument


class _Learn(click.Command):
    """click keeps no order between options and arguments, but values belong to the last --page."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = []
        rest = iter(args)
        for word in rest:
            option, equals, url = word.partition("=")
            if option == _PAGE and (url := url if equals else next(rest, "")):
                word = _PAGE_MARK + url
            words.append(word)
        return super().parse_args(ctx, words)


@click.command("learn", cls=_Learn)
@options.database
@click.argument("words", metavar="[EXAMPLES]", nargs=-1)
@click.option(
    _PAGE,
    metavar="URL NAME=VALUE...",
    expose_value=False,
    help="An example: a stored page, and its value of each field. Repeatable.",
)
@click.option("--list", "is_list", is_flag=True, help="A page has a list of records, not just one.")
@options.collection
def learn(path: str, words: tuple[str, ...], is_list: bool, collection: str | None) -> None:
    """Print a query that is learned from examples of its values.

    EXAMPLES is a CSV or JSON file with a url column and a column for each field. Two examples for
    one page mean a list of records. How many rows have each field, and which pages are worth a
    further example, goes to standard error.

    \b
    Example:
      pagebase learn shop.pb --page https://shop.test/tea name=Sencha 'price=$4.50' > tea.xq
      pagebase query shop.pb -f tea.xq -o tea.csv
    """
    if path.startswith(_PAGE_MARK):
        raise UsageError("name the database first: pagebase learn DB --page URL NAME=VALUE")
    is_file = len(words) == 1 and not words[0].startswith(_PAGE_MARK)
    examples = words[0] if is_file else _typed_examples(words)
    with Database(path) as db:
        rule = db.learn(examples, collection=collection, list=is_list)
    show(rule.query.rstrip("\n"))
    _report(rule)
    if rule.unlearned:
        reasons = "".join(f"\n  {name}: {why}" for name, why in rule.unlearned.items())
        fail_afterwards(
            InputError(f"the query lacks {counted(len(rule.unlearned), 'field')}{reasons}")
        )


def _typed_examples(words: tuple[str, ...]) -> list[dict[str, object]]:
    """A name that comes twice for one page is that of a field with several values."""
    if not words or not words[0].startswith(_PAGE_MARK):
        raise UsageError("give either one EXAMPLES file, or --page URL NAME=VALUE ...")
    pages: list[tuple[str, dict[str, list[str]]]] = []
    for word in words:
        name, equals, value = word.partition("=")
        if word.startswith(_PAGE_MARK):
            pages.append((word.removeprefix(_PAGE_MARK), {}))
        elif not (equals and name.strip()):
            raise UsageError(
                f"after --page URL come fields as NAME=VALUE, not {word!r};"
                " put quotes around a value that has spaces"
            )
        elif name.strip().casefold() == "url":
            raise UsageError("the column url is the page's own: give the field another name")
        else:
            pages[-1][1].setdefault(name, []).append(value)
    return [
        {"url": url} | {name: each if each[1:] else each[0] for name, each in fields.items()}
        for url, fields in pages
    ]


def _report(rule: Rule) -> None:
    say(f"{counted(rule.rows, 'row')} from {rule.matched:,} of {counted(rule.pages, 'page')}")
    width = max(map(len, rule.filled))
    for name, count in rule.filled.items():
        share = 100 * count // (rule.rows or 1)
        say(f"  {name:{width}}  {count:>{len(f'{rule.rows:,}')},}  {share:3}%")
    for warning in rule.warnings:
        say(f"warning: {warning}")
    if rule.suggestions:
        say("Worth a further example:")
    for url, reason in rule.suggestions:
        say(f"  {url}  ({reason})")
