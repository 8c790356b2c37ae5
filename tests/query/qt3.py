"""Reads the catalog of the W3C XQuery test suite (the qt3 data set)."""

from dataclasses import dataclass
from pathlib import Path

from lxml import etree

NS = {"t": "http://www.w3.org/2010/09/qt-fots-catalog"}
SPECS = {"XQ10+", "XQ30+", "XQ31+", "XQ31"}
# Optional parts of XQuery that neither pagebase nor Saxon-HE has.
MISSING_FEATURES = {
    "namespace-axis",
    "schemaImport",
    "schemaValidation",
    "staticTyping",
    "typedData",
    "xpath-1.0-compatibility",
}


@dataclass(frozen=True)
class Case:
    name: str
    file: Path
    query: str
    result: etree._Element
    environment: etree._Element | None
    modules: tuple[tuple[str, Path], ...]

    @property
    def error_codes(self):
        return set(self.result.xpath(".//t:error/@code", namespaces=NS))

    @property
    def may_succeed(self):
        return bool(self.result.xpath(".//*[not(*) and not(self::t:error)]", namespaces=NS))

    @property
    def namespaces(self):
        return {n.get("prefix"): n.get("uri") for n in self._declared("t:namespace")}

    @property
    def expected(self):
        xml = etree.tostring(self.result[0], encoding="unicode")
        return " ".join(xml.replace(f' xmlns="{NS["t"]}"', "").split())

    @property
    def parameters(self):
        """The expression for each external variable."""
        return {p.get("name"): p.get("select") for p in self._declared("t:param[@select]")}

    @property
    def sources(self):
        """The files of the documents, by role: `.` for the context item, or `$name`."""
        return {
            source.get("role"): Path(source.base).parent / source.get("file")
            for source in self._declared("t:source[@role]")
        }

    @property
    def resources(self):
        """The other files that it may read, by URI."""
        return {
            each.get("uri"): Path(each.base).parent / each.get("file")
            for each in self._declared("t:resource")
        }

    def _declared(self, path):
        return [] if self.environment is None else self.environment.xpath(path, namespaces=NS)


def cases(folder):
    """The cases for XQuery 3.1, in the test sets that the folder holds."""
    catalog = etree.parse(folder / "catalog.xml").getroot()
    for entry in catalog.iterfind("t:test-set", NS):
        file = folder / entry.get("file")
        if not file.exists():
            continue
        test_set = etree.parse(file, etree.XMLParser(remove_comments=True)).getroot()
        environments = _environments(catalog) | _environments(test_set)
        shared = test_set.findall("t:dependency", NS)
        for case in test_set.iterfind("t:test-case", NS):
            test = case.find("t:test", NS)
            query_file = test.get("file") and file.parent / test.get("file")
            if not _applies(shared + case.findall("t:dependency", NS)):
                continue
            if query_file and not query_file.exists():
                continue
            environment = case.find("t:environment", NS)
            if environment is not None and environment.get("ref"):
                environment = environments[environment.get("ref")]
            yield Case(
                name=case.get("name"),
                file=file,
                query=query_file.read_text("utf-8") if query_file else test.text or "",
                result=case.find("t:result", NS),
                environment=environment,
                modules=tuple(
                    (module.get("uri"), file.parent / module.get("file"))
                    for module in case.iterfind("t:module", NS)
                ),
            )


def _environments(parent):
    return {e.get("name"): e for e in parent.iterfind("t:environment", NS)}


def _applies(dependencies):
    return all(_has(d) == (d.get("satisfied") != "false") for d in dependencies)


def _has(dependency):
    value = dependency.get("value")
    match dependency.get("type"):
        case "spec":
            return bool(SPECS & set(value.split()))
        case "feature":
            return value not in MISSING_FEATURES
        case "xml-version":
            return "1.1" not in value and value != "1.0:4-"
    return True
