"""Errors as JSON, for a command whose answer was to be JSON."""

from collections.abc import Sequence
from itertools import pairwise, takewhile

import click

from pagebase.errors import PagebaseError, UsageError


def asks_for_json(arguments: Sequence[str]) -> bool:
    """From the words themselves, since the error may be that they cannot be parsed."""
    formats = [
        value if word == "--format" else word.removeprefix("--format=")
        for word, value in pairwise([*takewhile("--".__ne__, arguments), ""])
        if word.partition("=")[0] == "--format"
    ]
    return bool(formats) and formats[-1].lower() in ("json", "jsonl")


def say_as_json(error: PagebaseError | click.ClickException) -> None:
    """One line on standard error."""
    import json

    from pagebase.error_data import error_data

    if isinstance(error, PagebaseError):
        data = error_data(error)
    else:
        data = error_data(UsageError(error.format_message()))
        if not data["hint"] and isinstance(error, click.UsageError) and error.ctx:
            data["hint"] = f"see `{error.ctx.command_path} --help`"
    click.echo(json.dumps(data), err=True)
