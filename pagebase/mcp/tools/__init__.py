"""The tools, by name. Each is a class whose docstring and fields are what an assistant reads."""

from pagebase.mcp.tools.base import Tool
from pagebase.mcp.tools.extracting import Extract, Learn, Records
from pagebase.mcp.tools.finding import Describe, Search
from pagebase.mcp.tools.querying import Guide, Query, Views
from pagebase.mcp.tools.reading import ReadPage
from pagebase.mcp.tools.writing import Crawl, SaveView

READING: dict[str, type[Tool]] = {
    "describe": Describe,
    "search": Search,
    "read_page": ReadPage,
    "guide": Guide,
    "query": Query,
    "learn": Learn,
    "records": Records,
    "extract": Extract,
    "views": Views,
}
WRITING: dict[str, type[Tool]] = {"crawl": Crawl, "save_view": SaveView}
