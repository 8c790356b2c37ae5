"""Runs the W3C test suite on plain Saxon, and through pagebase with its documents stored.

python -m tests.query.conformance FOLDER [--only REGEX]
"""

import argparse
import re
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import saxonche

from pagebase import Database
from pagebase.errors import QueryError
from pagebase.query.language.syntax import tree
from pagebase.query.language.syntax.extended import ContextDeclaration, ModuleImport
from pagebase.query.language.syntax.names import Name
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.printer import print_module, quoted
from pagebase.query.language.syntax.source import source_of
from tests.query import qt3
from tests.query.assertions import Judge, Raised

FAILED = "fails on pagebase alone"
ON_COLUMNS = "passes on columns"
WITH_HAND_OVER = "passes on columns, with an expression handed to Saxon"
ON_SAXON = "passes on saxon"
_READS_A_URI = re.compile(
    r"\b(doc|doc-available|collection|json-doc|unparsed-text[\w-]*|transform|load-xquery-module)"
    r"\s*[(#]|\bimport\s+schema\b|\b(SYSTEM|PUBLIC)\b|parameter-document"
)
_READS_A_FILE = re.compile(r"""\b(json-doc|unparsed-text-lines)\((["'])(.*?)\2\)""")
_READS_OWN_FILE = re.compile(r'(json-doc|unparsed-text-lines)\("file:///[^"]*"\)')
_IMPORT = re.compile(r"\bimport\s+module\b")
_LEADING_VERSION = re.compile(r"\s*xquery\s+(version|encoding)[^;]*;|")
_FEATURE = "http://saxon.sf.net/feature/"

# What pagebase does otherwise on purpose, with a test of whether a case depends on it.
EXCLUSIONS = {
    "a path with no context starts from collection()": lambda case: (
        "XPDY0002" in case.expected + case.query and "." not in case.sources
    ),
    "a query is not told where its file lies": lambda case: "static-base-uri" in case.query,
    "an attribute or QName in a result has a prefix, but no namespace URI": lambda case: (
        ("attribute" in case.query and "namespace-uri" in case.expected) or "QName" in case.query
    ),
    "a function cannot be a result": lambda case: "function(*)" in case.expected,
    "function-lookup() needs --allow-external": lambda case: "function-lookup" in case.query,
}


def with_own_files(case):
    """A use case, with the place in the data set of each text file that it reads."""

    def located(call):
        file = case.resources.get(call[3], case.file.parent / call[3])
        return f'{call[1]}("{file.as_uri()}")' if file.is_file() else call[0]

    return (
        replace(case, query=_READS_A_FILE.sub(located, case.query)) if is_use_case(case) else case
    )


def reason_not_to_run(case):
    if _READS_A_URI.search(
        _READS_OWN_FILE.sub("", case.query) if is_use_case(case) else case.query
    ):
        return "it names a resource to load"
    files = [*case.sources.values(), *(file for _, file in case.modules)]
    if not all(file.exists() for file in files):
        return "its files are not in the data set"
    if _IMPORT.search(case.query):
        module = _parsed(case.query)
        imports = [d for d in module.prolog if isinstance(d, ModuleImport)] if module else []
        texts = (file.read_text("utf-8", "replace") for _, file in case.modules)
        is_supplied = imports and all(each.uri in dict(case.modules) for each in imports)
        if not is_supplied or any(_IMPORT.search(t) or _READS_A_URI.search(t) for t in texts):
            return "it names a resource to load"
    return None


def _parsed(text):
    try:
        return parse(source_of(text, None))
    except QueryError:
        return None


def _in_environment(case, variables, context=None):
    """The query with the case's namespaces and modules, and these expressions as its input."""
    cut = _LEADING_VERSION.match(case.query).end()
    bindings = "".join(
        f"declare namespace {prefix} = {quoted(uri)};"
        if prefix
        else f"declare default element namespace {quoted(uri)};"
        for prefix, uri in case.namespaces.items()
    )
    text = case.query[:cut] + bindings + case.query[cut:]
    module = _parsed(text) if variables or context or case.modules else None
    if module is None or module.body is None:
        return text
    values = {name: value and _parsed(value).body for name, value in variables.items()}
    prolog = []
    for declaration in module.prolog:
        match declaration:
            case ModuleImport():
                files = (str(file) for uri, file in case.modules if uri == declaration.uri)
                declaration = replace(declaration, locations=tuple(files))
            case tree.VariableDeclaration(name, external=True) if str(name) in values:
                value = values.pop(str(name))
                declaration = replace(declaration, value=value, external=value is None)
            case ContextDeclaration(external=True) if context:
                declaration = replace(declaration, value=_parsed(context).body, external=False)
        prolog.append(declaration)
    prolog += [
        tree.VariableDeclaration(Name("", name), value, external=value is None)
        for name, value in values.items()
    ]
    body = module.body
    if context and not any(isinstance(each, ContextDeclaration) for each in prolog):
        body = tree.SimpleMap(_parsed(context).body, body)
    return print_module(replace(module, prolog=tuple(prolog), body=body)).text


