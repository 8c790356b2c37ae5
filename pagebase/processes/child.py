"""A worker's side. It imports little, so that a worker starts fast."""

import ctypes
import fcntl
import os
import pickle
import signal
import sys
from io import BufferedReader
from typing import IO


def send(stream: IO[bytes], *message: object) -> None:
    pickle.dump(message, stream, pickle.HIGHEST_PROTOCOL)
    stream.flush()


def main() -> None:
    _exit_with_parent(lifeline=int(sys.argv[1]))
    # Nothing that the work reads or prints may touch the conversation.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    try:
        _serve(requests, replies)
    except BrokenPipeError:
        pass
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
    os._exit(1)  # A normal exit would wait for any thread that the work has left.


def _serve(requests: BufferedReader, replies: IO[bytes]) -> None:
    make_handler, expected_errors = pickle.load(requests)
    handle = make_handler()

    def answer(arguments: tuple[object, ...], has_progress: bool) -> tuple[str, object]:
        keywords = {"progress": lambda *it: send(replies, "progress", it)} if has_progress else {}
        try:
            return "done", handle(*arguments, **keywords)
        except expected_errors as error:
            return "failed", error

    while requests.peek(1):
        send(replies, *answer(*pickle.load(requests)))


def _exit_with_parent(lifeline: int) -> None:
    """The kernel sends SIGIO when the parent's end of the pipe closes, however the parent died.

    The handler is C's _exit, because Saxon holds the GIL for as long as a query runs.
    """
    libc = ctypes.CDLL(None)
    libc.signal(signal.SIGIO, libc._exit)
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC | os.O_NONBLOCK)
    try:
        os.read(lifeline, 1)
    except BlockingIOError:
        return
    sys.exit()
