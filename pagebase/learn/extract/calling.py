"""How a vocabulary is named in a call, and the call that a saved view makes."""

import os
from pathlib import Path

from pagebase.confinement import Confinement
from pagebase.errors import UsageError
from pagebase.learn.page.writing import literal
from pagebase.learn.vocabularies import Vocabulary, parse_vocabulary, read_vocabulary, shipped


def vocabulary_of(source: str | os.PathLike[str], confinement: Confinement) -> Vocabulary:
    """From a shipped one's name, a file, or the text of one."""
    if isinstance(source, str) and "\n" in source:
        return parse_vocabulary(source)
    if isinstance(source, str) and source.lower() in shipped():
        return read_vocabulary(shipped()[source.lower()])
    if not confinement.allows_modules:
        names = ", ".join(shipped())
        raise UsageError(f"files cannot be read here; give a vocabulary's text, or one of {names}")
    return read_vocabulary(Path(source).expanduser())


def call_for(vocabulary: Vocabulary, collection: str | None) -> str:
    """The call of `pb:extract`. It holds the text of a user's file, and so outlives that."""
    given = vocabulary.shipped_as or vocabulary.text.replace("\r\n", "\n").rstrip() + "\n"
    return f"pb:extract({', '.join(literal(it) for it in (given, collection) if it)})"
