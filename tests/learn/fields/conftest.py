import pytest

from tests.learn.fields.sites import BASE


@pytest.fixture
def store(db, tmp_path):
    """Stores pages, given by name, and returns the database."""

    def add(collection="pages", **pages):
        folder = tmp_path / f"folder-{len(list(tmp_path.iterdir()))}"
        folder.mkdir()
        for name, page in pages.items():
            (folder / f"{name}.html").write_text(page, encoding="utf-8")
        db.add(folder, base_url=BASE, collection=collection)
        return db

    return add
