"""Assets and files on disk: those of a folder, and those that a saved page names."""

import os
from collections import deque
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote_to_bytes

from pagebase.errors import InputError
from pagebase.ingest import assets
from pagebase.ingest.cleaning import clean
from pagebase.ingest.file_types import PDF, is_asset_type, is_html, type_by_name, type_by_signature
from pagebase.ingest.inputs import (
    START_BYTES,
    Capture,
    Failure,
    FileCapture,
    Input,
    Skipped,
    read_page,
)
from pagebase.ingest.keeping import Keeper
from pagebase.store.catalog.blobs import PIECE_BYTES, Blob
from pagebase.store.catalog.file_history import Labels
from pagebase.urls import absolute_url, file_url

_OUTSIDE = Skipped("an asset outside its page's folder")
_NOT_SAVED = Skipped("an asset that was not saved")


def read_file(keeper: Keeper, file: Capture, *, is_style: bool = False) -> FileCapture | Failure:
    """`file` has its path as its body."""
    try:
        keeper.require_size(file.size)
        with Path(str(file.body)).open("rb") as stream:
            chunks, labels = iter(partial(stream.read, PIECE_BYTES), b""), Labels(path=file.file)
            return keeper.capture(file.url, file.label, chunks, labels, is_style=is_style)
    except (InputError, OSError) as error:
        return Failure(file.label, str(getattr(error, "strerror", error)))


def as_file(keeper: Keeper, page: Capture) -> Iterator[Input]:
    """A PDF is a file as well as a page."""
    found: Input | None = None
    if isinstance(page.body, str) and type_by_name(page.body) == PDF:
        found = read_file(keeper, page)
    elif isinstance(page.body, bytes) and type_by_signature(page.body[:START_BYTES]) == PDF:
        found = keeper.capture(
            page.url, page.label, [page.body], Labels("file", PDF, path=page.file)
        )
    if not (isinstance(found, FileCapture) and isinstance(found.content, Blob)):
        return
    if b"%PDF-" in found.content.start()[:START_BYTES]:
        yield found._replace(fetched=page.fetched, is_page=True)


def saved_with(keeper: Keeper, page: Capture, encoding: str | None) -> Iterator[Input]:
    """The assets that a page names in or below its folder, as browsers save them.

    Each gets the URL to which its reference leads from the page's URL.
    """
    path = Path(str(page.body))
    try:
        with path.open("rb") as stream:
            xml = clean(read_page(stream), encoding=encoding, name=path.name).xml
    except (InputError, OSError):
        return  # Loading the page reports it.
    own = file_url(path)
    waiting, met = deque(assets.in_page(xml, own)), set()
    while waiting:
        place, is_style = waiting.popleft()
        if place in met or not place.startswith("file:///"):
            continue
        met.add(place)
        folder = own.rpartition("/")[0] + "/"
        if len(met) > assets.MOST_PER_PAGE:
            yield Skipped(assets.TOO_MANY)
        elif not place.startswith(folder):
            yield _OUTSIDE
        else:
            reference = f"./{place.removeprefix(folder)}"
            url = absolute_url(reference, page.url) or place
            found = _asset(keeper, reference, url, path.parent, is_style)
            if isinstance(found, FileCapture) and isinstance(found.content, Blob):
                if assets.is_style_sheet(type := found.labels.content_type):
                    css = found.content.start(assets.MOST_STYLE_PIECES)
                    waiting += assets.in_style_sheet(css, type, place)
            yield found


def _asset(keeper: Keeper, reference: str, url: str, folder: Path, is_style: bool) -> Input:
    # wget keeps a query in the file's name, and browsers do not.
    names = (os.fsdecode(unquote_to_bytes(it)) for it in (reference, reference.partition("?")[0]))
    file = next((folder / name for name in names if os.path.isfile(folder / name)), None)  # noqa: PTH113
    if file is None:
        return _NOT_SAVED
    if not file.resolve().is_relative_to(folder):
        return _OUTSIDE
    # A page must not bring in any file beside it by calling that its style sheet.
    is_style &= (
        file.parent != folder and not type_by_name(file.name) and not file.name.startswith(".")
    )
    capture = Capture(url, str(file), str(file), file.stat().st_size, file=str(file))
    found = read_file(keeper, capture, is_style=is_style)
    if isinstance(found, FileCapture) and isinstance(found.content, Blob):
        type = found.labels.content_type
        if not is_asset_type(type) or is_html(type, found.content.start()[:START_BYTES]):
            return Skipped("not a style sheet, picture or font")
    return found
