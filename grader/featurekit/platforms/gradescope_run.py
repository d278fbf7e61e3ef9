"""What `run_autograder` runs: `check`, but sure to finish before Gradescope's own timeout.

Past that timeout Gradescope gives the whole submission 0, whatever was written by then.
"""

import contextlib
import signal
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from featurekit.courses import course_at, default_course
from featurekit.engine.exercise import Exercise
from featurekit.engine.results import ExerciseResult, Finding, Note
from featurekit.grading.marking import Supervisor, mark_submission, with_repairs
from featurekit.platforms.gradescope import results_json
from featurekit.reports.saving import save
from featurekit.settings import settings_for
from featurekit.submissions.finding import find_work_at
from featurekit.workers.launching import Launcher, protections_off
from featurekit.workers.limits import Limits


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
    note = Note("gradescope-out-of-time", {"name": exercise.name}, needs_a_look=True)
    return ExerciseResult(
        exercise.name, exercise.file, "timeout", 0, exercise.points, [finding], notes=[note]
    )


def in_time(exercises: int, seconds: float, kept_for_each: float) -> Supervisor:
    """An exercise may use all the time that is left, less `kept_for_each` later exercise."""
    deadline, later = time.monotonic() + seconds, iter(range(exercises - 1, -1, -1))

    def supervise(exercise: Exercise, mark: Callable[[], ExerciseResult]) -> ExerciseResult:
        try:
            with _alarm(deadline - time.monotonic() - kept_for_each * next(later)):
                return mark()
        except _OutOfTime:
            return _cut_short(exercise)

    return supervise


@click.command()
@click.argument("results", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--seconds", type=float, required=True, help="Of wall time, for all the marking.")
@click.option("--course", "folder", type=click.Path(path_type=Path))
@click.option("--settings", type=click.Path(path_type=Path), help="The assignment's folder.")
@click.option("--lang", required=True)
@click.option("--seed", default=0)
@click.option("--time-limit", default=Limits.seconds)
@click.option("--memory-limit", default=Limits.memory_mb)
def main(
    results: Path,
    seconds: float,
    folder: Path | None,
    settings: Path | None,
    lang: str,
    seed: int,
    time_limit: float,
    memory_limit: int,
) -> None:
    """Mark the current folder, and write RESULTS. That folder's settings are the student's."""
    course = course_at(folder) if folder else default_course()
    if settings:
        course = course.assigned(settings_for(settings).assignment)
    work, limits = find_work_at(Path(), course.layout), Limits(time_limit, memory_limit)
    count = len(course.exercises)
    with Launcher(course) as launcher:
        deadline = time.monotonic() + seconds
        supervise = in_time(count, seconds, seconds / 2 / count)
        result = mark_submission(
            course, "", work, launcher, limits, seed, supervise=supervise, repairs=False
        )
        with contextlib.suppress(_OutOfTime), _alarm(deadline - time.monotonic()):
            result = with_repairs(course, result, work, launcher)
    click.echo(protections_off(result.protections, "en"), err=True)
    save(results, results_json(result, course.language(lang)))


if __name__ == "__main__":
    main()
