"""nbgrader's autograde step, with the marking done in parallel by the workers of `grade`."""

import hashlib
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from featurekit.courses import Course
from featurekit.engine.results import Result
from featurekit.grading.parallel import Unmarked, mark_many
from featurekit.grading.store import StoredResult
from featurekit.platforms.nbgrader import BadAssignment
from featurekit.platforms.nbgrader.handins import Handin, read_handin
from featurekit.reports.gradebook import Row
from featurekit.submissions.submission import Submission
from featurekit.text import Lang
from featurekit.workers.limits import Limits

if TYPE_CHECKING:
    from featurekit.platforms.nbgrader.records import Records

CACHE = ".featurekit"


@dataclass(frozen=True)
class Autograded:
    row: Row
    protections: Sequence[str] | None = None
    """None where no worker ran."""
    late_penalty: float = 0


@dataclass(frozen=True)
class Autograding:
    course: Course
    folder: Path
    assignment: str
    lang: Lang
    limits: Limits
    seed: int
    jobs: int
    only: Sequence[str] = ()
    force: bool = False

    def _stored(self, handin: Handin) -> StoredResult:
        name = hashlib.sha256(bytes(handin.folder)).hexdigest()[:32]
        path = self.folder / CACHE / f"{name}.json"
        return StoredResult.at(path, self.course, handin.work, self.seed, self.limits)

    def _earlier_result(self, handin: Handin) -> Result | None:
        return None if self.force else self._stored(handin).current()

    def _likely_folders(self) -> list[Path]:
        """Work for the judges while nbgrader, which alone knows the layout, is being imported."""
        folders = sorted(self.folder.glob(f"submitted/*/{self.assignment}/"))
        wanted = [x for x in folders if not self.only or x.parent.name in self.only]
        # With one more, `mark_many` would wait for a result.
        return wanted[: 2 * self.jobs - 1]

    def _students(self, records: "Records") -> dict[Path, str]:
        submitted = records.submissions()
        if unknown := [student for student in self.only if student not in submitted]:
            raise BadAssignment(f"{', '.join(unknown)} has not submitted {self.assignment}.")
        if not submitted:
            raise BadAssignment(f"Nothing is submitted. Run `nbgrader collect {self.assignment}`.")
        return {path: x for x, path in submitted.items() if not self.only or x in self.only}

    def _record(
        self, records: "Records", student: str, handin: Handin, result: Result
    ) -> Autograded:
        try:
            penalty = records.write(student, handin, result, self.lang)
        except (BadAssignment, OSError) as error:
            return Autograded(Row(student, "", fault=str(error)))
        except Exception:
            return Autograded(Row(student, "", fault=traceback.format_exc()))
        # The instructor may have taken exercises out of the notebook.
        counted = {x: each for x, each in result.exercises.items() if x in records.tests.values()}
        row = Row.of(replace(result, student=student, exercises=counted), "")
        return Autograded(row, late_penalty=penalty)

    def run(self, begin: Callable[[int], None], report: Callable[[Autograded], None]) -> None:
        """`begin` hears how many students there are."""
        waiting: dict[Path, Handin] = {}
        students: dict[Path, str] = {}
        records: Records | None = None
        read = partial(read_handin, self.course)

        def work() -> Iterator[tuple[str, Submission]]:
            nonlocal records
            for handin in map(read, self._likely_folders()):
                if self._earlier_result(handin) is None:
                    waiting[handin.folder] = handin
                    yield str(handin.folder), handin.work
            from featurekit.platforms.nbgrader.records import Records

            records = Records(self.course, self.folder, self.assignment)
            students.update(self._students(records))
            begin(len(students))
            for handin in map(read, [x for x in students if x not in waiting]):
                if result := self._earlier_result(handin):
                    report(self._record(records, students[handin.folder], handin, result))
                else:
                    waiting[handin.folder] = handin
                    yield str(handin.folder), handin.work

        try:
            for marked in mark_many(
                self.course, work(), self.limits, self.seed, self.jobs, [self.folder]
            ):
                handin = waiting.pop(Path(marked.student))
                assert records
                if (student := students.get(handin.folder)) is None:
                    continue
                if isinstance(marked, Unmarked):
                    self._stored(handin).forget()
                    records.withdraw(student)
                    report(Autograded(Row(student, "", fault=marked.details)))
                    continue
                self._stored(handin).keep(marked, self.lang)
                recorded = self._record(records, student, handin, marked)
                report(replace(recorded, protections=marked.protections))
        finally:
            if records:
                records.close()
