"""Where a student stands. A mark is dropped as soon as a save may have changed it."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from featurekit.cli.watching.changes import affected, edited
from featurekit.courses import Course
from featurekit.engine.results import ExerciseResult, Note, Result
from featurekit.submissions.submission import Submission
from featurekit.text import Lang

_ABOUT_THE_FILE = ("syntax-error", "file-missing", "ambiguous-file", "refused")


def _verdict(mark: ExerciseResult) -> tuple[object, ...]:
    return mark.status, mark.score, [finding.id for finding in mark.findings]


@dataclass(frozen=True)
class Task:
    """What the command and featurekit.toml ask for."""

    course: Course
    files: Sequence[str]
    lang: Lang


class Progress:
    def __init__(self, task: Task, work: Submission, reports: Collection[str]) -> None:
        """`reports` names the files that marking itself writes."""
        self.task, self.work, self._reports = task, work, reports
        self.obstacle = ""
        """Why nothing can be marked for now."""
        self.current, self.listing = self.names[0], False
        self.marks: dict[str, ExerciseResult] = {}
        self.hints: Counter[str] = Counter()
        self.just_passed: list[str] = []
        self.protections: list[str] | None = None
        self.saves, self.reported = 0, -1
        self.changed_at = dict.fromkeys(task.files, 0)
        """For each file, the number of the last save that bore on it."""
        self._results: dict[str, Result] = {}
        self._notices: list[Note] = []
        self._edited: set[str] = set()
        self._earlier: dict[str, ExerciseResult] = {}

    @property
    def names(self) -> list[str]:
        return [name for file in self.task.files for name in self.task.course.layout[file]]

    @property
    def file(self) -> str:
        return self.task.course.exercises[self.current].file

    @property
    def is_reported(self) -> bool:
        return self.reported == self.saves

    def has_passed(self, name: str) -> bool:
        return name in self.marks and self.marks[name].status == "passed"

    def is_stale(self, file: str, saves: int) -> bool:
        """Whether marking that began after so many saves has been overtaken."""
        return file not in self.changed_at or self.changed_at[file] > saves

    def assign(self, task: Task, obstacle: str = "") -> None:
        if (task, obstacle) == (self.task, self.obstacle):
            return
        self.task, self.obstacle = task, obstacle
        self.marks, self._results, self.changed_at = {}, {}, {}
        # Other points would pass for the student's own change.
        self._earlier, self._notices = {}, []
        if self.current not in self.names:
            self.current = self.names[0]
        self._drop(task.files)

    def take(self, work: Submission) -> None:
        before, self.work = self.work, work
        stale = affected(before, work, self._reports) & self.changed_at.keys()
        if stale or work.notes != before.notes:
            self._edited |= edited(before, work)
            self._drop(stale)

    def _drop(self, files: Collection[str]) -> None:
        self.saves += 1
        self.changed_at |= dict.fromkeys(files, self.saves)
        self.marks = {name: x for name, x in self.marks.items() if x.file not in files}
        self._results = {file: x for file, x in self._results.items() if file not in files}
        self.just_passed, self.listing = [], False
        self._move_on()

    def next_file(self) -> str | None:
        stale = (file for file in self.changed_at if file not in self._results)
        return min(stale, key=lambda x: (x not in self._edited, x != self.file), default=None)

    def record(self, mark: ExerciseResult) -> None:
        self.marks[mark.name] = mark
        if mark.status == "passed" and self._earlier.get(mark.name, mark).status != "passed":
            self.just_passed.append(mark.name)
        self._move_on()

    def finish(self, file: str, work: Submission, result: Result) -> None:
        # Each file's result repeats the notes on the whole work, and those age with any save.
        notices = {notice.id for notice in self.task.course.manifest.notices}
        self._notices = [x for x in result.notes if x.id in notices]
        own = [x for x in result.notes if x not in [*work.notes, *self._notices]]
        self._results[file], self.protections = replace(result, notes=own), result.protections
        marks = list(result.exercises.values())
        for mark in (x for x in marks if x.name not in self.marks):
            self.record(mark)
        if file in self._edited:
            self._edited.remove(file)
            self._follow(marks)
        for mark in marks:
            # A file that cannot be read for a moment has not undone its exercises.
            if mark.name not in self._earlier or not any(
                finding.id in _ABOUT_THE_FILE for finding in mark.findings
            ):
                self._earlier[mark.name] = mark

    def _follow(self, marks: Sequence[ExerciseResult]) -> None:
        """Go to the exercise that the student is really working on, or has just broken."""
        failing = [
            x.name
            for x in marks
            if x.status not in ("passed", "todo")
            and _verdict(x) != _verdict(self._earlier.get(x.name, x))
        ]
        if failing and self.current not in failing:
            self.current = failing[0]

    def _step(self, by: int) -> None:
        names = self.names[::by]
        at = names.index(self.current) + 1
        unsolved = (x for x in [*names[at:], *names[:at]] if not self.has_passed(x))
        self.current = next(unsolved, self.current)

    def _move_on(self) -> None:
        if self.has_passed(self.current):
            self._step(1)

    def press(self, key: str) -> None:
        if key == "h":
            self.hints[self.current] += 1
            self.listing = False
        elif key == "l":
            self.listing = not self.listing
        elif key in ("n", "p"):
            self._step(1 if key == "n" else -1)
            self.just_passed = []
        elif key == "r":
            self._drop(list(self.changed_at))

    def notes(self, files: Collection[str]) -> list[Note]:
        own = [x for file in files if file in self._results for x in self._results[file].notes]
        notices = [] if self._edited & self.changed_at.keys() else self._notices
        return [*self.work.notes, *own, *notices]

    def result(self) -> Result | None:
        """None while a file is still to be marked."""
        if self.next_file():
            return None
        return replace(
            self._results[self.file],
            exercises={name: self.marks[name] for name in self.names},
            notes=self.notes(self.changed_at),
            student_seconds=sum(x.student_seconds for x in self._results.values()),
        )
