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
        self._rules = Protego.parse(text)
        self._group = _group_of(agent, _GROUP.findall(text))
        self.delay: float = self._rules.crawl_delay(self._group) or 0

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, self._group)


def _group_of(agent: str, groups: list[str]) -> str:
    """The group that names the bot. Protego would take the longest name anywhere in the header.

    Bots start their header as browsers do, so those words count only if there are no others.
    """
    own = _BROWSER_WORDS.sub(" ", _CONTACT.sub(" ", agent.lower()))
    if not re.search("[a-z]", own):
        own = agent.lower()
    matches = []
    for group in {group.strip().lower() for group in groups}:
        name = group.partition("/")[0].strip("* ")
        if name and name in own:
            if found := re.search(rf"(?<![\w-]){re.escape(name)}(?![a-z_-])", own):
                matches.append((found.start(), -len(name), group))
    return min(matches)[-1] if matches else "*"
