"""What sources turn into: captures to load, and inputs that were passed over or refused."""

from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

from pagebase.errors import InputError
from pagebase.ingest.cleaning import MAX_PAGE_BYTES


class Capture(NamedTuple):
    """One page before cleaning. `label` names it in messages; `fetched` is None for now.

    `body` is the bytes, or the path of the file that holds them, or None if the page is gone.
    """

    url: str
    label: str
    body: bytes | str | None
    size: int
    fetched: int | None = None
    status: int | None = None
    content_type: str | None = None


class Skipped(NamedTuple):
    """An input that is not meant to be loaded, which is no error."""

    reason: str


@dataclass(frozen=True)
class Failure:
    """An input that could not be loaded."""

    source: str
    cause: str

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


def require_page_size(size: int) -> None:
    if size > MAX_PAGE_BYTES:
        raise InputError(f"it is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB for one page")


def read_page(stream: BinaryIO) -> bytes:
    """Reads no further than is needed to see that the limit is passed."""
    body = bytearray()
    while chunk := stream.read(1 << 20):
        body += chunk
        require_page_size(len(body))
    return bytes(body)
