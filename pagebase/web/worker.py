"""A process that does one task at a time for the server. Messages are pickles after their size."""

import os
import pickle
import sys
import traceback
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO

from pagebase.confinement import Confinement
from pagebase.database import Database
from pagebase.errors import PagebaseError

SIZE_BYTES = 8

_replies: IO[bytes]


def packed(*message: object) -> bytes:
    content = pickle.dumps(message)
    return len(content).to_bytes(SIZE_BYTES) + content


def report_progress(done: int, total: int | None) -> None:
    _reply("progress", (done, total))


def work(path: str) -> None:
    global _replies
    _replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    tasks: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(tasks,), daemon=True).start()
    with suppress(OSError):  # When memory runs out, Linux is to kill this and not the server.
        Path("/proc/self/oom_score_adj").write_text("1000")
    databases = {
        private: Database(path, confinement=Confinement(allows_private_network=private))
        for private in (False, True)
    }
    import pagebase.query.running.runner  # noqa: F401 (before the first query waits for it)

    _reply("ready", None)
    while True:
        function, arguments, keywords, private_network = pickle.loads(tasks.get())
        try:
            _reply("done", function(databases[private_network], *arguments, **keywords))
        except PagebaseError as error:
            _reply("failed", error)
        except MemoryError:
            _reply("failed", PagebaseError("the server ran out of memory; ask for less"))
        except Exception:
            traceback.print_exc()
            _reply("crashed", None)


def _reply(kind: str, content: object) -> None:
    _replies.write(packed(kind, content))
    _replies.flush()


def _listen(tasks: SimpleQueue[bytes]) -> None:
    """Ends the process when the server has gone, even in the middle of a task."""
    stream = sys.stdin.buffer
    while size := stream.read(SIZE_BYTES):
        tasks.put(stream.read(int.from_bytes(size)))
    os._exit(0)
