"""Marking inside a notebook's kernel.

While a student works, the functions are the kernel's own. When nbgrader runs the notebook, they are
loaded from its file as `featurekit grade` loads them, so that later cells count in both.
"""

import os
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import joblib

from featurekit.courses import Course, whole_course_for
from featurekit.grading.marking import mark_work
from featurekit.platforms.nbgrader import notebook_file
from featurekit.platforms.nbgrader.hush import hushed
from featurekit.platforms.nbgrader.namespace import Namespace
from featurekit.platforms.nbgrader.verdict import verdict_data, verdict_text
from featurekit.settings import Assignment
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.names import PACKAGE
from featurekit.submissions.notebooks import read_cells
from featurekit.submissions.submission import Submission
from featurekit.text import Lang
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


@cache
def _sources_in(notebook: Path) -> frozenset[str]:
    try:
        return frozenset(x.source.strip() for x in read_cells(notebook.read_text("utf-8-sig")))
    except (OSError, ValueError):
        return frozenset()


class Kernel:
    def __init__(self) -> None:
        self.busy = False
        self._names = vars(sys.modules["__main__"])
        ipython = sys.modules.get("IPython")
        self._shell: Any = ipython and ipython.get_ipython()
        self._step = os.environ.get("NBGRADER_EXECUTION") if self._shell else None
        self._live = Namespace(self._names, self._shell)
        self._saved: dict[Path, tuple[Code, Submission]] = {}

    @cached_property
    def course(self) -> Course:
        return whole_course_for(
            Path(self._shell.starting_dir if self._shell else "."), trusted=True
        )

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
        notebooks = Path(self._shell.starting_dir).glob("*.ipynb")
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

    def check(self, name: str, lang: Lang, points: int | None = None) -> None:
        with self._marking():
            if name not in self.course.exercises:
                raise ValueError(
                    f"no exercise {name!r}; there are {', '.join(self.course.exercises)}"
                )
            course = self.course.assigned(Assignment(points=((name, points),) if points else ()))
            code, work = self._code()
            with self._guard.within_cell_timeout() if self._step else nullcontext():
                result = mark_work(
                    course, course.exercises[name], LocalStudent(code, self._guard), work
                )
        if not self._shell:
            print(verdict_text(result, lang))
            return
        # Not returned: a notebook can be set to show no values, and silence earns full marks.
        self._shell.displayhook(_Output(verdict_data(result, lang)))
        if self._step == "validate" and result.score < result.max_score:
            # Of a cell's output, `validate` repeats only this stream.
            print(verdict_text(result, lang), file=sys.stderr)

    def show(self, name: str, lang: Lang) -> None:
        # Pictures earn nothing, and would be most of the time that nbgrader spends on a student.
        if self._step or not self._shell:
            return
        with self._marking():
            from featurekit.pictures import draw_picture

            picture = draw_picture(self.course, name, LocalStudent(self._live, self._guard), lang)
        self._shell.display_pub.publish({"text/html": picture._repr_html_(), "text/plain": name})


@cache
def this_kernel() -> Kernel:
    return Kernel()
