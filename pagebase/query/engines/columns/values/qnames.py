"""Columns of xs:QName. Each entry is written `{uri}prefix:local`, or `{uri}local`."""

from pagebase import compute as pc
from pagebase.query.engines.columns.values.column import QNAME, Strings
from pagebase.query.engines.columns.values.texts import concatenated


def qnames_of(uris: Strings, lexicals: Strings) -> Strings:
    return concatenated(["{", uris, "}", lexicals], len(lexicals)).typed(QNAME)


def _part(names: Strings, kept: str) -> Strings:
    parts = r"(?s)^\{(.*)\}((?:([^:]*):)?([^:]*))$"
    return names.map(lambda texts: pc.replace_substring_regex(texts, parts, kept))


def uris_of(names: Strings) -> Strings:
    return _part(names, r"\1")


def lexicals_of(names: Strings) -> Strings:
    return _part(names, r"\2")


def prefixes_of(names: Strings) -> Strings:
    return _part(names, r"\3")


def locals_of(names: Strings) -> Strings:
    return _part(names, r"\4")


def expanded(names: Strings) -> Strings:
    """Texts that are equal where the names are: the prefix does not count."""
    return _part(names, r"{\1}\4")
