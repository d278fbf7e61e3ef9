"""Mark a submission against the course. Every front end marks an exercise through `mark_work`."""

import platform
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

from featurekit import __version__, course
from featurekit.checking.calls import Callee, Lookup, Outcome, Student
from featurekit.checking.cases import Case
from featurekit.checking.engine import mark_exercise
from featurekit.checking.exercise import Exercise
from featurekit.checking.results import ExerciseResult, Note, Result
from featurekit.pins import installed, other_versions, pins_of
from featurekit.running.launching import Launcher
from featurekit.running.limits import Limits
from featurekit.running.notebooks import cells_showing
from featurekit.running.remote import RemoteStudent
from featurekit.running.submission import Layout, Submission
from featurekit.running.workspace import as_in_handout
from phoneboard.table import SNAPSHOT

_READY_MADE = re.compile(
    r"^[ \t]*(?:from|import)[ \t]+(category_encoders|feature_engine)\b"
    r"|^(?>[^#\n]*?\bimport\b).*(TargetEncoder)\b|^[^#\n]*\bpreprocessing\.(TargetEncoder)\b"
    r"|^[ \t]+(TargetEncoder),",
    re.MULTILINE,
)


@cache
def layout() -> Layout:
    return {file: tuple(x.name for x in course.exercises_in(file)) for file in course.FILES}


@cache
def versions() -> dict[str, str]:
    return {"featurekit": __version__, "python": platform.python_version()} | installed()


def in_a_worker(submission: Submission, launcher: Launcher, limits: Limits) -> RemoteStudent:
    whole = as_in_handout(submission, {"board.csv": SNAPSHOT.read_bytes()})
    return RemoteStudent(whole, launcher, limits)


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


def _outside_causes(obstacles: list[Note], work: Submission, attempted: bool) -> list[Note]:
    pins = pins_of(work)
    mismatch = other_versions(pins)
    causes = [mismatch] if mismatch and attempted else []
    for note in obstacles:
        file = note.params.get("name", "").rpartition(".")[2]
        if note.id == "module-missing" and file in course.FILES:
            causes.append(Note("import-not-handed-in", {"file": f"{file}.py"}, needs_a_look=True))
        elif note.id != "library-lacks" or not pins:
            # With pins, the versions say whether a name that a library lacks is a typo.
            causes.append(note)
    return list({note.id + note.params.get("name", ""): note for note in causes}.values())


def mark_work(
    exercise: Exercise, student: Student, work: Submission, seed: int = 0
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
    causes = _outside_causes(obstacles, work, attempted=best.status != "todo")
    return replace(best, notes=[*best.notes, *causes])


def _ready_made_encoder(submission: Submission) -> list[Note]:
    source = submission.modules.get("ex08_out_of_fold")
    found = source and _READY_MADE.search(source.text)
    if not found:
        return []
    return [Note("ready-made-encoder", {"name": found[found.lastindex or 0]}, needs_a_look=True)]


def mark_submission(
    name: str,
    submission: Submission,
    launcher: Launcher,
    limits: Limits,
    seed: int = 0,
    files: Collection[str] = course.FILES,
) -> Result:
    with in_a_worker(submission, launcher, limits) as student:
        marks = {
            exercise.name: mark_work(exercise, student, submission, seed)
            for exercise in course.exercises().values()
            if exercise.file in files
        }
    notes = [*submission.notes, *student.notes, *_ready_made_encoder(submission)]
    return Result(name, marks, seed, notes, versions(), student.protections, student.seconds)
