"""How a text becomes words. Pages and searches go the same way, so that they meet."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np
from tantivy import Filter, TextAnalyzer, TextAnalyzerBuilder, Tokenizer

NO_STEMMER = "none"
_STEMMER_OF = {
    tag: name
    for name, tags in {
        "arabic": "ar",
        "danish": "da",
        "dutch": "nl",
        # The Latin words in Chinese, Japanese and Korean pages are mostly English.
        "english": "en ja ko zh",
        "finnish": "fi",
        "french": "fr",
        "german": "de",
        "greek": "el",
        "hungarian": "hu",
        "italian": "it",
        "norwegian": "nb nn no",
        "portuguese": "pt",
        "romanian": "ro",
        "russian": "ru",
        "spanish": "es",
        "swedish": "sv",
        "tamil": "ta",
        "turkish": "tr",
    }.items()
    for tag in tags.split()
}
STEMMERS = (*dict.fromkeys(_STEMMER_OF.values()), NO_STEMMER)

# Thai, Lao, Burmese, Khmer, kana, Han and Hangul. Each letter is indexed as a word, and a run of
# them is searched for as a phrase.
UNSPACED = (
    "[\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7a3\U00020000-\U000323af]"
)
_PAUSE = re.compile(f"(?<={UNSPACED})[、。,.;:!?]+(?={UNSPACED})")
PAUSE_WORD = "\u01c2"  # So that no phrase runs from one clause into the next.
SIGN_WORDS = {"\u01c1": "++", "\u01c3": "#"}
"""The letters that stand for the ends of names such as C++ and C#, which would else be just C."""
_SIGNS_IN_NAMES = (
    re.compile(r"\+\+(?<=[A-Za-z]\+\+)(?![A-Za-z+])"),
    re.compile(r"#(?<=[A-Za-z]#)(?<![A-Za-z0-9_].#)(?![A-Za-z])"),
)
_NON_ASCII = re.compile("[^\x00-\x7f]+")
_ASCII = bytes(range(128))
_FEW_LONE_SIGNS = re.compile("[\x80-\u024f\u2000-\u20cf\u2100-\u27ff]{,30}")
_BEFORE_NORMALISING = str.maketrans(
    dict.fromkeys("‘’‛ʼʻ´′", "'")
    | dict.fromkeys("\xad\u200c\u200d\u0640", "")
    | dict.fromkeys("™℠", " ")
    | {digit: f" {digit} " for digit in "⁰¹²³⁴⁵⁶⁷⁸⁹"}
    | {"ё": "е", "Ё": "е"}
)
_GREEK = re.compile("[\u0370-\u03ff\u1f00-\u1fff]+")
# Loose accents, Hebrew points and Arabic vowels. Latin letters keep theirs until they are stemmed.
_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]")
_AFTER_APOSTROPHE = re.compile(r"'(?<=[^\W_]')([^\W_]+)")
_LAST_WORD = re.compile(r"[^\W_]+\Z")
_LONGEST_BEFORE_APOSTROPHE = 30

_FOLDED_CODES = np.zeros(0x110000, np.uint32)


def stemmer_for(language: str) -> str:
    """A page that declares no language is taken to be English."""
    return _STEMMER_OF.get(re.split("[^a-z]", language.strip().lower())[0] or "en", NO_STEMMER)


@cache
def spelling_analyzer() -> TextAnalyzer:
    """Gives the words of a `prepared` text in lower case."""
    return TextAnalyzerBuilder(Tokenizer.simple()).filter(Filter.lowercase()).build()


@cache
def analyzer(stemmer: str = NO_STEMMER, *, splits_at_spaces: bool = False) -> TextAnalyzer:
    """Gives them stemmed, and without accents."""
    tokenizer = Tokenizer.whitespace() if splits_at_spaces else Tokenizer.simple()
    builder = TextAnalyzerBuilder(tokenizer).filter(Filter.lowercase())
    if stemmer != NO_STEMMER:
        builder = builder.filter(Filter.stemmer(stemmer))
    return builder.filter(Filter.ascii_fold()).build()


def prepared(text: str) -> str:
    """Does the folding and splitting that tantivy's analyzers lack."""
    if not text.isascii():
        text = _prepared_letters(text)
    for (word, signs), pattern in zip(SIGN_WORDS.items(), _SIGNS_IN_NAMES, strict=True):
        if signs[0] in text:
            text = pattern.sub(f" {word} ", text)
    return text


def _prepared_letters(text: str) -> str:
    # Most pages have just a few other signs, which need no slow look at their neighbours.
    others = "".join(set(text.encode().translate(None, _ASCII).decode()))
    if _FEW_LONE_SIGNS.fullmatch(others):
        for sign in others:
            text = text.replace(sign, _prepared_run(sign))
        return text
    return _NON_ASCII.sub(lambda run: _prepared_run(run[0]), unicodedata.normalize("NFC", text))


def joined_at_apostrophes(text: str) -> Iterator[str]:
    """`dont` and `OBrien` for a prepared text with `don't` and `O'Brien`, each two words."""
    for after in _AFTER_APOSTROPHE.finditer(text):
        end = after.start()
        if before := _LAST_WORD.search(text, max(end - _LONGEST_BEFORE_APOSTROPHE, 0), end):
            yield before[0] + after[1]


def folded_in_place(text: str) -> str:
    """Without case and accents, and with each character where it was."""
    if text.isascii():
        return text.lower()
    codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
    if not (folded := _FOLDED_CODES.take(codes)).all():
        for code in set(codes[folded == 0].tolist()):
            plain = _prepared_run(chr(code)).strip()
            _FOLDED_CODES[code] = ord([*analyzer().analyze(plain), plain or " "][0][0])
        folded = _FOLDED_CODES.take(codes)
    return folded.tobytes().decode("utf-32-le")


@lru_cache(4096)
def _prepared_run(run: str) -> str:
    run = unicodedata.normalize("NFKC", run.translate(_BEFORE_NORMALISING)).casefold()
    run = _MARKS.sub("", _GREEK.sub(lambda greek: unicodedata.normalize("NFD", greek[0]), run))
    return " ".join(re.split(f"({UNSPACED})", _PAUSE.sub(f" {PAUSE_WORD} ", run)))
