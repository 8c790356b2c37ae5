"""pagebase and autoscraper, behind one interface: learn from examples, then apply to pages."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.fields.scoring import Values
from pagebase import Database
from pagebase.errors import InputError

BASE_URL = "https://site.test/"
Examples = Mapping[str, Mapping[str, str]]


def load(pages: Path, database: Path) -> Database:
    db = Database(database)
    db.add(pages, base_url=BASE_URL, encoding="utf-8")
    return db


def learn_ours(db: Database, examples: Examples) -> str:
    try:
        return db.learn([{"url": BASE_URL + page, **row} for page, row in examples.items()]).query
    except InputError:
        return "()"


def apply_ours(db: Database, query: str) -> Values:
    rows = db.query(query, engine="columns").rows()
    return {row["url"].removeprefix(BASE_URL): row for row in rows}


class Autoscraper:
    """With its exact rules, which score higher on these sites than its similar ones."""

    def __init__(self, pages: Mapping[str, str], examples: Examples) -> None:
        from autoscraper import AutoScraper

        self._scraper = AutoScraper()
        for page, row in examples.items():
            wanted = {name: [value] for name, value in row.items()}
            self._scraper.build(html=pages[page], wanted_dict=wanted, update=True)

    def apply(self, page: str) -> dict[str, str | None]:
        found = self._scraper.get_result_exact(html=page, group_by_alias=True)
        return {name: _first(values) for name, values in found.items()}


def _first(values: Sequence[str | None]) -> str | None:
    return next((value for value in values if value), None)
