"""Mark a class into an output folder, redoing only what has changed since the last run."""

import hashlib
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from featurekit.courses import Course
from featurekit.engine.results import Note, Result
from featurekit.grading.parallel import Unmarked, mark_many
from featurekit.grading.store import StoredResult
from featurekit.reports.gradebook import Row
from featurekit.reports.pages import feedback_page
from featurekit.reports.saving import save
from featurekit.submissions.entries import Entry
from featurekit.submissions.finding import find_work
from featurekit.submissions.pins import other_versions, pins_of
from featurekit.submissions.submission import Submission
from featurekit.text import Lang
from featurekit.workers.limits import Limits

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


@dataclass(frozen=True)
class Grading:
    course: Course
    out: Path
    lang: Lang
    limits: Limits
    seed: int
    jobs: int
    hidden: Sequence[Path] = ()

    def _save(self, result: Result, folder: str, stored: StoredResult) -> None:
        # The result goes last: once it is there, the student is done.
        save(self.out / folder / FEEDBACK, feedback_page(result, self.lang))
        stored.keep(result, self.lang)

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
        waiting: dict[str, tuple[StoredResult, int | None]] = {}

        def changed() -> Iterator[tuple[str, Submission]]:
            for entry in entries:
                student, folder = entry.student, folders[entry.student]
                try:
                    submission = find_work(entry.files(), self.course.layout)
                except Exception:
                    report(self._unmarked(student, folder, traceback.format_exc()))
                    continue
                if mismatch := other_versions(pins_of(submission)):
                    warn(mismatch)
                path = self.out / folder / RESULT
                stored = StoredResult.at(path, self.course, submission, self.seed, self.limits)
                earlier, result = stored.document(), stored.current()
                if result is None or result.student != student:
                    waiting[student] = stored, earlier.get("score")
                    yield student, submission
                    continue
                if earlier["lang"] != str(self.lang) or not (self.out / folder / FEEDBACK).exists():
                    self._save(result, folder, stored)
                report(Graded(Row.of(result, folder), result, reused=True))

        hidden = [self.out, *self.hidden]
        for marked in mark_many(self.course, changed(), self.limits, self.seed, self.jobs, hidden):
            folder, (stored, previous) = folders[marked.student], waiting.pop(marked.student)
            if isinstance(marked, Unmarked):
                report(self._unmarked(marked.student, folder, marked.details))
                continue
            self._save(marked, folder, stored)
            report(Graded(Row.of(marked, folder), marked, previous_score=previous))
