"""What the user asked of a server, and the limits that every server has."""

from dataclasses import dataclass

from pagebase.errors import UsageError
from pagebase.tasks.pool import check_limits

REQUEST_BYTES = 2 << 20
REQUEST_DEPTH = 32
UPLOAD_BYTES = 512 << 20
UPLOAD_FILES = 5000
HELD_UPLOAD_SECONDS = 60
# All HTML fits. XML may nest so deep that laying it out crashes a browser.
SHOWN_PAGE_DEPTH = 520

TASKS_PER_USER = 4
LOADS_PER_USER = 2
SCHEDULED_RUNS_AT_ONCE = 2

RESULT_BYTES = 1 << 30
RESULTS_PER_USER = 50
RESULT_BYTES_PER_USER = 2 << 30
RESULT_SECONDS = 3600
ROWS_PER_ANSWER = 1000
CELL_CHARACTERS = 2000

SESSION_SECONDS = 12 * 3600


@dataclass(frozen=True)
class Settings:
    """The keywords of `Database.serve`."""

    host: str
    port: int
    allow_host: tuple[str, ...]
    allow_private: bool
    timeout: float
    max_memory: int

    def __post_init__(self) -> None:
        if not 0 <= self.port < 65536:
            raise UsageError("--port takes a number from 0 to 65535")
        check_limits(self.timeout, self.max_memory)
