"""Tries a job's expressions on an empty database, so that a slip costs no crawl."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from pagebase.errors import QueryError
from pagebase.jobs.compiling import columns
from pagebase.jobs.job import Expression, Job, blaming_line, error_at
from pagebase.query.language.syntax.parser import parse
from pagebase.query.language.syntax.source import Source
from pagebase.query.running.request import Request
from pagebase.query.running.runner import Runner
from pagebase.store.store import Store


def check_expressions(job: Job) -> None:
    with _empty_database() as runner:
        for expression in _expressions(job):
            with blaming_line(job.file, expression.line):
                # Alone first: unpaired brackets could pair with those around it.
                if parse(Source(expression.text)).prolog:
                    raise QueryError("a path cannot have declarations; put those in a <view> file")
                runner.run(Request(f"for $page in collection() return $page ! ({expression.text})"))
    if job.views is None and (unknown := [name for name in job.key if name not in columns(job)]):
        known = ", ".join(map(repr, columns(job)))
        raise error_at(job.file, job.line, f"the key {unknown[0]!r} is none of the columns {known}")


def _expressions(job: Job) -> Iterator[Expression]:
    for source in job.sources:
        paths = (field.path for field in source.fields)
        yield from filter(
            None, (*source.follow, *source.download, source.keep, source.record, *paths)
        )


@contextmanager
def _empty_database() -> Iterator[Runner]:
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        store.catalog.create()
        with closing(Runner(store)) as runner:
            yield runner
