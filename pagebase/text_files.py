"""Reads the text files that users write: queries, examples and the like."""

from pathlib import Path

from pagebase.errors import UsageError


def read_text(file: Path, role: str) -> str:
    """`role` names the file in a message, such as "the query"."""
    try:
        return decode_text(file.read_bytes())
    except OSError as error:
        raise UsageError(f"cannot read {role} {file}: {error.strerror}") from None


def decode_text(content: bytes) -> str:
    """The text, whatever it was saved in, with a line feed for each line break."""
    text = content.decode(detect_encoding(content), "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def detect_encoding(content: bytes) -> str:
    import chardet

    return chardet.detect(content, prefer_superset=True, compat_names=False)["encoding"] or "utf-8"
