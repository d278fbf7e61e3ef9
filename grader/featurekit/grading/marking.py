"""The one marking loop. Front ends that mark an exercise at a time call `mark_work`."""

import contextlib
import platform
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

from featurekit import __version__
from featurekit.courses import Course
from featurekit.engine.calls import Callee, Lookup, Outcome, Student
from featurekit.engine.cases import Case
from featurekit.engine.exercise import Exercise
from featurekit.engine.judging import mark_exercise
from featurekit.engine.results import ExerciseResult, Note, Result
from featurekit.grading.repairs.search import needs_a_name, with_repair
from featurekit.submissions.notebooks import cells_showing
from featurekit.submissions.pins import installed, other_versions, pins_of
from featurekit.submissions.submission import Submission
from featurekit.submissions.workspace import as_in_handout
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits
from featurekit.workers.remote import RemoteStudent


@cache
def versions() -> dict[str, str]:
    return {"featurekit": __version__, "python": platform.python_version()} | installed()


def in_a_worker(
    course: Course, work: Submission, launcher: Launcher, limits: Limits
) -> RemoteStudent:
    return RemoteStudent(as_in_handout(work, course.given_files), launcher, limits)


class _Observed:
    """A student as of one cell of a notebook, or of the end, and the obstacles that they meet."""

    def __init__(self, student: Student, after_cell: int | None) -> None:
        self._student, self._after_cell = student, after_cell
        self.obstacles: list[Note] = []

    def find(self, callee: Callee) -> Lookup:
        lookup = self._student.find(replace(callee, after_cell=self._after_cell))
        self.obstacles += lookup.obstacles
        self._observe([lookup])
        return lookup

    def call(self, callee: Callee, cases: Sequence[Case]) -> list[Outcome]:
        outcomes = self._student.call(replace(callee, after_cell=self._after_cell), cases)
        self._observe(outcomes)
        return outcomes

    def _observe(self, answers: Sequence[Lookup | Outcome]) -> None:
        self.obstacles += [x.failure.obstacle for x in answers if x.failure and x.failure.obstacle]


def _outside_causes(
    course: Course, obstacles: list[Note], work: Submission, attempted: bool
) -> list[Note]:
    pins = pins_of(work)
    mismatch = other_versions(pins)
    causes = [mismatch] if mismatch and attempted else []
    for note in obstacles:
        file = note.params.get("name", "").rpartition(".")[2]
        if note.id == "module-missing" and file in course.files:
            causes.append(Note("import-not-handed-in", {"file": f"{file}.py"}, needs_a_look=True))
        elif note.id != "library-lacks" or not pins:
            # With pins, the versions say whether a name that a library lacks is a typo.
            causes.append(note)
    return list({note.id + note.params.get("name", ""): note for note in causes}.values())


def mark_work(
    course: Course, exercise: Exercise, student: Student, work: Submission, seed: int = 0
) -> ExerciseResult:
    """A notebook gets the better of its mark at the end and the mark that Run All shows."""
    source = work.modules.get(exercise.file)
    marks, obstacles = [], []
    for cell in [None, *(cells_showing(source, exercise.name) if source else [])]:
        observed = _Observed(student, cell)
        marks.append(mark := mark_exercise(exercise, observed, seed))
        obstacles += observed.obstacles
        if mark.score == mark.max_score:
            return mark
        if cell is None and [finding.id for finding in mark.findings] == ["todo"]:
            break
    best = max(marks, key=lambda each: each.score)
    causes = _outside_causes(course, obstacles, work, attempted=best.status != "todo")
    return replace(best, notes=[*best.notes, *causes])


def _notices(course: Course, work: Submission) -> Iterator[Note]:
    for notice in course.manifest.notices:
        source = work.modules.get(notice.file)
        if found := source and re.search(notice.pattern, source.text):
            yield Note(notice.id, {"name": found[found.lastindex or 0]}, needs_a_look=True)


Supervisor = Callable[[Exercise, Callable[[], ExerciseResult]], ExerciseResult]
"""Marks an exercise through the function that it is given, or cuts that short."""


def mark_submission(
    course: Course,
    name: str,
    work: Submission,
    launcher: Launcher,
    limits: Limits,
    seed: int = 0,
    files: Collection[str] | None = None,
    supervise: Supervisor = lambda exercise, mark: mark(),
    repairs: bool = True,
) -> Result:
    chosen = [x for x in course.exercises.values() if files is None or x.file in files]
    with in_a_worker(course, work, launcher, limits) as student:

        def mark(exercise: Exercise) -> ExerciseResult:
            try:
                return mark_work(course, exercise, student, work, seed)
            except BaseException:
                # It may have been interrupted in mid-message.
                student.end_worker()
                raise

        marks = {each.name: supervise(each, partial(mark, each)) for each in chosen}
    notes = [*work.notes, *student.notes, *_notices(course, work)]
    result = Result(name, marks, seed, notes, versions(), student.protections, student.seconds)
    return with_repairs(course, result, work, launcher) if repairs else result


def with_repairs(course: Course, result: Result, work: Submission, launcher: Launcher) -> Result:
    work = as_in_handout(work, course.given_files)
    marks = {
        name: with_repair(course.exercises[name], mark, work, launcher, result.seed)
        for name, mark in result.exercises.items()
    }
    return replace(result, exercises=marks)


def with_repair_here(course: Course, mark: ExerciseResult, work: Submission) -> ExerciseResult:
    """For front ends that mark in their own process, where edited code must never run."""
    if not needs_a_name(exercise := course.exercises[mark.name], mark):
        return mark
    with contextlib.suppress(OSError), Launcher(course) as launcher:
        return with_repair(exercise, mark, as_in_handout(work, course.given_files), launcher)
    return mark
