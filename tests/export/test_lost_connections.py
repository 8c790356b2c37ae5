import socket
import threading
from contextlib import suppress

import pytest

from pagebase import OutputError

pytestmark = pytest.mark.parametrize("target", ["postgresql", "mariadb"], indirect=True)


class Proxy:
    """Passes on so many of the client's messages, then half of one, and cuts the connection."""

    def __init__(self, port, messages):
        self._port, self._left = port, messages
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self.has_cut = False
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                ends = (
                    self._listener.accept()[0],
                    socket.create_connection(("127.0.0.1", self._port)),
                )
                for end in ends:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                for way in ((*ends, not self.has_cut), (*reversed(ends), False)):
                    threading.Thread(target=self._pump, args=way, daemon=True).start()

    def _pump(self, source, sink, counts):
        with source, suppress(OSError):
            while data := source.recv(1 << 16):
                if counts and not self._left:
                    self.has_cut = True
                    sink.sendall(data[: len(data) // 2])
                    break
                self._left -= counts
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)


OLD = [{"k": n, "v": n} for n in range(60)]
SCENES = {
    "a new table": (None, OLD, {}),
    "the same columns": (OLD, [{"k": n, "v": -n} for n in range(30, 90)], {"prune": True}),
    "other columns": (OLD, [{"k": n, "v": "x", "w": n} for n in range(30, 90)], {"prune": True}),
    "a series": (OLD, OLD, {"append": True}),
}


@pytest.mark.parametrize("scene", SCENES)
def test_a_cut_at_any_message_leaves_the_table_as_it_was(target, scene):
    old, new, how = SCENES[scene]

    def state():
        return target.tuples() if "rows" in target.tables() else None

    def start():
        target.clear()
        if old:
            target.export(old, ["k"])
        return state()

    start()
    target.export(new, ["k"], **how)
    after, before = state(), start()
    outcomes = []
    for messages in range(200):
        proxy, refusal = Proxy(target.url.port, messages), ""
        try:
            target.export(new, ["k"], via=target.url.set(port=proxy.port), **how)
        except OutputError as error:
            refusal = str(error)
        proxy.close()
        assert target.url.password not in refusal
        assert set(target.tables()) <= {"rows"}
        if not refusal:
            break
        outcomes.append(state())
        if outcomes[-1] != before:
            # Only the tidying up after the commit was cut short.
            assert outcomes[-1] == after
            assert "all of this export" in refusal
            start()
    assert state() == after
    assert outcomes.count(before) > 10
