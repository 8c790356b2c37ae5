"""What a server is to do for a view by itself: which crawl, and when."""

from dataclasses import dataclass, field

from pagebase.jobs.schedule import Schedule, read_schedule


@dataclass(frozen=True)
class ViewSchedule:
    """The crawl's options are those of `Database.crawl`. The view then runs with `variables`, on
    `run_on` or else on every collection. `notify_on` names the events that are told."""

    urls: list[str]
    collection: str
    max_pages: int
    delay: float
    depth: int | None = None
    follow: list[str] = field(default_factory=list)
    keep: str | None = None
    allow_host: list[str] = field(default_factory=list)
    new_only: bool = False
    assets: bool = False
    every: str | None = None
    cron: str | None = None
    timezone: str | None = None
    variables: dict[str, str] = field(default_factory=dict)
    run_on: str | None = None
    notify_on: list[str] = field(default_factory=lambda: ["change", "failure"])

    @property
    def timing(self) -> Schedule:
        return read_schedule(self.every, self.cron, self.timezone)
