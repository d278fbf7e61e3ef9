"""The thread that measures a process with its children, and says when they pass a limit."""

import contextlib
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

from featurekit.submissions.workspace import holds_more_than
from featurekit.workers.children import has_children
from featurekit.workers.limits import (
    LIBRARY_HEADROOM_MB,
    MAX_PROCESSES,
    SCRATCH_ENTRIES,
    SCRATCH_MB,
    WALL_FACTOR,
    Budget,
)

TICK = 0.1
LISTING_INTERVAL = 0.3
"""Listing processes and files costs more than reading one process's counters."""


@dataclass(frozen=True)
class _Usage:
    cpu: float
    memory: int
    busy: bool
    """Running or waiting for a core, which only Linux tells from sleeping."""

    def __add__(self, other: "_Usage") -> "_Usage":
        return _Usage(self.cpu + other.cpu, self.memory + other.memory, self.busy or other.busy)


def _usage(process: psutil.Process, is_child: bool = False) -> _Usage:
    with process.oneshot():
        times, status = process.cpu_times(), process.status()
        if status == psutil.STATUS_ZOMBIE and not is_child:
            raise psutil.ZombieProcess(process.pid)
        # A fork's pages are mostly its parent's, and are counted there.
        forked = is_child and psutil.LINUX
        memory = process.memory_full_info().uss if forked else process.memory_info().rss
    busy = psutil.LINUX and status in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
    return _Usage(sum(times[:4]), memory, busy)


@dataclass(eq=False)
class _Watch:
    seconds: float
    cpu: float = 0.0
    idle: float = 0.0
    wall: float = 0.0
    first_memory: int | None = None


@dataclass(frozen=True)
class _Account:
    budget: Budget
    scratch: Path
    memory_allowed: int


class Watchdog:
    """Calls `expire` with the cause on every tick past a limit.

    Time spent waiting for a core counts for nothing, so a busy machine changes no mark.
    A `confined` process may not look at its children, and leaves them to the judge.
    """

    def __init__(
        self, pid: int | None, memory_mb: int, expire: Callable[[str], None], confined: bool = False
    ) -> None:
        self._process, self._confined = psutil.Process(pid), confined
        self._memory, self._expire = memory_mb * 2**20, expire
        self._watch: _Watch | None = None
        self._account: _Account | None = None
        self._children: list[psutil.Process] = []
        self._pids: list[int] = []
        self._listed_at = self._last_cpu = 0.0
        self._closed, self._expiring = threading.Event(), threading.RLock()
        threading.Thread(target=self._keep_watch, name="featurekit-watchdog", daemon=True).start()

    def start(self, seconds: float) -> None:
        self._watch = _Watch(seconds)

    def stop(self) -> None:
        with self._expiring:
            self._watch = None

    def close(self) -> None:
        with self._expiring:
            self._closed.set()

    def charge_to(self, budget: Budget, scratch: Path) -> None:
        """From now on, and between calls too."""
        with contextlib.suppress(psutil.Error):
            usage = _usage(self._process)
            allowed = usage.memory + (budget.limits.memory_mb + LIBRARY_HEADROOM_MB) * 2**20
            self._last_cpu, self._account = usage.cpu, _Account(budget, scratch, allowed)

    def measure_scratch(self) -> None:
        account = self._account
        if account and holds_more_than(account.scratch, SCRATCH_MB * 2**20, SCRATCH_ENTRIES):
            account.budget.run_out_of_space()

    def _keep_watch(self) -> None:
        last = time.monotonic()
        while not self._closed.wait(TICK):
            # A laptop's lid, or Ctrl-Z, stops the clock.
            elapsed, last = min(time.monotonic() - last, 10 * TICK), time.monotonic()
            if (watch := self._watch) or self._account:
                try:
                    cause = self._over(watch, elapsed)
                except psutil.Error:
                    cause = "died"
                with self._expiring:
                    if cause and watch is self._watch and not self._closed.is_set():
                        self._expire(cause)

    def _measure(self) -> _Usage:
        usage = _usage(self._process)
        if self._confined:
            return usage + _Usage(0, 0, not usage.busy and has_children())
        if time.monotonic() - self._listed_at > LISTING_INTERVAL:
            # Finding children reads a file for every process on the machine.
            if self._pids != (pids := psutil.pids()):
                self._pids, self._children = pids, self._process.children(recursive=True)
            self.measure_scratch()
            self._listed_at = time.monotonic()
        for child in self._children:
            with contextlib.suppress(psutil.Error):
                usage += _usage(child, is_child=True)
        return usage

    def _over(self, watch: _Watch | None, elapsed: float) -> str | None:
        usage = self._measure()
        used, self._last_cpu = max(0.0, usage.cpu - self._last_cpu), usage.cpu
        idle = elapsed if watch and used < TICK / 8 and not usage.busy else 0.0
        if account := self._account:
            account.budget.spend(used, idle, elapsed)
            if account.budget.overdrawn:
                return "over-budget"
            if usage.memory > account.memory_allowed or len(self._children) > MAX_PROCESSES:
                return "out-of-memory"
        if watch is None:
            return None
        if watch.first_memory is None:
            # Counting from the first tick costs the quick calls nothing at all.
            watch.first_memory = usage.memory
            return None
        watch.cpu, watch.idle, watch.wall = (
            watch.cpu + used,
            watch.idle + idle,
            watch.wall + elapsed,
        )
        if usage.memory - watch.first_memory > self._memory:
            return "out-of-memory"
        if watch.cpu > watch.seconds or watch.wall > WALL_FACTOR * watch.seconds:
            return "timeout"
        return "asleep" if watch.idle > watch.seconds else None
