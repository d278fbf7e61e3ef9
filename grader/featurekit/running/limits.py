"""How long and how large a student's call may be, and the thread that keeps watch."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil

from featurekit.checking.results import Failure

LARGE_TABLE_ROWS = 90
LARGE_TABLE_FACTOR = 6
EXERCISE_FACTOR = 30
WALL_FACTOR = 30
TICK = 0.1


@dataclass(frozen=True)
class Limits:
    seconds: float = 10.0
    """Of CPU time, for one call on a small table."""
    memory_mb: int = 1024
    """On top of what the libraries hold."""

    def for_rows(self, rows: int) -> float:
        # Nested Python loops over the lecture's board are slow, but they are not wrong.
        return self.seconds * (LARGE_TABLE_FACTOR if rows > LARGE_TABLE_ROWS else 1)

    def exceeded(self, cause: str, seconds: float) -> Failure:
        params = {"seconds": f"{seconds:g}", "megabytes": str(self.memory_mb)}
        return Failure(cause, params, halts=True)


@dataclass(eq=False)
class _Watch:
    seconds: float
    cpu: float = 0.0
    idle: float = 0.0
    wall: float = 0.0
    first_rss: int | None = None
    last_cpu: float = 0.0


class Watchdog:
    """Calls `expire("timeout" | "asleep" | "out-of-memory")` on every tick past a limit.

    Time spent waiting for a core counts for nothing, so a busy machine changes no mark.
    """

    def __init__(self, pid: int | None, memory_mb: int, expire: Callable[[str], None]) -> None:
        self._process = psutil.Process(pid)
        self._memory, self._expire = memory_mb * 2**20, expire
        self._watch: _Watch | None = None
        self._closed = threading.Event()
        threading.Thread(target=self._keep_watch, name="featurekit-watchdog", daemon=True).start()

    def start(self, seconds: float) -> None:
        self._watch = _Watch(seconds)

    def stop(self) -> None:
        self._watch = None

    def close(self) -> None:
        self._closed.set()

    def _keep_watch(self) -> None:
        last = time.monotonic()
        while not self._closed.wait(TICK):
            # A laptop's lid, or Ctrl-Z, stops the clock.
            elapsed, last = min(time.monotonic() - last, 10 * TICK), time.monotonic()
            if watch := self._watch:
                try:
                    cause = self._over(watch, elapsed)
                except psutil.Error:
                    cause = "died"
                if cause and watch is self._watch:
                    self._expire(cause)

    def _over(self, watch: _Watch, elapsed: float) -> str | None:
        with self._process.oneshot():
            times, rss = self._process.cpu_times(), self._process.memory_info().rss
            status = self._process.status()
        cpu = times.user + times.system
        if status == psutil.STATUS_ZOMBIE:
            return "died"
        if watch.first_rss is None:
            # Counting from the first tick costs the quick calls nothing at all.
            watch.first_rss, watch.last_cpu = rss, cpu
            return None
        used, watch.last_cpu = cpu - watch.last_cpu, cpu
        watch.cpu += used
        watch.wall += elapsed
        # Only Linux tells a process that waits for a core from one that sleeps.
        starved = psutil.LINUX and status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        if used < TICK / 8 and not starved:
            watch.idle += elapsed
        if rss - watch.first_rss > self._memory:
            return "out-of-memory"
        if watch.cpu > watch.seconds or watch.wall > WALL_FACTOR * watch.seconds:
            return "timeout"
        return "asleep" if watch.idle > watch.seconds else None
