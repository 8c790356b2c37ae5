"""The library's messages name the command's options. Here they get the names of a form's fields."""

import re

from pagebase.errors import ConflictError, UsageError

_LABELS = {
    "accept": "Accept that most pages are gone",
    "allow_host": "Other hosts",
    "as_of": "As of",
    "base_url": "Base URL",
    "collection": "Collection",
    "delay": "Delay",
    "depth": "Depth",
    "encoding": "Encoding",
    "follow": "Follow",
    "keep": "Keep",
    "max_pages": "Most pages",
    "new_only": "Skip pages that are stored already",
    "on": "Columns to compare",
    "timeout": "Timeout",
}
# After a command's name, an option is advice for the command line.
_OPTION = re.compile(
    rf"(?<!serve )(?<!crawl )(?<!\S)--({'|'.join(_LABELS).replace('_', '-')})(?![\w-])"
)
# Advice that only the command line can follow.
_COMMAND_ADVICE = re.compile(
    r"; `view \w+` lists (?:them|its runs)|, or give --force| with `view uncorrect --all`"
    r"|; --accept takes that as intended|: `view run` records one"
)
# Advice that a screen can follow in another way.
_SCREEN_ADVICE = {
    "`view diff`": "“Changes”",
    "`view repair`": "“Repair”",
    "`view runs`": "“History”",
    "with `view save --check`": "under “Settings”",
    "with `view save --key`": "under “Settings”",
    "save it with --key COLUMN": "choose one under “Settings”",
    "save one with --key": "choose one under “Settings”",
    "see `view decisions`, and undo one with `view undecide`": "undo a decision under “Review”",
    "save one with `pagebase view save`": "none is saved yet",
    "; --render runs": "; `pagebase crawl --render` runs",
    "crawl with --render": "use `pagebase crawl --render`",
    "as in --on ": "as in ",
    "beyond --max-files": "too many files",
}


class FieldError(UsageError):
    """A request's field has a value that makes no sense."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(field, message)
        self.field, self.message = field, message

    def __str__(self) -> str:
        return self.message


def with_labels(message: str) -> str:
    message = _COMMAND_ADVICE.sub("", message)
    for for_command, for_screen in _SCREEN_ADVICE.items():
        message = message.replace(for_command, for_screen)
    return _OPTION.sub(lambda option: f"“{_LABELS[_field(option)]}”", message)


def for_schedule(message: str) -> str:
    """A schedule has a button where a crawl's form has a box to tick."""
    message = message.replace("; --timeout waits longer", "")
    return with_labels(message.replace("run again with --accept", "press “Crawl and accept”"))


def for_view(problem: str) -> str:
    """A failed crawl fails the view's later runs too. Other problems name no option."""
    return for_schedule(problem) if problem.startswith("source ") else problem


def first_and_more(names: list[str]) -> str:
    return f"{names[0]} and {len(names) - 1:,} more" if names[1:] else names[0]


def field_at_fault(error: Exception) -> str | None:
    if isinstance(error, FieldError):
        return error.field
    if isinstance(error, ConflictError):
        return error.keyword
    if "cannot name a collection" in str(error):
        return "collection"
    option = _OPTION.search(str(error))
    return _field(option) if option else None


def _field(option: re.Match[str]) -> str:
    return option[1].replace("-", "_")
