"""An XML database for web pages.

with pagebase.Database("site.pb") as db:
    db.add("pages/")
    rows = db.query("//h1 ! map { 'url': pb:url(.), 'title': pb:text(.) }").rows()
"""

from importlib import import_module
from typing import TYPE_CHECKING

from pagebase.errors import (
    ChecksFailedError,
    ClusterError,
    InputError,
    NotFoundError,
    OutputError,
    PagebaseError,
    QueryError,
    QueryTimeoutError,
    ServerError,
    StoreError,
    UsageError,
)

__all__ = [
    "AddReport",
    "Atomic",
    "CheckReport",
    "ChecksFailedError",
    "ClusterError",
    "CompactReport",
    "CrawlReport",
    "Database",
    "Diff",
    "Exported",
    "Info",
    "InputError",
    "JobReport",
    "Mark",
    "Node",
    "NotFoundError",
    "OutputError",
    "PagebaseError",
    "Problem",
    "QueryError",
    "QueryTimeoutError",
    "Records",
    "Region",
    "Repair",
    "Result",
    "Rule",
    "Run",
    "ServerError",
    "StoreError",
    "SyncReport",
    "UsageError",
    "View",
]

# Imported on first use, because every worker process and every command imports this module.
_HOMES = {
    "AddReport": "ingest.loader",
    "Atomic": "query.items",
    "CheckReport": "store.check",
    "CompactReport": "store.compact",
    "CrawlReport": "ingest.crawl.report",
    "Database": "database",
    "Diff": "report.diff",
    "Exported": "report.export.exported",
    "Info": "store.info",
    "JobReport": "report.jobs.running",
    "Mark": "learn.fields",
    "Node": "query.items",
    "Problem": "report.checks",
    "Records": "learn.records",
    "Region": "learn.records",
    "Repair": "report.repair",
    "Result": "query.result",
    "Rule": "learn.fields",
    "Run": "report.run",
    "SyncReport": "query.basex.sync",
    "View": "store.views",
}

if TYPE_CHECKING:
    from pagebase.database import Database
    from pagebase.ingest.crawl.report import CrawlReport
    from pagebase.ingest.loader import AddReport
    from pagebase.learn.fields import Mark, Rule
    from pagebase.learn.records import Records, Region
    from pagebase.query.basex.sync import SyncReport
    from pagebase.query.items import Atomic, Node
    from pagebase.query.result import Result
    from pagebase.report.checks import Problem
    from pagebase.report.diff import Diff
    from pagebase.report.export.exported import Exported
    from pagebase.report.jobs.running import JobReport
    from pagebase.report.repair import Repair
    from pagebase.report.run import Run
    from pagebase.store.check import CheckReport
    from pagebase.store.compact import CompactReport
    from pagebase.store.info import Info
    from pagebase.store.views import View
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'pagebase' has no attribute {name!r}")
        return getattr(import_module(f"pagebase.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
