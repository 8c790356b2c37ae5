"""Arguments and options that several commands share."""

import click

from pagebase.database.loading import DEFAULT_COLLECTION, DEFAULT_DOWNLOAD_TIMEOUT
from pagebase.errors import UsageError
from pagebase.query.running.request import ENGINES
from pagebase.rows.items import Atomic

database = click.argument("path", metavar="DB")
collection = click.option("--collection", metavar="NAME", help="Only this collection.")
as_of = click.option(
    "--as-of", metavar="TIME", help="See the pages as they were at this date or time."
)
match = click.option(
    "--match", metavar="REGEX", help="Only pages whose URL contains a match for this."
)
target_collection = click.option(
    "--collection",
    metavar="NAME",
    default=DEFAULT_COLLECTION,
    show_default=True,
    help="The collection that the pages go to.",
)
encoding = click.option(
    "--encoding", metavar="LABEL", help="Read pages in this encoding, such as gbk."
)
server_timeout = click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    default=DEFAULT_DOWNLOAD_TIMEOUT,
    show_default=True,
    help="How long a server may stay silent.",
)
engine = click.option(
    "--engine",
    type=click.Choice(ENGINES),
    default="auto",
    show_default=True,
    help="auto runs on columns, and hands Saxon what columns cannot do.",
)
cluster = click.option(
    "--cluster", metavar="ADDRESS", help="Work on the pages on this Dask scheduler's workers."
)
time_limit = click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Stop the query after this long.",
)
allow_external = click.option(
    "--allow-external",
    is_flag=True,
    help="Let the query read files, the network and the environment.",
)
variables = click.option(
    "--var",
    "variables",
    metavar="NAME=VALUE",
    multiple=True,
    callback=lambda _context, _option, assignments: _variables(assignments),
    help="Bind $NAME to this text. Repeatable.",
)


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


notify = click.option(
    "--notify",
    metavar="URL",
    multiple=True,
    help="Tell this Apprise URL of changes and failures. '${NAME}' is read from the environment.",
)
