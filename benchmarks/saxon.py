"""Plain Saxon with every tree already in memory, in a process that can be stopped at the cap."""

import multiprocessing
import re
from collections.abc import Mapping
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any

from benchmarks.measuring import CAP_SECONDS, BenchmarkError, CappedError, Run, note, timed
from benchmarks.peer_queries import with_declaration, with_library

_COLLECTION = re.compile(r"""collection\(\s*(?:'pages'|"pages")?\s*\)""")
_URL_OF_NODE = "string(base-uri(root($node)))"
_PARSER_LIMITS = (
    "maxElementDepth",
    "elementAttributeLimit",
    "maxGeneralEntitySizeLimit",
    "totalEntitySizeLimit",
)


class PreloadedSaxon:
    def __init__(self, dump: Mapping[str, Path], scratch: Path) -> None:
        self._dump = dump
        self._scratch = scratch
        self._worker: tuple[BaseProcess, Connection] | None = None

    def run(self, query: Path) -> Run:
        try:
            connection = self._worker[1] if self._worker else self._start()
            connection.send(with_library(query, self._scratch, _URL_OF_NODE))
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


def _serve(dump: Mapping[str, Path], connection: Connection) -> None:
    from saxonche import PySaxonApiError, PySaxonProcessor, PyXdmValue

    processor = PySaxonProcessor(license=False)
    for limit in _PARSER_LIMITS:
        processor.set_configuration_property(
            f"http://saxon.sf.net/feature/parserProperty?uri=jdk.xml.{limit}", "0"
        )
    pages = PyXdmValue(processor)
    builder = processor.new_document_builder()
    for url, file in dump.items():
        builder.set_base_uri(url)
        pages.add_xdm_item(builder.parse_xml(xml_text=file.read_text("utf-8"), encoding="UTF-8"))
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
    body = _COLLECTION.sub("$all-pages", query)
    text = with_declaration(body, "declare variable $all-pages external")
    return Run(*timed(lambda: engine.run_query_to_string(query_text=text, encoding="UTF-8") or ""))
