"""A view as a plain file: its query, stylesheet or match, and its settings in comments.

    (: @description Projects with their leaders :)
    (: @key url :)

They are written at the end, so that a line has the same number in the file as in an error message.
"""

import json
import re
from contextlib import suppress

from pagebase.store.catalog.views import View

_SETTING = re.compile(
    r"[ \t]*(?:\(:|<!--|(#))\s*@(description|key|check|on|collection|modules-in|saved-modules)\b"
    r":?[ \t]*(.*?)[ \t]*(?(1)|(?::\)|-->))[ \t]*",
    re.IGNORECASE,
)
_COMMENTS = {"xquery": ("(:", " :)"), "xslt": ("<!--", " -->"), "match": ("#", "")}
_XML_DECLARATION = re.compile(r"\s*<\?xml\s[^>]*>\s*")
# What would end a comment or a line, or could not stand in XML.
_UNSAFE = re.compile(r'\(:|:\)|--|^["\s]|\s$|[^\S ]')


def file_text(view: View, *more: tuple[str, str]) -> str:
    """`more` are further settings, which say where its modules are."""
    settings = [
        ("description", view.description),
        *(("key", column) for column in view.key),
        *(("check", condition) for condition in view.checks),
        ("on", view.on),
        ("collection", view.collection),
        *more,
    ]
    opening, closing = _COMMENTS[view.language]
    lines = [f"{opening} @{name} {_written(value)}{closing}\n" for name, value in settings if value]
    return view.query.rstrip() + "\n" + "\n" * bool(lines) + "".join(lines)


def split_settings(text: str) -> tuple[str, dict[str, list[str]]]:
    """The text without its settings, which may come before or after it, and their values."""
    lines = text.split("\n")
    code = [
        place
        for place, line in enumerate(lines)
        if line.strip() and not (_SETTING.fullmatch(line) or _XML_DECLARATION.fullmatch(line))
    ]
    first, last = (code[0], code[-1]) if code else (0, len(lines))
    settings: dict[str, list[str]] = {}
    kept = []
    for place, line in enumerate(lines):
        if not first <= place <= last and (setting := _SETTING.fullmatch(line)):
            settings.setdefault(setting[2].lower(), []).append(_read(setting[3]))
        else:
            kept.append(line)
    return ("\n".join(kept).strip() + "\n" if settings else text), settings


def _written(value: str) -> str:
    if value.isprintable() and not _UNSAFE.search(value):
        return value
    return json.dumps(value).replace(":", "\\u003a").replace("--", "-\\u002d")


def _read(text: str) -> str:
    with suppress(ValueError):
        return str(json.loads(text)) if text.startswith('"') else text
    return text
