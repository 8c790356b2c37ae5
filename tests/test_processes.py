import os
import signal
import time

import pytest

from pagebase.errors import UsageError
from pagebase.processes.parent import Worker, WorkerEndedError, WorkerPool


def handle(action, progress=None):
    if action == "count":
        for done in range(3):
            progress(done)
    elif action == "print":
        os.write(1, b"noise")
    elif action == "wait":
        time.sleep(600)
    elif isinstance(action, Exception):
        raise action
    return action


def make_handler():
    return handle


@pytest.fixture
def worker():
    started = Worker("test", make_handler, (UsageError,), os.environ)
    yield started
    started.stop()


def test_progress_arrives_before_the_answer(worker):
    seen = []
    assert worker.call("count", progress=seen.append) == "count"
    assert seen == [0, 1, 2]


def test_printing_and_expected_errors_leave_the_worker_usable(worker):
    assert worker.call("print") == "print"
    with pytest.raises(UsageError, match="wrong"):
        worker.call(UsageError("wrong"))
    assert worker.call(7) == 7


def test_any_other_error_ends_the_worker(worker):
    for action in (KeyError(), 7):
        with pytest.raises(WorkerEndedError, match="status 1"):
            worker.call(action)


def test_a_failed_check_stops_the_worker(worker):
    def check():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        worker.call("wait", check=check)
    assert not worker.is_running


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_copy_leaves_the_worker_alone(worker):
    if (child := os.fork()) == 0:
        worker.stop()
        os._exit(0)
    os.waitpid(child, 0)
    assert worker.call(7) == 7


def test_closing_a_pool_ends_its_calls():
    pool = WorkerPool(1)
    assert pool.submit(divmod, 7, 2).result() == (3, 1)
    waiting = pool.submit(time.sleep, 600)
    pool.close()
    assert waiting.cancelled() or waiting.exception().status == -signal.SIGKILL
