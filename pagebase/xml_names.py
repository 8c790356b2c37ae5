"""Maps the names and characters that HTML, JSON and CSV allow and XML forbids.

In a name, each forbidden character becomes an upper-case word between underscores: `@click` is
`_AT_click`. The HTML parser folds names to lower case, so no page can hold such a word and two
names never collide. A key of JSON or CSV keeps its case, so `key_name` escapes such words too.
"""

import re
from functools import cache, lru_cache
from xml.parsers import expat

_WORDS = {
    "!": "BANG",
    '"': "QUOTE",
    "#": "HASH",
    "$": "DOLLAR",
    "%": "PERCENT",
    "&": "AMP",
    "'": "APOS",
    "(": "LPAREN",
    ")": "RPAREN",
    "*": "STAR",
    "+": "PLUS",
    ",": "COMMA",
    "-": "DASH",
    ".": "DOT",
    ":": "COLON",
    ";": "SEMI",
    "<": "LT",
    "=": "EQ",
    "?": "QUERY",
    "@": "AT",
    "[": "LBRACKET",
    "]": "RBRACKET",
    "{": "LBRACE",
    "}": "RBRACE",
}
_DOUBTFUL = re.compile(r"^[^A-Za-z_]|[^A-Za-z0-9_.-]")
_CHARACTERS = {word: character for character, word in _WORDS.items()} | {"EMPTY": ""}
_WORD = "|".join([*_CHARACTERS, "U[0-9A-F]{4,5}", "U10[0-9A-F]{4}"])
_SPELLED = re.compile(f"_({_WORD})_")
# What follows the word may become an underscore.
_DOUBTFUL_IN_KEY = re.compile(f"{_DOUBTFUL.pattern}|_(?=(?:{_WORD})[^A-Za-z0-9.-])")
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def allowed_text(text: str) -> str:
    """Vertical tabs and form feeds separate words; any other forbidden character leaves a mark."""
    return FORBIDDEN.sub(lambda found: " " if found[0] in "\x0b\x0c" else "\ufffd", text)


def xml_name(name: str) -> str:
    """`name` as an XML name without a prefix. A name that already is one stays as it is."""
    return _DOUBTFUL.sub(_spell, name)


@lru_cache(maxsize=1 << 14)
def key_name(key: str) -> str:
    """Any string as an XML name of its own."""
    return _DOUBTFUL_IN_KEY.sub(_spell, key) or "_EMPTY_"


def key_of(name: str) -> str:
    """The reverse of `key_name`."""
    return _SPELLED.sub(_unspell, name)


def _unspell(found: re.Match[str]) -> str:
    word = found[1]
    return _CHARACTERS[word] if word in _CHARACTERS else chr(int(word[1:], 16))


def _spell(found: re.Match[str]) -> str:
    character = found[0]
    if not character.isascii() and _is_name(character if found.start() == 0 else f"a{character}"):
        return character
    return f"_{_WORDS.get(character) or f'U{ord(character):04X}'}_"


@cache
def _is_name(name: str) -> bool:
    return has_portable_names(f"<{name}/>".encode(errors="replace"))


def has_portable_names(xml: bytes) -> bool:
    """Expat, like Saxon, knows only the name characters of XML 1.0's fourth edition."""
    try:
        expat.ParserCreate().Parse(xml, True)
    except expat.ExpatError:
        return False
    return True
