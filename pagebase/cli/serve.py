"""The commands that serve the workbench, and keep its accounts."""

import sys
from collections.abc import Callable
from typing import Any

import click

from pagebase.api import (
    DEFAULT_HOST,
    DEFAULT_MAX_MEMORY,
    DEFAULT_PORT,
    DEFAULT_TIME_LIMIT,
    Database,
)
from pagebase.cli import options
from pagebase.cli.messages import say, show
from pagebase.cli.results import Output, with_output
from pagebase.errors import UsageError
from pagebase.store.catalog.users import ROLES

_time_limit = click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    default=DEFAULT_TIME_LIMIT,
    show_default=True,
    help="Stop a query after this long.",
)
_memory_limit = click.option(
    "--max-memory",
    type=int,
    metavar="MIB",
    default=DEFAULT_MAX_MEMORY,
    show_default=True,
    help="Stop a query that takes more than this.",
)


def with_server_limits(command: Callable[..., None]) -> Callable[..., None]:
    return _time_limit(_memory_limit(command))


@click.command()
@options.database
@click.option(
    "--port",
    type=int,
    metavar="N",
    default=DEFAULT_PORT,
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--host",
    metavar="ADDRESS",
    default=DEFAULT_HOST,
    show_default=True,
    help="The interface to listen on. Any but loopback needs accounts.",
)
@click.option(
    "--allow-host",
    metavar="NAME",
    multiple=True,
    help="Another name by which browsers reach this server, such as a proxy's. Repeatable.",
)
@click.option(
    "--allow-private", is_flag=True, help="Let accounts add and crawl private addresses too."
)
@with_server_limits
def serve(path: str, **keywords: Any) -> None:
    """Serve the workbench and its HTTP API, and print the address to open.

    \b
    Examples:
      pagebase serve site.pb
      pagebase user add site.pb editor1 --role editor
      pagebase serve site.pb --host 0.0.0.0
    """

    def ready(address: str) -> None:
        show(address)
        say(f"Open that address to work on {path}. Ctrl-C stops the server.")

    with Database(path) as database:
        database.serve(ready=ready, **keywords)


@click.group()
def user() -> None:
    """Keep the accounts of the workbench.

    \b
    Example:
      pagebase user add site.pb editor1 --role editor
    """


@user.command("add")
@options.database
@click.argument("name")
@click.option(
    "--role",
    type=click.Choice(ROLES),
    default="reader",
    show_default=True,
    help="A reader looks and queries; an editor also changes the database.",
)
def user_add(path: str, name: str, role: str) -> None:
    """Add an account. The password is asked for, or is the first line of standard input.

    \b
    Examples:
      pagebase user add site.pb editor1 --role editor
      pagebase user add site.pb reports < password.txt
    """
    with Database(path) as database:
        database.user_add(name, _ask_for_password(), role=role)
    say(f"added the {role} {name}")


@user.command("list")
@options.database
@with_output
def user_list(path: str, output: Output) -> None:
    """List the accounts and their roles.

    \b
    Example:
      pagebase user list site.pb
    """
    with Database(path) as database:
        output.show(database.user_list())


@user.command("remove")
@options.database
@click.argument("name")
def user_remove(path: str, name: str) -> None:
    """Remove an account. A running server signs it out at once.

    \b
    Example:
      pagebase user remove site.pb editor1
    """
    with Database(path) as database:
        database.user_remove(name)
    say(f"removed {name}")


def _ask_for_password() -> str:
    if sys.stdin and sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    line = sys.stdin.buffer.readline() if sys.stdin else b""
    try:
        return line.decode("utf-8-sig").rstrip("\r\n")
    except UnicodeDecodeError:
        raise UsageError("the password is not UTF-8 text: save it as UTF-8, or type it") from None
