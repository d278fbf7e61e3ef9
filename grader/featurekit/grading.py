"""Mark a class into an output folder, redoing only what has changed since the last run."""

import hashlib
import json
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import featurekit
import phoneboard
from featurekit.batch import Unmarked, mark_many
from featurekit.checking.results import Note, Result
from featurekit.marking import layout, versions
from featurekit.pins import other_versions, pins_of
from featurekit.reports.gradebook import Row
from featurekit.reports.pages import feedback_page
from featurekit.reports.result_json import from_document, to_json
from featurekit.reports.saving import save
from featurekit.running.entries import Entry
from featurekit.running.finding import find_work
from featurekit.running.limits import Limits
from featurekit.running.submission import Submission

GRADES, INDEX, RESULT, FEEDBACK = "grades.csv", "index.html", "result.json", "feedback.html"
_UNSAFE_IN_A_NAME = re.compile(r'[<>:"/\\|?*]|^\.|[. ]$')
_WINDOWS_DEVICE = re.compile(r"^(?=(aux|con|conin\$|conout\$|nul|prn|com\d|lpt\d) *(\.|$))", re.I)


@dataclass(frozen=True)
class Graded:
    row: Row
    result: Result | None
    """None where the grader failed."""
    reused: bool = False
    previous_score: int | None = None


@cache
def _kit_digest() -> str:
    digest = hashlib.sha256(repr(versions()).encode())
    for package in (featurekit, phoneboard):
        for path in sorted(Path(package.__file__ or "").parent.rglob("*")):
            if path.suffix in (".py", ".csv", ".toml", ".html"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def fingerprint_of(submission: Submission, seed: int, limits: Limits) -> str:
    """Changes with anything that could change the result."""
    facts = (submission.digest, _kit_digest(), seed, limits)
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def result_folders(students: Sequence[str]) -> dict[str, str]:
    """The student's name, unless a file system would refuse it or confuse it with another."""
    taken, folders = {GRADES, INDEX}, {}
    for student in students:
        folder = _UNSAFE_IN_A_NAME.sub("_", student).encode()[:200].decode(errors="ignore")
        folder = _WINDOWS_DEVICE.sub("_", folder)
        if folder != student or folder.casefold() in taken:
            folder += "-" + hashlib.sha256(student.encode()).hexdigest()[:6]
        taken.add(folder.casefold())
        folders[student] = folder
    return folders


def stored_result(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return document if isinstance(document, dict) else {}


def reusable(stored: dict[str, Any]) -> Result | None:
    """None if the instructor may since have mended something that no fingerprint covers."""
    result = from_document(stored)
    return None if result.has_outside_cause else result


@dataclass(frozen=True)
class Grading:
    out: Path
    lang: str
    limits: Limits
    seed: int
    jobs: int
    hidden: Sequence[Path] = ()

    def _save(self, result: Result, folder: str, fingerprint: str) -> None:
        # The result goes last: once it is there, the student is done.
        save(self.out / folder / FEEDBACK, feedback_page(result, self.lang))
        save(self.out / folder / RESULT, to_json(result, self.lang, fingerprint=fingerprint))

    def _unmarked(self, student: str, folder: str, details: str) -> Graded:
        for name in (RESULT, FEEDBACK):
            (self.out / folder / name).unlink(missing_ok=True)
        return Graded(Row(student, folder, fault=details), None)

    def run(
        self,
        entries: Sequence[Entry],
        report: Callable[[Graded], None],
        warn: Callable[[Note], None],
    ) -> None:
        """`warn` hears of another version than a student's handout pins, before they are marked."""
        folders = result_folders([entry.student for entry in entries])
        waiting: dict[str, tuple[str, int | None]] = {}

        def changed() -> Iterator[tuple[str, Submission]]:
            for entry in entries:
                student, folder = entry.student, folders[entry.student]
                try:
                    submission = find_work(entry.files(), layout())
                except Exception:
                    report(self._unmarked(student, folder, traceback.format_exc()))
                    continue
                if mismatch := other_versions(pins_of(submission)):
                    warn(mismatch)
                stored = stored_result(self.out / folder / RESULT)
                fingerprint = fingerprint_of(submission, self.seed, self.limits)
                same = (stored.get("fingerprint"), stored.get("student")) == (fingerprint, student)
                if not (same and (result := reusable(stored))):
                    waiting[student] = fingerprint, stored.get("score")
                    yield student, submission
                    continue
                if stored["lang"] != self.lang or not (self.out / folder / FEEDBACK).exists():
                    self._save(result, folder, fingerprint)
                report(Graded(Row.of(result, folder), result, reused=True))

        hidden = [self.out, *self.hidden]
        for marked in mark_many(changed(), self.limits, self.seed, self.jobs, hidden):
            folder, (fingerprint, previous) = folders[marked.student], waiting.pop(marked.student)
            if isinstance(marked, Unmarked):
                report(self._unmarked(marked.student, folder, marked.details))
                continue
            self._save(marked, folder, fingerprint)
            report(Graded(Row.of(marked, folder), marked, previous_score=previous))
