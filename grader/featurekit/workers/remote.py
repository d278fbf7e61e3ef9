"""The judge's side of a worker. Whatever the worker does, each call gets an outcome."""

import pickle
import signal
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar

from featurekit.engine.calls import Callee, Lookup, Outcome
from featurekit.engine.cases import Case
from featurekit.engine.results import Failure, GraderFault, Note, Place
from featurekit.submissions.submission import Submission
from featurekit.submissions.workspace import write_copy
from featurekit.workers import wire
from featurekit.workers.launching import Launcher, Worker, libraries_in
from featurekit.workers.limits import LARGE_TABLE_FACTOR, Budget, Limits
from featurekit.workers.local import Request
from featurekit.workers.watchdog import Watchdog

T = TypeVar("T")
START_SECONDS = 120
MAX_SKIPPED = 10
MAX_NOTES = 20
MAX_ANNOUNCEMENTS = 100_000
_GARBLED = (
    ValueError,
    KeyError,
    TypeError,
    IndexError,
    AttributeError,
    RecursionError,
    OverflowError,
)


class _Lost(Exception):
    def __init__(self, failure: Failure, at: Place | None) -> None:
        self.failure, self.at = failure, at


def _how(status: int) -> str:
    return signal.strsignal(-status) or "signal" if status < 0 else f"exit code {status}"


class RemoteStudent:
    def __init__(self, submission: Submission, launcher: Launcher, limits: Limits) -> None:
        self.notes: list[Note] = []
        self.protections: list[str] = []
        self.seconds = 0.0
        """CPU time inside the student's own functions."""
        self._submission, self._launcher, self._limits = submission, launcher, limits
        self._libraries = libraries_in("\n".join(x.text for x in set(submission.modules.values())))
        self._skip: set[str] = set()
        self._running: tuple[Worker, Watchdog] | None = None
        self._killed_for: str | None = None
        self._budget = Budget(limits)
        self._started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end_worker()

    def end_worker(self) -> int:
        if self._running is None:
            return 0
        (worker, watchdog), self._running = self._running, None
        watchdog.close()
        return worker.end()

    def _start(self) -> None:
        worker, self._killed_for = self._launcher.launch(self._libraries), None

        def kill(cause: str) -> None:
            self._killed_for = self._killed_for or cause
            worker.kill()

        self._running = worker, Watchdog(worker.pid, self._limits.memory_mb * 5 // 4, kill)
        self._started, copy = False, worker.scratch / "work"
        write_copy(self._submission.files, copy)
        self._send((replace(self._submission, files={}), copy, self._limits, self._skip))
        try:
            self.protections = self._receive(START_SECONDS, lambda reply: reply["protections"])
        except _Lost as lost:
            raise GraderFault(f"a worker did not start: {lost.failure}") from lost
        self._started = True
        self._running[1].charge_to(self._budget, worker.scratch)

    def _over_budget(self) -> Failure | None:
        if not (note := self._budget.overdrawn):
            return None
        self.end_worker()
        self.notes += [] if note in self.notes else [note]
        return Failure("over-budget", halts=True)

    def _send(self, message: object) -> None:
        assert self._running
        worker, watchdog = self._running
        watchdog.start(START_SECONDS)
        try:
            wire.send(worker.requests, pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
        except OSError:
            # It has died, which the next read reports.
            worker.kill()

    def _receive(self, seconds: float, read: Callable[[Any], T]) -> T:
        assert self._running
        (worker, watchdog), at = self._running, None
        try:
            for _ in range(MAX_ANNOUNCEMENTS):
                # The worker stops a Python loop itself, and knows the line; this is for the rest.
                watchdog.start(1.1 * seconds + 1)
                reply = wire.decode(wire.receive(worker.replies))
                if "fault" in reply:
                    raise self._broken(wire.text(reply["fault"][-5000:], 5000), at)
                if "at" not in reply:
                    return read(reply)
                at = reply["at"] and wire.read(reply["at"], Place)
                slow_import = at is not None and at.code.startswith(("import ", "from "))
                seconds = self._limits.seconds * (LARGE_TABLE_FACTOR if slow_import else 1)
            how = "garbled reply"
        except (EOFError, OSError):
            how = ""
        except _GARBLED:
            how = "garbled reply"
        finally:
            watchdog.stop()
        cause, status = self._killed_for, self.end_worker()
        if failure := self._over_budget():
            raise _Lost(failure, None)
        if cause and cause != "died":
            raise _Lost(self._limits.exceeded(cause, seconds), at)
        raise _Lost(Failure("died", {"how": how or _how(status)}, halts=True), at)

    def _broken(self, details: str, at: Place | None) -> Exception:
        """Once a student's code has run in a worker, it may be what broke it."""
        error = details.strip().rpartition("\n")[2][:200]
        self.end_worker()
        if not self._started:
            return GraderFault(f"in a worker:\n{details}")
        obstacle = Note("worker-broken", {"error": error}, needs_a_look=True)
        return _Lost(Failure("died", {"how": error}, halts=True, obstacle=obstacle), at)

    def _read_lookup(self, reply: Any) -> tuple[Lookup, bool]:
        notes = [*self.notes, *(wire.read(x, Note) for x in reply["notes"][:MAX_NOTES])]
        self.notes = [x for at, x in enumerate(notes) if x not in notes[:at]][:MAX_NOTES]
        return wire.read(reply["lookup"], Lookup), bool(reply["needs_restart"])

    def find(self, callee: Callee) -> Lookup:
        if self._running:
            self._running[1].measure_scratch()
        while not (over_budget := self._over_budget()):
            if fresh := self._running is None:
                self._start()
            self._send((callee, None))
            try:
                lookup, needs_restart = self._receive(self._limits.seconds, self._read_lookup)
            except _Lost as lost:
                if lost.at and str(lost.at) not in self._skip and len(self._skip) < MAX_SKIPPED:
                    self._skip.add(str(lost.at))
                elif fresh:
                    return Lookup(lost.at, lost.failure)
                continue
            if fresh or not needs_restart:
                return lookup
            self.end_worker()
        return Lookup(failure=over_budget)

    def call(self, callee: Callee, cases: Sequence[Case]) -> list[Outcome]:
        if self._running is None and (failure := self.find(callee).failure):
            return [Outcome(failure=failure)]
        self._send((callee, [Request.of(case) for case in cases]))
        outcomes: list[Outcome] = []
        for case in cases:
            seconds = self._limits.for_rows(case.rows)
            self._budget.earned += self._limits.earned_by(case.rows)
            try:
                outcome = self._receive(seconds, lambda reply: wire.read(reply["outcome"], Outcome))
            except _Lost as lost:
                outcome = Outcome(failure=lost.failure)
            outcomes.append(outcome)
            self.seconds += outcome.seconds
            if outcome.failure and outcome.failure.halts:
                self.end_worker()
                break
        return outcomes
