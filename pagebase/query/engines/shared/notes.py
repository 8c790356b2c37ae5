"""Prints the notes about pages that the pb: library traces."""

import re
import sys
from urllib.parse import unquote

NOTE_LABEL = "pagebase-note"
# As Saxon and BaseX write a trace. A note is percent-encoded, and has a colon after the page.
_NOTE = re.compile(NOTE_LABEL + r'(?: \[1\]: xs:string)?[: "]*([\w%.~-]+%3A%20[\w%.~-]+)"?\n?')


def print_notes(log: str) -> str:
    """Each goes to standard error once. The rest of the log is returned."""
    for note in dict.fromkeys(_NOTE.findall(log)):
        sys.stderr.write(f"note: {unquote(note)}\n")
    return _NOTE.sub("", log)
