"""Runs XSLT 3.0 on Saxon's workers.

A small query calls fn:transform for each page, so a stylesheet gets what a query has: all cores,
bounded memory, time limits, closed access and the page behind an error. Each worker compiles the
stylesheet once. The pb: functions, which are XQuery, are handed in as a
parameter, and a stylesheet that imports the user's gives them their names.
"""

import re
import time
from collections.abc import Mapping
from pathlib import Path

from pagebase.deadline import Deadline
from pagebase.errors import QueryError
from pagebase.query.engines.saxon.program import LASTING_TRANSFORM, data_uri
from pagebase.query.engines.saxon.stylesheet_text import XSLT, Stylesheet
from pagebase.query.language.library.functions import FUNCTIONS, REWRITE, Visibility
from pagebase.query.language.module_files import ModuleFiles
from pagebase.query.language.prepare import prepare
from pagebase.query.language.syntax.names import PB, is_ncname
from pagebase.query.language.syntax.printer import quoted
from pagebase.query.language.syntax.source import Source
from pagebase.query.running.fallback import Fallback
from pagebase.query.running.reach import pages_for
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.rows.items import Value, from_python
from pagebase.rows.result import Result
from pagebase.rows.spool import Items, Spool
from pagebase.store.snapshot import Snapshot

# A stylesheet's function has no context item to stand in for an argument.
_FUNCTIONS = [
    (name.local, arity)
    for name, each in FUNCTIONS.items()
    if name.uri == PB and each.visibility is Visibility.PUBLIC
    if each.is_page_local and each.defined_in != REWRITE
    for arity in each.signature.arities
    if arity
]
_SECONDS_TO_COMPILE = 60
# What a stylesheet that compiles says when it is started at a template that it lacks.
_COMPILED = ("XTDE0040", "XTDE0050", "XTDE3086")
_PLACE = re.compile(r"\(line (-?\d*), column (-?\d*), module (\d*)\) ?")
_DATA_URI = re.compile(r"(?:data:)?(?:text/)?(?:plain)?;charset=utf-8;base64,[\w+/=]*")

_QUERY = """
declare variable {transform} external := transform#1;
for $source in {sources}
let $items := try {{
  {transform}(map {{
    'stylesheet-text': $stylesheet,
    'stylesheet-base-uri': 'pagebase:/stylesheet',
    'stylesheet-params': map:merge((
      map:for-each($parameters, function($name, $value) {{ map {{ QName('', $name): $value }} }}),
      map {{ QName('{pb}', 'functions'): map {{ {functions} }} }}
    )),
    'delivery-format': 'raw',
    {start}
  }})?output
}} catch * {{
  error($err:code, concat(
    '(line ', $err:line-number[starts-with($err:module, 'data:')],
    ', column ', $err:column-number,
    ', module ', sum(string-to-codepoints($err:module)), ') ',
    if (local-name-from-QName($err:code) = 'XTMM9000') then string-join($err:value ! string())
    else $err:description
  ))
}}
(: Documents are opened, pieces of text are joined, and the space between results is dropped. :)
return (
  if (every $item in $items satisfies $item instance of text()) then text {{ string-join($items) }}
  else $items ! (if (. instance of document-node()) then node() else .)
)[not(. instance of text()) or normalize-space()]
"""


def compile_stylesheet(
    runner: Runner, text: str, file: Path | None, files: ModuleFiles
) -> tuple[str, ...]:
    """Its parameters. Raises the static errors that a run would."""
    parameters = Stylesheet(Source(text, file), files, allow_external=True).parameters
    try:
        Stylesheet(Source(text, file), files, allow_external=False)
    except QueryError:
        # Compiling evaluates static expressions, which must not run with access that a run lacks.
        return tuple(parameters)
    request = Request(text, file, deadline=Deadline(_SECONDS_TO_COMPILE), modules=files.texts)
    start = f"'initial-template': QName('{PB}', 'none')"
    try:
        runner.reading(lambda it: _transform(runner, request, it.only([]), "1", start=start))
    except QueryError as error:
        if error.code not in _COMPILED:
            raise
    return tuple(parameters)


