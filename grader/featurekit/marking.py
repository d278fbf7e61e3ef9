"""Mark a whole submission against the course, with the student's code in a worker."""

import platform
import re
from collections.abc import Collection
from functools import cache
from importlib.metadata import version

from featurekit import __version__, course
from featurekit.checking.engine import mark_exercise
from featurekit.checking.results import Note, Result
from featurekit.running.launching import Launcher
from featurekit.running.limits import Limits
from featurekit.running.remote import RemoteStudent
from featurekit.running.submission import Layout, Submission

LIBRARIES = ("pandas", "numpy", "scikit-learn", "scipy", "hypothesis")
_READY_MADE = re.compile(
    r"^\s*(?:from|import)\s+(category_encoders|feature_engine)\b"
    r"|^[^#\n]*\b(?:import\b.*|preprocessing\.)(TargetEncoder)\b|^\s+(TargetEncoder),",
    re.MULTILINE,
)


@cache
def layout() -> Layout:
    return {file: tuple(x.name for x in course.exercises_in(file)) for file in course.FILES}


@cache
def versions() -> dict[str, str]:
    own = {"featurekit": __version__, "python": platform.python_version()}
    return own | {name: version(name) for name in LIBRARIES}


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
    with RemoteStudent(submission, launcher, limits) as student:
        marks = {
            exercise.name: mark_exercise(exercise, student, seed)
            for exercise in course.exercises().values()
            if exercise.file in files
        }
    notes = [*submission.notes, *student.notes, *_ready_made_encoder(submission)]
    return Result(name, marks, seed, notes, versions(), student.protections, student.seconds)
