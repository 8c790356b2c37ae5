"""What a robots.txt says to one agent."""

import re

from protego import Protego

_MOST_BYTES = 500 << 10  # The least that RFC 9309 allows.
_GROUP = re.compile(r"^[ \t]*user[ -]?agent[ \t:]+([^#\r\n]*)", re.IGNORECASE | re.MULTILINE)
_CONTACT = re.compile(r"(https?://|www\.)[^\s;)]+|[^\s;(]+@[^\s;)]+")
_BROWSER_WORDS = re.compile(
    r"""\(\s*(windows|macintosh|x11|linux|android|iphone|ipad)(?![^)]*compatible)[^)]*\)
      |(?<![\w-])(mozilla|applewebkit|khtml|like|gecko|chrome|chromium|safari|firefox|edge?|opr
        |version|mobile|compatible)(?![\w-])(/[\w.]+)?""",
    re.VERBOSE,
)


class Robots:
    def __init__(self, content: bytes, agent: str) -> None:
        text = "\n".join(content[:_MOST_BYTES].decode("utf-8-sig", "replace").splitlines())
        own = _group_of(agent, {_name(line) for line in _GROUP.finditer(text)})
        # Protego would take the longest name anywhere in the header, so it is left no choice.
        text = _GROUP.sub(lambda line: f"User-agent: {'*' if _name(line) == own else 'x'} ", text)
        self._rules = Protego.parse(text)
        self.delay: float = self._rules.crawl_delay("*") or 0

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, "*")


def _name(line: re.Match[str]) -> str:
    """Without a version, and without the stars that some sites put around it."""
    name = line[1].strip().lower()
    return "*" if name.startswith("* ") else name.partition("/")[0].strip("* ") or name


def _group_of(agent: str, names: set[str]) -> str:
    """Bots start their header as browsers do, so those words count only if there are no others."""
    own = _BROWSER_WORDS.sub(" ", _CONTACT.sub(" ", agent.lower()))
    if not re.search("[a-z]", own):
        own = agent.lower()
    matches = [
        (found.start(), -len(name), name)
        for name in names
        if name
        and name in own
        and (found := re.search(rf"(?<![\w-]){re.escape(name)}(?![a-z_-])", own))
    ]
    return min(matches)[-1] if matches else "*"
