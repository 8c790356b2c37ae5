"""Advice for the slips behind most syntax errors."""

import re

# What stands before the unexpected token, what stands from it on, and the advice.
_SLIPS = (
    ("", "[‘’“”„]", "use straight quotes, ' or \""),
    ("", "[\xa0\u2000-\u200b\u3000]", "use a plain space"),
    ("", "[\"'](?!.*[\"'])", "this string is never closed"),
    ("=", "=", "compare with a single '='"),
    ("<", ">", "'not equal' is written '!='"),
    (
        "",
        r"contains\s+text\b|score\s+\$",
        "'contains text' and 'score' are XQuery Full Text, which pagebase does not run. "
        "pb:search('words') gives the matching pages, best first, and so does `pagebase search`",
    ),
    ("", "&&", "write 'and'"),
    ("", "%", "the remainder is written 'mod'"),
    ("", "#", 'a comment is written (: like this :), and a CSS selector pb:css($page, "#id")'),
    ("", r"\.[A-Za-z]", 'a CSS selector is written pb:css($page, ".class")'),
    ("", r"(?:FOR|LET|WHERE|RETURN|AND|OR|IN|ORDER|GROUP|THEN|ELSE)\b", "keywords are lower case"),
    (r",\s*", r"[)\]}]", "remove the last comma"),
    (r"(?:^|[\s(\[])(?:for|let|some|every)\s+", r"\w", "a variable's name starts with '$'"),
    (r"\\[\"']", "", "a backslash does not escape a quote, so double the quote"),
)
_MISSING = {
    "':='": "a variable is bound with ':='",
    "'else'": "every 'if' needs one, if only 'else ()'",
    "'return'": "every 'for' or 'let' ends with 'return' and a value",
    "';'": "every declaration ends with ';'",
}


def hint_for(wanted: str, before: str, after: str) -> str | None:
    for behind, ahead, advice in _SLIPS:
        if re.search(f"{behind}\\Z", before[-40:]) and re.match(ahead, after, re.DOTALL):
            return advice
    return _MISSING.get(wanted)
