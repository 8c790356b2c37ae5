"""Turns bytes that declare no encoding into text: queries, examples, pages and the like."""

import json
import re
from pathlib import Path

from pagebase.errors import UsageError

# With all that chardet knows, rare code pages win on Western text. See benchmarks/encodings.
_CANDIDATES = (
    *("ascii", "utf-8", "utf-16-be", "utf-16-le", "utf-32-be", "utf-32-le"),
    *("big5hkscs", "cp932", "cp949", "euc_jis_2004", "gb18030", "iso2022_jp_2"),
    *("cp874", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u"),
    *(f"cp{page}" for page in range(1250, 1259)),
)
_BETWEEN_CELLS = re.compile(rb'[\0-\x1f",;]+')
# A table mixes the names of many languages, and so fits no model of a Western one.
_WESTERN_WEIGHT = 2


def read_text(file: Path, role: str) -> str:
    """`role` names the file in a message, such as "the query"."""
    try:
        return checked_text(file.read_bytes(), f"{role} {file}")
    except OSError as error:
        raise UsageError(f"cannot read {role} {file}: {error.strerror}") from None


def checked_text(content: bytes, name: str) -> str:
    """Like `decode_text`, but it refuses what is not text and logs a guess that is not Unicode."""
    encoding = marked_encoding(content) or detect_encoding(content)
    if encoding is None:
        raise UsageError(f"cannot read {name}: it is binary data, not text; save it as UTF-8 text")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise UsageError(
            f"cannot read {name}: byte {error.start + 1} is not {error.encoding}; save it as UTF-8"
        ) from None
    if not encoding.startswith("utf-"):
        import logging

        logging.getLogger("pagebase").warning(
            "note: read %s as %s, a guess; if letters are wrong, save it as UTF-8", name, encoding
        )
    return with_line_feeds(text)


def decode_text(content: bytes) -> str:
    """The text, whatever it was saved in, with a line feed for each line break."""
    encoding = marked_encoding(content) or detect_encoding(content) or "utf-8"
    return with_line_feeds(content.decode(encoding, "replace"))


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def marked_encoding(content: bytes) -> str | None:
    """The encoding that a byte-order mark declares. Its decoder drops the mark."""
    encoding = json.detect_encoding(content)
    return encoding if encoding in ("utf-8-sig", "utf-16", "utf-32") else None


def detect_encoding(content: bytes, *, is_data: bool = False) -> str | None:
    """A guess at the encoding, by a name that Python knows, or None for binary data.

    In data, such as CSV, only the cells beyond ASCII count, and windows-1252 is favoured.
    """
    if _needs_no_guess(content):
        return "utf-8"
    import chardet

    if is_data and b"\0" not in content and not content.isascii():
        cells = dict.fromkeys(_BETWEEN_CELLS.split(content))
        content = b" ".join(cell for cell in cells if not cell.isascii())
    ranked = chardet.detect_all(
        content,
        ignore_threshold=True,
        max_bytes=len(content),
        include_encodings=_CANDIDATES,
        compat_names=False,
    )
    weights: dict[str | None, int] = {"cp1252": _WESTERN_WEIGHT} if is_data else {}
    # A tie, as on `Only £5`, goes to the web's default.
    guess = max(
        ranked,
        key=lambda it: (
            it["confidence"] * weights.get(it["encoding"], 1),
            it["encoding"] == "cp1252",
        ),
    )["encoding"]
    return guess and guess.replace("cp125", "windows-125").replace("ascii", "utf-8")


def _needs_no_guess(content: bytes) -> bool:
    """Spares valid UTF-8 the 0.1 s in which chardet starts. UTF-16 has NUL, ISO-2022-JP `ESC $`."""
    try:
        content.decode()
    except UnicodeDecodeError:
        return False
    return b"\0" not in content and (b"\x1b" not in content or b"\x1b$" not in content)
