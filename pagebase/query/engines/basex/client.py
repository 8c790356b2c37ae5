"""BaseX's client protocol, for text only: a string ends with a zero byte, a reply with a status.

A query may rightly take hours, so silence alone proves nothing. While a reply is awaited, a second
connection asks now and then whether the server still greets.
"""

import hashlib
import re
import secrets
import socket
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Self, TypeVar

from pagebase.deadline import Deadline
from pagebase.errors import PagebaseError, QueryTimeoutError, ServerError
from pagebase.query.engines.basex.address import PASSWORD_VARIABLE, Address
from pagebase.rows.items import escape_text

SILENT_SECONDS = 10.0
_SECONDS_TO_STOP = 3.0
_POLL_SECONDS = 0.05
_LONGEST_GREETING = 200
_TRIES_TO_STOP = 5
_QUERY, _CLOSE, _BIND, _RESULTS = b"\0", b"\2", b"\3", b"\4"
_NEXT_ITEM = b"\1"
# The words around the line and column depend on the server's language.
_FAILURE = re.compile(
    r"(?:[^\n\[]*, (?P<line>\d+)/\d+:\s+)?(?:\[(?P<code>[^\]\s]+)\] ?)?"
    r"(?P<message>.*?)(?:\n\n[^\n]+:(?P<callers>(?:\n- [^\n]*)+))?",
    re.DOTALL,
)
_OLD_NAMES = {
    "db:get(": "db:open(",
    "db:get-pre(": "db:open-pre(",
    "job:remove(": "jobs:stop(",
    "job:list-details(": "jobs:list-details(",
    "'stripws'": "'chop'",
}
_STOP = "job:list-details()[contains(., $tag)] ! (job:remove(@id), 'stopped')"

_T = TypeVar("_T")


class RefusedError(ServerError):
    """The server answered with an error. `lines` are the query's, innermost call first."""

    def __init__(self, address: Address, text: str) -> None:
        if text.lstrip().startswith("Query:"):  # With QUERYINFO, the query and its plan come first.
            text = text.rpartition("\nError:\n")[2]
        found = _FAILURE.fullmatch(text.strip())
        assert found
        self.message: str = found["message"]
        self.code: str | None = found["code"]
        callers = re.findall(r"(\d+)/\d+$", found["callers"] or "", re.MULTILINE)
        self.lines = [int(line) for line in (found["line"], *callers) if line]
        super().__init__(f"the BaseX server at {address.server} says: {self.message}")


