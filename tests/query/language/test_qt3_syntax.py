"""The parser and the printer against the W3C test suite."""

import functools
import re

import pytest
import saxonche

from pagebase.errors import QueryError
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.printer import print_module
from pagebase.query.language.syntax.source import source_of
from tests.query import qt3

# Queries whose answer depends on more than their text and source document, by reason.
NOT_COMPARABLE = {
    "reads a URI": r"\b(doc|doc-available|collection|json-doc|unparsed-text[\w-]*) *[(#]",
    "imports a module": r"\bimport\s+module\b",
    "depends on the clock": r"current-(dateTime|time)",
    "reads its own line number": r"err:(line|column)-number",
}
# Valid queries that Saxon's own parser refuses, though it runs them once printed.
SAXON_MISREADS = {
    "K2-Axes-94",
    "K2-ExternalVariablesWithout-16",
    "K2-Literals-37",
    "K2-ModuleImport-1",
    "K2-NameTest-5",
    "MapConstructor-025",
}


@pytest.fixture(scope="module")
def parsed(data_set):
    """Each case, with its tree or its error."""
    outcomes = []
    for case in qt3.cases(data_set("qt3")):
        try:
            outcomes.append((case, parse(source_of(case.query, None))))
        except QueryError as error:
            outcomes.append((case, error))
    assert len(outcomes) > 14_000
    return outcomes


def test_the_parser_raises_only_errors_that_the_suite_expects(parsed):
    wrong = {
        case.name: outcome.code
        for case, outcome in parsed
        if isinstance(outcome, QueryError)
        and not {outcome.code, "*"} & case.error_codes
        # The suite binds these prefixes from outside the query.
        and not (outcome.code == "XPST0081" and case.namespaces)
    }
    assert wrong == {}


def test_the_parser_rejects_every_syntax_error_and_unbound_prefix(parsed):
    accepted = [
        case.name
        for case, outcome in parsed
        if not case.may_succeed
        and case.error_codes <= {"XPST0003", "XPST0081"}
        and not isinstance(outcome, QueryError)
    ]
    assert accepted == []


def test_a_printed_query_gives_the_same_answer_on_saxon(parsed):
    processor = saxonche.PySaxonProcessor(license=False)
    processor.set_configuration_property("http://saxon.sf.net/feature/allowedProtocols", "data")

    @functools.cache
    def document(file):
        text = re.sub(r"<!DOCTYPE[^>\[]*>", "", file.read_text("utf-8", "replace"))
        return processor.parse_xml(xml_text=text, encoding="UTF-8")

    def answer(text, case):
        query = processor.new_xquery_processor()
        try:
            for role, file in case.sources.items():
                if role == ".":
                    query.set_context(xdm_item=document(file))
                else:
                    query.set_parameter(role[1:], document(file))
            return str(query.run_query_to_value(query_text=text, encoding="UTF-8"))
        except saxonche.PySaxonApiError:
            return None

    excluded = re.compile("|".join(NOT_COMPARABLE.values()))
    compared = [
        (case, module)
        for case, module in parsed
        if not isinstance(module, QueryError)
        and not excluded.search(case.query)
        and case.name not in SAXON_MISREADS
        and not case.name.startswith("XMark")  # Slow, and plain XQuery 1.0.
        and all(file.exists() for file in case.sources.values())
    ]
    assert len(compared) > 12_000
    different = [
        case.name
        for case, module in compared
        if answer(case.query, case) != answer(print_module(module).text, case)
    ]
    assert different == []
