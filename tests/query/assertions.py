"""Judges an outcome by the assertions of a W3C test case, which plain Saxon evaluates."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import ParseError, canonicalize

import saxonche
from lxml import etree

from pagebase.query.language.syntax.printer import quoted
from pagebase.rows.items import Atomic, Node, atomic_text, members

_TEMPLATES = {
    "assert": "boolean(({}))",
    "assert-eq": "let $e := ({}) return $result eq $e or ($result ne $result and $e ne $e)",
    "assert-deep-eq": "deep-equal($result, ({}))",
    "assert-count": "count($result) = {}",
    "assert-type": "$result instance of {}",
    "assert-empty": "empty($result)",
    "assert-true": "deep-equal($result, true()) and $result instance of xs:boolean",
    "assert-false": "deep-equal($result, false()) and $result instance of xs:boolean",
    "assert-permutation": """let $e := ({}) return count($e) = count($result) and (every $i in $e
        satisfies count($e[deep-equal(., $i)]) = count($result[deep-equal(., $i)]))""",
}
# A result has Python's values, which keep no subtype of these.
_SUBTYPES = {
    "xs:integer": r"xs:(long|int|short|byte|unsigned\w+|(non)?([pP]osi|[nN]ega)tiveInteger)\b",
    "xs:string": r"xs:(normalizedString|token|language|NMTOKEN|Name|NCName|ID|IDREF|ENTITY)\b",
}
_SCALAR_TYPES = {"str": "string", "int": "integer", "float": "double", "bool": "boolean"}
_PREFIXES = {
    name: f"http://www.w3.org/2005/xpath-functions/{name}" for name in ("map", "array", "math")
}


class Raised(NamedTuple):
    text: str


def _expression(value):
    """XQuery for a value that pagebase gave."""
    return f"({', '.join(map(_item, members(value)))})"


def _item(item):
    match item:
        case Node("element", _, xml):
            return f"parse-xml({quoted(xml)})/*"
        case Node("document", _, xml):
            return f"parse-xml-fragment({quoted(xml)})"
        case Node("attribute", name, text):
            uri = "" if ":" not in name else "urn:unknown"
            name = quoted(name) if name.startswith("xml:") else f"QName('{uri}', '{name}')"
            return f"attribute {{{name}}} {{{quoted(text)}}}"
        case Node(kind, name, text):
            name = "" if kind in ("text", "comment") else f"{{'{name}'}}"
            return f"{kind} {name} {{{quoted(text)}}}"
        case Atomic(type_name, text):
            return f"xs:{type_name}({quoted(text)})"
        case dict():
            entries = (f"{_item(key)} : {_expression(value)}" for key, value in item.items())
            return f"map {{{', '.join(entries)}}}"
        case list():
            return f"[{', '.join(map(_expression, item))}]"
    return f"xs:{_SCALAR_TYPES.get(type(item).__name__, 'decimal')}({quoted(atomic_text(item))})"


def _canonical(xml, ignores_prefixes):
    xml = re.sub(r"^\s*<\?xml\s.*?\?>\s*", "", xml)
    return canonicalize(f"<_>{xml}</_>", with_comments=True, rewrite_prefixes=ignores_prefixes)


class Judge:
    def __init__(self, saxon):
        self._saxon = saxon

    def accepts(self, case, outcome):
        """`outcome` is Raised, a value of plain Saxon, or a list of pagebase's items."""
        return self._holds(case.result[0], case, outcome)

    def _holds(self, assertion, case, outcome):
        kind = etree.QName(assertion).localname
        if kind in ("any-of", "all-of", "not"):
            results = (self._holds(each, case, outcome) for each in assertion.iterchildren("{*}*"))
            return all(results) if kind == "all-of" else any(results) == (kind == "any-of")
        if kind == "error" or isinstance(outcome, Raised):
            code = assertion.get("code", "").rpartition("}")[2].strip("*")
            return kind == "error" and isinstance(outcome, Raised) and code in outcome.text
        try:
            return self._holds_of_value(kind, assertion, case, outcome)
        except (saxonche.PySaxonApiError, ParseError, ValueError, FileNotFoundError):
            return False

    def _holds_of_value(self, kind, assertion, case, value):
        text = assertion.text or ""
        if file := assertion.get("file"):
            text = (case.file.parent / file).read_text("utf-8")
        if kind == "assert-xml":
            ignores_prefixes = assertion.get("ignore-prefixes") in ("true", "1")
            xml = self._evaluate("serialize($result)", case, value)
            return _canonical(xml, ignores_prefixes) == _canonical(text, ignores_prefixes)
        if kind == "assert-string-value":
            found = "string-join(array:flatten($result) ! string(), ' ')"
            through = "normalize-space" if assertion.get("normalize-space") == "true" else ""
            test = f"{through}({found}) = {through}({quoted(text)})"
        elif kind == "serialization-matches":
            test = f"matches(serialize($result), {quoted(text)}, '{assertion.get('flags', '')}')"
        else:
            test = _TEMPLATES.get(kind, "false()").format(text)
        if kind == "assert-type" and isinstance(value, list):
            for base, subtypes in _SUBTYPES.items():
                test = re.sub(subtypes, base, test)
        return self._evaluate(f"string({test})", case, value) == "true"

    def _evaluate(self, expression, case, value):
        query = self._saxon.new_xquery_processor()
        if value is None or isinstance(value, list):
            definition = f":= {_expression(tuple(value or ()))}"
        else:
            definition = "external"
            query.set_parameter("result", value)
        namespaces = _PREFIXES | case.namespaces
        prefixes = "".join(f"declare namespace {p} = '{u}';" for p, u in namespaces.items() if p)
        text = f"{prefixes} declare variable $result {definition}; {expression}"
        result = query.run_query_to_value(query_text=text, encoding="UTF-8")
        return result.head.get_string_value(encoding="UTF-8")
