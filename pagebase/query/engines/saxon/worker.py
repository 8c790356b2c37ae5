"""What runs in Saxon's worker process. It imports nothing of pagebase, so that it starts fast."""

from typing import Any

_FEATURE = "http://saxon.sf.net/feature/"
# Zero lifts a limit. The defaults refuse real pages.
_PARSER_LIMITS = {
    "maxElementDepth": 32_000,  # Past 32,767, Saxon's trees give wrong answers.
    "elementAttributeLimit": 0,
    "maxGeneralEntitySizeLimit": 0,
    "totalEntitySizeLimit": 0,
    "maxXMLNameLimit": 2**31 - 1,
}
_CLOSED = {
    # Modules arrive as data: URIs, which reach nothing.
    "allowedProtocols": "data",
    "allow-external-functions": "false",
    # The protocol check misses an entity whose URI is relative.
    "parserFeature?uri=http://xml.org/sax/features/external-general-entities": "false",
    "parserFeature?uri=http://xml.org/sax/features/external-parameter-entities": "false",
    "parserFeature?uri=http://apache.org/xml/features/nonvalidating/load-external-dtd": "false",
}


class SaxonError(Exception):
    """Saxon's own text for an error."""


class SaxonWorker:
    def __init__(self, allow_external: bool) -> None:
        import saxonche

        self._saxon = saxonche
        self._processor = saxonche.PySaxonProcessor(license=False)
        settings = {f"parserProperty?uri=jdk.xml.{k}": str(v) for k, v in _PARSER_LIMITS.items()}
        if not allow_external:
            settings |= _CLOSED
        for name, value in settings.items():
            self._processor.set_configuration_property(_FEATURE + name, value)
        self._trees: dict[int, Any] = {}
        self._bound: tuple[list[int], Any] | None = None
        self._transform: Any = None

    def __call__(self, method: str, *arguments: object) -> object:
        try:
            return getattr(self, method)(*arguments)
        except self._saxon.PySaxonApiError as error:
            raise SaxonError(str(error)) from None

    def build(self, pages: list[tuple[int, bytes]]) -> None:
        builder = self._processor.new_document_builder()
        for version, xml in pages:
            self._trees[version] = builder.parse_xml(xml_text=xml.decode(), encoding="UTF-8")

    def drop(self, versions: list[int]) -> None:
        self._bound = None
        for version in versions:
            del self._trees[version]

    def run(self, text: str, base_uri: str, parameters: dict[str, str | list[int] | None]) -> str:
        """A parameter is a string, the versions of some built pages, or None for fn:transform."""
        query = self._processor.new_xquery_processor()
        query.set_query_base_uri(base_uri)
        for name, value in parameters.items():
            if isinstance(value, str):
                query.set_parameter(
                    name, self._processor.make_string_value(value, encoding="UTF-8")
                )
            elif value is None:
                query.set_parameter(name, self._lasting_transform())
            else:
                query.set_parameter(name, self._documents(value))
        result = query.run_query_to_value(query_text=text, encoding="UTF-8")
        return str(result.head.get_string_value(encoding="UTF-8"))

    def _lasting_transform(self) -> Any:
        """Saxon keeps compiled stylesheets with the query that made this function."""
        if self._transform is None:
            self._transform = self._processor.new_xquery_processor().run_query_to_value(
                query_text="declare function local:f($options) { transform($options) }; local:f#1"
            )
        return self._transform

    def _documents(self, versions: list[int]) -> Any:
        if not versions:
            return self._processor.empty_sequence()
        if self._bound is None or self._bound[0] != versions:
            documents = self._saxon.PyXdmValue(self._processor)
            for version in versions:
                documents.add_xdm_item(self._trees[version])
            self._bound = versions, documents
        return self._bound[1]
