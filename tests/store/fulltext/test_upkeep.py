"""The life of the full-text index: updates, history, damage, kills and erasing."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest

from pagebase import Database
from pagebase.deadline import Deadline
from pagebase.errors import QueryTimeoutError
from pagebase.store.fulltext import index
from pagebase.store.fulltext.folder import PartFolder
from tests.loading import file_system_state, put, respecting_permissions, start, write_site

SEARCHES = ("ant", "bees OR cat", '"ant bee"', "cat* -dog")


def found(db, words, **view):
    return [row["snippet"] for row in db.search(words, limit=None, **view)]


def scores(db, **view):
    return [
        {row["url"]: row["score"] for row in db.search(words, limit=None, **view)}
        for words in SEARCHES
    ]


def parts(db):
    return sorted((db.path / "search").iterdir())


def is_on_disk(db, word):
    return any(word in content for content in file_system_state(db.path).values() if content)


def test_scores_do_not_depend_on_how_the_index_grew(db, tmp_path):
    chance, then = random.Random(3), None
    for step in range(14):
        words = chance.choices(["ant", "bee", "cat", "dog"], k=chance.choice([3, 50, 900]))
        put(db, f"http://a.test/{chance.randrange(9)}", " ".join(words))
        latest = scores(db)
        if step == 8:
            then = datetime.now(UTC), latest
    assert len(parts(db)) <= 4
    put(db, "http://b.test/", "ant ant", collection="other")
    assert scores(db) != latest
    assert scores(db, collection="pages") == latest
    assert scores(db, as_of=then[0]) == then[1]
    db.backup(tmp_path / "copy.pb")
    with Database(tmp_path / "copy.pb") as copy:
        assert scores(copy, collection="pages") == latest
        assert scores(copy, as_of=then[0]) == then[1]


def test_only_new_pages_are_indexed(db, tmp_path):
    told = []
    db.add(write_site(tmp_path / "site", 20))
    db.search("page", progress=lambda *counts: told.append(counts))
    [first] = parts(db)
    put(db, "http://a.test/", "page new")
    for _ in range(2):
        db.query("pb:search('page')", progress=lambda *counts: told.append(counts))
    assert told == [(0, 20), (20, 20), (0, 1), (1, 1)]
    assert first in parts(db)


def test_compact_erases_the_text_and_an_older_snapshot_does_not_bring_it_back(db):
    put(db, "http://a.test/1", "zqxjkvw")
    put(db, "http://a.test/2", "stays")
    assert found(db, "zqxjkvw")
    with Database(db.path) as other, other._store.snapshot() as snapshot:
        snapshot.segments()
        db.remove("http://a.test/1")
        assert not found(db, "zqxjkvw")
        # The whole of `compact` would wait for the reader.
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(db._store.catalog, "vacuum", lambda: None)
            db.compact(drop_history=True)
        assert len(other._get_runner().search_in(snapshot, Deadline()).versions("zqxjkvw")) == 1
    db.compact()
    assert not is_on_disk(db, b"zqxjkvw")
    assert found(db, "stays OR zqxjkvw") == ["stays"]


@pytest.mark.parametrize("harm", ["delete", "cut", "overwrite"])
def test_damage_to_any_file_is_mended(db, harm):
    put(db, "http://a.test/", "word")
    assert found(db, "word") == ["word"]
    for pattern in ("*.idx", "*.store", "*.term", "meta.json", "*.npy", "checksums.json"):
        [part] = parts(db)
        file = max(part.glob(pattern), key=lambda each: each.stat().st_size)
        if harm == "delete":
            file.unlink()
        else:
            file.write_bytes(b"" if harm == "cut" else file.read_bytes()[::-1])
        assert found(db, "word") == ["word"]
        assert part not in parts(db)


def test_check_discards_a_damaged_part(db):
    put(db, "http://a.test/", "word")
    found(db, "word")
    [part] = parts(db)
    assert not db.check().rebuilt
    next(part.glob("*.pos")).write_bytes(b"x")
    assert db.check().rebuilt == (part.name,)


def test_the_index_of_another_catalog_is_not_believed(db, tmp_path):
    with Database(tmp_path / "other.pb") as other:
        put(other, "http://a.test/", "foreign")
        found(other, "foreign")
    put(db, "http://a.test/", "own")
    shutil.copytree(other.path / "search", db.path / "search")
    assert found(db, "own OR foreign") == ["own"]


def test_a_killed_build_goes_on_from_its_last_part(db, tmp_path):
    db.add(write_site(tmp_path / "site", 30))
    prelude = """
import os
from pagebase.store.fulltext import folder, index
index.PART_BYTES = 500
def save(file, table, save=folder.np.save):
    if len(os.listdir(file.parent.parent)) > 1:
        os.kill(os.getpid(), 9)
    save(file, table)
folder.np.save = save
"""
    with start("search", db.path, "page", prelude=prelude) as process:
        assert process.wait() == -9
    told = []
    assert len(db.search("page", limit=None, progress=lambda _, total: told.append(total))) == 30
    assert 0 < told[0] < 30
    assert "draft" not in [part.name for part in parts(db)]


def test_builders_share_their_work(db, tmp_path, monkeypatch):
    monkeypatch.setattr(index, "PART_BYTES", 500)
    db.add(write_site(tmp_path / "site", 40))

    def search(_):
        with Database(db.path) as own:
            return found(own, "page")

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(search, range(3))) == [[f"page {n}" for n in range(40)]] * 3
    folder = PartFolder(db.path)
    assert sum(len(folder.open(name).part.versions) for name in folder.names()) == 40


def test_only_a_search_that_must_build_waits_for_another_builder(db):
    put(db, "http://a.test/1", "word")
    found(db, "word")
    with PartFolder(db.path).locked(), Database(db.path) as other:
        assert found(other, "word") == ["word"]
        put(db, "http://a.test/2", "word")
        with pytest.raises(QueryTimeoutError):
            other.query("pb:search('word')", timeout=0.1)


def test_a_read_only_database_is_searched_and_left_alone(db):
    put(db, "http://a.test/1", "word indexed")
    found(db, "word")
    put(db, "http://a.test/2", "word later")
    db.close()
    for path in [db.path, *db.path.rglob("*")]:
        path.chmod(0o555)
    before = file_system_state(db.path)
    with start(
        "search", db.path, "word", "--format", "csv", prelude=respecting_permissions()
    ) as it:
        lines = it.communicate()[0].decode().splitlines()
    assert [line.split(",")[-1] for line in lines] == ["snippet", "word indexed", "word later"]
    assert file_system_state(db.path) == before
