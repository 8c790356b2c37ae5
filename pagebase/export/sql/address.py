"""Where a database is. Nothing here lets a password into a message."""

import os
import re
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Self

from pagebase.errors import OutputError, UsageError
from pagebase.export.targets import Target, is_url
from pagebase.extras import needs_extra
from pagebase.store.catalog.file import is_reserved

with needs_extra("sql", "exporting to a database"):
    from sqlalchemy import URL, make_url
    from sqlalchemy.exc import ArgumentError

PASSWORD_VARIABLE = "PAGEBASE_SQL_PASSWORD"

# Loading in bulk needs a known driver, so a URL's own choice of one is passed over.
_DRIVERS = {
    "sqlite": "sqlite",
    "postgresql": "postgresql+psycopg",
    "postgres": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
}
_PLACE_OPTIONS = ("host", "port", "dbname", "service", "options", "unix_socket")
_FORMS = "sqlite:///FILE, postgresql://USER@HOST/DATABASE or mysql://USER@HOST/DATABASE"


@dataclass(frozen=True)
class SqlAddress:
    url: URL = field(repr=False)
    shown: str

    @classmethod
    def of(cls, target: Target) -> Self:
        given = (
            _parse(str(target)) if is_url(target) else URL.create("sqlite", database=str(target))
        )
        if (driver := _DRIVERS.get(given.get_backend_name().lower())) is None:
            raise UsageError(f"the target is not a kind of database that is known; give {_FORMS}")
        url = given.set(drivername=driver)
        if driver == "sqlite":
            return cls(url, _sqlite_file(url))
        with needs_extra("sql", "exporting to this database"):
            import_module(url.get_driver_name())
        if not url.database and driver == _DRIVERS["mysql"]:
            raise UsageError("the URL names no database; give mysql://USER@HOST/DATABASE")
        if url.password is None and "password" not in url.query:
            url = url.set(password=os.environ.get(PASSWORD_VARIABLE))
        bare = URL.create(given.drivername, url.username, None, url.host, url.port, url.database)
        return cls(url, bare.render_as_string())

    @property
    def identity(self) -> str:
        """The same however the address was spelled, and whoever signs in."""
        url = self.url
        if url.drivername == "sqlite":
            return os.path.realpath(self.shown)
        places = {name: url.query[name] for name in _PLACE_OPTIONS if name in url.query}
        return str(URL.create(url.drivername, None, None, url.host, url.port, url.database, places))

    def without_password(self, message: str) -> str:
        for name, values in {"password": (self.url.password,), **self.url.normalized_query}.items():
            for secret in filter(None, values if "pass" in name.lower() else ()):
                message = message.replace(secret, "***")
        return message


def _parse(text: str) -> URL:
    try:
        url = make_url(text.strip())
    except (ArgumentError, ValueError):
        raise UsageError(f"the target is not a database's URL; give {_FORMS}") from None
    if re.search("://[^:/]*:[^@]*@.*@", text, re.DOTALL):
        # The rest of the password would be taken for the host, and be sent to a name server.
        raise UsageError(
            f"the URL has a second @; write it as %40, or put the password in {PASSWORD_VARIABLE}"
        )
    return url


def _sqlite_file(url: URL) -> str:
    if url.host or url.username or url.query or url.database in (None, "", ":memory:"):
        raise UsageError("give an SQLite file as sqlite:///rows.db or sqlite:////full/path/rows.db")
    file = Path(str(url.database))
    if is_reserved(file):
        raise OutputError(f"{file} is part of a database; write to another file")
    if not file.parent.is_dir():
        raise OutputError(f"cannot write {file}: there is no folder {file.parent}")
    return str(file)
