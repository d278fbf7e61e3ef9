"""The processes that a student's code starts."""

import contextlib
import multiprocessing
import os
import sys
from collections.abc import Iterable

import psutil

from featurekit.workers.limits import MAX_PROCESSES

_SPAWN_EVENTS = frozenset(
    ["os.fork", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"]
)


def has_children() -> bool:
    """Also where other processes cannot be listed."""
    if sys.platform != "linux":
        return bool(psutil.Process().children())
    try:
        os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT)
    except ChildProcessError:
        return False
    return True


def end_all(processes: Iterable[psutil.Process]) -> None:
    # Python closes its own pools at exit, and would wait for ever on a killed member's lock.
    pooled = {child.pid for child in multiprocessing.active_children()}
    for process in processes:
        with contextlib.suppress(psutil.Error):
            if process.pid not in pooled and "resource_tracker" not in " ".join(process.cmdline()):
                process.kill()


class Children:
    """Notices processes that a call starts. Listing them after every call would be too slow."""

    def __init__(self) -> None:
        self._pid, self._spawns, self._watching, self._listing = os.getpid(), 0, False, False
        self._earlier: list[psutil.Process] = []
        sys.addaudithook(self._notice)

    def _notice(self, event: str, _: object) -> None:
        if self._watching and event in _SPAWN_EVENTS:
            if not self._spawns and self._listing:
                self._earlier = psutil.Process().children(recursive=True)
            self._spawns += 1
            if self._spawns > MAX_PROCESSES or (os.getpid() != self._pid and event == "os.fork"):
                raise OSError("too many processes")

    def watch(self, listing: bool) -> None:
        """A worker needs no `listing`: the judge ends its whole group."""
        self._pid, self._spawns, self._watching, self._listing = os.getpid(), 0, True, listing

    def left_running(self) -> list[psutil.Process]:
        if os.getpid() != self._pid:
            # A forked copy that returns from the student's function must not answer for it.
            os._exit(0)
        self._watching = False
        if not (self._spawns and self._listing):
            return []
        return [x for x in psutil.Process().children(recursive=True) if x not in self._earlier]
