"""A recipient that a server's user names. It reads nothing of the server's: no variable, no file
and no password. Unless the server allows it, it reaches no private address."""

import json
import os
import re
import socket
import subprocess
import sys
from collections.abc import Callable, Iterable
from typing import Any
from urllib.parse import unquote

from pagebase.confinement import Confinement
from pagebase.errors import UsageError
from pagebase.ingest.fetching.guard import is_public
from pagebase.jobs.notify.recipients import EVENTS, Recipient

# These only talk to a host. Others write to the machine's log or desktop, or start a program.
SERVICES = (
    "mailto", "slack", "discord", "tgram", "workflow", "gchat", "mmost", "ntfy", "gotify", "pover",
    "json", "xml", "form",
)  # fmt: skip
# Others, such as `template` and `pgpkey`, name a file.
_PARAMETERS = {
    "to", "from", "cc", "bcc", "reply", "name", "user", "pass", "smtp", "mode", "port", "token",
    "key", "channel", "topic", "thread", "threadkey", "priority", "tags", "method", "format",
    "verify", "api-version", "sp", "sv", "sig",
}  # fmt: skip
_PARAMETER = re.compile(r"[?&;]([^=?&;]*)=")
_SECONDS_TO_SEND = 60


class ConfinedRecipient(Recipient):
    def __init__(
        self,
        written: str,
        on: Iterable[str],
        confinement: Confinement,
        reword: Callable[[str], str] = str,
    ) -> None:
        if "${" in written:
            raise UsageError("${NAME} is not filled in here; write the address itself")
        for name in _PARAMETER.findall(written):
            is_header_or_field = name[:1] in ("+", "-", ":")
            if not is_header_or_field and unquote(name).strip().lower() not in _PARAMETERS:
                known = ", ".join(sorted(_PARAMETERS))
                raise UsageError(f"the address may have only these parameters: {known}")
        super().__init__(
            written, on, "mailtos://USER:PASSWORD@HOST?to=ADDRESS or jsons://HOST/PATH"
        )
        service: Any = self._apprise[0]
        if not any(scheme.removesuffix("s") in SERVICES for scheme in service.schemas()):
            raise UsageError(f"a server notifies only these services: {', '.join(SERVICES)}")
        # A webhook's host may be its secret.
        self.name, self._host = str(service.service_name), None
        self._confinement, self._reword = confinement, reword

    def send(self, title: str, body: str, *, is_failure: bool) -> str | None:
        body = self._reword(body) if is_failure else body
        if self._confinement.allows_private_network:
            return super().send(title, body, is_failure=is_failure)
        # A proxy would make the connection out of our sight.
        kept = {name: it for name, it in os.environ.items() if not name.lower().endswith("_proxy")}
        asked = [self._url, title, body, is_failure, self._confinement.command]
        try:
            sender = subprocess.run(
                [sys.executable, "-P", "-m", __name__],
                input=json.dumps(asked).encode(),
                capture_output=True,
                env=kept | {"NETRC": os.devnull},
                timeout=_SECONDS_TO_SEND,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return "the sending did not finish"
        cause: str | None = json.loads(sender.stdout)
        return cause


def _send_to_public_addresses() -> str | None:
    """Apprise connects in many ways, and follows redirects. An audit hook sees every connection,
    but cannot be taken away again, so it has a process to itself."""
    url, title, body, is_failure, command = json.load(sys.stdin)
    refused = []

    def guard(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto"):
            connection, address = arguments
            is_internet = connection.family in (socket.AF_INET, socket.AF_INET6)
            if not (is_internet and is_public(address[0])):
                refused.append(address)
                raise PermissionError("a private address")

    sys.addaudithook(guard)
    recipient = ConfinedRecipient(url, EVENTS, Confinement())
    cause = Recipient.send(recipient, title, body, is_failure=is_failure)
    if cause and refused:
        return f"it is at a private address; `{command} --allow-private` opens those"
    return cause


if __name__ == "__main__":
    json.dump(_send_to_public_addresses(), sys.stdout)
