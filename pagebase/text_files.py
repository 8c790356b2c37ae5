"""Reads the text files that users write: queries, examples and the like."""

from pathlib import Path

from pagebase.errors import UsageError


def read_text(file: Path, role: str) -> str:
    """`role` names the file in a message, such as "the query"."""
    try:
        return file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"cannot read {role} {file}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8 text: save it as UTF-8") from None
