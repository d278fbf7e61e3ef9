"""The one writer of `gradebook.db` and `autograded/`, through nbgrader's own classes."""

import contextlib
import glob
import json
import re
import shutil
import warnings
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.converters import Autograde
from nbgrader.preprocessors import AssignLatePenalties
from nbgrader.utils import rmtree

from featurekit.courses import Course
from featurekit.engine.results import Result
from featurekit.platforms.nbgrader import BadAssignment, notebook_file
from featurekit.platforms.nbgrader.calls import subject_of
from featurekit.platforms.nbgrader.config import configured_app, folder_of
from featurekit.platforms.nbgrader.handed_cells import handed_cells
from featurekit.platforms.nbgrader.handins import Handin, is_notebook
from featurekit.platforms.nbgrader.restoring import Released, Restored
from featurekit.reports.saving import save
from featurekit.text import Lang

_STOCK = "Use `nbgrader autograde`, or move that to an assignment of its own."


def _in_doubt(result: Result, name: str) -> bool:
    exercise = result.exercises[name]
    unmarked = any(finding.id == "over-budget" for finding in exercise.findings)
    return unmarked or (result.has_outside_cause and exercise.status != "passed")


class Records:
    def __init__(self, course: Course, folder: Path, assignment: str) -> None:
        self._course = course
        self._app, self._assignment = configured_app(folder), assignment
        self._coursedir = self._app.coursedir
        self._stock = Autograde(coursedir=self._coursedir, parent=self._app)
        self.root = Path(self._coursedir.root)
        released = folder_of(self._app, "release", assignment) / notebook_file(self._course)
        generate = f"In the course's folder, run `nbgrader generate_assignment {assignment}` first."
        if not released.is_file():
            raise BadAssignment(f"There is no {released}. {generate}")
        self._released = Released(nbformat.read(released, as_version=4))
        self._book = Gradebook(self._coursedir.db_url, self._coursedir.course_id)
        try:
            self._read_cells(self._book.find_notebook(self._course.manifest.name, assignment))
        except MissingEntry as error:
            raise BadAssignment(f"The gradebook does not know {assignment}. {generate}") from error

    def close(self) -> None:
        self._book.close()

    def _read_cells(self, notebook: Any) -> None:
        """Refuses an assignment in which the workers could not give nbgrader's marks."""
        if others := [x.name for x in notebook.assignment.notebooks if x is not notebook]:
            raise BadAssignment(f"featurekit cannot mark the notebook {others[0]}. {_STOCK}")
        self._solutions: dict[str, str] = {x.id: x.name for x in notebook.solution_cells}
        self._written: dict[str, str] = {}
        self.tests: dict[str, str] = {}
        """The exercise of each test cell."""
        sources = {cell.name: cell.source for cell in notebook.source_cells}
        for cell in notebook.grade_cells:
            if cell.name in self._solutions.values():
                self._written[cell.id] = cell.name
                continue
            exercise = self._course.exercises.get(subject_of("check", sources[cell.name]) or "")
            if exercise is None:
                raise BadAssignment(f"The test cell {cell.name} holds a test of your own. {_STOCK}")
            if cell.max_score != exercise.points:
                raise BadAssignment(
                    f"The test cell {cell.name} is worth {cell.max_score:g} points, but its"
                    f" exercise gives {exercise.points}. Put that back, and generate it again."
                )
            self.tests[cell.id] = exercise.name

    def submissions(self) -> dict[str, Path]:
        """Each student's folder under `submitted/`."""
        before, _, after = str(self._folder("submitted", "\0")).partition("\0")
        excluded = self._coursedir.student_id_exclude.split(",")
        found = {}
        for path in sorted(glob.glob("*".join(map(glob.escape, [before, *after.split("\0")])))):
            student = re.split(r"[/\\]", path.removeprefix(before).removesuffix(after))[0]
            if Path(path).is_dir() and student not in excluded:
                found[student] = Path(path)
        return found

    def _folder(self, step: str, student: str) -> Path:
        return folder_of(self._app, step, self._assignment, student)

    def write(self, student: str, handin: Handin, result: Result, lang: Lang) -> float:
        """Returns the late penalty. Manual marks, extra credit and comments stay as they are."""
        restored = self._released.restore(handed_cells(self._course, handin), result, lang)
        content = json.dumps(restored.notebook, indent=1, sort_keys=True).encode() + b"\n"
        path = self._folder("autograded", student) / notebook_file(self._course)
        changed = not path.is_file() or path.read_bytes() != content
        try:
            submission = self._submission(student, handin)
            (notebook,) = submission.notebooks
            self._set_marks(notebook, result, restored, changed)
            is_late = submission.total_seconds_late > 0
            self._book.db.commit()
            if is_late:
                self._penalise(student)
            penalty = notebook.late_submission_penalty if is_late else 0
        finally:
            # An open transaction would lock formgrader out while the next student is marked.
            self._book.db.rollback()
        self._copy(handin, path.parent)
        save(path, content)
        self._stock.set_permissions(self._assignment, student)
        return float(penalty or 0)

    def withdraw(self, student: str) -> None:
        """Takes back the automatic marks of an earlier run. Manual ones stay."""
        with contextlib.suppress(MissingEntry):
            for grade in self._book.find_submission_notebook(
                self._course.manifest.name, self._assignment, student
            ).grades:
                if grade.cell_id in self.tests:
                    grade.auto_score, grade.needs_manual_grade = None, True
            self._book.db.commit()
        self._book.db.rollback()
        (self._folder("autograded", student) / notebook_file(self._course)).unlink(missing_ok=True)

    def _submission(self, student: str, handin: Handin) -> Any:
        try:
            timestamp = self._coursedir.get_existing_timestamp(str(handin.folder))
        except (AttributeError, OverflowError) as error:
            # nbgrader trips over its own report of a bad timestamp.
            raise BadAssignment(f"{handin.folder / 'timestamp.txt'} holds no date") from error
        try:
            self._book.find_student(student)
        except MissingEntry:
            if not self._stock.create_student:
                raise BadAssignment("not in the gradebook, and create_student is off") from None
            self._book.add_student(student)
        known = {"timestamp": timestamp} if timestamp else {}
        with warnings.catch_warnings():
            # SQLAlchemy's remark on the order in which nbgrader makes its rows.
            warnings.filterwarnings("ignore", "Object of type <Submitted")
            return self._book.update_or_create_submission(self._assignment, student, **known)

    def _set_marks(self, notebook: Any, result: Result, restored: Restored, changed: bool) -> None:
        notebook.late_submission_penalty = None
        in_doubt = {cell for cell, name in self.tests.items() if _in_doubt(result, name)}
        for grade in notebook.grades:
            if grade.cell_id in self.tests:
                grade.auto_score = result.exercises[self.tests[grade.cell_id]].score
            elif grade.cell_id in self._written:
                is_blank = self._written[grade.cell_id] in restored.unanswered
                grade.auto_score = 0 if is_blank else None
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None or grade.cell_id in in_doubt
            elif changed:
                # As in nbgrader: a manual mark stands, but it was given to other work.
                grade.needs_manual_grade = True
        for comment in notebook.comments:
            is_blank = self._solutions.get(comment.cell_id) in restored.unanswered
            comment.auto_comment = "No response." if is_blank else None

    def _penalise(self, student: str) -> None:
        about = {
            "notebook": self._course.manifest.name,
            "assignment": self._assignment,
            "student": student,
        }
        resources = {"nbgrader": about | {"db_url": self._coursedir.db_url}}
        AssignLatePenalties(parent=self._stock).preprocess(nbformat.v4.new_notebook(), resources)

    def _copy(self, handin: Handin, folder: Path) -> None:
        """`release_feedback` needs the timestamp and the secret that came with the work."""
        if folder.exists():
            rmtree(str(folder))
        for file in handin.files:
            # It would also take any page for feedback, and any notebook for one of the course's.
            skipped = is_notebook(file) or file.path.suffix == ".html" or file.escapes
            if file.on_disk and not skipped:
                (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file.on_disk, folder / file.path)
