from itertools import count

import pytest

import pagebase


@pytest.fixture(scope="session")
def library_database(tmp_path_factory):
    """One database for all tests, so that Saxon starts once. Each page has its own collection."""
    with pagebase.Database(tmp_path_factory.mktemp("library") / "db") as database:
        yield database


@pytest.fixture(scope="session")
def page(library_database, tmp_path_factory):
    """Stores a page, and returns a function that queries it on both engines."""
    database = library_database
    folder, numbers = tmp_path_factory.mktemp("pages"), count()

    def store(content, url="http://site.test/a/page?p=1"):
        name = f"page{next(numbers)}"
        (folder / name).write_text(content, encoding="utf-8")
        assert not database.add(folder / name, url=url, collection=name).failed

        def ask(query, engines=("saxon", "auto"), **variables):
            first, *others = (
                database.query(query, collection=name, engine=engine, variables=variables)
                for engine in engines
            )
            assert all(other.items == first.items for other in others)
            return first

        return ask

    return store


@pytest.fixture(scope="session")
def ask(page):
    return page("<p>")
