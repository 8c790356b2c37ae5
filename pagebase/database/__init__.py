"""The Python API. Each command is a method of the same name, and each flag a keyword."""

from pagebase.database.describing import DescribeMethods
from pagebase.database.extraction import ExtractionMethods
from pagebase.database.files import FileMethods
from pagebase.database.loading import LoadingMethods
from pagebase.database.matching import MatchMethods
from pagebase.database.pages import PageMethods
from pagebase.database.querying import QueryMethods
from pagebase.database.scheduling import ScheduleMethods
from pagebase.database.users import UserMethods
from pagebase.database.views import ViewMethods


class BaseDatabase(
    MatchMethods,
    ScheduleMethods,
    LoadingMethods,
    FileMethods,
    QueryMethods,
    PageMethods,
    DescribeMethods,
    ExtractionMethods,
    ViewMethods,
    UserMethods,
):
    """`pagebase.Database` without `serve` and `mcp`, which are built on this."""
