"""Makes `os.fork` safe: a child starts with no work half done and no lock held by a lost thread."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

_T = TypeVar("_T")

lock = threading.Condition()
"""Reentrant. No thread forks while another holds it."""

before_fork: list[Callable[[], None]] = []
"""Called with `lock` held, once no other thread delays the fork."""

_delaying_threads: list[int] = []
_renewals: WeakKeyDictionary[Any, Callable[[Any], None]] = WeakKeyDictionary()


@contextmanager
def delayed() -> Iterator[None]:
    """Other threads fork only after this block. Unlike `lock`, many may be in one at once."""
    thread = threading.get_ident()
    with lock:
        _delaying_threads.append(thread)
    try:
        yield
    finally:
        with lock:
            _delaying_threads.remove(thread)
            lock.notify_all()


def renew_in_children(holder: _T, renew: Callable[[_T], None]) -> None:
    """In each child, `renew` replaces the holder's locks and workers, which are the parent's."""
    with lock:
        _renewals[holder] = renew


def _before_fork() -> None:
    lock.acquire()
    lock.wait_for(lambda: set(_delaying_threads) <= {threading.get_ident()})
    for prepare in before_fork:
        prepare()


def _in_child() -> None:
    lock.release()
    for holder, renew in list(_renewals.items()):
        renew(holder)


os.register_at_fork(before=_before_fork, after_in_parent=lock.release, after_in_child=_in_child)
