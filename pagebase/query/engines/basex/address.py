"""Addresses such as basex://USER@HOST:PORT/DATABASE."""

import os
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlsplit

from pagebase.errors import UsageError

PASSWORD_VARIABLE = "PAGEBASE_BASEX_PASSWORD"
_DEFAULT_USER = "admin"
_DEFAULT_PORT = 1984


def is_address(text: object) -> bool:
    return isinstance(text, str) and text.lstrip().lower().startswith("basex://")


@dataclass(frozen=True)
class Address:
    """`path` is what follows the port: a database, and perhaps a folder in it."""

    host: str
    port: int = _DEFAULT_PORT
    user: str = _DEFAULT_USER
    path: str = ""
    given_password: str | None = field(default=None, repr=False, compare=False)

    @property
    def server(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def password(self) -> str:
        password = self.given_password or os.environ.get(PASSWORD_VARIABLE)
        if password is None:
            raise UsageError(f"set {PASSWORD_VARIABLE} to the password for {self}")
        return password

    def __str__(self) -> str:
        return f"basex://{quote(self.user, safe='')}@{self.server}"


def parse_address(text: str) -> Address:
    # The text is never quoted: a slip may have put a password anywhere in it.
    refusal = UsageError(
        "write a BaseX server's address as basex://USER@HOST:PORT, "
        f"with the password in {PASSWORD_VARIABLE}"
    )
    try:
        parts = urlsplit(text.strip(), allow_fragments=False)
        port = _DEFAULT_PORT if parts.port is None else parts.port
        (parts.hostname or "").encode("idna")
    except ValueError:
        raise refusal from None
    user, path = unquote(parts.username or _DEFAULT_USER), unquote(parts.path).strip("/")
    is_misread = parts.query or "@" in parts.path or not (user + path).isprintable()
    if not (is_address(text) and parts.hostname) or is_misread:
        raise refusal
    return Address(parts.hostname, port, user, path, parts.password and unquote(parts.password))
