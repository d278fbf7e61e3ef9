"""Mark many submissions at once: each judge process has a warm parent for its workers."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, ProcessPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from featurekit.courses import Course
from featurekit.engine.results import GraderFault, Result
from featurekit.submissions.submission import Submission
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits

_MOST_JOBS_ON_WINDOWS = 61
_launcher: Launcher | None = None


@dataclass(frozen=True)
class Unmarked:
    """The grader failed on this student, who gets no mark rather than a 0."""

    student: str
    details: str


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _start_judge(course: Course, hidden: Sequence[Path]) -> None:
    global _launcher
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _launcher = Launcher(course, hidden)
    atexit.register(_launcher.close)


def _judge(
    course: Course, student: str, submission: Submission, limits: Limits, seed: int
) -> Result | Unmarked:
    # Imported after the warm parent has started, so that the two load their libraries together.
    from featurekit.grading.marking import mark_submission

    assert _launcher
    try:
        return mark_submission(course, student, submission, _launcher, limits, seed)
    except Exception:
        return Unmarked(student, traceback.format_exc())


def mark_many(
    course: Course,
    work: Iterable[tuple[str, Submission]],
    limits: Limits,
    seed: int,
    jobs: int,
    hidden: Sequence[Path] = (),
) -> Iterator[Result | Unmarked]:
    """Results as they come. `work` is read just ahead of need, so memory stays flat."""
    if sys.platform == "win32":
        jobs = min(jobs, _MOST_JOBS_ON_WINDOWS)
    context = multiprocessing.get_context("spawn")
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(jobs, context, _start_judge, (course, hidden))
    pending: set[Future[Result | Unmarked]] = set()
    try:
        for student, submission in work:
            pending.add(pool.submit(_judge, course, student, submission, limits, seed))
            if len(pending) >= 2 * jobs:
                done, pending = wait(pending, return_when=FIRST_COMPLETED)
                yield from (each.result() for each in done)
        while pending:
            done, pending = wait(pending, return_when=FIRST_COMPLETED)
            yield from (each.result() for each in done)
    except BrokenExecutor as error:
        raise GraderFault("a judge process was killed; run the same command to go on") from error
    finally:
        for judge in set(multiprocessing.active_children()) - others if pending else ():
            judge.kill()
        pool.shutdown(cancel_futures=True)
