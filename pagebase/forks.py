"""Makes `os.fork` safe: a child starts with no work half done and no lock held by a lost thread."""

import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

_T = TypeVar("_T")
_LONGEST_DELAY_SECONDS = 60  # The delaying thread may need a lock that another fork hook took.

lock = threading.RLock()
"""No thread forks while another holds it."""

before_fork: list[Callable[[], None]] = []
"""Called with `lock` held, once no other thread delays the fork."""

_delaying_threads: list[int] = []
_forking_threads: list[int] = []
_delay_ended = threading.Condition(lock)
_renewals: WeakKeyDictionary[Any, Callable[[Any], None]] = WeakKeyDictionary()


class _Delay:
    def __enter__(self) -> None:
        with lock:
            _delaying_threads.append(threading.get_ident())

    def __exit__(self, *_: object) -> None:
        with lock:
            _delaying_threads.remove(threading.get_ident())
            if _forking_threads:
                _delay_ended.notify_all()


delayed = _Delay()
"""Other threads fork only after a block `with` this. Unlike `lock`, many may hold it at once."""


def renew_in_children(holder: _T, renew: Callable[[_T], None]) -> None:
    """In each child, `renew` replaces the holder's locks and workers, which are the parent's."""
    with lock:
        _renewals[holder] = renew


def _before_fork() -> None:
    thread = threading.get_ident()
    lock.acquire()
    _forking_threads.append(thread)
    _delay_ended.wait_for(lambda: set(_delaying_threads) <= {thread}, _LONGEST_DELAY_SECONDS)
    _forking_threads.remove(thread)
    for prepare in before_fork:
        prepare()


def _in_child() -> None:
    lock.release()
    _forking_threads.clear()
    for holder, renew in list(_renewals.items()):
        renew(holder)


os.register_at_fork(before=_before_fork, after_in_parent=lock.release, after_in_child=_in_child)
