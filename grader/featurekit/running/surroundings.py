"""What a student's code finds when it runs, and what is put back afterwards."""

import builtins
import contextlib
import io
import math
import os
import random
import sys
import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import psutil

MAX_PRINTED = 1200
MAX_SPAWNS = 64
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
    entropy = np.random.bit_generator.randbits  # type: ignore[attr-defined]
    depth, zone = sys.getrecursionlimit(), os.environ.get("TZ")
    random.seed(chance)
    np.random.seed(chance)
    # NumPy asks this for the seed of `default_rng()`.
    np.random.bit_generator.randbits = random.Random(chance).getrandbits  # type: ignore[attr-defined]
    if timezone:
        _set_timezone(timezone)
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            yield
    finally:
        np.random.bit_generator.randbits = entropy  # type: ignore[attr-defined]
        sys.setrecursionlimit(depth)
        if timezone:
            _set_timezone(zone)


def _set_timezone(zone: str | None) -> None:
    if sys.platform != "win32":
        os.environ.update(TZ=zone) if zone else os.environ.pop("TZ", None)
        time.tzset()


class Libraries:
    """Undoes replacements in the libraries that the judge and other exercises rely on."""

    def __init__(self) -> None:
        owners = (np, np.random, pd, pd.DataFrame, pd.Series, pd.Index, math, builtins)
        self._originals = [(owner, dict(vars(owner))) for owner in owners]
        self._added = {owner: set(dir(owner)) for owner in owners if isinstance(owner, type)}
        for _, attributes in self._originals:
            for volatile in ("_", "__warningregistry__", "__slotnames__"):
                attributes.pop(volatile, None)

    def restore(self) -> None:
        for owner, attributes in self._originals:
            current = vars(owner)
            for name in [x for x, original in attributes.items() if current.get(x) is not original]:
                setattr(owner, name, attributes[name])
            if owner in self._added and len(current) > len(attributes):
                # An inherited method is replaced by adding it to the class.
                for name in (current.keys() - attributes.keys()) & self._added[owner]:
                    delattr(owner, name)


class Children:
    """Notices processes that a call starts. Listing them after every call would be too slow."""

    def __init__(self) -> None:
        self._pid, self._spawns, self._watching = os.getpid(), 0, False
        self._earlier: list[psutil.Process] = []
        sys.addaudithook(self._notice)

    def _notice(self, event: str, _: object) -> None:
        if self._watching and event in _SPAWN_EVENTS:
            if not self._spawns:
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
        for child in psutil.Process().children(recursive=True) if self._spawns else []:
            with contextlib.suppress(psutil.Error):
                # `n_jobs=-1` leaves joblib's pool waiting, which is no fault of the student's.
                pooled = any("loky" in x or "resource_tracker" in x for x in child.cmdline())
                if not (pooled or child in self._earlier or child.status() == psutil.STATUS_ZOMBIE):
                    child.kill()
                    left = True
        return left
