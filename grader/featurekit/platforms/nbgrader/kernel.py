"""Marking inside a notebook's kernel.

While a student works, the functions are the kernel's own. When nbgrader runs the notebook, they are
loaded from its file as `featurekit grade` loads them, so that later cells count in both.
"""

import os
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import joblib

from featurekit.courses import Course, language_for, whole_course_for
from featurekit.engine.results import ExerciseResult, Note, Result, Status
from featurekit.grading.marking import mark_work, with_repair_here
from featurekit.grading.repairs.search import needs_a_name
from featurekit.platforms.cell_error import CellError
from featurekit.platforms.nbgrader import notebook_file
from featurekit.platforms.nbgrader.hush import hushed
from featurekit.platforms.nbgrader.namespace import Namespace
from featurekit.platforms.nbgrader.stopped_cells import StoppedCells
from featurekit.platforms.nbgrader.verdict import (
    hints_up_to,
    is_stopped,
    message_data,
    total_lines,
    verdict_data,
    verdict_text,
)
from featurekit.settings import Assignment, BadSettings, near_names, settings_for
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.names import PACKAGE
from featurekit.submissions.notebooks import NotebookCell, read_cells
from featurekit.submissions.submission import Submission
from featurekit.text import Lang, say
from featurekit.workers.guard import Guard, Locate, Run
from featurekit.workers.limits import Limits
from featurekit.workers.loading import Loader
from featurekit.workers.local import Code, LocalStudent


class _CellGuard(Guard):
    """Takes the interrupt at nbgrader's cell timeout for a time limit of its own.

    A cell that goes on for 4 s more, as a loop with a bare `except:` would, costs every mark.
    """

    _allowed: int | None = None

    @contextmanager
    def within_cell_timeout(self) -> Iterator[None]:
        started = time.monotonic()

        def stop(*_: object) -> None:
            self._allowed = round(time.monotonic() - started)
            self._expire("timeout")

        handler = signal.signal(signal.SIGINT, stop)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, handler)
            self._allowed = None

    def run(self, work: Callable[[], Any], locate: Locate, *limits: Any, **more: Any) -> Run:
        run = super().run(work, locate, *limits, **more) if self._allowed is None else Run()
        if self._allowed is None:
            return run
        places = run.failure.traceback if run.failure else []
        failure = replace(self.limits.exceeded("timeout", self._allowed), traceback=places)
        return replace(run, value=None, failure=failure)


@dataclass(frozen=True)
class _Output:
    data: dict[str, str]

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return self.data


def _cells_in(notebook: Path) -> list[NotebookCell]:
    try:
        return read_cells(notebook.read_text("utf-8-sig"))
    except (OSError, ValueError):
        return []


@cache
def _sources_in(notebook: Path) -> frozenset[str]:
    return frozenset(cell.source.strip() for cell in _cells_in(notebook))


def _telling_line(source: str) -> str:
    lines = (x.strip() for x in source.split("\n") if not x.startswith("import featurekit"))
    return next(filter(None, lines), "").replace("`", "")[:60]


def _one_of(known: Collection[str], given: object, kind: str, lang: Lang) -> str:
    """A function stands for its name: quotes are easily forgotten."""
    if (name := str(getattr(given, "__name__", given))) in known:
        return name
    names = near_names(name, known)
    offer = names and say("notebook.try", lang, names=names)
    raise CellError(f"{say(f'notebook.no-{kind}', lang, name=repr(name))} {offer}".strip())


