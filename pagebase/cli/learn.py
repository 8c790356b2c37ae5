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

_PAGE, _NO_ROW, _NONE = "--page", "--no-row", "--none"
_MARK = "\0"  # in no argument


class _Learn(click.Command):
    """click keeps no order between options and arguments, but values belong to the last --page."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        words = []
        rest = iter(args)
        for word in rest:
            option, equals, value = word.partition("=")
            if option in (_PAGE, _NO_ROW, _NONE) and (value := value if equals else next(rest, "")):
                word = f"{_MARK}{option}={value}"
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
@click.option(
    _NONE,
    metavar="NAME",
    expose_value=False,
    help="The last --page has no value of this field. Repeatable.",
)
@click.option(
    _NO_ROW,
    metavar="URL [NAME=VALUE]",
    expose_value=False,
    help="This page gives no row, or its record with this value gives none. Repeatable.",
)
@click.option("--typed", is_flag=True, help="Give numbers and dates as such, and not as text.")
@click.option(
    "--type",
    "types",
    metavar="NAME=TYPE",
    multiple=True,
    help="A column's type: text, number or date. Repeatable.",
)
@click.option("--list", "is_list", is_flag=True, help="A page has a list of records, not just one.")
@options.collection
def learn(
    path: str,
    words: tuple[str, ...],
    typed: bool,
    types: tuple[str, ...],
    is_list: bool,
    collection: str | None,
) -> None:
    """Print a query that is learned from examples of its values.

    EXAMPLES is a CSV or JSON file with a url column and a column for each field. Two examples for
    one page mean a list of records. The value (none) says that a page has none, and yes in a
    column no_row that it gives no row. How many rows have each field, how sure its values are,
    and which pages are worth a further example, goes to standard error.

    \b
    Example:
      pagebase learn shop.pb --page https://shop.test/tea name=Sencha 'price=$4.50' > tea.xq
      pagebase query shop.pb -f tea.xq -o tea.csv
      pagebase learn shop.pb examples.csv --type price=number > tea.xq
    """
    if path.startswith(_MARK):
        raise UsageError("name the database first: pagebase learn DB --page URL NAME=VALUE")
    is_file = len(words) == 1 and not words[0].startswith(_MARK)
    examples = words[0] if is_file else _typed_examples(words)
    if untyped := next((each for each in types if "=" not in each), None):
        raise UsageError(f"give --type as NAME=TYPE, such as price=number, not {untyped!r}")
    chosen = {name.strip(): kind.strip() for name, _, kind in (it.rpartition("=") for it in types)}
    with Database(path) as db:
        rule = db.learn(examples, collection=collection, list=is_list, typed=typed, types=chosen)
    show(rule.query.rstrip("\n"))
    _report(rule)
    if rule.unlearned:
        reasons = "".join(f"\n  {name}: {why}" for name, why in rule.unlearned.items())
        fail_afterwards(
            InputError(f"the query lacks {counted(len(rule.unlearned), 'field')}{reasons}")
        )


def _typed_examples(words: tuple[str, ...]) -> list[dict[str, object]]:
    """A name that comes twice for one page is that of a field with several values."""
    if not words or not words[0].startswith((_MARK + _PAGE, _MARK + _NO_ROW)):
        raise UsageError("give either one EXAMPLES file, or --page URL NAME=VALUE ...")
    pages: list[tuple[dict[str, object], dict[str, list[object]]]] = []
    for word in words:
        name, equals, value = word.partition("=")
        if name == _MARK + _NONE:
            pages[-1][1].setdefault(value, []).append(False)
        elif word.startswith(_MARK):
            pages.append(({"url": value, "no_row": name == _MARK + _NO_ROW}, {}))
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
        page | {name: each if each[1:] else each[0] for name, each in fields.items()}
        for page, fields in pages
    ]


def _report(rule: Rule) -> None:
    say(f"{counted(rule.rows, 'row')} from {rule.matched:,} of {counted(rule.pages, 'page')}")
    width = max(map(len, rule.filled))
    for name, count in rule.filled.items():
        share = 100 * count // (rule.rows or 1)
        filled = f"{count:>{len(f'{rule.rows:,}')},}  {share:3}% filled"
        kind = "" if rule.types[name] == "text" else f"  {rule.types[name]}"
        say(f"  {name:{width}}  {filled}  confidence {rule.confidence[name]:.2f}{kind}")
    if rule.key and rule.rows > 1:
        say(f"Suggested key: {', '.join(rule.key)}")
    for warning in rule.warnings:
        say(f"warning: {warning}")
    if rule.suggestions:
        say("Worth a further example:")
    for url, reason in rule.suggestions:
        say(f"  {url}  ({reason})")
