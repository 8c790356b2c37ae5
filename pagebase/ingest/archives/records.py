"""Cutting one XML, JSON or CSV file into a document for each record, in constant memory."""

import codecs
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import zstandard

from pagebase.errors import InputError, UsageError
from pagebase.ingest.cleaning import MAX_PAGE_BYTES
from pagebase.ingest.cleaning.decoding import any_codec, page_encoding
from pagebase.ingest.cleaning.sniffing import Reading, data_name, data_reading
from pagebase.ingest.cleaning.xml_input import explain_syntax_error, safe_parser
from pagebase.ingest.inputs import Capture, Guess, Input, SplitEnd, is_blank, record_url
from pagebase.query.language.syntax.names import is_ncname

_CHUNK_BYTES = 1 << 18
_MOST_NAMES_SHOWN = 8
_XML_TYPE = "application/xml"
_SIZE_BYTES = 8
_BEYOND_ASCII = bytes(range(128, 256))
# XML, JSON and CSV abound in these.
_WHOLE_CHARACTERS = b'<",\n\r'
# Encodings in which one of those bytes may be part of another character, and Python's decoders.
_WITH_FALSE_BRACKETS = {
    "whatwg_utf_16le": "utf-16-le",
    "whatwg_utf_16be": "utf-16-be",
    "whatwg_iso_2022_jp": "iso2022_jp_ext",
}


