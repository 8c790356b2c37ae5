"""The accounts of the workbench."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pagebase.errors import NotFoundError, UsageError
from pagebase.extras import needs_extra
from pagebase.store.catalog.file import Catalog

if TYPE_CHECKING:
    from argon2 import PasswordHasher

ROLES = ("reader", "editor")
SHORTEST_PASSWORD = 8
LONGEST_PASSWORD = 1024

_USERS = "SELECT name, role, password_hash FROM users"
_NAME = re.compile(r"\w[\w.@+-]{0,63}")


@dataclass(frozen=True)
class User:
    """The hash is salted, so an account that was removed and added again is another user."""

    name: str
    role: str
    password_hash: str = field(repr=False)


def folded(name: str) -> str:
    """One spelling for a name, however a keyboard capitalises or composes it."""
    return unicodedata.normalize("NFKC", name).strip().lower()


def add(catalog: Catalog, name: str, password: str, role: str) -> None:
    name = folded(name)
    if not _NAME.fullmatch(name):
        raise UsageError(f"{name!r} cannot name a user: use up to 64 letters, digits and . @ + - _")
    if role not in ROLES:
        raise UsageError(f"there is no role {role!r}; choose {' or '.join(ROLES)}")
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise UsageError(f"a password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD:,} characters")
    password_hash = _hasher().hash(_as_bytes(password))
    catalog.create()
    with catalog.writing() as connection:
        statement = "INSERT OR IGNORE INTO users VALUES (?, ?, ?)"
        if not connection.execute(statement, (name, role, password_hash)).rowcount:
            raise UsageError(
                f"there is a user {name} already; to change the password or the role, "
                "run `pagebase user remove` first"
            )


def remove(catalog: Catalog, name: str) -> None:
    user = find(catalog, name)
    if user is None:
        raise NotFoundError(f"there is no user {name!r}: `pagebase user list` shows the names")
    with catalog.writing() as connection:
        connection.execute("DELETE FROM users WHERE name = ?", (user.name,))


def listed(catalog: Catalog) -> list[User]:
    return [User(*row) for row in catalog.select(f"{_USERS} ORDER BY name")]


def find(catalog: Catalog, name: str) -> User | None:
    name = folded(name)
    statement = f"{_USERS} WHERE name = :name"
    found = catalog.select(statement, name=name) if _NAME.fullmatch(name) else []
    return User(*found[0]) if found else None


def verify(catalog: Catalog, name: str, password: str) -> User | None:
    """The user whose password this is. An unknown name takes as long as a wrong password."""
    hasher, user = _hasher(), find(catalog, name)
    from argon2.exceptions import VerificationError

    if user is None:
        hasher.hash(_as_bytes(password))
        return None
    with suppress(VerificationError):
        hasher.verify(user.password_hash, _as_bytes(password))
        return user
    return None


def _as_bytes(password: str) -> bytes:
    return unicodedata.normalize("NFKC", password).encode(errors="surrogatepass")


def _hasher() -> "PasswordHasher":
    with needs_extra("web", "an account"):
        from argon2 import PasswordHasher
    return PasswordHasher()