class Suite:
    def __init__(self, db):
        self._db = db
        self._saxon = saxonche.PySaxonProcessor(license=False)
        self._saxon.set_configuration_property(_FEATURE + "allowedProtocols", "file")
        for limit in ("maxGeneralEntitySizeLimit", "totalEntitySizeLimit"):
            feature = f"{_FEATURE}parserProperty?uri=jdk.xml.{limit}"
            self._saxon.set_configuration_property(feature, "0")
        self._judge = Judge(self._saxon)
        self._document = cache(lambda file: self._saxon.parse_xml(xml_file_name=str(file)))
        self._stored = cache(self._store)
        (empty := db.path.with_name("empty.xml")).write_text("<empty/>")
        self._nothing = self._store(empty)
        db.remove(empty)

    def _store(self, file):
        """Returns the name of a collection that holds just this document."""
        name = f"c{len(self._db.list(history=True)) if self._db.path.exists() else 0}"
        self._db.add(file, collection=name)
        return name

    def _on_saxon(self, case):
        query = self._saxon.new_xquery_processor()
        query.set_query_base_uri(case.file.as_uri())
        documents = {role[1:]: None for role in case.sources if role != "."}
        try:
            for role, file in case.sources.items():
                if role == ".":
                    query.set_context(xdm_item=self._document(file))
                else:
                    query.set_parameter(role[1:], self._document(file))
            text = _in_environment(case, case.parameters | documents)
            return query.run_query_to_value(query_text=text, encoding="UTF-8")
        except saxonche.PySaxonApiError as error:
            return Raised(str(error))

    def _on_pagebase(self, case):
        pages = {role: f"collection('{self._stored(f)}')" for role, f in case.sources.items()}
        context = pages.pop(".", None)
        text = _in_environment(
            case, case.parameters | {r[1:]: p for r, p in pages.items()}, context
        )
        collection = self._stored(case.sources["."]) if context else self._nothing
        try:
            result = self._db.query(
                text,
                collection=collection,
                timeout=60,
                allow_external=bool(_READS_OWN_FILE.search(case.query)),
            )
        except QueryError as error:
            return Raised(f"{error.code} {error.message}"), "passes, with an error"
        if not result.plan.startswith("engine: columns"):
            return result.items, ON_SAXON
        return result.items, WITH_HAND_OVER if "columns declined" in result.plan else ON_COLUMNS

    def run(self, case):
        """What became of the case, and pagebase's outcome if it is wrong."""
        if reason := reason_not_to_run(case := with_own_files(case)):
            return f"not run: {reason}", None
        if not self._judge.accepts(case, self._on_saxon(case)):
            return "fails on plain Saxon", None
        # Finding the page behind an error would take most of the time.
        with patch("pagebase.query.running.blame.needed_pages", return_value=[]):
            outcome, success = self._on_pagebase(case)
        if self._judge.accepts(case, outcome):
            return success, None
        if isinstance(outcome, Raised) and outcome.text.startswith("None") and case.error_codes:
            if "current-date()" in case.query:
                return "excluded: Saxon words the right error, but drops its code", None
        reason = next((reason for reason, applies in EXCLUSIONS.items() if applies(case)), None)
        return (f"excluded: {reason}", None) if reason else (FAILED, f"{success}: {outcome}")


def is_use_case(case):
    return case.file.name.startswith("UseCase")


def shares_on_columns(verdicts):
    """Of the cases that pass with an answer: the share on columns, and that with no hand-over."""
    alone, handing, declined = map(verdicts.count, (ON_COLUMNS, WITH_HAND_OVER, ON_SAXON))
    answered = alone + handing + declined
    return (alone + handing) / answered, alone / answered


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds the suite's catalog.xml")
    parser.add_argument("--only", default="", help="runs the cases whose name or set matches")
    parser.add_argument("--show", action="append", default=[], help="names the cases of a verdict")
    arguments = parser.parse_args()
    counts, use_cases = Counter(), []
    with tempfile.TemporaryDirectory() as scratch, Database(Path(scratch, "qt3.pb")) as db:
        suite = Suite(db)
        for case in qt3.cases(arguments.folder.resolve()):
            if re.search(arguments.only, f"{case.name} {case.file.stem}"):
                verdict, wrong = suite.run(case)
                counts[verdict] += 1
                use_cases += [verdict] * is_use_case(case)
                if verdict in arguments.show:
                    print(f"{case.name}: {verdict}")
                if verdict == FAILED:
                    query = " ".join(case.query.split())
                    print(f"{case.name}: {query[:300]}\n  {case.expected[:200]}\n  {wrong[:300]}")
    for verdict, count in [*counts.most_common(), ("in all", counts.total())]:
        print(f"{count:>8,}  {verdict}")
    if {ON_COLUMNS, WITH_HAND_OVER, ON_SAXON}.intersection(use_cases):
        on_columns, alone = shares_on_columns(use_cases)
        print(f"use cases on columns: {on_columns:.1%}; with nothing handed to Saxon: {alone:.1%}")
    return bool(counts[FAILED])


if __name__ == "__main__":
    sys.exit(main())
