"""Where a message goes: mail, chat or a webhook, by an Apprise URL. No secret leaves here."""

import re
from collections.abc import Iterable
from hashlib import sha256
from typing import Any
from urllib.parse import unquote

from pagebase.errors import UsageError
from pagebase.extras import needs_extra
from pagebase.jobs import environment

EVENTS = ("change", "failure")

_EXAMPLES = (
    "mailtos://USER:${PASSWORD}@HOST?to=ADDRESS, slack://${TOKEN}/CHANNEL, "
    "or for a plain webhook jsons://HOST/PATH"
)
_PLACE = re.compile(r"\w+://(?:[^/?#]*@)?(localhost|[\w-]+(?:\.[\w-]+)+)(?=[:/?]|$)")
_WORD = re.compile(r"[^\s:/@?&=,]{3,}")


class Recipient:
    """`written` may have `${NAME}` for a secret in the environment. `on` names its `EVENTS`."""

    def __init__(self, written: str, on: Iterable[str] = EVENTS, examples: str = _EXAMPLES) -> None:
        with needs_extra("notify", "notifying"):
            import apprise

        self.on = frozenset(on)
        self._url = environment.filled_url(written.strip())
        self._apprise = apprise.Apprise()
        if not self._apprise.add(self._url) or len(self._apprise) != 1:
            raise UsageError(
                f"this is not one address that Apprise can notify; write one such as {examples}"
            )
        service: Any = self._apprise[0]
        # A mended password leaves it the same recipient, who is still owed the unsent messages.
        self.identity = sha256(service.url(privacy=True).encode()).hexdigest()[:32]
        self._host = found[1] if (found := _PLACE.match(written.strip())) else None
        self.name = f"{service.service_name}{f' at {self._host}' if self._host else ''}"

    def __repr__(self) -> str:
        return f"<Recipient: {self.name}>"

    def send(self, title: str, body: str, *, is_failure: bool) -> str | None:
        """Why it could not be sent, if so."""
        result = self._apprise.notify(
            body, title, "failure" if is_failure else "info", body_format="text"
        )
        if result:
            return None
        causes = [each.message for each in result.logs() if each.level in ("WARNING", "ERROR")]
        return self._without_secrets(" ".join(causes[0].split())) if causes else "it was refused"

    def _without_secrets(self, text: str) -> str:
        address = self._url.partition("://")[2]
        words = {*_WORD.findall(address), *_WORD.findall(unquote(address))} - {self._host}
        for word in sorted(words, key=len, reverse=True):
            text = re.sub(rf"(?<!\w){re.escape(word)}(?!\w)", "***", text, flags=re.IGNORECASE)
        return text.rstrip(".")