class BaseXClient:
    """One connection. It is of no further use after any error but a RefusedError."""

    def __init__(
        self, address: Address, deadline: Deadline | None = None, patience: float | None = None
    ) -> None:
        self.address = address
        self.deadline = deadline or Deadline()
        self._given_patience = patience
        self._received = bytearray()
        self._is_greeted = False
        self.last_message = ""
        password = address.password
        try:
            self._socket = socket.create_connection((address.host, address.port), self._patience)
        except OSError as error:
            raise ServerError(
                f"cannot reach a BaseX server at {address.server} ({error.strerror or error}): "
                "start it, or check the address"
            ) from None
        try:
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._socket.settimeout(_POLL_SECONDS)
            self._log_in(password)
        except BaseException:
            self.close()
            raise

    @property
    def _patience(self) -> float:
        return self._given_patience or SILENT_SECONDS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    def command(self, command: str) -> str:
        self._send(command.encode() + b"\0")
        result, self.last_message = self._string(), self._string()
        if self._byte():
            raise RefusedError(self.address, self.last_message)
        return result

    @cached_property
    def is_before_10(self) -> bool:
        # Only an administrator may ask for the version.
        try:
            self.command("XQUERY if (false()) then db:get('none') else ()")
        except RefusedError as error:
            if error.code != "XPST0017":
                raise
            return True
        return False

    def ask(self, query: str, **variables: str | Sequence[bytes]) -> list[str]:
        """The strings that one of pagebase's own queries gives. Those are written for version 10.

        A variable is a string, or a sequence of at least one.
        """
        for new, old in _OLD_NAMES.items():
            if new in query and self.is_before_10:
                query = query.replace(new, old)
        prolog = "".join(f"declare variable ${name} external;" for name in variables)
        number = self._call(_QUERY, prolog + query)
        for name, value in variables.items():
            text = value if isinstance(value, str) else _NEXT_ITEM.join(value)
            self._call(_BIND, number, name, text, "xs:string")
        self._request(_RESULTS, number)
        items = self._items()
        self._call(_CLOSE, number)
        return items

    def run(self, query: str) -> str:
        """The result as text. If the wait is cut short, the query is stopped on the server too."""
        # The server's list of jobs shows how a command begins.
        tag = secrets.token_hex(16)
        try:
            return self.command(f"<xquery>(:{tag}:){escape_text(query)}</xquery>")
        except (QueryTimeoutError, KeyboardInterrupt, SystemExit):
            self.close()
            self._stop(tag)
            raise

    def _stop(self, tag: str) -> None:
        with (
            suppress(PagebaseError),
            BaseXClient(self.address, Deadline(_SECONDS_TO_STOP)) as other,
        ):
            # A job is not listed until the server has read all of it.
            for _ in range(_TRIES_TO_STOP):
                if other.ask(_STOP, tag=tag):
                    return
                time.sleep(2 * _POLL_SECONDS)

    def _log_in(self, password: str) -> None:
        greeting = self._take_until(b"\0").decode(errors="replace")
        if not re.fullmatch(r"[^:]+:\d+", greeting):
            raise self._not_basex()
        realm, nonce = greeting.split(":")
        digest = _md5(_md5(f"{self.address.user}:{realm}:{password}") + nonce)
        self._request(b"", self.address.user, digest)
        if self._byte():
            raise ServerError(
                f"the BaseX server at {self.address.server} refused the user {self.address.user}: "
                f"check the name, and the password in {PASSWORD_VARIABLE}"
            )
        self._is_greeted = True

    def _call(self, code: bytes, *arguments: str | bytes) -> str:
        self._request(code, *arguments)
        result = self._string()
        self._require_success()
        return result

    def _items(self) -> list[str]:
        """Each is a byte for its type and then a string. A zero byte follows the last."""
        self._fill()
        items = self._take_until(b"\0\0").split(b"\0") if self._received[0] else []
        if not items:
            self._byte()
        self._require_success()
        return [item[1:].decode(errors="replace") for item in items]

    def _require_success(self) -> None:
        if self._byte():
            raise RefusedError(self.address, self._string())

    def _request(self, code: bytes, *arguments: str | bytes) -> None:
        encoded = (each if isinstance(each, bytes) else each.encode() for each in arguments)
        self._send(code + b"\0".join(encoded) + b"\0")

    def _send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            rest = rest[self._waiting(self._socket.send, rest) :]

    def _string(self) -> str:
        return self._take_until(b"\0").decode(errors="replace")

    def _byte(self) -> int:
        self._fill()
        return self._received.pop(0)

    def _fill(self) -> None:
        if not self._received:
            self._receive()

    def _take_until(self, mark: bytes) -> bytes:
        searched = 0
        while (end := self._received.find(mark, searched)) < 0:
            if not self._is_greeted and len(self._received) > _LONGEST_GREETING:
                raise self._not_basex()
            searched = max(0, len(self._received) - len(mark) + 1)
            self._receive()
        taken = bytes(self._received[:end])
        del self._received[: end + len(mark)]
        return taken

    def _receive(self) -> None:
        if hasattr(socket, "TCP_QUICKACK"):
            # A delayed acknowledgement would add 40 ms to a reply that comes in two packets.
            self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        if not (data := self._waiting(self._socket.recv, 1 << 20)):
            raise self._gone() if self._is_greeted else self._not_basex()
        self._received += data

    def _waiting(self, operation: Callable[..., _T], argument: object) -> _T:
        heard = time.monotonic()
        while True:
            self.deadline.check()
            try:
                return operation(argument)
            except TimeoutError as error:
                if error.errno:
                    raise self._gone() from None
            except OSError:
                raise self._gone() from None
            if time.monotonic() - heard > self._patience:
                self._require_life()
                heard = time.monotonic()

    def _require_life(self) -> None:
        if not self._is_greeted:
            raise ServerError(
                f"the server at {self.address.server} was silent for {self._patience:g} s: "
                "check that BaseX is running there, and that this is not its HTTP port"
            )
        BaseXClient(self.address, self.deadline, self._patience).close()

    def _gone(self) -> ServerError:
        return ServerError(
            f"the BaseX server at {self.address.server} broke off the connection: "
            "see that it is running and has enough memory, then try again"
        )

    def _not_basex(self) -> ServerError:
        return ServerError(
            f"the server at {self.address.server} does not answer as BaseX does: check the port"
        )


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(errors="surrogateescape"), usedforsecurity=False).hexdigest()
