"""Appends a run to an XML file, as one `run` element at the end of its root."""

import io
import re
from contextlib import suppress
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

from lxml import etree

from pagebase.errors import OutputError
from pagebase.export.exported import Exported
from pagebase.export.guard import Appends
from pagebase.export.targets import appending_to
from pagebase.rows.formats.options import Origin
from pagebase.rows.formats.output import opened
from pagebase.rows.result import Result
from pagebase.times import iso_text

_RUN = re.compile(rb'<run view="[^"]*" time="[^"]*">\r?\n')


def append_run(run: Result, origin: Origin, file: Path, appends: Appends) -> Exported:
    marks = {"view": origin.view, "time": iso_text(origin.time)}
    with appending_to(file):
        document = _read(file)
        root = document.getroot()
        earlier = (dict(each.attrib).items() for each in root.iterfind("{*}run"))
        if appends.is_repeat(has_time=any(marks.items() <= each for each in earlier)):
            return Exported(str(file), len(run), repeated=True)
        element = _parse(run.dumps("xml").encode()).getroot()
        element.tag, element.tail = "run", "\n"
        element.attrib.update(marks)
        root.append(element)
        with opened(file) as stream:
            document.write(stream, encoding="UTF-8", xml_declaration=True)
            stream.write(b"\n")
        appends.record()
    return Exported(str(file), len(run), added=len(run))


def holds_series(file: Path) -> bool:
    """Whether a run was appended to the file."""
    if not file.is_file():
        return False
    with (
        suppress(OSError, ValueError),
        file.open("rb") as stream,
        mmap(stream.fileno(), 0, access=ACCESS_READ) as content,
    ):
        return _RUN.search(content) is not None
    return False


def _read(file: Path) -> Any:
    content = file.read_bytes() if file.exists() else b""
    try:
        return _parse(content if content.strip() else b"<results>\n</results>")
    except etree.XMLSyntaxError as error:
        raise OutputError(
            f"cannot append to {file}, as it is not well-formed XML: {error.msg}; mend it, or "
            "name a new file"
        ) from None


def _parse(content: bytes) -> Any:
    parser = etree.XMLParser(
        resolve_entities=False, strip_cdata=False, huge_tree=True, collect_ids=False
    )
    return etree.parse(io.BytesIO(content), parser)
