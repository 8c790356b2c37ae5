"""The BaseX engine."""

import re
import secrets
import sys
import time
from collections.abc import Mapping
from typing import Any

from pagebase.deadline import Deadline
from pagebase.errors import QueryError, ServerError, UsageError
from pagebase.query.engines.basex.address import parse_address
from pagebase.query.engines.basex.client import BaseXClient, RefusedError
from pagebase.query.engines.basex.corrections import respelled
from pagebase.query.engines.basex.pages import MirrorPages
from pagebase.query.engines.basex.program import Draft
from pagebase.query.engines.basex.remote import Remote
from pagebase.query.engines.shared.failures import ErrorReport, query_error, reported_failure
from pagebase.query.engines.shared.host import PAGES, VALUES
from pagebase.query.engines.shared.notes import NOTE_LABEL, print_notes
from pagebase.query.engines.shared.program import Program
from pagebase.query.engines.shared.values import SEPARATOR, read_result, write_variables
from pagebase.query.language.library.functions import HOST_FUNCTIONS
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import names, tree
from pagebase.query.language.syntax.names import Name
from pagebase.rows.items import Item, Value
from pagebase.store.catalog import mirror as records
from pagebase.store.catalog.mirror import Mirror
from pagebase.store.snapshot import Snapshot
from pagebase.store.store import Store

_OWN_NAMESPACE = re.compile(r"Q\{urn:pagebase:(?:basex|host|rows)[^{}]*\}")
_NEED_A_ZONE = {
    *(
        Name(PAGES, name.local)
        for name, function in HOST_FUNCTIONS.items()
        if function.signature.result.startswith("xs:dateTime")
    ),
    *(Name(names.FN, f"current-{type}") for type in ("date", "time", "dateTime")),
    *(Name(names.FN, f"adjust-{type}-to-timezone") for type in ("date", "time", "dateTime")),
    *(Name(names.XS, type) for type in ("time", "dateTime")),
    Name(names.FN, "implicit-timezone"),
}
_UNKNOWN_VARIABLE = re.compile(r"\$(?:Q\{\})?([^\s]+?)\.?$")


def answer_on_basex(
    store: Store,
    query: Query,
    values: Mapping[str, Value],
    snapshot: Snapshot,
    deadline: Deadline,
    allow_external: bool,
) -> tuple[list[Item], str]:
    """The items, and the text of --explain."""
    started = time.perf_counter()
    if snapshot.as_of is not None:
        raise UsageError(
            "a mirror holds only the current pages: use --as-of without --engine basex"
        )
    draft = Draft(query, values, allow_external)
    mirror, versions = _fresh_mirror(store, snapshot)
    # BaseX refuses the character that separates Saxon's tokens.
    separator = f"~{secrets.token_urlsafe(9)}"
    with BaseXClient(parse_address(mirror.address), deadline) as session:
        _require_untouched(session, store, mirror)
        pages = MirrorPages(draft.outline, snapshot, mirror, versions, session.is_before_10)
        texts: dict[str, Any] = {"variables": write_variables(values), "separator": separator}
        given = {Name(VALUES, name): tree.Literal("string", text) for name, text in texts.items()}
        session.command("SET SERIALIZER method=text,newline=\\n")
        if any(node.name in _NEED_A_ZONE for node in draft.outline.references):
            _note_time_zone(session)
        while True:
            program = draft.completed(given | pages.variables(allow_external), pages.shortcut)
            if NOTE_LABEL in program.text or pages.computes_searches:
                session.command("SET QUERYINFO true")  # That has the traces.
            try:
                result = session.run(program.text)
                if not pages.learn(session.last_message, has_failed=False):
                    break
            except RefusedError as error:
                if not pages.learn(session.last_message, has_failed=True):
                    _require_untouched(session, store, mirror)
                    raise _query_error(error, program) from None
        print_notes(session.last_message)
        _require_untouched(session, store, mirror)
    tokens = (
        respelled(token) if token.startswith(("element:", "document:")) else token
        for token in result.split(separator)
    )
    items = read_result(SEPARATOR.join(tokens))
    milliseconds = (time.perf_counter() - started) * 1000
    lines = (
        "engine: basex, as asked",
        f"on {mirror.address}/{mirror.name}, with {len(versions):,} pages",
        f"{len(items):,} items in {milliseconds:.1f} ms",
    )
    return items, "\n".join(lines)


def _note_time_zone(session: BaseXClient) -> None:
    """No query can set the server's implicit time zone, which the other engines take to be UTC."""
    if (zone := session.command("XQUERY string(implicit-timezone())")) != "PT0S":
        sys.stderr.write(
            f"note: the BaseX server reads a time without a zone at the offset {zone}, and not in"
            " UTC: start it with TZ=UTC to get the answers of the other engines\n"
        )


def _fresh_mirror(store: Store, snapshot: Snapshot) -> tuple[Mirror, list[int]]:
    mirror = records.recorded(snapshot.select)
    if mirror is None:
        raise ServerError(
            f"there is no mirror yet: run `pagebase sync {store.folder} basex://USER@HOST:PORT`"
        )
    if mirror.stamp is None:
        raise _stale(store, "its last sync has not finished")
    versions = records.mirrored_versions(snapshot.select)
    if versions != [
        page.version for page in records.current_pages(snapshot.select, mirror.collection)
    ]:
        raise _stale(store, "pages have changed since the last sync")
    return mirror, versions


def _require_untouched(session: BaseXClient, store: Store, mirror: Mirror) -> None:
    remote = Remote(session, mirror.name)
    if remote.stamp != mirror.stamp:
        fate = "changed" if remote.stamp else "damaged" if remote.is_broken else "dropped"
        raise _stale(store, f"{mirror.name} was {fate} on {session.address.server}")


def _stale(store: Store, reason: str) -> ServerError:
    return ServerError(
        f"the BaseX mirror is stale, as {reason}: run `pagebase sync {store.folder}`"
    )


def _query_error(error: RefusedError, program: Program) -> QueryError:
    """Written as values:fail reports an error, unless it comes from there."""
    if not error.code:
        return QueryError(f"BaseX could not run this query: {error.message[:300]}")
    uri, _, name = error.code.removeprefix("Q{").rpartition("}")
    is_pagebases = uri == names.PB or name.startswith("pb:")
    code = "pb:" * is_pagebases + name.rpartition(":")[2]
    message = _OWN_NAMESPACE.sub("", error.message)
    if code == "XPST0008" and (variable := _UNKNOWN_VARIABLE.search(message)):
        message = f"reference to variable ${variable[1]}"
    spans = program.spans
    line = next((each for each in error.lines if 0 < each <= len(spans) and spans[each - 1]), "")
    failure = reported_failure(f"[[{line}|{code}]]{message}") or ErrorReport(code, None, message)
    return query_error(failure, program)
