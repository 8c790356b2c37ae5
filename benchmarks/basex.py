"""BaseX: its command line for loading and cold queries, and one long-lived server for warm ones."""

import secrets
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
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
from pagebase.deadline import Deadline
from pagebase.errors import QueryTimeoutError, ServerError
from pagebase.query.engines.basex.address import Address
from pagebase.query.engines.basex.client import BaseXClient

DEBIAN_JAR = Path("/usr/share/java/basex.jar")
_JARS = (DEBIAN_JAR, Path("/usr/share/java/tagsoup.jar"))
_LOOPBACK = "127.0.0.1"
_START_SECONDS = 90
# No timed query should be the one that meets a cold JVM.
_WARM_UP = "count(distinct-values(collection('pages')//*[@id]/normalize-space(*[1]/text()[1])))"
_WARM_UPS = 2
_URL_OF_NODE = "'file:///' || db:path($node)"


def _java(home: Path, main: str, jars: Sequence[Path] = _JARS) -> list[str]:
    if not shutil.which("java") or not all(jar.exists() for jar in jars):
        raise BenchmarkError("BaseX is missing: apt-get install basex libtagsoup-java")
    path = ":".join(map(str, jars))
    return ["java", f"-Dorg.basex.path={home}", "-Dfile.encoding=UTF-8", "-cp", path, main]


def _run_script(home: Path, commands: list[str]) -> Cost:
    home.mkdir()
    script = home / "build.bxs"
    script.write_text("\n".join(commands))
    return run_watched([*_java(home, "org.basex.BaseX"), script])


def load_html(home: Path, html: Path) -> Cost:
    """`CREATE DB` from the HTML files, with the default indexes."""
    return _run_script(home, ["SET PARSER html", "SET CREATEFILTER *.html", f"CREATE DB p {html}"])


def load_json(home: Path, json: Path) -> Cost:
    """`CREATE DB` from the JSON files, with the default indexes."""
    return _run_script(home, ["SET PARSER json", "SET CREATEFILTER *.json", f"CREATE DB p {json}"])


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


@contextmanager
def serving(
    home: Path, jar: Path = DEBIAN_JAR, port: int = 0
) -> Iterator[tuple[Address, subprocess.Popen[bytes]]]:
    """A server on loopback, by default on a free port, with its databases in `home`."""
    with socket.create_server((_LOOPBACK, port)) as probe:
        port = probe.getsockname()[1]
    # The default password would let any local user run commands as this one.
    address = Address(_LOOPBACK, port, given_password=secrets.token_hex(16))
    script = home / "password.bxs"
    script.touch(mode=0o600)
    script.write_text(f"PASSWORD {address.password}")
    run_command([*_java(home, "org.basex.BaseX", [jar]), script])
    command = [*_java(home, "org.basex.BaseXServer", [jar]), f"-n{_LOOPBACK}", f"-p{port}", "-z"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            _await_start(address, process)
            yield address, process
        finally:
            process.kill()


def _await_start(address: Address, process: subprocess.Popen[bytes]) -> None:
    end = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < end:
        with suppress(ServerError), BaseXClient(address):
            return
        time.sleep(0.1)
    raise BenchmarkError("the BaseX server did not start")


class Server:
    """Starts on first use, and again after a capped query has ended it."""

    def __init__(self, home: Path) -> None:
        self._home = home
        self._running = ExitStack()
        self._session: BaseXClient | None = None

    def run(self, query: Path) -> Run:
        session = self._session or self._start()
        text = escape(with_library(query, self._home, _URL_OF_NODE))
        session.deadline = Deadline(CAP_SECONDS)
        try:
            return Run(*timed(lambda: session.command(f"<xquery>{text}</xquery>")))
        except QueryTimeoutError:
            self.close()
            raise CappedError from None
        except ServerError as error:
            raise BenchmarkError(str(error)) from None

    def _start(self) -> BaseXClient:
        address = self._running.enter_context(serving(self._home))[0]
        self._session = self._running.enter_context(BaseXClient(address))
        self._session.command("SET SERIALIZER indent=no")
        # An open database stays in memory between queries.
        self._session.command("OPEN pages")
        for _ in range(_WARM_UPS):
            self._session.command(f"XQUERY {_WARM_UP}")
        return self._session

    def close(self) -> None:
        self._running.close()
        self._session = None
