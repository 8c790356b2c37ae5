"""Words for people."""

import sys
from collections.abc import Mapping

import click

from pagebase.errors import PagebaseError


def say(message: str) -> None:
    """Writes to standard error. Names of files and pages cannot steer the terminal."""
    from pagebase.rows.formats.output import printable

    click.echo(printable(message).encode(errors="backslashreplace").decode(), err=True)


def say_error(error: PagebaseError) -> None:
    for line in (str(error), *error.unsent):
        say(f"error: {line}")


def show(*lines: str) -> None:
    """Writes a command's answer to standard output."""
    from pagebase.rows.formats.output import opened, write_text

    with opened(sys.stdout) as stream:
        write_text(
            stream, (f"{line}\n".encode(errors="backslashreplace").decode() for line in lines)
        )


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def tally(first: str, counts: Mapping[str, int]) -> str:
    """A list of the counts that are not zero."""
    return ", ".join([first, *(f"{count:,} {what}" for what, count in counts.items() if count)])


def size_text(size: int) -> str:
    for unit, factor in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= factor:
            return f"{size / factor:,.1f} {unit}"
    return counted(size, "byte")
