"""Texts in one spelling, and the words, numbers and codes in them."""

import re
import unicodedata

_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f"
_UNSPACED = re.compile(f"([{_HAN_AND_KANA}])")
_LEGAL_FORMS = re.compile("(?:股份)?有限(?:责任|責任)?公司|株式会社")
_ACCENTS = re.compile("[\u0300-\u036f\u00ad\u200b-\u200d\ufeff]")
# Letters that Unicode does not take apart, and signs that are no part of a name.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "\u0131": "i"}
    | {"\u2019": "'"}
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
)
_MARKS = str.maketrans("", "", "™®©℠")
# \w lacks the vowel signs of Indic scripts and Thai.
_LETTER = r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0eff])"
_CHUNK = re.compile(rf"{_LETTER}+(?:[-/.]{_LETTER}+)*(?:[+#]+(?!\w))?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d\d?(?!\d))")
_INITIALS = re.compile(r"\b(?:[a-z]\.){2,}")
_PLUS = re.compile(r"(?<=\d)\+(?![\w+])|(?<=[a-z]{2})\+$")
_AMOUNT = re.compile(r"(?<![\w.])(\d\d?(?:\.\d{1,3})?) ?(kg|cl|l|litres?|liters?)\b")
_NUMBER_WORDS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty"""
_ORDINALS = "fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_SYNONYMS = (
    {"gray": "grey", "saint": "st", "intl": "international", "mount": "mt"}
    | {"centre": "center", "theatre": "theater"}
    | {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), 1)}
    | {"first": "1st", "second": "2nd", "third": "3rd"}
    | {word: f"{number}th" for number, word in enumerate(_ORDINALS.split(), 4)}
)
_MAIL_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+\.[\w.-]+")
_WORD = re.compile(r"\d+(?:\.\d+)?|[^-/.\d\s+#]+|[+#]+")
_JOINTS = re.compile(r"[-/.]")
_DIGIT = re.compile(r"\d")
_BRACKETED = re.compile(r"\([^()]*\)\s*$")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_NUMERALS = {numeral: str(number) for number, numeral in enumerate(_ROMAN.split(), 1)}
_SHORTEST_CODE, _SHORTEST_IDENTIFIER = 4, 6
_DATE_OR_AMOUNT = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:t.*)?|\d+\.\d+")

MOST_CHARACTERS = 1000
"""Of a value, only so many are compared."""
FILLERS = frozenset(
    """the and of inc incorporated co company corp corporation ltd limited llc plc gmbh ag sa
    nv""".split()  # noqa: SIM905
)
"""Words that say little even where they are rare, as in a short list."""


def chunks(text: str) -> str:
    """In lower case, without accents, and with a space between runs such as `lc-52d85u`.

    Each Chinese or Japanese character is a run of its own.
    """
    if text.isascii():
        text = text.lower()
    else:
        text = unicodedata.normalize("NFKD", text.translate(_MARKS)).casefold()
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", text).translate(_PLAIN))
        text = _UNSPACED.sub(r" \1 ", _LEGAL_FORMS.sub(" ", text))
    if "," in text:
        text = _DECIMAL_COMMA.sub(".", _THOUSANDS.sub("", text))
    if "." in text:
        text = _INITIALS.sub(lambda found: found[0].replace(".", "") + " ", text)
    text = _AMOUNT.sub(_in_small_unit, _PLUS.sub(" plus", text) if "+" in text else text)
    found = [_SYNONYMS.get(chunk, chunk) for chunk in _CHUNK.findall(text.replace("'", ""))]
    return " ".join([chunk for chunk in found if chunk not in FILLERS] or found)


def _in_small_unit(amount: re.Match[str]) -> str:
    unit = "g" if amount[2].startswith("k") else "ml"
    return f"{float(amount[1]) * (10 if amount[2] == 'cl' else 1000):g}{unit}"


def main_words(text: str) -> list[str]:
    """Of `Kyoto (song)`, those before the brackets."""
    return words(chunks(_BRACKETED.sub("", text)) or chunks(text))


def words(chunked: str) -> list[str]:
    """Letters and digits are apart, so that `1GB` is `1 GB`."""
    return [_plain_number(word) if word[0].isdigit() else word for word in _WORD.findall(chunked)]


def _plain_number(digits: str) -> str:
    return (digits.rstrip("0").rstrip(".") if "." in digits else digits).lstrip("0") or "0"


def numbers(own_words: list[str]) -> list[str]:
    return [_NUMERALS.get(it, it) for it in own_words if it[0].isdigit() or it in _NUMERALS]


def joined(chunked: str) -> str:
    """Codes lose their hyphens, and other words are parted at them."""
    if not _JOINTS.search(chunked):
        return chunked
    return " ".join(_JOINTS.sub("" if _DIGIT.search(it) else " ", it) for it in chunked.split())


def codes(joined_text: str) -> list[str]:
    """Model numbers and other identifiers."""
    return [it for it in joined_text.split() if len(it) >= _SHORTEST_CODE and _DIGIT.search(it)]


def identifier(text: str, chunked: str) -> str:
    """A mail address, or one long code without its hyphens and leading zeros. Otherwise ""."""
    if "@" in text and _MAIL_ADDRESS.fullmatch(text.strip()):
        return text.strip().lower()
    if " " in chunked or not _DIGIT.search(chunked) or _DATE_OR_AMOUNT.fullmatch(chunked):
        return ""
    code = _JOINTS.sub("", chunked)
    return code.lstrip("0") if len(code) >= _SHORTEST_IDENTIFIER else ""


def initials(own_words: list[str]) -> str:
    return "".join([word[0] for word in own_words]) if len(own_words) > 1 else ""
