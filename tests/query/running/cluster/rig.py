"""What the tests' Dask processes run first, and ways to watch them."""

from tests.query.engines.columns.compare import exact

WITHOUT_PAGEBASE = "import sys; sys.modules['pagebase'] = None"

# A file named `die` kills the one worker that takes it, when its work is done but not yet sent.
# One named `hold` keeps every task from starting.
WATCHED = """
import os, signal, sys, time
from pathlib import Path
import pagebase.cluster

def watch(event, arguments):
    if event == "sqlite3.connect" or (event == "open" and "pagebase.sqlite" in str(arguments[0])):
        Path("touched-catalog").touch()

def perform(*arguments, plainly=pagebase.cluster._perform):
    while Path("hold").exists():
        Path("held").touch()
        time.sleep(0.01)
    outcome = plainly(*arguments)
    try:
        Path("die").unlink()
    except FileNotFoundError:
        return outcome
    os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
pagebase.cluster._perform = perform
"""


def same_on(cluster, db, query, **options):
    """The plan on the cluster, where the answer must be the local one."""
    result = db.query(query, cluster=cluster.address, **options)
    assert exact(list(result)) == exact(list(db.query(query, **options)))
    return result.plan


def living_workers(cluster):
    return sum(process.poll() is None for process in cluster.processes[1:])
