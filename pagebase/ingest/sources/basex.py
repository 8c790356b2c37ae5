"""Reads the documents of a database on a BaseX server, and changes nothing there."""

from collections import Counter
from collections.abc import Iterator

from pagebase.errors import InputError, ServerError, UsageError
from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from pagebase.ingest.inputs import NOT_A_PAGE, Capture, Failure, Input, require_page_size
from pagebase.query.engines.basex.address import parse_address
from pagebase.query.engines.basex.client import BaseXClient
from pagebase.urls import normalise, path_to_url

_NODES_PER_REQUEST = 200_000
_BYTES_PER_NODE = 20
_LISTING = """
for $document in db:get($name, $folder)
return (db:path($document), string(db:node-pre($document)))
"""
_STATE = "('timestamp', 'nodes') ! string(db:property($name, .))"
_OTHERS = "string(count(db:list($name, $folder)) - count(db:get($name, $folder)))"
# A document that is too large stays on the server, and its size comes in its place.
_DOCUMENTS = f"""
for $row in $rows
let $xml := serialize(
  db:get-pre($name, xs:integer($row)), map {{ 'method': 'xml', 'indent': false() }}
)
let $size := string-length($xml)
return if ($size > {MAX_PAGE_BYTES}) then string($size) else $xml
"""


class BaseXSource:
    """A document's URL is its path after `base_url`, or else after the database's address."""

    def __init__(self, text: str, base_url: str | None, timeout: float) -> None:
        self._address = parse_address(text)
        self._name, _, self._folder = self._address.path.partition("/")
        if not self._name:
            raise UsageError(f"name the database to load: {self._address}/NAME")
        self._label = f"basex://{self._address.server}/{self._name}"
        self._base_url = base_url or f"basex://{self._address.server}/{path_to_url(self._name)}/"
        self._timeout = timeout
        self._session: BaseXClient | None = None
        self._state: list[str] = []

    def open(self) -> int | Failure:
        """A guess at its size in bytes."""
        try:
            self._session = BaseXClient(self._address, patience=self._timeout)
            if self._ask("string(db:exists($name))") != ["true"]:
                return Failure(
                    self._label, "there is no such database, or this user may not see it"
                )
            self._state = self._ask(_STATE)
        except (ServerError, UsageError) as error:
            return Failure(self._label, str(error))
        return int(self._state[1]) * _BYTES_PER_NODE

    def close(self) -> None:
        if self._session:
            self._session.close()

    def documents(self) -> Iterator[Input]:
        try:
            listing, others = self._ask(_LISTING), int(self._ask(_OTHERS)[0])
            if not listing and not others and self._folder:
                yield Failure(f"{self._label}/{self._folder}", "there is no such path")
            yield from [NOT_A_PAGE] * others
            # Listing may have made the server save the database.
            self._state = self._ask(_STATE)
            yield from self._read(listing[::2], [int(row) for row in listing[1::2]])
        except ServerError as error:
            yield Failure(self._label, str(error))

    def _read(self, paths: list[str], rows: list[int]) -> Iterator[Input]:
        # BaseX lets several documents have one path. Each further one is numbered.
        seen: Counter[str] = Counter()
        start = 0
        for end in range(1, len(rows) + 1):
            if end < len(rows) and rows[end] - rows[start] < _NODES_PER_REQUEST:
                continue
            texts = self._fetch(rows[start:end])
            for path, text in zip(paths[start:end], texts, strict=True):
                seen[path] += 1
                copy = f"?copy={seen[path]}" if seen[path] > 1 else ""
                yield self._capture(
                    path, normalise(self._base_url + path_to_url(path) + copy), text
                )
            start = end

    def _fetch(self, rows: list[int]) -> list[str]:
        """Rows number the nodes of the database, and any change to it may move them."""
        guarded = f"if (string-join({_STATE}) = $state) then ({_DOCUMENTS}) else ()"
        texts = self._ask(guarded, state="".join(self._state), rows=[b"%d" % row for row in rows])
        if not texts:
            raise ServerError("it was changed while it was being read: add it again")
        return texts

    def _capture(self, path: str, url: str, text: str) -> Input:
        label = f"{self._label}/{path}"
        try:
            require_page_size(int(text) if text.isdecimal() else 0)
        except InputError as error:
            return Failure(label, str(error))
        body = text.encode()
        return Capture(url, label, body, len(body), content_type="application/xml; charset=utf-8")

    def _ask(self, query: str, **variables: str | list[bytes]) -> list[str]:
        assert self._session
        return self._session.ask(query, name=self._name, folder=self._folder, **variables)
