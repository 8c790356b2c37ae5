"""Brings the mirror up to date, by deleting what is no longer current and appending what is new."""

import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from pagebase.errors import UsageError
from pagebase.query.engines.basex.address import Address, parse_address
from pagebase.query.engines.basex.capacity import Names, TooManyNamesError
from pagebase.query.engines.basex.client import BaseXClient
from pagebase.query.engines.basex.remote import Remote
from pagebase.store.catalog import mirror as records
from pagebase.store.catalog.mirror import Mirror, MirroredPage
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store

PREFIX = "pagebase-"
BATCH_BYTES = 4 << 20
# Keeping the indexes in step with one page rewrites the lists of its common values, which costs
# about a hundredth of building them anew, whatever their size.
MOST_INDEXED_CHANGES = 100


@dataclass(frozen=True)
class SyncReport:
    """`database` is the mirror's name on the server. A changed page is both sent and deleted."""

    address: str
    database: str
    sent: int
    deleted: int
    unchanged: int


def sync(
    store: Store,
    given: str | None,
    collection: str | None,
    progress: Callable[[int, int | None], None] | None,
) -> SyncReport:
    with records.only_sync(store.catalog), store.snapshot() as snapshot:
        known = records.recorded(snapshot.select)
        address = _address(given, known)
        if collection is None and given is None and known:
            collection = known.collection
        snapshot.current(collection)  # Refuses an unknown name.
        pages = records.current_pages(snapshot.select, collection)
        with BaseXClient(address) as session:
            remote = _own_database(session, store, snapshot, known)
            mirror = Mirror(str(address), remote.name, collection, *records.place_of(store.catalog))
            held = _held_versions(remote, snapshot, known)
            update = _Update(store, snapshot, remote, pages, held)
            if known != mirror._replace(stamp=remote.stamp) or update.has_work:
                update.run(mirror, progress or (lambda _done, _total: None))
    kept = update.kept
    return SyncReport(mirror.address, mirror.name, len(pages) - kept, len(held) - kept, kept)


def _address(given: str | None, known: Mirror | None) -> Address:
    if given is None and known:
        return parse_address(known.address)
    if given is None:
        raise UsageError("the first sync needs an address: pagebase sync DB basex://USER@HOST:PORT")
    address = parse_address(given)
    if address.path:
        raise UsageError(f"pagebase names the mirror itself: give only {address}")
    return address


def _own_database(
    session: BaseXClient, store: Store, snapshot: Snapshot, known: Mirror | None
) -> Remote:
    """The recorded one, unless there is any sign that it is someone else's. Else a new name."""
    folder, inode = records.place_of(store.catalog)
    if known and (known.folder == folder or known.inode == inode):
        remote = Remote(session, known.name)
        if remote.is_broken:
            # A server that dies in an update leaves it so. Its signature cannot be read.
            if known.stamp is None:
                return remote
        elif not remote.stamp or records.has_signed(snapshot.select, remote.signature):
            return remote
    label = "-".join(re.findall(r"[a-z0-9]+", store.folder.stem.lower()))[:30]
    while True:
        remote = Remote(session, f"{PREFIX}{label or 'pages'}-{secrets.token_hex(6)}")
        if not (remote.stamp or remote.is_broken):
            return remote


def _held_versions(remote: Remote, snapshot: Snapshot, known: Mirror | None) -> list[int | None]:
    """The version of each page on the server, in order. None for any that cannot be trusted."""
    if not remote.stamp:
        return []
    if known and known.stamp == remote.stamp:
        return list(records.mirrored_versions(snapshot.select))
    digests = records.digests(snapshot.select)
    held = list(remote.held())
    versions = [version for version, _ in held]
    # A page with no digest was on its way when a sync was cut short.
    is_edited = any(v is None or digests.get(v, digest) != digest for v, digest in held)
    if is_edited or len(set(versions)) < len(versions):
        return [None] * len(held)
    return [version if version in digests else None for version in versions]


class _Update:
    """The pages that stay are the longest start of the wanted ones that the server has in order."""

    def __init__(
        self,
        store: Store,
        snapshot: Snapshot,
        remote: Remote,
        pages: list[MirroredPage],
        held: Sequence[int | None],
    ) -> None:
        self._store = store
        self._snapshot = snapshot
        self._remote = remote
        self._pages = pages
        self.kept = 0
        self._unwanted: list[int] = []
        for position, version in enumerate(held):
            if self.kept < len(pages) and version == pages[self.kept].version:
                self.kept += 1
            else:
                self._unwanted.append(position)

    @property
    def has_work(self) -> bool:
        return bool(self._unwanted) or self.kept < len(self._pages)

    def run(self, mirror: Mirror, progress: Callable[[int, int | None], None]) -> None:
        remote, names, signature = self._remote, self._names().saved(), secrets.token_hex(8)
        records.begin(self._store.catalog, mirror, signature)
        (remote.sign if self.kept else remote.create)(signature, names)
        new = self._pages[self.kept :]
        if self.kept and len(new) + len(self._unwanted) > MOST_INDEXED_CHANGES:
            remote.set_indexes(False)
        if self.kept and self._unwanted:
            remote.delete(self._unwanted)
        done = 0
        for batch in self._batches(new):
            remote.append(batch)
            digests = (held.digest for held in remote.held(skip=self.kept + done))
            versions = (page.version for page, _ in batch)
            records.note_sent(self._store.catalog, list(zip(versions, digests, strict=False)))
            progress(done := done + len(batch), len(new))
        if not remote.has_indexes():
            remote.set_indexes(True)
        records.finish(self._store.catalog, remote.stamp, (page.version for page in self._pages))

    def _names(self) -> Names:
        """Those that the database will have held. If gone pages' are too many, it starts anew."""
        names = Names(self._remote.names()) if self.kept else Names()
        try:
            for page in self._pages[self.kept :]:
                names.add(page.url, self._snapshot.xml(page.version))
        except TooManyNamesError:
            if not self.kept:
                raise
            self.kept = 0
            return self._names()
        return names

    def _batches(self, pages: list[MirroredPage]) -> Iterator[list[tuple[MirroredPage, bytes]]]:
        batch: list[tuple[MirroredPage, bytes]] = []
        size = 0
        for page in pages:
            batch.append((page, xml := self._snapshot.xml(page.version)))
            size += len(xml) + len(page.url)
            if size >= BATCH_BYTES or page is pages[-1]:
                yield batch
                batch, size = [], 0
