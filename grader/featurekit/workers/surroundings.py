"""What a student's code finds during one call: its streams, its seed and its time zone."""

import contextlib
import ctypes
import io
import os
import sys
import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from featurekit.seeding import seeded

MAX_PRINTED = 1200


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
def repeatable(seed: int, timezone: str | None = None) -> Iterator[None]:
    """Seed whatever the student leaves unseeded, and let no warning count."""
    depth, zone = sys.getrecursionlimit(), os.environ.get("TZ")
    if timezone:
        _set_timezone(timezone)
    try:
        with seeded(seed), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            yield
    finally:
        sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
        if timezone:
            _set_timezone(zone)


def _set_timezone(zone: str | None) -> None:
    os.environ.update(TZ=zone) if zone else os.environ.pop("TZ", None)
    if sys.platform == "win32":
        # Python has no `tzset` here, but the C runtime that it asks for local time has.
        ctypes.cdll.ucrtbase._tzset()
    else:
        time.tzset()
