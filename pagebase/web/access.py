"""Who a request is from: the holder of the printed token, or an account that has signed in.

Both send a bearer token. There are no cookies, so a browser never adds credentials by itself,
and never shows them to another server on the same host.
"""

import asyncio
import hashlib
import math
import secrets
import time
from dataclasses import dataclass

from starlette.exceptions import HTTPException

from pagebase.database import BaseDatabase
from pagebase.store.catalog.users import User, folded
from pagebase.web.settings import SESSION_SECONDS

OWNER = User("", "editor", "")
"""Whoever has the printed token. No account can have this name."""

_FREE_GUESSES_PER_NAME = 5
_FREE_GUESSES_PER_ADDRESS = 20
_LONGEST_WAIT_SECONDS = 300
_MEMORY_SECONDS = 3600
_SESSIONS_PER_USER = 100
_HASHES_AT_ONCE = 2  # Each takes 64 MB.


class Throttle:
    """After some free guesses, each one doubles the wait before the next."""

    def __init__(self, free: int) -> None:
        self._free = free
        # How many guesses, and the time of the last; the oldest comes first.
        self._guesses: dict[str, tuple[int, float]] = {}

    def wait(self, key: str, now: float) -> float:
        count, last = self._guesses.get(key, (0, now))
        if count < self._free:
            return 0
        return max(0, last + min(2.0 ** min(count - self._free, 20), _LONGEST_WAIT_SECONDS) - now)

    def count(self, key: str, now: float) -> None:
        while self._guesses:
            oldest, (_, last) = next(iter(self._guesses.items()))
            if now - last < _MEMORY_SECONDS:
                break
            del self._guesses[oldest]
        count, _ = self._guesses.pop(key, (0, now))
        self._guesses[key] = (count + 1, now)

    def take_back(self, key: str) -> None:
        if key in self._guesses:
            count, last = self._guesses[key]
            self._guesses[key] = (count - 1, last)

    def clear(self, key: str) -> None:
        self._guesses.pop(key, None)


@dataclass(frozen=True)
class _Session:
    user: User
    ends: float
    asset_digest: str


class Gate:
    """For the event loop's thread. Sessions live in memory, so a restart signs everyone out."""

    def __init__(self, database: BaseDatabase, token: str | None) -> None:
        self._database = database
        self._sessions: dict[str, _Session] = {}
        if token:
            self._begin(token, OWNER, math.inf)
        self._by_name = Throttle(_FREE_GUESSES_PER_NAME)
        self._by_address = Throttle(_FREE_GUESSES_PER_ADDRESS)
        self._hashing = asyncio.Semaphore(_HASHES_AT_ONCE)

    def identify(self, token: str) -> User:
        return self._user_of(self._sessions.get(_digest(token)))

    def identify_by_asset_key(self, key: str) -> User:
        digest = _digest(key)
        sessions = (it for it in self._sessions.values() if it.asset_digest == digest)
        return self._user_of(next(sessions, None))

    def _begin(self, token: str, user: User, ends: float) -> None:
        self._sessions[_digest(token)] = _Session(user, ends, _digest(asset_key(token)))

    def _user_of(self, session: _Session | None) -> User:
        if session and time.time() < session.ends and self.still_has(session.user):
            return session.user
        raise unknown_caller("sign in, or send the token that `pagebase serve` printed")

    def still_has(self, user: User) -> bool:
        return user is OWNER or self._database.user_find(user.name) == user

    async def sign_in(self, name: str, password: str, address: str) -> str:
        name, now = folded(name), time.monotonic()
        wait = math.ceil(max(self._by_name.wait(name, now), self._by_address.wait(address, now)))
        if wait:
            message = f"too many wrong passwords; try again in {wait} s"
            raise HTTPException(429, message, {"Retry-After": str(wait)})
        # Counted beforehand, or guesses that are sent together would all be free.
        self._by_name.count(name, now)
        self._by_address.count(address, now)
        async with self._hashing:
            user = await asyncio.to_thread(self._database.user_verify, name, password)
        if user is None:
            raise unknown_caller("the name or the password is wrong")
        self._by_name.clear(name)
        self._by_address.take_back(address)
        own = [key for key, session in self._sessions.items() if session.user.name == user.name]
        for key in own[: 1 - _SESSIONS_PER_USER]:
            del self._sessions[key]
        token = secrets.token_urlsafe(32)
        self._begin(token, user, time.time() + SESSION_SECONDS)
        return token

    def sign_out(self, token: str) -> None:
        if self.identify(token) is not OWNER:
            del self._sessions[_digest(token)]

    def sign_out_by_key(self, key: str) -> None:
        session = self._sessions.get(key)
        if session and session.user is not OWNER:
            del self._sessions[key]


def sign_out_key(token: str) -> str:
    """It can end the token and nothing else, so a browser may keep it after signing out."""
    return _digest(token)


def asset_key(token: str) -> str:
    """It can read assets and nothing else, so it may stand in their addresses."""
    return _digest(f"assets {token}")


def unknown_caller(message: str) -> HTTPException:
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


def _digest(token: str) -> str:
    """Looking up a digest takes no time that depends on how much of a token was guessed."""
    return hashlib.sha256(token.encode()).hexdigest()
