"""What a version holds: its canonical XML and its original bytes, in one zstd frame.

The XML comes first and the window spans it, so the original is stored almost entirely as
references into the XML. A PDF's original is kept with the files instead, since it often is one too.
"""

from functools import cache
from typing import NamedTuple

import xxhash
import zstandard

from pagebase.store.catalog.layouts import PackedLayout

_LEVEL = 3
_LARGEST_WINDOW_LOG = 27
_LARGEST_HASH_LOG = 22


class Content(NamedTuple):
    """Versions with equal `digest` are equal. `fingerprint` says so before any cleaning."""

    kind: str
    fingerprint: bytes
    digest: bytes
    size: int
    xml_size: int
    frame: bytes
    layout: PackedLayout | None = None
    original: bytes | None = None
    """Set if the frame lacks it."""

    def with_layout(self, layout: PackedLayout) -> "Content":
        digest = xxhash.xxh3_128_digest(self.digest + layout.frame)
        return self._replace(digest=digest, layout=layout)


def fingerprint_of(
    original: bytes, content_type: str | None, encoding: str | None, *, is_data: bool = False
) -> bytes:
    """A hash of the bytes and of the labels that say how to read them.

    The same bytes make another tree as data (JSON or CSV) than as HTML.
    """
    hasher = xxhash.xxh3_128(ascii((content_type, encoding)).encode() + b"data" * is_data)
    hasher.update(original)
    return hasher.digest()


def pack(xml: bytes, original: bytes, kind: str, fingerprint: bytes) -> Content:
    both = xml + original
    framed, apart = (xml, original) if kind == "pdf" else (both, None)
    compressor = zstandard.ZstdCompressor(compression_params=_parameters(len(framed).bit_length()))
    digest, frame = xxhash.xxh3_128_digest(both), compressor.compress(framed)
    return Content(kind, fingerprint, digest, len(original), len(xml), frame, None, apart)


def unpack(frame: bytes, xml_size: int) -> tuple[bytes, bytes]:
    """The XML and the original. Raises ZstdError if the frame is damaged."""
    both = zstandard.ZstdDecompressor().decompress(frame)
    return both[:xml_size], both[xml_size:]


@cache
def _parameters(size_log: int) -> zstandard.ZstdCompressionParameters:
    # The match table grows with the page, or it has forgotten the XML when the original begins.
    return zstandard.ZstdCompressionParameters.from_level(
        _LEVEL,
        source_size=1 << size_log,
        window_log=min(max(size_log, zstandard.WINDOWLOG_MIN), _LARGEST_WINDOW_LOG),
        hash_log=min(max(size_log - 3, 12), _LARGEST_HASH_LOG),
        write_checksum=1,
    )
