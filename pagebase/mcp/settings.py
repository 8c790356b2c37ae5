"""What the user allows an assistant."""

from dataclasses import dataclass

from pagebase.confinement import Confinement
from pagebase.errors import UsageError
from pagebase.tasks.pool import check_limits
from pagebase.urls import hostname_of, is_web_url, normalise, port_of


@dataclass(frozen=True)
class Settings:
    """The keywords of `Database.mcp`."""

    allow_write: bool
    allow_private: tuple[str, ...]
    timeout: float
    max_memory: int

    def __post_init__(self) -> None:
        check_limits(self.timeout, self.max_memory)
        if self.allow_private and not self.allow_write:
            raise UsageError("--allow-private is for crawling; add --allow-write")

    def confinement(self) -> Confinement:
        sites = frozenset(site for text in self.allow_private for site in _sites_in(text))
        return Confinement(private_sites=sites, command="pagebase mcp")


def _sites_in(text: str) -> list[tuple[str, int]]:
    """A name with no scheme and no port stands for the ports of both http and https."""
    given = [text] if "://" in text else [f"http://{text}", f"https://{text}"]
    try:
        urls = [normalise(url) for url in given if is_web_url(url) and "*" not in url]
    except UsageError:
        urls = []
    if not urls or any(url.split("/", 3)[3] for url in urls):
        raise UsageError(
            f"--allow-private opens one whole site, which {text!r} is not; "
            "give a host such as wiki.internal or localhost:8000"
        )
    return [(hostname_of(url), port_of(url)) for url in urls]
