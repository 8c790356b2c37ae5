"""Fills `${NAME}` and `${NAME:-default}` from the environment, so that no secret is in the file."""

import os
import re
from urllib.parse import quote

from pagebase.errors import UsageError

_REFERENCE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
_LOGIN = re.compile(r"[^/]*//(?:\$\{[^}]*\}|[^/?#])*@")
_SECRET_NAME = re.compile(r"key$|token|secret|passw|pwd|auth$|signature", re.IGNORECASE)
_PARAMETER = re.compile(r"[?&;]([^=&;?]+)=([^&;]*)")


def filled(text: str) -> str:
    return _REFERENCE.sub(_value, text)


def filled_url(url: str) -> str:
    """A name or a password may hold `@` and `/`, which must not end it."""
    login = match[0] if (match := _LOGIN.match(url)) else ""
    scheme, slashes, user = login.partition("//")
    user = _REFERENCE.sub(lambda reference: quote(_value(reference), safe=""), user)
    return filled(scheme) + slashes + user + filled(url.removeprefix(login))


def filled_start(url: str) -> str:
    for name, value in _PARAMETER.findall(url):
        filled_parameter(name, value)
    return filled_url(url)


def filled_parameter(name: str, value: str) -> str:
    if _SECRET_NAME.search(name) and _REFERENCE.search(value):
        raise UsageError(
            f"{name} looks like a secret, and would be stored and exported as part of the page's "
            "URL; send it in a <header>, in cookies, or as the URL's name and password"
        )
    return filled(value)


def _value(reference: re.Match[str]) -> str:
    value = os.environ.get(reference[1]) or reference[2]
    if value is None:
        raise UsageError(f"the environment variable {reference[1]} is not set")
    return value
