"""Arguments and options that several commands share."""

import click

from pagebase.database import DEFAULT_COLLECTION, DEFAULT_DOWNLOAD_TIMEOUT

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