class Kernel:
    def __init__(self) -> None:
        self.busy = False
        self._names = vars(sys.modules["__main__"])
        ipython = sys.modules.get("IPython")
        self._shell: Any = ipython and ipython.get_ipython()
        self._step = os.environ.get("NBGRADER_EXECUTION") if self._shell else None
        # Under nbgrader each cell runs once: an earlier definition is still in the notebook.
        stopped = StoppedCells(self._shell) if self._shell and not self._step else None
        self._live = Namespace(self._names, self._shell, stopped)
        self._saved: dict[Path, tuple[Code, Submission]] = {}
        self._folder = self._home = Path(self._shell.starting_dir if self._shell else ".")
        self._chosen: Path | None = None
        self._lang: str | None = None
        self._checked: dict[str, tuple[object, Status]] = {}
        self._hints_shown = Counter[str]()

    def use(self, home: Path, course: Path) -> None:
        """For a notebook that brings its own settings and course, whatever lies around it."""
        self._home, self._chosen = home, course

    @cached_property
    def course(self) -> Course:
        return whole_course_for(self._home, self._chosen, trusted=True)

    def language(self, code: str | None) -> Lang:
        """By default that of the last check, since a notebook may come without its settings."""
        try:
            return language_for(self.course, self._home, code or self._lang)
        except BadSettings as error:
            raise CellError(str(error)) from error

    @cached_property
    def _guard(self) -> _CellGuard:
        return _CellGuard(Limits())

    @contextmanager
    def _marking(self) -> Iterator[None]:
        self.busy = True
        try:
            # As in a worker: joblib's processes could not import the saved notebook.
            with hushed(self._names, self._shell), joblib.parallel_config("sequential"):
                yield
        finally:
            self.busy = False

    def _running_file(self) -> Path | None:
        """A kernel is not told its notebook, but that file holds every cell that has run so far."""
        ran = {cell.strip() for cell in self._shell.history_manager.input_hist_raw} - {""}
        notebooks = self._folder.glob("*.ipynb")
        likeliest_first = sorted(
            notebooks, key=lambda path: (path.name != notebook_file(self.course), path)
        )
        return next((path for path in likeliest_first if ran <= _sources_in(path)), None)

    def _code(self) -> tuple[Code, Submission]:
        path = self._running_file() if self._step else None
        if path is None:
            return self._live, Submission()
        if path not in self._saved:
            # This stays if the load is interrupted, as it would be again in every test cell.
            self._saved[path] = self._live, Submission()
            work = find_work_at(Path(os.path.relpath(path)), self.course.layout)
            root = path.parents[1] if path.parent.name == PACKAGE else path.parent
            loader = Loader(work, self._guard, root)
            for exercise in self.course.exercises.values():
                loader.resolve(exercise.callee)
            self._saved[path] = loader, work
        return self._saved[path]

    def prepare(self) -> None:
        with self._marking():
            assert self.course.exercises
            self._code()

    def _copied_cells(self) -> list[Note]:
        """nbgrader's Validate stops at one before any cell runs, so this is the time to say it."""
        cells = [] if self._step else _cells_in(self._folder / notebook_file(self.course))
        counts = Counter(cell.names[0] for cell in cells if cell.names)
        originals = {x.names[0]: x for x in reversed(cells) if x.names and counts[x.names[0]] > 1}
        return [Note("cell-copied", {"cell": _telling_line(x.source)}) for x in originals.values()]

    def _mark(self, course: Course, name: str) -> ExerciseResult:
        code, work = self._code()
        with self._guard.within_cell_timeout() if self._step else nullcontext():
            return mark_work(course, course.exercises[name], LocalStudent(code, self._guard), work)

    def check(self, exercise: str, lang: Lang, points: int | None = None) -> None:
        with self._marking():
            name = _one_of(self.course.exercises, exercise, "exercise", lang)
            course = self.course.assigned(Assignment(points=((name, points),) if points else ()))
            result = self._mark(course, name)
            # Under nbgrader the search would count against the cell's timeout.
            if self._shell and not self._step and needs_a_name(course.exercises[name], result):
                work = self._live.work_on(course.exercises[name].callee, notebook_file(course))
                result = with_repair_here(course, result, work)
        # Kept in the order of their latest checks.
        self._checked.pop(name, None)
        self._checked[name], self._lang = (self._names.get(name), result.status), str(lang)
        result = replace(result, notes=[*result.notes, *self._copied_cells()])
        if not self._shell:
            print(verdict_text(result, lang))
            return
        # Not returned: a notebook can be set to show no values, and silence earns full marks.
        self._shell.displayhook(_Output(verdict_data(result, lang)))
        if self._step == "validate" and result.score < result.max_score:
            # Of a cell's output, `validate` repeats only this stream.
            print(verdict_text(result, lang), file=sys.stderr)

    def _display(self, lines: list[str]) -> None:
        data = message_data(lines)
        self._shell.display_pub.publish(data) if self._shell else print(data["text/plain"])

    def _assigned(self) -> Course:
        return self.course.assigned(settings_for(self._home).assignment)

    def total(self, lang: Lang) -> None:
        # nbgrader adds up the test cells itself.
        if self._step:
            return
        with self._marking():
            course = self._assigned()
            # Afresh: any cell since a check may have changed something that its function uses.
            marks = {name: self._mark(course, name) for name in course.exercises}
        notes = [
            Note("passed-before", {"name": name})
            for name, (function, status) in self._checked.items()
            if name in marks
            and status == "passed" != marks[name].status
            and function is self._names.get(name)
            and not is_stopped(marks[name])
        ]
        self._display(total_lines(Result("", marks, notes=notes + self._copied_cells()), lang))

    def _unsolved(self) -> str | None:
        """The last one to fail its check that still fails, or else the assignment's first."""
        failed = [name for name, (_, status) in self._checked.items() if status != "passed"]
        with self._marking():
            names = dict.fromkeys([*reversed(failed), *self._assigned().exercises])
            return next((x for x in names if self._mark(self.course, x).status != "passed"), None)

    def hint(self, exercise: str | None, level: int | None, lang: Lang) -> None:
        # Choosing one means marking, which earns nothing under nbgrader.
        if exercise is None and self._step:
            return
        if exercise is None and (exercise := self._unsolved()) is None:
            self._display([say("summary.all-passed", lang)])
            return
        name = _one_of(self.course.exercises, exercise, "exercise", lang)
        self._hints_shown[name] = self._hints_shown[name] + 1 if level is None else level
        self._display(hints_up_to(self._hints_shown[name], name, lang))

    def show(self, picture: str, lang: Lang) -> None:
        # Pictures earn nothing, and would be most of the time that nbgrader spends on a student.
        if self._step or not self._shell:
            return
        with self._marking():
            from featurekit.pictures import draw_picture

            name = _one_of(self.course.pictures, picture, "picture", lang)
            drawn = draw_picture(self.course, name, LocalStudent(self._live, self._guard), lang)
        self._shell.display_pub.publish({"text/html": drawn._repr_html_(), "text/plain": name})


@cache
def this_kernel() -> Kernel:
    return Kernel()
