"""Arguments and options that several commands share."""

import click

database = click.argument("path", metavar="DB")
collection = click.option("--collection", metavar="NAME", help="Only this collection.")
as_of = click.option(
    "--as-of", metavar="TIME", help="See the pages as they were at this date or time."
)
match = click.option(
    "--match", metavar="REGEX", help="Only pages whose URL contains a match for this."
)
