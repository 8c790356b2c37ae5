"""Takes in the bytes of an asset or a file, within the limits on size, and describes them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from pagebase.errors import InputError
from pagebase.ingest import file_types
from pagebase.ingest.inputs import START_BYTES, FileCapture, Skipped
from pagebase.store.catalog.blobs import Blob
from pagebase.store.catalog.file_history import Labels

SCRIPT = Skipped("a script")
# Some formats say their size only after much else.
_PIECES_FOR_DIMENSIONS = 32


class Keeper:
    """Threads may share one. No file may have more than `most_mib`."""

    def __init__(self, database: Path, most_mib: float) -> None:
        self._database = database
        self._most_mib = most_mib

    def require_size(self, size: int) -> None:
        if size > self._most_mib * (1 << 20):
            raise InputError(f"it is larger than the limit of {self._most_mib:,g} MiB for one file")

    def capture(
        self,
        url: str,
        label: str,
        chunks: Iterable[bytes],
        labels: Labels,
        fetched: int | None = None,
        *,
        is_style: bool = False,
    ) -> FileCapture:
        """`labels` has what the source says. Without a kind, the type decides it."""
        blob = Blob(self._database, self._limited(chunks))
        start = blob.start()[:START_BYTES]
        address = labels.location or url
        type = file_types.type_of(start, labels.content_type, address, is_style=is_style)
        if type.lower().startswith("image/"):
            width, height = file_types.dimensions(blob.start(_PIECES_FOR_DIMENSIONS), type)
            labels = labels._replace(width=width, height=height)
        kind = labels.kind or ("asset" if file_types.is_asset_type(type) else "file")
        return FileCapture(url, label, blob, fetched, labels._replace(kind=kind, content_type=type))

    def _limited(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        size = 0
        for chunk in chunks:
            self.require_size(size := size + len(chunk))
            yield chunk


def is_script(content_type: str | None, url: str) -> bool:
    """Scripts are never run, so an archive's or a folder's are of no use."""
    return file_types.is_script_type(file_types.type_of(b"", content_type, url))
