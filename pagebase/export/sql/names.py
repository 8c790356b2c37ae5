"""Names that a database takes, and that are the same on every run."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256

_UNFIT = re.compile("[\x00-\x1f\ud800-\udfff\U00010000-\U0010ffff]")
_STEM_BYTES = 54


def tagged(name: str) -> str:
    """A stand-in that every database takes: the name's start, and a digest of all of it."""
    stem = _UNFIT.sub("_", name).strip().encode()[:_STEM_BYTES].decode(errors="ignore")
    digest = sha256(name.encode(errors="surrogatepass")).hexdigest()[:8]
    return f"{stem or 'column'}_{digest}"


def column_names(
    names: Sequence[str], existing: Iterable[str], takes: Callable[[str], bool]
) -> dict[str, str]:
    """The table's column for each name: one that is there, or else a new one.

    A stand-in depends on nothing but the name, so it is found again whichever other names a later
    run has.
    """
    free = dict.fromkeys(existing)
    taken = set(map(_folded, free))
    chosen: dict[str, str] = {}
    spellings: list[tuple[Callable[[str], str], Callable[[str], str]]] = [
        (str, str),
        (tagged, str),
        (str.casefold, str.casefold),
    ]
    for of_name, of_column in spellings:
        columns = {of_column(column): column for column in free}
        for name in names:
            if name not in chosen and (column := columns.pop(of_name(name), None)) is not None:
                chosen[name] = column
                del free[column]
    for name in names:
        if name not in chosen:
            column = name
            while not takes(column) or _folded(column) in taken:
                column = tagged(column)
            chosen[name] = column
            taken.add(_folded(column))
    return {name: chosen[name] for name in names}


def unused(name: str, names: Iterable[str]) -> str:
    taken = set(map(_folded, names))
    while _folded(name) in taken:
        name += "_"
    return name


def is_plain(name: str) -> bool:
    return bool(name.strip()) and not _UNFIT.search(name)


def _folded(name: str) -> str:
    """Databases differ in which letters they take for the same; this is the widest reading."""
    return unicodedata.normalize("NFKC", name.replace("İ", "i").upper().casefold())
