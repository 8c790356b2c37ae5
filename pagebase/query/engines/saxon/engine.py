"""The Saxon engine."""

import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from pagebase.deadline import Deadline
from pagebase.errors import QueryError
from pagebase.query.engines.saxon.batch import Batch, Outcome, Table, as_one_query, outcomes_of
from pagebase.query.engines.saxon.failures import error_from
from pagebase.query.engines.saxon.pages import QUESTION_IN_LOG, SaxonPages
from pagebase.query.engines.saxon.process import SaxonProcess
from pagebase.query.engines.saxon.program import LASTING_TRANSFORM, assemble
from pagebase.query.engines.saxon.worker import SaxonError
from pagebase.query.engines.shared.host import PAGES, VALUES
from pagebase.query.engines.shared.notes import print_notes
from pagebase.query.engines.shared.program import Program
from pagebase.query.engines.shared.values import SEPARATOR, read_result, write_variables
from pagebase.query.language.prepare import Query
from pagebase.query.language.syntax import names
from pagebase.query.language.syntax.names import Name
from pagebase.rows.items import Item, Value
from pagebase.store.snapshot import PageReader

_LOCK_POLL_SECONDS = 0.02
_SECONDS_TO_START = 0.5
_TRACE, _TRANSFORM = Name(names.FN, "trace"), Name(names.FN, "transform")

_Parameters = dict[str, str | list[int] | None]


class Saxon:
    """Runs one query at a time, for one database. A worker starts when it is first needed."""

    def __init__(self, spare: "Saxon | None" = None) -> None:
        """`spare` takes a batch that would wait for longer than it takes to start."""
        self._spare = spare
        self._lock = threading.Lock()
        # By allow_external: a worker that may reach files never runs a query that may not.
        self._workers: dict[bool, SaxonProcess] = {}

    def close(self) -> None:
        with self._lock:
            while self._workers:
                self._workers.popitem()[1].stop()

    def run(
        self,
        query: Query,
        snapshot: PageReader,
        variables: Mapping[str, Value],
        deadline: Deadline,
        *,
        allow_external: bool = False,
    ) -> list[Item]:
        program = assemble(query, variables, allow_external)
        parameters = _parameters(variables)
        if any(node.name == _TRANSFORM for node in program.references):
            parameters[f"{{{VALUES}}}{LASTING_TRANSFORM.local}"] = None
        pages = SaxonPages(program, snapshot)
        with self._worker(allow_external, deadline) as worker:
            while True:
                if program.page_references:
                    versions = pages.versions
                    worker.build(versions, snapshot, deadline)
                    parameters[f"{{{PAGES}}}documents"] = versions
                    parameters[f"{{{PAGES}}}catalog"] = pages.catalog(allow_external)
                outcome, log = _attempt(worker, program, parameters, deadline)
                if not pages.learn(log):
                    break
            if isinstance(outcome, QueryError) and not outcome.code and not allow_external:
                # Some errors escape a `try`, and lose their code and line on the way.
                plain = assemble(query, variables, allow_external, reports_errors=False)
                again, _ = _attempt(worker, plain, parameters, deadline)
                outcome = again if isinstance(again, QueryError) and again.code else outcome
        return _conclude(program, outcome, log)

    def evaluate_each(
        self,
        batch: Batch,
        tables: Sequence[Table],
        deadline: Deadline,
        choices: Sequence[Sequence[int]] | None = None,
    ) -> list[Outcome]:
        """Evaluates a page-free expression once for each row of values for its parameters."""
        if self._spare:
            if not self._lock.acquire(timeout=_SECONDS_TO_START):
                return self._spare.evaluate_each(batch, tables, deadline, choices)
            self._lock.release()
        query, values = as_one_query(batch, tables, choices)
        program = assemble(query, values, batch.allow_external)
        parameters = _parameters(values)
        if program.page_references:
            parameters[f"{{{PAGES}}}documents"] = []
            parameters[f"{{{PAGES}}}catalog"] = '{"answers": {}}'
        with self._worker(batch.allow_external, deadline) as worker:
            outcome, log = _attempt(worker, program, parameters, deadline)
        if QUESTION_IN_LOG.search(log):
            raise QueryError("an expression that reads pages cannot be evaluated in a batch")
        return outcomes_of(_conclude(program, outcome, log))

    @contextmanager
    def _worker(self, allow_external: bool, deadline: Deadline) -> Iterator[SaxonProcess]:
        while not self._lock.acquire(timeout=_LOCK_POLL_SECONDS):
            deadline.check()
        try:
            worker = self._workers.get(allow_external)
            if worker is None or not worker.is_running:
                worker = self._workers[allow_external] = SaxonProcess(allow_external)
            yield worker
        finally:
            self._lock.release()


def _parameters(variables: Mapping[str, Value]) -> _Parameters:
    return {
        f"{{{VALUES}}}variables": write_variables(variables),
        f"{{{VALUES}}}separator": SEPARATOR,
    }


def _attempt(
    worker: SaxonProcess, program: Program, parameters: _Parameters, deadline: Deadline
) -> tuple[str | QueryError, str]:
    """The result or the error of one run, and its log."""
    outcome: str | QueryError
    try:
        outcome = worker.ask(deadline, "run", program.text, program.base_uri, parameters)
    except SaxonError as error:
        outcome = error_from(str(error), program)
    return outcome, worker.take_log()


def _conclude(program: Program, outcome: str | QueryError, log: str) -> list[Item]:
    log = print_notes(log)
    called = {node.name for node in program.references}
    # A stylesheet prints with xsl:message. One that ends the run is in the error already.
    if _TRACE in called or (_TRANSFORM in called and isinstance(outcome, str)):
        sys.stderr.write(QUESTION_IN_LOG.sub("", log))
    if isinstance(outcome, QueryError):
        raise outcome
    return read_result(outcome)
