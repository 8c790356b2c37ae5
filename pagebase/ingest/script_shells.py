"""Pages that hold nothing until their scripts have run."""

import re

_MOST_SHELL_BYTES = 120
_NOT_CONTENT = re.compile(
    rb"<(head|script|style|noscript|template|svg|nav|header|footer)\b(?:[^>]*/>|.*?</\1>)"
    rb"|<!--.*?(?:-->|\Z)",
    re.DOTALL,
)
_TAG_OR_SPACE = re.compile(rb"<[^>]*>|\s+")
_RUNS_SCRIPT = re.compile(rb'<script\b(?![^>]* type="[^"]*json")')
_HAS_CONTENT = re.compile(rb"<(?:a [^>]*href=|form\b|frame\b|td\b|li\b)")
_AWAITS_CONTENT = re.compile(
    rb'<(?:(?:div|main|section|ul|ol|tbody|table)\b[^>]* (?:id|class)="|\w+-[\w-]+)'
    rb"[^>]*(?:/>|>\s*</)"
    rb'| id="(?:root|app|__next|__nuxt)"|(?i:loading|javascript)'
)


def is_script_shell(xml: bytes) -> bool:
    """Whether a cleaned page has next to no content, and a script that may bring some."""
    if b"<body" not in xml or not _RUNS_SCRIPT.search(xml):
        return False
    rest = _NOT_CONTENT.sub(b"", xml)
    text = _TAG_OR_SPACE.sub(b"", rest)
    if len(text) > _MOST_SHELL_BYTES:
        return False
    return bool(_AWAITS_CONTENT.search(rest)) or not (text or _HAS_CONTENT.search(rest))
