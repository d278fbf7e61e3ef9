"""What a student's code finds when it runs, and what is put back afterwards."""

import builtins
import contextlib
import io
import math
import os
import sys
import time
import warnings
from collections.abc import Iterator
from operator import is_
from typing import Any

import numpy as np
import pandas as pd
import psutil

from featurekit.seeding import seeded

MAX_PRINTED = 1200
MAX_SPAWNS = 64
_VOLATILE = {"_", "__warningregistry__", "__slotnames__"}
_SPAWN_EVENTS = frozenset(
    ["os.fork", "os.posix_spawn", "os.spawn", "os.system", "subprocess.Popen"]
)


class Printed(io.RawIOBase):
    """Keeps the start of what is printed and drops the rest."""

    def __init__(self) -> None:
        self._start = b""

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._start += bytes(data[: MAX_PRINTED + 1 - len(self._start)])
        return len(data)

    def fileno(self) -> int:
        return 1

    @property
    def text(self) -> str:
        cut = "..." if len(self._start) > MAX_PRINTED else ""
        return self._start[:MAX_PRINTED].decode("utf-8", "ignore").rstrip() + cut


@contextlib.contextmanager
def printing_to(printed: Printed) -> Iterator[None]:
    streams = sys.stdin, sys.stdout, sys.stderr
    output = io.TextIOWrapper(printed, encoding="utf-8", errors="replace", newline="\n")  # type: ignore[type-var]
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), output, output
    try:
        yield
    finally:
        sys.stdin, sys.stdout, sys.stderr = streams
        with contextlib.suppress(ValueError):
            output.flush()


@contextlib.contextmanager
def steady(chance: int, timezone: str | None = None) -> Iterator[None]:
    """Seed whatever the student leaves unseeded, and let no warning count."""
    depth, zone = sys.getrecursionlimit(), os.environ.get("TZ")
    if timezone:
        _set_timezone(timezone)
    try:
        with seeded(chance), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            yield
    finally:
        sys.setrecursionlimit(depth)
        if timezone:
            _set_timezone(zone)


def _set_timezone(zone: str | None) -> None:
    if sys.platform != "win32":
        os.environ.update(TZ=zone) if zone else os.environ.pop("TZ", None)
        time.tzset()


class _Namespace:
    def __init__(self, owner: object) -> None:
        self._owner = owner
        self._original = {name: x for name, x in vars(owner).items() if name not in _VOLATILE}
        # An inherited method is replaced by adding it to the class.
        self._inherited = set(dir(owner)) - vars(owner).keys() if isinstance(owner, type) else set()
        self._last_seen = list(vars(owner).values())

    def restore(self) -> None:
        current = vars(self._owner)
        if len(current) == len(self._last_seen) and all(
            map(is_, current.values(), self._last_seen)
        ):
            return
        for name, original in self._original.items():
            if current.get(name) is not original:
                setattr(self._owner, name, original)
        for name in self._inherited & current.keys() - _VOLATILE:
            delattr(self._owner, name)
        self._last_seen = list(current.values())


def _make_numpy_copies_real() -> None:
    """On pandas 2.2 with NumPy 2, `np.array(series)` is no copy: no fault of the student's."""
    probe = pd.Series([0.0])
    if not np.shares_memory(np.array(probe), probe.to_numpy()):
        return
    for owner in (pd.Series, pd.DataFrame):

        def to_array(
            self: Any, dtype: Any = None, copy: Any = None, *, view: Any = owner.__array__
        ) -> Any:
            return view(self, dtype).copy() if copy else view(self, dtype)

        owner.__array__ = to_array


class Libraries:
    """Undoes replacements in the libraries that the judge and other exercises rely on."""

    def __init__(self) -> None:
        _make_numpy_copies_real()
        owners = (builtins, math, np, np.random, pd, pd.DataFrame, pd.Series, pd.Index)
        self._namespaces = [_Namespace(owner) for owner in owners]

    def restore(self) -> None:
        for namespace in self._namespaces:
            namespace.restore()


def _has_live_child() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


class Children:
    """Notices processes that a call starts. Listing them after every call would be too slow."""

    def __init__(self, in_worker: bool) -> None:
        # A confined worker may not list processes, but the judge ends its whole group.
        self._judge_ends_them = in_worker and sys.platform != "win32"
        self._pid, self._spawns, self._watching = os.getpid(), 0, False
        self._earlier: list[psutil.Process] = []
        sys.addaudithook(self._notice)

    def _notice(self, event: str, _: object) -> None:
        if self._watching and event in _SPAWN_EVENTS:
            if not self._spawns and not self._judge_ends_them:
                self._earlier = psutil.Process().children(recursive=True)
            self._spawns += 1
            if self._spawns > MAX_SPAWNS or (os.getpid() != self._pid and event == "os.fork"):
                raise OSError("too many processes")

    def watch(self) -> None:
        self._pid, self._spawns, self._watching = os.getpid(), 0, True

    def end_those_left(self) -> bool:
        if os.getpid() != self._pid:
            # A forked copy that returns from the student's function must not answer for it.
            os._exit(0)
        self._watching, left = False, False
        if not self._spawns or self._judge_ends_them:
            return bool(self._spawns) and _has_live_child()
        for child in psutil.Process().children(recursive=True):
            with contextlib.suppress(psutil.Error):
                # `n_jobs=-1` leaves joblib's pool waiting, which is no fault of the student's.
                pooled = any("loky" in x or "resource_tracker" in x for x in child.cmdline())
                if not (pooled or child in self._earlier or child.status() == psutil.STATUS_ZOMBIE):
                    child.kill()
                    left = True
        return left
