"""Private PostgreSQL and MariaDB servers on loopback, for the benchmark and the tests."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, NullPool, create_engine
from sqlalchemy.exc import OperationalError

_START_SECONDS = 120


class MissingServerError(Exception):
    pass


@contextmanager
def postgresql(*, durable: bool = True) -> Iterator[URL]:
    """Gives the URL of its administrator."""
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    initdb, postgres = (_program(name, versions) for name in ("initdb", "postgres"))
    with _folder() as folder:
        url = _url("postgresql+psycopg", "postgres")
        (folder / "password").write_text(str(url.password))
        setup = [initdb, "-D", "data", "-U", "admin", "-A", "password", "--pwfile", "password"]
        _start([*setup, "-E", "UTF8", "--no-locale", "--no-sync"], folder).wait()
        serve = [postgres, "-D", "data", "-h", "127.0.0.1", "-p", str(url.port), "-k", ""]
        with _serving([*serve, "-c", f"fsync={durable}"], folder, url, signal.SIGQUIT):
            yield url


@contextmanager
def mariadb(*, durable: bool = True) -> Iterator[URL]:
    """Gives the URL of its administrator."""
    install, daemon = (
        _program(name, [Path("/usr/sbin")]) for name in ("mariadb-install-db", "mariadbd")
    )
    with _folder() as folder:
        url = _url("mysql+pymysql", "mysql")
        (folder / "init.sql").write_text(
            f"CREATE USER admin@'127.0.0.1' IDENTIFIED BY '{url.password}';\n"
            "GRANT ALL ON *.* TO admin@'127.0.0.1' WITH GRANT OPTION;\n"
        )
        common = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}"]
        quick = ["--debug-no-sync", "--innodb-flush-method=nosync", "--innodb-log-file-size=8M"]
        common += [] if durable else [*quick, "--innodb-flush-log-at-trx-commit=0"]
        _start([install, *common, "--skip-test-db", "--skip-name-resolve"], folder).wait()
        serve = [daemon, *common, "--bind-address=127.0.0.1", f"--port={url.port}"]
        serve += [f"--socket={folder}/socket", f"--init-file={folder}/init.sql"]
        with _serving([*serve, "--skip-name-resolve"], folder, url, signal.SIGKILL):
            yield url


def new_database(server: URL, options: str = "") -> URL:
    name = f"d{secrets.token_hex(6)}"
    engine = create_engine(server, poolclass=NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE DATABASE {name} {options}")
    return server.set(database=name)


def _program(name: str, folders: Sequence[Path]) -> str:
    path = os.pathsep.join([*map(str, folders), os.environ.get("PATH", "")])
    if (found := shutil.which(name, path=path)) is None:
        raise MissingServerError(f"{name} is not installed")
    return found


def _url(driver: str, database: str) -> URL:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    return URL.create(driver, "admin", secrets.token_hex(8), "127.0.0.1", port, database)


def _user() -> str | None:
    """Neither server runs as root."""
    return "nobody" if os.geteuid() == 0 else None


@contextmanager
def _folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="pagebase-sql-", ignore_cleanup_errors=True) as folder:
        if user := _user():
            shutil.chown(folder, user)
        yield Path(folder)


def _start(command: Sequence[str], folder: Path) -> subprocess.Popen[bytes]:
    with (folder / "log").open("ab") as log:
        return subprocess.Popen(command, cwd=folder, user=_user(), stdout=log, stderr=log)


@contextmanager
def _serving(command: Sequence[str], folder: Path, url: URL, stop: int) -> Iterator[None]:
    process = _start(command, folder)
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(url):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{command[0]} did not start:\n{(folder / 'log').read_text()}")
            time.sleep(0.1)
        yield
    finally:
        process.send_signal(stop)
        process.wait()


def _answers(url: URL) -> bool:
    try:
        create_engine(url, poolclass=NullPool).connect().close()
    except OperationalError:
        return False
    return True