class Splitter:
    """`element` is matched by its local name, in any namespace.

    `has_records` says whether records of a URL are stored. Their successors wait in `scratch`, a
    folder, until the file has proved whole.
    """

    def __init__(
        self, element: str, encoding: str | None, has_records: Callable[[str], bool], scratch: Path
    ) -> None:
        self._name = element.rpartition(":")[2]
        self._encoding = encoding
        self._has_records = has_records
        self._scratch = scratch
        if not is_ncname(self._name):
            raise UsageError(f"--split takes an element's name, such as product, not {element!r}")

    def records(self, stream: IO[bytes], url: str, label: str) -> Iterator[Input]:
        start = stream.read(_CHUNK_BYTES)
        if is_blank(start) and len(start) < _CHUNK_BYTES:
            raise InputError("it is empty")
        name = label if data_name(label) else url
        encoding, is_guessed = self._encoding_of(start, name)
        codec = any_codec(encoding) or "utf-8"
        chunks: Iterator[bytes] = chain([start], iter(partial(stream.read, _CHUNK_BYTES), b""))
        if not codec.endswith("utf-8"):
            chunks = (text.encode(errors="replace") for text in _decode(chunks, codec))
        bodies = self._bodies(chunks, name)
        if self._has_records(url):
            bodies = _all_or_none(bodies, self._scratch)
        number = 0
        try:
            for number, body in enumerate(bodies, start=1):
                record_label = f"{label}, record {number}"
                yield Capture(
                    record_url(url, number), record_label, body, len(body), None, None, _XML_TYPE
                )
        except InputError as error:
            if not number:
                raise
            raise InputError(
                f"{error}. It is loaded in part, up to record {number:,}: add the whole file again"
            ) from None
        if is_guessed and encoding != "utf-8":
            yield Guess(label, encoding)
        yield SplitEnd(url, number)

    def _encoding_of(self, start: bytes, name: str) -> tuple[str, bool]:
        if data_reading(start, None, name) is None:
            return page_encoding(start, self._encoding, _XML_TYPE, "")
        # The last character may be cut in two.
        whole = start.rstrip(_BEYOND_ASCII) if len(start) == _CHUNK_BYTES else start
        return page_encoding(whole, self._encoding, None, name, is_data=True)

    def _bodies(self, chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
        from pagebase.ingest.archives.data_records import data_records
        from pagebase.ingest.cleaning.csv_input import is_table

        start = next(chunks)
        reading, chunks = data_reading(start, None, name), chain([start], chunks)
        if reading is Reading.PDF:
            raise InputError("a PDF has no records: add it without --split")
        if reading is None or (reading is Reading.CSV_IF_TABLE and not is_table(start)):
            records = self._xml_records(chunks)
        else:
            records = map(str.encode, data_records(chunks, reading, self._name))
        # The mark outranks --encoding, which was meant for the file.
        return (codecs.BOM_UTF8 + record for record in records)

    def _xml_records(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        from lxml import etree

        try:
            for record in self._elements(chunks):
                yield etree.tostring(record, encoding="utf-8", with_tail=False)
        except etree.XMLSyntaxError as error:
            raise explain_syntax_error(error) from None

    def _elements(self, chunks: Iterator[bytes]) -> Iterator[Any]:
        """The outermost ones of that name. Each is valid until the next is asked for."""
        from lxml import etree

        root_tag, chunks = _root_tag(chunks)
        # The root is reported too, as the handle by which all that was passed is dropped.
        parser = safe_parser(
            etree.XMLPullParser,
            encoding="utf-8",
            events=("start", "end"),
            tag=(f"{{*}}{self._name}", root_tag),
        )
        root = record = None
        count = unfinished_bytes = 0
        other_names: dict[str, None] = {}
        for chunk in chain(chunks, [None]):
            _feed(parser, chunk)
            for event, element in parser.read_events():
                if root is None:
                    root = element
                if element is record:
                    yield record
                    record, count, unfinished_bytes = None, count + 1, 0
                elif record is None and event == "start" and _local(element) == self._name:
                    record = element
            unfinished_bytes += len(chunk or b"") if record is not None else 0
            if unfinished_bytes > MAX_PAGE_BYTES:
                raise InputError(
                    f"record {count + 1} is larger than the limit of {MAX_PAGE_BYTES >> 20} MiB "
                    "for one page: give --split an element inside it"
                )
            if root is not None:
                if not count and len(other_names) < _MOST_NAMES_SHOWN:
                    other_names |= dict.fromkeys(map(_local, root.iter(etree.Element)))
                _drop_finished(root, record)
        if not count:
            names = ", ".join(list(other_names)[:_MOST_NAMES_SHOWN])
            raise InputError(f"it has no element {self._name} to split at; it starts with {names}")


def _all_or_none(bodies: Iterator[bytes], scratch: Path) -> Iterator[bytes]:
    """Gives the first only when the last has been read."""
    with TemporaryFile(dir=scratch) as file:
        with zstandard.ZstdCompressor(1).stream_writer(file, closefd=False) as writer:
            for body in bodies:
                writer.write(len(body).to_bytes(_SIZE_BYTES) + body)
        file.seek(0)
        reader = zstandard.ZstdDecompressor().stream_reader(file)
        while size := reader.read(_SIZE_BYTES):
            yield reader.read(int.from_bytes(size))


def _decode(chunks: Iterator[bytes], codec: str) -> Iterator[str]:
    """The browser's decoders take only whole texts, so those are cut between characters."""
    name = codecs.lookup(codec).name
    if codecs.lookup(codec).incrementaldecoder or name in _WITH_FALSE_BRACKETS:
        yield from codecs.iterdecode(chunks, _WITH_FALSE_BRACKETS.get(name, codec), "replace")
        return
    rest = bytearray()
    for chunk in chunks:
        cut = max(map(chunk.rfind, _WHOLE_CHARACTERS))
        if cut >= 0 or len(rest) > MAX_PAGE_BYTES:
            yield bytes(rest + chunk[: max(cut, 0)]).decode(codec, "replace")
            rest = bytearray()
        rest += chunk[max(cut, 0) :]
    yield bytes(rest).decode(codec, "replace")


def _root_tag(chunks: Iterator[bytes]) -> tuple[str, Iterator[bytes]]:
    """The root's name, and the chunks again from the first."""
    from lxml import etree

    parser = safe_parser(etree.XMLPullParser, encoding="utf-8", events=("start",))
    read: list[bytes] = []
    for chunk in chain(chunks, [None]):
        read.append(chunk or b"")
        _feed(parser, chunk)
        for _, root in parser.read_events():
            return root.tag, chain(read, chunks)
        if len(read) * _CHUNK_BYTES > MAX_PAGE_BYTES:
            break
    raise InputError("no element starts in it")


def _feed(parser: Any, chunk: bytes | None) -> None:
    """None is the end. After an error the chunk's events are void: they may close half a record."""
    from lxml import etree

    if chunk is None:
        parser.close()
        return
    parser.feed(chunk)
    # lxml keeps quiet about some errors, such as an unknown entity, until the end.
    for error in parser.feed_error_log.filter_from_errors():
        raise etree.XMLSyntaxError(error.message, error.type, error.line, error.column)


def _local(element: Any) -> str:
    name: str = element.tag.rpartition("}")[2]
    return name


def _drop_finished(root: Any, open_record: Any) -> None:
    """Leaves only the chain of last children, to which the parser may still add."""
    element = root
    while element is not open_record and len(element):
        del element[:-1]
        element = element[0]
