"""Writes docs/cli.md from the help: python -m tests.cli.reference"""

from pathlib import Path

import click

from pagebase.cli import main

FILE = Path(__file__).parents[2] / "docs" / "cli.md"
INTRODUCTION = """# Command line

This page is the output of `--help`; `python -m tests.cli.reference` writes it.
Each command is also a method of `pagebase.Database`, and each flag a keyword.
Results go to standard output; progress, summaries and hints go to standard error.
"""


def reference():
    root = click.Context(main, info_name="pagebase", terminal_width=96, **main.context_settings)
    sections = [INTRODUCTION, f"```text\n{root.get_help()}\n```\n"]
    for name in main.list_commands(root):
        context = click.Context(main.get_command(root, name), root, info_name=name)
        sections.append(f"## {name}\n\n```text\n{context.get_help()}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    FILE.write_text(reference(), encoding="utf-8")
