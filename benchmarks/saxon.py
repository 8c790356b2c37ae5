"""Plain Saxon with every tree already in memory, in a process that can be stopped at the cap."""

import multiprocessing
import re
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from benchmarks.measuring import CAP_SECONDS, BenchmarkError, CappedError, Run, note, timed

_COLLECTION = re.compile(r"""collection\(\s*(?:'pages'|"pages")?\s*\)""")
# What must come before a variable declaration.
_HEADER = re.compile(
    r"(?:\s+|\(:.*?:\)|(?:xquery|import|declare\s+(?:namespace|default|boundary-space))\s[^;]*;)*",
    re.DOTALL,
)
_PARSER_LIMITS = (
    "maxElementDepth",
    "elementAttributeLimit",
    "maxGeneralEntitySizeLimit",
    "totalEntitySizeLimit",
)


class PreloadedSaxon:
    def __init__(self, dump: Path) -> None:
        self._dump = dump
        self._worker: tuple[BaseProcess, Connection] | None = None

    def run(self, query: Path) -> Run:
        try:
            connection = self._worker[1] if self._worker else self._start()
            connection.send(query.read_text(encoding="utf-8"))
            if not connection.poll(CAP_SECONDS):
                self.close()
                raise CappedError
            reply = connection.recv()
        except EOFError:
            self.close()
            raise BenchmarkError("Saxon's process ended") from None
        if not isinstance(reply, Run):
            raise BenchmarkError(f"Saxon: {reply}")
        return reply

    def _start(self) -> Connection:
        note("building Saxon's trees")
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        process = context.Process(target=_serve, args=(self._dump, theirs), daemon=True)
        process.start()
        theirs.close()
        self._worker = process, ours
        ours.recv()
        return ours

    def close(self) -> None:
        if self._worker:
            process, connection = self._worker
            process.kill()
            process.join()
            connection.close()
        self._worker = None


def _serve(dump: Path, connection: Connection) -> None:
    from saxonche import PySaxonApiError, PySaxonProcessor, PyXdmValue

    processor = PySaxonProcessor(license=False)
    for limit in _PARSER_LIMITS:
        processor.set_configuration_property(
            f"http://saxon.sf.net/feature/parserProperty?uri=jdk.xml.{limit}", "0"
        )
    pages = PyXdmValue(processor)
    for file in sorted(dump.iterdir()):
        pages.add_xdm_item(processor.parse_xml(xml_file_name=str(file)))
    engine = processor.new_xquery_processor()
    engine.set_parameter("all-pages", pages)
    engine.set_property("!omit-xml-declaration", "yes")
    engine.set_property("!indent", "no")
    engine.set_property("!item-separator", "\n")
    connection.send("ready")
    while True:
        try:
            connection.send(_run(engine, connection.recv()))
        except PySaxonApiError as error:
            connection.send(str(error))


def _run(engine: Any, query: str) -> Run:
    """saxonche has no collection resolver, so the pages are bound to a variable."""
    header = _HEADER.match(query)
    split = header.end() if header else 0
    body = _COLLECTION.sub("$all-pages", query[split:])
    text = f"{query[:split]} declare variable $all-pages external; {body}"
    return timed(lambda: engine.run_query_to_string(query_text=text, encoding="UTF-8") or "")
