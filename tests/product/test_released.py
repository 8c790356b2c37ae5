"""A database that a release wrote opens whole."""

import json
import shutil

import pytest

from pagebase import Database
from pagebase.store.catalog import schema, users
from tests.product.released import FOLDER, PASSWORD, contents


def test_the_current_format_has_its_database():
    assert (FOLDER / f"format-{len(schema.MIGRATIONS)}.zip").exists()


@pytest.mark.parametrize("archive", sorted(FOLDER.glob("*.zip")), ids=lambda file: file.stem)
def test_it_opens_whole_and_takes_more(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path)
    written = json.loads((tmp_path / "contents.json").read_text())
    with Database(tmp_path / "site.pb") as db:
        found = contents(db)
        for part, rows in written.items():
            pairs = zip(found[part], rows, strict=True)
            assert [{name: now[name] for name in then} for now, then in pairs] == rows, part
        assert users.verify(db._store.catalog, "editor", PASSWORD)
        assert db.check().problems == ()

        run = db.view_run("projects")
        assert (run.status, len(run.changes())) == ("good", 0)
        (tmp_path / "new.html").write_text("<p>new")
        assert db.add(tmp_path / "new.html").added == 1
        db.compact()
        assert contents(db)["trees"][:-1] == written["trees"]
