"""The mirror as it lies on the server: one database, since only that fixes the order of pages.

    pagebase.xml                              who wrote it last, and the names that it has held
    pages/COLLECTION/URL.VERSION.xml          each current page, in document order

Every change is one transaction, which fails unless the database is as it was last seen.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from pagebase.errors import ServerError
from pagebase.query.engines.basex.client import BaseXClient, RefusedError
from pagebase.store.catalog.mirror import MirroredPage

PAGES_FOLDER = "pages"
_DIGESTS_PER_REQUEST = 2000
_VERSION_IN_PATH = re.compile(r"\.([0-9]{1,18})\.xml\Z")
_CANNOT_OPEN = ("db:open", "db:get")

_MARK = "db:get($name, 'pagebase.xml')[1]/pagebase"
_PAGES = f"db:get($name, '{PAGES_FOLDER}')"
# The server sets the timestamp whenever anyone changes the database.
_STAMP = f"""(
  if (db:exists($name))
  then string-join(({_MARK}/@signature, ('timestamp', 'nodes') ! db:property($name, .)), ' ')
  else ''
)"""
# The server's own defaults would drop spaces, and let a page include the server's files.
_PARSING = """map {
  'parser': 'xml', 'intparse': true(), 'stripws': false(), 'stripns': false(),
  'xinclude': false(), 'dtd': false(), 'skipcorrupt': false()
}"""
_CREATE = """db:create(
  $name, <pagebase signature="{$signature}" names="{$names}"/>, 'pagebase.xml',
  map {
    'updindex': true(), 'autooptimize': false(), 'textindex': false(), 'attrindex': false(),
    'tokenindex': false(), 'ftindex': false()
  }
)"""
_SIGN = f"""(
  replace value of node {_MARK}/@signature with $signature,
  {_MARK}/@names[. != $names] ! (replace value of node . with $names)
)"""
_DIGESTS = f"""
for $page in subsequence({_PAGES}, xs:integer($start), {_DIGESTS_PER_REQUEST})
let $path := db:path($page)
return ($path, crypto:hmac(serialize($page, map {{ 'indent': false() }}), $path, 'md5'))
"""


class Held(NamedTuple):
    """A document on the server. `version` is None if its path is not a page's."""

    version: int | None
    digest: str


class Remote:
    """`stamp` changes with any change to the database, and is empty if there is none."""

    def __init__(self, session: BaseXClient, name: str) -> None:
        self._session = session
        self.name = name
        self.stamp = ""
        self.is_broken = False
        try:
            self._read_stamp()
        except RefusedError as error:
            if error.code not in _CANNOT_OPEN:
                raise
            self.is_broken = True

    @property
    def signature(self) -> str:
        return self.stamp.partition(" ")[0]

    def names(self) -> str:
        return self._ask(f"string({_MARK}/@names)")[0]

    def has_indexes(self) -> bool:
        return self._ask("string(db:property($name, 'attrindex'))") == ["true"]

    def held(self, skip: int = 0) -> Iterator[Held]:
        while found := self._ask(_DIGESTS, start=str(skip + 1)):
            for path, digest in zip(found[::2], found[1::2], strict=True):
                version = _VERSION_IN_PATH.search(path)
                yield Held(int(version[1]) if version else None, digest)
            if len(found) < 2 * _DIGESTS_PER_REQUEST:
                return
            skip += _DIGESTS_PER_REQUEST

    def create(self, signature: str, names: str) -> None:
        """Empties it if it exists."""
        if self.is_broken:
            self._ask("db:drop($name)")
            self.is_broken = False
        self._change(_CREATE, signature=signature, names=names)
        # The first reading makes the server list the documents and save that list.
        self._read_stamp()

    def sign(self, signature: str, names: str) -> None:
        self._change(_SIGN, signature=signature, names=names)

    def delete(self, positions: Sequence[int]) -> None:
        """The first page has position 0."""
        self._change(
            f"let $pages := {_PAGES} for $position in $positions"
            " return db:delete($name, db:path($pages[xs:integer($position) + 1]))",
            positions=[b"%d" % position for position in positions],
        )

    def append(self, pages: Sequence[tuple[MirroredPage, bytes]]) -> None:
        self._change(
            f"for $xml at $i in $pages return db:add($name, $xml, $paths[$i], {_PARSING})",
            pages=[xml for _, xml in pages],
            paths=[_path_of(page).encode() for page, _ in pages],
        )

    def set_indexes(self, wanted: bool) -> None:
        switch = "true()" if wanted else "false()"
        options = f"map {{ 'textindex': {switch}, 'attrindex': {switch} }}"
        self._change(f"db:optimize($name, false(), {options})")

    def _change(self, update: str, **variables: str | Sequence[bytes]) -> None:
        guarded = f"if ({_STAMP} = $stamp) then ({update}) else update:output('changed')"
        if self._ask(guarded, stamp=self.stamp, **variables):
            raise ServerError(
                f"someone changed the database {self.name} on {self._session.address.server} "
                "during the sync: run it again"
            )
        self._read_stamp()

    def _read_stamp(self) -> None:
        [self.stamp] = self._ask(_STAMP)

    def _ask(self, query: str, **variables: str | Sequence[bytes]) -> list[str]:
        return self._session.ask(query, name=self.name, **variables)


def _path_of(page: MirroredPage) -> str:
    folder = quote(page.collection, safe="").replace(".", "%2E")
    return f"{PAGES_FOLDER}/{folder}/{quote(page.url, safe='')}.{page.version}.xml"
