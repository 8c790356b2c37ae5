"""Writes docs/cli.md from the help: python -m tests.cli.reference"""

import click

from pagebase.cli import main
from tests.manual import ROOT

FILE = ROOT / "docs" / "cli.md"
INTRODUCTION = """# Command line

This page is the output of `--help`; `python -m tests.cli.reference` writes it.
Each command is also a method of `pagebase.Database` (`view save` is `view_save`), and each flag a
keyword.
Results go to standard output; progress, summaries and hints go to standard error.
"""


def contexts(context=None):
    """One for each command, each group before its own."""
    context = context or click.Context(
        main, info_name="pagebase", terminal_width=96, **main.context_settings
    )
    found, group = [context], context.command
    for name in group.list_commands(context) if isinstance(group, click.Group) else ():
        found += contexts(click.Context(group.get_command(context, name), context, info_name=name))
    return found


def reference():
    sections = [INTRODUCTION]
    for context in contexts():
        words = context.command_path.split()[1:]
        heading = f"#{'#' * len(words)} {' '.join(words)}\n\n" if words else ""
        sections.append(f"{heading}```text\n{context.get_help()}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    FILE.write_text(reference(), encoding="utf-8")
