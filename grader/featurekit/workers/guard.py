"""Run a piece of a student's code in this process, within limits, and say how it ended."""

import contextlib
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from types import FrameType
from typing import Any

import psutil

from featurekit.engine.results import Failure, Place
from featurekit.workers.children import Children, end_all
from featurekit.workers.libraries import Libraries
from featurekit.workers.limits import Limits
from featurekit.workers.obstacles import obstacle_in
from featurekit.workers.surroundings import Printed, printing_to, repeatable
from featurekit.workers.watchdog import Watchdog

Locate = Callable[[str, int], Place | None]
"""The student's line for a frame's file name and line number; None for anyone else's frame."""

MAX_FRAMES, MAX_ERROR = 6, 400
# On Windows no other signal wakes a `sleep`.
_ALARM = signal.SIGINT if sys.platform == "win32" else signal.SIGUSR2
_children = cache(Children)


class OverLimit(BaseException):
    """Not an Exception, so that the student's `except Exception` lets it through."""


@dataclass(frozen=True)
class Run:
    value: Any = None
    failure: Failure | None = None
    printed: str = ""
    seconds: float = 0.0


def _describe(error: BaseException) -> str:
    try:
        return str(error).strip()[:MAX_ERROR]
    except Exception:
        return ""


class Guard:
    """`interactive` leaves the terminal to the student; `alone` is a worker, which has none."""

    def __init__(self, limits: Limits, interactive: bool = False, alone: bool = False) -> None:
        self.limits, self._interactive, self.alone = limits, interactive, alone
        self._libraries = Libraries()
        self._cause: str | None = None
        self._running = self._traced = False
        self._seconds = limits.seconds
        self._watchdog = Watchdog(None, limits.memory_mb, self._expire, confined=alone)
        self._handler: Any = None
        self._left_running: list[psutil.Process] = []

    def close(self) -> None:
        self._watchdog.close()
        end_all(self._left_running)

    def _expire(self, cause: str) -> None:
        if not self._running:
            return
        self._cause = cause
        if sys.platform == "win32":
            signal.raise_signal(_ALARM)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, _ALARM)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if not self._cause and callable(self._handler):
            self._handler(number, frame)
        if not self._running or not self._cause:
            return
        stack = [each for each, _ in traceback.walk_stack(frame)]
        if not self.alone and any(x.f_globals.get("__name__") == "bdb" for x in stack):
            # The student is in the debugger, and may take their time.
            self._cause = None
            self._watchdog.start(self._seconds)
            return
        # A bare `except:` swallows this exception, so the next line of that frame raises it again.
        if sys.gettrace() is None:
            for each in stack:
                if each.f_code is Guard._call.__code__:
                    break
                each.f_trace = self._raise_on_next_line
            sys.settrace(lambda *_: None)
            self._traced = True
        raise OverLimit

    def _raise_on_next_line(self, frame: FrameType, event: str, _: object) -> Any:
        if event == "line" and self._running:
            raise OverLimit
        return self._raise_on_next_line

    def _listen(self) -> None:
        earlier = signal.signal(_ALARM, self._interrupt)
        self._handler = earlier if _ALARM == signal.SIGINT else None

    def _call(self, work: Callable[[], Any]) -> Any:
        self._listen()
        self._cause, self._running = None, True
        self._watchdog.start(self._seconds)
        try:
            return work()
        finally:
            self._running = False
            self._libraries.restore()
            self._watchdog.stop()
            # Ctrl-C is handed back at once. Another signal may still be on its way to us.
            if _ALARM == signal.SIGINT:
                signal.signal(_ALARM, self._handler)
            if self._traced:
                self._traced = False
                sys.settrace(None)

    def run(
        self,
        work: Callable[[], Any],
        locate: Locate,
        seconds: float,
        seed: int = 0,
        timezone: str | None = None,
        then: Callable[[Any], Any] = lambda value: value,
    ) -> Run:
        """`then` reads the result: guarded as well, but not counted as the student's time."""
        printed, value, failure, self._seconds = Printed(), None, None, seconds
        output = contextlib.nullcontext() if self._interactive else printing_to(printed)
        _children().watch(listing=not self.alone)
        with repeatable(seed, timezone), output:
            started, spent = time.process_time(), None
            try:
                result = self._call(work)
                spent = time.process_time() - started
                value = self._call(lambda: then(result))
            except BaseException as error:
                if isinstance(error, KeyboardInterrupt) and not self.alone:
                    raise
                failure = self._failure(error, locate)
            finally:
                spent = time.process_time() - started if spent is None else spent
                self._left_running += _children().left_running()
        return Run(value, failure, printed.text, spent)

    def _failure(self, error: BaseException, locate: Locate) -> Failure:
        frames = traceback.walk_tb(error.__traceback__)
        located = [locate(frame.f_code.co_filename, line or 1) for frame, line in frames]
        places = list(dict.fromkeys(filter(None, located)))[-MAX_FRAMES:]
        if isinstance(error, OverLimit | MemoryError):
            cause = self._cause if isinstance(error, OverLimit) and self._cause else "out-of-memory"
            return replace(self.limits.exceeded(cause, self._seconds), traceback=places)
        unfinished = isinstance(error, NotImplementedError) and located[-1] is not None
        cause = "unfinished" if unfinished else "raised"
        raised = Failure(cause, {}, type(error).__name__, _describe(error), places)
        return replace(raised, obstacle=obstacle_in(error, raised.error))
