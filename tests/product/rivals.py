"""A program that copies, forks and replaces its open database, until it ends or is killed.

    python -m tests.product.rivals DB FIRST_NUMBER COUNT SEED

It prints the number of each page as soon as `add` has acknowledged it.
"""

import os
import random
import shutil
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from pagebase import Database


def add(db, number):
    file = db.path.parent / f"rival-{number}.html"
    file.write_text(f"<p>{number}</p>")
    assert db.add(file).added == 1
    os.write(1, b"%d\n" % number)


def copy(db):
    """Closing the copied files makes the system drop SQLite's locks."""
    with tempfile.TemporaryDirectory(dir=db.path.parent) as scratch, suppress(shutil.Error):
        shutil.copytree(db.path, Path(scratch, "copy"))


def in_child(work, meanwhile=lambda: None):
    ready, say_ready = os.pipe()
    if not (child := os.fork()):
        os.close(say_ready)
        os.read(ready, 1)
        work()
        os._exit(0)
    meanwhile()
    os.close(say_ready)
    os.close(ready)
    assert os.waitpid(child, 0)[1] == 0


def visit(db):
    """Another process opens the database and closes it."""

    def look():
        with Database(db.path) as other:
            other.list()

    in_child(look)


def after_a_copy(db, number):
    db.list()
    copy(db)
    visit(db)
    add(db, number)


def during_copies(db, number):
    copier = threading.Thread(target=lambda: [copy(db) for _ in range(3)])
    copier.start()
    with Database(db.path) as other:
        add(other, number)
    copier.join()


def by_a_child_with_its_own(db, number):
    db.list()
    in_child(lambda: add(Database(db.path), number), db.close)


def by_a_child_with_the_inherited(db, number):
    db.list()
    in_child(lambda: add(db, number), db.close)


def after_a_restore(db, number):
    """A kill between the two renames leaves the database at `restored`."""
    restored, old = db.path.with_name("restored"), db.path.with_name("old")
    for folder in (restored, old):
        shutil.rmtree(folder, ignore_errors=True)
    db.backup(restored)
    db.path.rename(old)
    restored.rename(db.path)
    shutil.rmtree(old)
    add(db, number)


WAYS = [
    after_a_copy,
    during_copies,
    by_a_child_with_its_own,
    by_a_child_with_the_inherited,
    after_a_restore,
]

if __name__ == "__main__":
    first, count, seed = map(int, sys.argv[2:])
    ways = random.Random(seed).sample(WAYS, len(WAYS))
    with Database(sys.argv[1]) as database:
        for page in range(first, first + count):
            ways[page % len(ways)](database, page)
