import pytest


class Site:
    """Stores pages under https://shop.test/, and reads them with the query for one of them."""

    base = "https://shop.test/"

    def __init__(self, db, folder):
        self.db = db
        self.file = folder / "page.html"

    def put(self, name, html, **keywords):
        self.file.write_text(f"<!doctype html>{html}", encoding="utf-8")
        self.db.add(self.file, url=self.base + name, **keywords)

    def records(self, name, **keywords):
        return self.db.records(self.base + name, **keywords)

    def rows(self, name, **keywords):
        return self.db.query(self.records(name, **keywords).query, engine="columns").rows()

    def values(self, name, **keywords):
        """Tuples without the page's URL, and with links from the site's root."""

        def short(value):
            if isinstance(value, list):
                return list(map(short, value))
            return value.replace(self.base, "/") if isinstance(value, str) else value

        return [tuple(map(short, row.values()))[1:] for row in self.rows(name, **keywords)]


@pytest.fixture
def site(db, tmp_path):
    return Site(db, tmp_path)
