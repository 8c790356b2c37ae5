"""What every request passes first: its Host, its Origin and its size. Also the answers' headers."""

import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pagebase.errors import UsageError
from pagebase.web.failures import refusal
from pagebase.web.settings import REQUEST_BYTES, UPLOAD_BYTES

ASSETS = "/api/assets/"

_UPLOADS = "/api/loads/upload"
_NOTHING = "default-src 'none'; base-uri 'none'; form-action 'none'"
_SCREENS = (
    f"{_NOTHING}; script-src 'self'; style-src 'self'; img-src 'self' data:;"
    " connect-src 'self'; frame-src 'self'; frame-ancestors 'none'"
)
_INERT = f"{_NOTHING}; frame-ancestors 'none'; sandbox"
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Hosts:
    """The names that this server answers to. Any other may be a stranger's, pointed at us."""

    def __init__(self, names: Iterable[str], *, is_loopback: bool) -> None:
        self._is_loopback = is_loopback
        self._names = {"localhost"} if is_loopback else {"localhost", socket.gethostname().lower()}
        for given in names:
            name = given if _is_address(given) else _name_in(given.rpartition("://")[2])
            if not name:
                raise UsageError(f"--allow-host takes a name such as pb.example.org, not {given!r}")
            self._names.add(name)

    def accepts(self, host: str) -> bool:
        name = _name_in(host)
        if name in self._names:
            return True
        return _is_address(name) and (ip_address(name).is_loopback or not self._is_loopback)


class Guards:
    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        path: str = scope["path"]
        limit = UPLOAD_BYTES if path == _UPLOADS else REQUEST_BYTES
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise _too_large(limit)
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Content-Security-Policy"] = _policy(path, Headers(scope=scope))
                headers["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"
            await send(message)

        objection = self._objection(Headers(scope=scope), limit)
        answer = refusal(objection) if objection else self._app
        await answer(scope, receive_within_limit, send_with_headers)

    def _objection(self, headers: Headers, limit: int) -> HTTPException | None:
        host = headers.get("host", "").lower()
        if not self._hosts.accepts(host):
            return HTTPException(
                403, "this server does not answer to that host name; see --allow-host"
            )
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return HTTPException(403, "pages of another origin may not use this server")
        return _too_large(limit) if int(headers.get("content-length", 0)) > limit else None


def _policy(path: str, request: Headers) -> str:
    if path != "/static/frame.html":
        return _SCREENS if path == "/" else _INERT
    # The empty document in which a stored page is rebuilt. Sharing our origin lets the workbench
    # see clicks in it, and gives the page nothing, since nothing in it runs and only assets load.
    host = request.get("host", "").lower()
    # A policy cannot spell an IPv6 address.
    assets = f"{host}{ASSETS}" if re.fullmatch(r"[a-z0-9.-]+(:[0-9]+)?", host) else "'self'"
    return (
        f"{_NOTHING}; style-src 'unsafe-inline' {assets}; img-src data: {assets};"
        f" font-src data: {assets}; frame-ancestors 'self'; sandbox allow-same-origin"
    )


def _too_large(limit: int) -> HTTPException:
    return HTTPException(413, f"this request is larger than its limit of {limit >> 20} MiB")


def _name_in(host: str) -> str:
    with suppress(ValueError):
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    return ""


def _is_address(name: str) -> bool:
    with suppress(ValueError):
        return bool(ip_address(name))
    return False
