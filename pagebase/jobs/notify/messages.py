"""The words of a message. It is plain text, in which a page's words can do nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pagebase.errors import ChecksFailedError, PagebaseError
from pagebase.rows.formats.output import printable
from pagebase.views.diff import Changes

_MOST_CHANGES = 30
_LONGEST_FAILURE = 3000
# Chat services call people by these, also in plain text.
_MENTION = re.compile(r"(?<!\w)@(?=(?:everyone|here|channel|all|room)\b)|<(?=[@!#])", re.IGNORECASE)
_PASSING_DETAIL = re.compile(r'\d+|\w+://\S+|"[^"]*"')


class Message(NamedTuple):
    title: str
    body: str


def of_changes(view: str, changes: Changes, is_recovery: bool) -> Message:
    if not changes:
        return Message(f"{view} works again", "The last run passed, and nothing has changed.")
    title = f"{view}{' works again' * is_recovery}: {changes.summary()}"
    return Message(title, _harmless("\n".join(changes.lines(_MOST_CHANGES))))


def of_failure(view: str, errors: Sequence[PagebaseError]) -> Message:
    return Message(f"{view} failed", _harmless("\n".join(map(str, errors))[:_LONGEST_FAILURE]))


def kinds_of(error: PagebaseError) -> list[str]:
    """The same for a failure that lasts, although its counts and samples differ from run to run."""
    if isinstance(error, ChecksFailedError) and error.run and error.run.problems:
        return [
            f"{it.kind} {it.view} {it.column} {it.host} {it.message.partition(' the check ')[2]}"
            for it in error.run.problems
        ]
    return [_PASSING_DETAIL.sub("", str(error).partition("\n")[0])[:100]]


def joined(messages: Sequence[Message]) -> Message:
    """The last, with those before it that could not be sent."""
    *earlier, last = messages
    parts = [f"Not delivered earlier: {each.title}\n{each.body}" for each in reversed(earlier)]
    return Message(last.title, "\n\n".join([last.body, *parts]))


def _harmless(text: str) -> str:
    return _MENTION.sub("\\g<0>\u200b", printable(text))
