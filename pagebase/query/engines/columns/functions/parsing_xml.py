"""fn:parse-xml and fn:parse-xml-fragment. Saxon takes any text with a document type."""

from functools import partial
from xml.parsers import expat

import numpy as np

from pagebase.arrays import texts_from
from pagebase.query.engines.columns.declined import Declined, Failed
from pagebase.query.engines.columns.functions.registry import function
from pagebase.query.engines.columns.scope import Scope
from pagebase.query.engines.columns.values.atoms import textual
from pagebase.query.engines.columns.values.column import Strings
from pagebase.query.engines.columns.values.constructed import Constructed, Construction
from pagebase.query.engines.columns.values.namespaces import Bindings, bindings_of, declare
from pagebase.query.engines.columns.values.sequences import Sequences
from pagebase.rows.items import Node, escape_attribute, escape_text
from pagebase.store.index.nodes import Kind

_SEPARATOR = "\x01"  # in no XML text


def _parse(scope: Scope, value: Sequences, *, is_fragment: bool) -> Sequences:
    codes, distinct = textual(value.items).distinct()
    documents = []
    for text in distinct.to_pylist():
        scope.run.deadline.check()
        documents.append(_canonical(text, is_fragment))
    if None in documents:
        failing = np.array([each is None for each in documents]).take(codes)
        raise Failed("text that is not XML", "FODC0006", iterations=value.any_of(failing))
    xml = Strings(texts_from(each or "" for each in documents), codes).texts
    nameless = Strings.repeated("", len(codes))
    return value.with_items(Constructed(Construction(xml, nameless, None, Kind.DOCUMENT, nameless)))


function("parse-xml($text as xs:anyAtomicType?)")(partial(_parse, is_fragment=False))
function("parse-xml-fragment($text as xs:anyAtomicType?)")(partial(_parse, is_fragment=True))


def _canonical(text: str, is_fragment: bool) -> str | None:
    is_plain = not text.startswith("<?xml") or (
        not is_fragment and text.startswith(('<?xml version="1.0"', "<?xml version='1.0'"))
    )
    if "<!DOCTYPE" in text or text.startswith("\ufeff") or not is_plain:
        raise Declined("XML with this prolog")
    writer = _Writer()
    try:
        writer.parser.Parse(f"<_>{text}</_>" if is_fragment else text, True)
    except expat.ExpatError:
        return None
    return "".join(writer.pieces[2:-1] if is_fragment else writer.pieces)


def _lexical(name: str) -> str:
    return ":".join(name.split(_SEPARATOR)[:0:-1]) or name


class _Writer:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._scopes: list[Bindings] = [()]
        self._declared: dict[str, str] = {}
        self.parser = parser = expat.ParserCreate(namespace_separator=_SEPARATOR)
        parser.namespace_prefixes = parser.buffer_text = True
        parser.StartNamespaceDeclHandler = self._declare
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self.pieces.append(escape_text(text))
        parser.CommentHandler = lambda text: self.pieces.append(Node("comment", "", text).xml)
        parser.ProcessingInstructionHandler = lambda name, text: self.pieces.append(
            Node("processing-instruction", name, text).xml
        )

    def _declare(self, prefix: str | None, uri: str | None) -> None:
        self._declared[prefix or ""] = uri or ""

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        declarations, inner = declare(bindings_of(self._declared), self._scopes[-1])
        self._declared = {}
        self._scopes.append(inner)
        written = (f' {_lexical(key)}="{escape_attribute(it)}"' for key, it in attributes.items())
        self.pieces += f"<{_lexical(name)}{declarations}{''.join(written)}", ">"

    def _end(self, name: str) -> None:
        self._scopes.pop()
        if self.pieces[-1] == ">":
            self.pieces[-1] = "/>"
        else:
            self.pieces.append(f"</{_lexical(name)}>")
