"""An XML database for web pages.

with pagebase.Database("site.pb") as db:
    db.add("pages/")
    rows = db.query("//h1 ! map { 'url': pb:url(.), 'title': pb:text(.) }").rows()
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "AddReport",
    "Asset",
    "Atomic",
    "CheckReport",
    "ChecksFailedError",
    "ClusterError",
    "CompactReport",
    "ConflictError",
    "CrawlReport",
    "Database",
    "Description",
    "Diff",
    "Exported",
    "FileReport",
    "Info",
    "InputError",
    "JobReport",
    "Kind",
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
# The names that are not here are in `errors`.
_HOMES = {
    "AddReport": "ingest.loader",
    "Asset": "database.files",
    "Atomic": "rows.items",
    "CheckReport": "store.check",
    "CompactReport": "store.compact",
    "CrawlReport": "ingest.crawl.report",
    "Database": "api",
    "Description": "learn.describe",
    "Diff": "views.diff",
    "Exported": "export.exported",
    "FileReport": "ingest.file_writer",
    "Info": "store.info",
    "JobReport": "jobs.running",
    "Kind": "learn.describe",
    "Mark": "learn.fields",
    "Node": "rows.items",
    "Problem": "views.checks.problems",
    "Records": "learn.records",
    "Region": "learn.records",
    "Repair": "views.repair.proposing",
    "Result": "rows.result",
    "Rule": "learn.fields",
    "Run": "views.runs.run",
    "SyncReport": "query.engines.basex.sync",
    "View": "store.catalog.views",
}

if TYPE_CHECKING:
    from pagebase.api import Database
    from pagebase.database.files import Asset
    from pagebase.errors import (
        ChecksFailedError,
        ClusterError,
        ConflictError,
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
    from pagebase.export.exported import Exported
    from pagebase.ingest.crawl.report import CrawlReport
    from pagebase.ingest.file_writer import FileReport
    from pagebase.ingest.loader import AddReport
    from pagebase.jobs.running import JobReport
    from pagebase.learn.describe import Description, Kind
    from pagebase.learn.fields import Mark, Rule
    from pagebase.learn.records import Records, Region
    from pagebase.query.engines.basex.sync import SyncReport
    from pagebase.rows.items import Atomic, Node
    from pagebase.rows.result import Result
    from pagebase.store.catalog.views import View
    from pagebase.store.check import CheckReport
    from pagebase.store.compact import CompactReport
    from pagebase.store.info import Info
    from pagebase.views.checks.problems import Problem
    from pagebase.views.diff import Diff
    from pagebase.views.repair.proposing import Repair
    from pagebase.views.runs.run import Run
else:

    def __getattr__(name: str) -> object:
        if name == "errors":
            return import_module("pagebase.errors")
        if name not in __all__:
            raise AttributeError(f"module 'pagebase' has no attribute {name!r}")
        return getattr(import_module(f"pagebase.{_HOMES.get(name, 'errors')}"), name)

    def __dir__() -> list[str]:
        return __all__
