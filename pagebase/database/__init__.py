"""The Python API. Each command is a method of the same name, and each flag a keyword."""

from pagebase.database.articles import Articles
from pagebase.database.exports import Exports
from pagebase.database.jobs import Jobs
from pagebase.database.learning import Learning
from pagebase.database.loading import Loading
from pagebase.database.mirroring import Mirroring
from pagebase.database.pages import Pages
from pagebase.database.querying import Querying
from pagebase.database.records import Records
from pagebase.database.serving import Serving
from pagebase.database.views import Views


class Database(
    Jobs, Loading, Querying, Pages, Learning, Records, Articles, Exports, Views, Mirroring, Serving
):
    """A database folder. `add`, `crawl`, `run`, `serve` and `user_add` make it if need be.

    Threads may share one, and any number of processes may use the same folder. A time is a
    datetime, a date or ISO 8601 text, in UTC unless it has an offset.
    """
