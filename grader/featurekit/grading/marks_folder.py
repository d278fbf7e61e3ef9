"""Add a class to a marks folder, marking only what has changed and keeping what it replaces."""

import re
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from featurekit.courses import Course
from featurekit.engine.results import Result
from featurekit.grading.parallel import Unmarked, mark_many
from featurekit.grading.record import (
    HANDIN,
    RECORD,
    RESULT,
    Handin,
    digest_of,
    result_document,
    work_digest,
    write,
)
from featurekit.grading.store import StoredResult
from featurekit.reports.saving import save
from featurekit.submissions.answers import answers_in
from featurekit.submissions.entries import Entry, Sender
from featurekit.submissions.finding import find_work
from featurekit.submissions.pins import other_versions, pins_of
from featurekit.submissions.submission import Submission
from featurekit.text import Lang
from featurekit.workers.limits import Limits

GRADES, OVERRIDES = "grades.csv", "overrides.csv"
INDEX, PROJECTOR, SIMILAR = "index.html", "projector.html", "similar.html"
FEEDBACK, HISTORY = "feedback.html", "history"
_OUTPUTS = {GRADES, OVERRIDES, INDEX, PROJECTOR, SIMILAR, RECORD}
_UNSAFE_IN_A_NAME = re.compile(r'[<>:"/\\|?*]|^\.|[. ]$')
_WINDOWS_DEVICE = re.compile(r"^(?=(aux|con|conin\$|conout\$|nul|prn|com\d|lpt\d) *(\.|$))", re.I)


@dataclass(frozen=True)
class Graded:
    student: str
    result: Result | None = None
    """None where the grader failed, or the work is superseded."""
    reused: bool = False
    superseded: bool = False
    """This CLASS was marked before, and newer work has come from another since."""
    previous_score: int | None = None


def result_folders(students: Sequence[str], kept: Mapping[str, str] = {}) -> dict[str, str]:
    """The student's name, unless a file system would refuse it or confuse it with another."""
    taken, folders = _OUTPUTS | {x.casefold() for x in kept.values()}, dict(kept)
    for student in (x for x in students if x not in kept):
        folder = _UNSAFE_IN_A_NAME.sub("_", student).encode()[:200].decode(errors="ignore")
        folder = _WINDOWS_DEVICE.sub("_", folder)
        if folder != student or folder.casefold() in taken:
            folder += "-" + digest_of(student)[:6]
        taken.add(folder.casefold())
        folders[student] = folder
    return folders


def history_of(folder: Path) -> list[Path]:
    """A student's earlier results, the oldest first."""
    numbered = (x for x in (folder / HISTORY).glob("*.json") if x.stem.isdecimal())
    return sorted(numbered, key=lambda path: int(path.stem))


def _keep_as_history(folder: Path) -> None:
    if result_document(folder):
        number = 1 + max((int(x.stem) for x in history_of(folder)), default=0)
        for path in filter(Path.is_file, (folder / FEEDBACK, folder / RESULT)):
            save(folder / HISTORY / f"{number}{path.suffix}", path.read_bytes())


def _marks_differ(folder: Path, result: Result) -> bool:
    earlier = result_document(folder).get("exercises", {})
    return {name: (x["score"], x["max_score"]) for name, x in earlier.items()} != {
        name: (x.score, x.max_score) for name, x in result.exercises.items()
    }


@dataclass(frozen=True)
class Grading:
    course: Course
    out: Path
    lang: Lang
    limits: Limits
    seed: int
    jobs: int
    handins: dict[str, Handin]
    """By folder. A run brings them up to date."""

    def _keep(self, folder: str, handin: Handin) -> None:
        write(self.out / folder / HANDIN, handin)
        self.handins[folder] = handin

    def _unmarked(self, folder: str, handin: Handin, details: str) -> Graded:
        _keep_as_history(self.out / folder)
        for name in (RESULT, FEEDBACK):
            (self.out / folder / name).unlink(missing_ok=True)
        self._keep(folder, msgspec.structs.replace(handin, fault=details))
        return Graded(handin.student)

    def run(
        self,
        path: Path,
        entries: Sequence[Entry],
        senders: Mapping[str, Sender],
        report: Callable[[Graded], None],
        warn: Callable[[str], None],
    ) -> None:
        """`warn` hears of another version than a student's handout pins, before they are marked."""
        kept = {handin.student: folder for folder, handin in self.handins.items()}
        folders, origin = result_folders([x.student for x in entries], kept), ascii(path.resolve())
        waiting: dict[str, tuple[StoredResult, Handin, bool]] = {}

        def changed() -> Iterator[tuple[str, Submission]]:
            for entry in entries:
                student, folder = entry.student, folders[entry.student]
                before = self.handins.get(folder, Handin(student))
                sender = senders.get(student, before.sender)
                try:
                    work = find_work(entry.files(), self.course.layout)
                    digest = work_digest(work)
                    if before.classes.get(origin) == digest != before.digest:
                        report(Graded(student, superseded=True))
                        continue
                    place = self.out / folder / RESULT
                    stored = StoredResult.at(place, self.course, work, self.seed, self.limits)
                    result, is_same = stored.current(), digest == before.digest
                    is_read = result and is_same
                    answers = before.answers if is_read else answers_in(work, self.course.layout)
                except Exception:
                    failed = msgspec.structs.replace(before, sender=sender)
                    report(self._unmarked(folder, failed, traceback.format_exc()))
                    continue
                if mismatch := other_versions(pins_of(work)):
                    warn(mismatch.say(self.lang))
                classes = before.classes | {origin: digest}
                days_late = before.days_late if is_same else None
                handin = Handin(student, digest, classes, sender, days_late, answers=answers)
                if result is None or result.student != student:
                    waiting[student] = stored, handin, is_same or not before.digest
                    yield student, work
                    continue
                self._keep(folder, handin)
                report(Graded(student, result, reused=True))

        hidden = [self.out, path]
        for marked in mark_many(self.course, changed(), self.limits, self.seed, self.jobs, hidden):
            folder, (stored, handin, is_same) = folders[marked.student], waiting.pop(marked.student)
            if isinstance(marked, Unmarked):
                report(self._unmarked(folder, handin, marked.details))
                continue
            previous = stored.document().get("score")
            if not is_same or _marks_differ(self.out / folder, marked):
                _keep_as_history(self.out / folder)
            stored.keep(marked, self.lang)
            self._keep(folder, handin)
            report(Graded(marked.student, marked, previous_score=previous))
