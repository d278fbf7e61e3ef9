"""What `run_autograder` runs: `check`, but sure to finish before Gradescope's own timeout.

Past that timeout Gradescope gives the whole submission 0, whatever was written by then.
"""

import contextlib
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from featurekit import course
from featurekit.checking.exercise import Exercise
from featurekit.checking.results import ExerciseResult, Finding, Note, Result
from featurekit.cli.options import OUTPUT_FILE, lang_option, marking_options, say_what_is_off
from featurekit.marking import in_a_worker, layout, mark_submission, mark_work
from featurekit.platforms.gradescope import results_json
from featurekit.reports.saving import save
from featurekit.running.finding import find_work_at
from featurekit.running.launching import Launcher
from featurekit.running.limits import Limits
from featurekit.running.submission import Submission


class _OutOfTime(BaseException):
    """Not an `Exception`, which the engine would report as its own fault."""


@contextlib.contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    if sys.platform == "win32":
        raise NotImplementedError("Gradescope runs Linux")

    def ring(*_: object) -> None:
        raise _OutOfTime

    earlier = signal.signal(signal.SIGALRM, ring)
    # Zero would switch the alarm off.
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.01))
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)


def _cut_short(exercise: Exercise) -> ExerciseResult:
    finding = Finding("gradescope-out-of-time", "correctness", exercise=exercise.name)
    return ExerciseResult(exercise.name, exercise.file, "timeout", 0, exercise.points, [finding])


def mark_in_time(
    work: Submission,
    exercises: Sequence[Exercise],
    limits: Limits,
    seed: int,
    seconds: float,
    kept_for_each: float,
) -> Result:
    """An exercise may use all the time that is left, less `kept_for_each` later exercise."""
    deadline, waiting = time.monotonic() + seconds, list(exercises)
    marks: dict[str, ExerciseResult] = {}
    notes: list[Note] = []
    protections: list[str] = []
    while waiting:
        # The alarm can ring in mid-message, so nothing that it interrupted is used again.
        with Launcher() as launcher, in_a_worker(work, launcher, limits) as student:
            unmarked = mark_submission("", work, launcher, limits, seed, files=[])
            try:
                while waiting:
                    exercise = waiting.pop(0)
                    with _alarm(deadline - time.monotonic() - kept_for_each * len(waiting)):
                        marks[exercise.name] = mark_work(exercise, student, work, seed)
            except _OutOfTime:
                marks[exercise.name] = _cut_short(exercise)
                notes.append(Note("gradescope-out-of-time", {"name": exercise.name}, True))
        notes += [note for note in [*unmarked.notes, *student.notes] if note not in notes]
        protections = student.protections or protections
    return replace(unmarked, exercises=marks, notes=notes, protections=protections)


@click.command()
@click.argument("results", type=OUTPUT_FILE)
@click.option("--seconds", type=float, required=True, help="Of wall time, for all the marking.")
@lang_option
@marking_options
def main(
    results: Path, seconds: float, lang: str, seed: int, time_limit: float, memory_limit: int
) -> None:
    """Mark the current folder, and write RESULTS."""
    exercises = list(course.exercises().values())
    work, limits = find_work_at(Path(), layout()), Limits(time_limit, memory_limit)
    result = mark_in_time(work, exercises, limits, seed, seconds, seconds / 2 / len(exercises))
    say_what_is_off(result.protections, "en")
    save(results, results_json(result, lang))


if __name__ == "__main__":
    main()
