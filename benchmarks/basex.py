"""BaseX: its command line for loading and cold queries, and one long-lived server for warm ones."""

import hashlib
import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Mapping
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.measuring import (
    CAP_SECONDS,
    BenchmarkError,
    CappedError,
    Run,
    run_command,
    timed,
)
from benchmarks.memory import Cost, run_watched
from benchmarks.peer_queries import with_library

_JARS = (Path("/usr/share/java/basex.jar"), Path("/usr/share/java/tagsoup.jar"))
_LOOPBACK = "127.0.0.1"
_START_SECONDS = 30
# No timed query should be the one that meets a cold JVM.
_WARM_UP = "count(distinct-values(collection('pages')//*[@id]/normalize-space(*[1]/text()[1])))"
_WARM_UPS = 2
_URL_OF_NODE = "'file:///' || db:path($node)"


def _java(home: Path, main: str) -> list[str]:
    if not shutil.which("java") or not all(jar.exists() for jar in _JARS):
        raise BenchmarkError("BaseX is missing: apt-get install basex libtagsoup-java")
    jars = ":".join(map(str, _JARS))
    return ["java", f"-Dorg.basex.path={home}", "-Dfile.encoding=UTF-8", "-cp", jars, main]


def _run_script(home: Path, commands: list[str]) -> Cost:
    home.mkdir()
    script = home / "build.bxs"
    script.write_text("\n".join(commands))
    return run_watched([*_java(home, "org.basex.BaseX"), script])


def load_html(home: Path, html: Path) -> Cost:
    """`CREATE DB` from the HTML files, with the default indexes."""
    return _run_script(home, ["SET PARSER html", "SET CREATEFILTER *.html", f"CREATE DB p {html}"])


def load_dump(home: Path, files: Mapping[str, Path]) -> Cost:
    """The database for queries, from XML files by their `file:` URL, which becomes their path."""
    options = {"CHOP": "false", "XINCLUDE": "false", "AUTOFLUSH": "false"}
    options |= dict.fromkeys(("TEXTINDEX", "ATTRINDEX", "TOKENINDEX"), "true")
    settings = [f"SET {name} {value}" for name, value in options.items()]
    additions = [f"ADD TO {url.removeprefix('file:///')} {file}" for url, file in files.items()]
    return _run_script(home, [*settings, "CREATE DB pages", *additions, "OPTIMIZE ALL"])


def run_cold(home: Path, query: Path) -> Run:
    text = with_library(query, home, _URL_OF_NODE)
    return run_command([*_java(home, "org.basex.BaseX"), "-sindent=no", "-q", text])


class Server:
    """Starts on first use, and again after a capped query has ended it."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._process: subprocess.Popen[bytes] | None = None
        self._session: _Session | None = None

    def run(self, query: Path) -> Run:
        session = self._session or self._start()
        text = escape(with_library(query, self._home, _URL_OF_NODE))
        try:
            return Run(*timed(lambda: session.execute(f"<xquery>{text}</xquery>")))
        except TimeoutError:
            self.close()
            raise CappedError from None

    def _start(self) -> "_Session":
        with socket.create_server((_LOOPBACK, 0)) as probe:
            port = probe.getsockname()[1]
        # The default password would let any local user run commands as this one.
        password = secrets.token_hex(16)
        script = self._home / "password.bxs"
        script.touch(mode=0o600)
        script.write_text(f"PASSWORD {password}")
        run_command([*_java(self._home, "org.basex.BaseX"), script])
        self._process = subprocess.Popen(
            [*_java(self._home, "org.basex.BaseXServer"), f"-n{_LOOPBACK}", f"-p{port}", "-z"],
            stdout=subprocess.DEVNULL,
        )
        deadline = time.monotonic() + _START_SECONDS
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                self._session = _Session(port, password)
            except ConnectionRefusedError:
                time.sleep(0.1)
                continue
            self._session.execute("SET SERIALIZER indent=no")
            # An open database stays in memory between queries.
            self._session.execute("OPEN pages")
            for _ in range(_WARM_UPS):
                self._session.execute(f"XQUERY {_WARM_UP}")
            return self._session
        raise BenchmarkError("the BaseX server did not start")

    def close(self) -> None:
        if self._session:
            self._session.close()
        if self._process:
            self._process.kill()
            self._process.wait()
        self._session = self._process = None


class _Session:
    """BaseX's protocol, for text only: a string ends with a zero byte, a reply with a status."""

    def __init__(self, port: int, password: str) -> None:
        self._socket = socket.create_connection((_LOOPBACK, port), timeout=CAP_SECONDS)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._received = bytearray()
        realm, nonce = self._string().split(":")
        self._socket.sendall(f"admin\0{_md5(_md5(f'admin:{realm}:{password}') + nonce)}\0".encode())
        if not self._succeeded():
            raise BenchmarkError("BaseX refused the login")

    def execute(self, command: str) -> str:
        self._socket.sendall(command.encode() + b"\0")
        result, message = self._string(), self._string()
        if not self._succeeded():
            raise BenchmarkError(f"BaseX: {message}")
        return result

    def close(self) -> None:
        self._socket.close()

    def _string(self) -> str:
        searched = 0
        while (end := self._received.find(0, searched)) < 0:
            searched = len(self._received)
            self._receive()
        text = self._received[:end].decode()
        del self._received[: end + 1]
        return text

    def _succeeded(self) -> bool:
        if not self._received:
            self._receive()
        return self._received.pop(0) == 0

    def _receive(self) -> None:
        # A delayed acknowledgement would add 40 ms to a reply that comes in two packets.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, 1)
        if not (data := self._socket.recv(1 << 20)):
            raise BenchmarkError("the BaseX server stopped")
        self._received += data


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