def transform_pages(
    runner: Runner, request: Request, snapshot: Snapshot, collection: str | None
) -> Result:
    """The results of the stylesheet in `request` for each page, one after the other."""
    snapshot.current(collection)
    name = quoted(collection) if collection else ""
    return _transform(runner, request, snapshot, f"collection({name})")


def transform_rows(runner: Runner, request: Request, snapshot: Snapshot, rows: Result) -> Result:
    """The stylesheet's results for one document: the rows in the format `xml`."""
    document = {"rows": rows.dumps("xml")}
    return _transform(runner, request, snapshot.only([]), "parse-xml($rows)", document)


def _transform(
    runner: Runner,
    request: Request,
    snapshot: Snapshot,
    sources: str,
    inputs: Mapping[str, Value] | None = None,
    start: str = "'source-node': $source",
) -> Result:
    started = time.perf_counter()
    files = ModuleFiles(request.file, runner.confinement, request.modules)
    stylesheet = Stylesheet(Source(request.text, request.file), files, request.allow_external)
    texts = [part.text for part in stylesheet.parts if PB in part.text]
    functions = [
        (name, arity)
        for name, arity in _FUNCTIONS
        if any(re.search(rf"[:}}]{name}\s*[(#]", text) for text in texts)
    ]
    variables: dict[str, Value] = {
        "stylesheet": _importing(stylesheet, functions),
        "parameters": {
            name: from_python(value)
            for name, value in request.variables.items()
            if name in stylesheet.parameters and is_ncname(name)
        },
        **(inputs or {}),
    }
    entries = ", ".join(f"'{name}#{arity}': pb:{name}#{arity}" for name, arity in functions)
    transform = f"$Q{{{LASTING_TRANSFORM.uri}}}{LASTING_TRANSFORM.local}"
    text = _QUERY.format(
        transform=transform, sources=sources, pb=PB, functions=entries, start=start
    )
    # Only this query may call fn:transform. The worker stays as closed as the request says.
    query = prepare(text, variables=variables, allow_external=True, keep_error_places=True)
    saxon = Fallback(
        query, runner.get_workers(), variables, request.deadline, request.allow_external
    )
    pages = pages_for(query, snapshot, request.deadline)
    try:
        items: Items = Spool(saxon.spread(pages), spills=request.stream)
    except QueryError as error:
        _point_into(stylesheet, error)
        raise
    took = f"{len(items):,} items in {(time.perf_counter() - started) * 1000:.1f} ms"
    return Result(items, "\n".join(["engine: saxon, for XSLT", *saxon.notes, took]))


def _importing(stylesheet: Stylesheet, functions: list[tuple[str, int]]) -> str:
    definitions = []
    for name, arity in functions:
        arguments = [f"a{place}" for place in range(arity)]
        parameters = "".join(f'<param name="{each}"/>' for each in arguments)
        call = f"$pb:functions('{name}#{arity}')(${', $'.join(arguments)})"
        definitions.append(
            f'<function name="pb:{name}">{parameters}<sequence select="{call}"/></function>'
        )
    return (
        f'<stylesheet version="3.0" xmlns="{XSLT}" xmlns:pb="{PB}">'
        f'<import href="{data_uri(stylesheet.text)}"/><param name="pb:functions"/>'
        f"{''.join(definitions)}</stylesheet>"
    )


def _point_into(stylesheet: Stylesheet, error: QueryError) -> None:
    error.position = None
    if place := _PLACE.match(error.message):
        error.message = _DATA_URI.sub("the stylesheet", error.message[place.end() :])
        # A module's URI holds all its text, which is too long for a message, so it is summed.
        parts = {str(sum(data_uri(part.text).encode())): part for part in stylesheet.parts}
        part = parts.get(place[3], stylesheet)
        error.position = part.position(int(place[1] or 0), int(place[2] or 0) - 1)
    error.args = (error.message,)
