"""Reads before-and-after fixtures: one file for each rule, named after it.

Blank lines part the cases. A case is a query, then a line that says what the rule does to it:

    becomes QUERY    stays    fails WORDS OF THE MESSAGE

Queries are compared as trees, so their layout and comments are free.
"""

import re
from typing import NamedTuple

import pytest

from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.printer import print_module
from pagebase.query.language.syntax.source import Source


class Fixture(NamedTuple):
    rule: str
    before: str
    verb: str
    after: str


def read_fixtures(folder):
    for file in sorted(folder.glob("*.txt")):
        for case in file.read_text("utf-8").strip().split("\n\n"):
            before, verb, after = re.split(r"\n(becomes|stays|fails)\s*", case)
            yield Fixture(file.stem, before, verb, before if verb == "stays" else after)


def each_fixture(folder):
    return pytest.mark.parametrize("fixture", list(read_fixtures(folder)), ids=lambda it: it.rule)


def rules_shown_at_work(folder):
    return {fixture.rule for fixture in read_fixtures(folder) if fixture.verb != "stays"}


def parsed(text):
    return parse(Source(text))


def printed(module):
    return print_module(module).text.replace("\n", "")
