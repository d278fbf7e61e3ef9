"""Locks for thread and process pools in a confined worker.

`multiprocessing` keeps its own in /dev/shm, which everyone on the machine shares and so stays shut.
"""

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import mmap
from typing import Any

_SEMAPHORE_BYTES = 64


def use_unnamed_semaphores() -> None:
    """They live in memory that only this process and its forks share."""
    libc, named = ctypes.CDLL(None), _multiprocessing.SemLock

    class SemLock(named):  # type: ignore[misc, valid-type]
        def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
            if not unlink:
                # A spawned child could find it only by name.
                return named(kind, value, maxvalue, name, unlink)
            memory = mmap.mmap(-1, _SEMAPHORE_BYTES)
            address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
            libc.sem_init(ctypes.c_void_p(address), 1, value)
            lock = cls._rebuild(address, kind, maxvalue, None)
            lock.memory = memory
            return lock

    _multiprocessing.SemLock = SemLock
