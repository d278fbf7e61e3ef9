"""Exercise files as pytest collectors, and exercises as their items."""

import contextlib
import linecache
import sys
import traceback
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec
import pytest

from featurekit.courses import Course
from featurekit.engine.exercise import Exercise
from featurekit.engine.results import ExerciseResult, GraderFault, Result
from featurekit.grading.marking import mark_work, with_repair_here
from featurekit.grading.solved_files import Reads, SolvedFiles
from featurekit.reports.terminal import SAME_FOR_A_FILE, failure_text
from featurekit.submissions.files import disk_file
from featurekit.submissions.finding import find_work, find_work_at
from featurekit.submissions.names import PACKAGE, exercise_file_of
from featurekit.submissions.workspace import paths_of_this_machine
from featurekit.text import Lang, say
from featurekit.workers.guard import Guard
from featurekit.workers.limits import Limits
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent

_FOLDERS = pytest.StashKey[dict[Path, "_Folder"]]()
_GUARD = pytest.StashKey[Guard]()
_reads = cache(Reads)


class _Folder:
    """One submission: `exercises/`, or else the files that lie side by side. It runs in place."""

    def __init__(self, course: Course, path: Path, config: pytest.Config) -> None:
        self.course = course
        interactive = config.getoption("capture") == "no" or config.getoption("trace")
        if _GUARD not in config.stash:
            config.stash[_GUARD] = Guard(Limits(config.getoption("time_limit")), interactive)
            config.add_cleanup(config.stash[_GUARD].close)
        here = config.invocation_params.dir
        shown = path.relative_to(here) if path.is_relative_to(here) else path
        if path.resolve().name == PACKAGE:
            self.submission, root = find_work_at(shown, course.layout), path.resolve().parent
        else:
            files = [disk_file(x, x.name) for x in sorted(path.iterdir()) if x.is_file()]
            visible = [file for file in files if file.path.suffix != ".zip"]
            self.submission, root = find_work(visible, course.layout, shown.as_posix()), path
        self.loader = Loader(self.submission, config.stash[_GUARD], root)
        self.student = LocalStudent(self.loader, config.stash[_GUARD])
        self.notes = [*self.submission.notes, *paths_of_this_machine(self.submission, root)]
        self.listed = False
        self.collected_from: dict[str, Path] = {}
        self.solved: SolvedFiles | None = None
        # Whoever asks for the terminal wants to see their code run.
        if hasattr(config, "cache") and not interactive:
            with contextlib.suppress(OSError):
                store, limits = config.cache.mkdir("featurekit"), config.stash[_GUARD].limits
                self.solved = SolvedFiles(store, course, self.submission, limits, _reads())


class ExerciseFile(pytest.File):
    def __init__(self, *, file: str, folder: _Folder, lang: Lang, **node: Any) -> None:
        super().__init__(**node)
        self.file, self.folder, self.lang = file, folder, lang
        self.marks: dict[str, ExerciseResult] = {}

    @cached_property
    def remembered(self) -> Result | None:
        return self.folder.solved.recall(self.file) if self.folder.solved else None

    def mark(self, exercise: Exercise) -> ExerciseResult:
        if self.remembered:
            return self.remembered.exercises[exercise.name]
        folder = self.folder
        with _reads().listening():
            result = mark_work(folder.course, exercise, folder.student, folder.submission)
        result = with_repair_here(folder.course, result, folder.submission)
        self.marks[exercise.name] = result
        # An exercise may pass only because the one before it was not called.
        if folder.solved and tuple(self.marks) == folder.course.layout[self.file]:
            whole = Result("", self.marks, notes=folder.loader.notes)
            folder.solved.remember(self.file, whole, self.lang)
        return result

    def collect(self) -> Iterator[pytest.Item]:
        # Two versions of a file are one set of exercises.
        if self.folder.collected_from.setdefault(self.file, self.path) == self.path:
            for exercise in self.folder.course.exercises_in(self.file):
                yield ExerciseItem.from_parent(self, name=exercise.name, exercise=exercise)


class ExerciseItem(pytest.Item):
    parent: ExerciseFile

    def __init__(self, *, exercise: Exercise, **node: Any) -> None:
        super().__init__(**node)
        self.exercise = exercise
        self.result: ExerciseResult | None = None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def runtest(self) -> None:
        try:
            self.result = self.parent.mark(self.exercise)
        except GraderFault:
            apology = say("summary.grader-fault", self.parent.lang)
            pytest.exit(f"{apology}\n{traceback.format_exc()}", pytest.ExitCode.INTERNAL_ERROR)
        self.user_properties += [("score", self.result.score), ("max_score", self.result.max_score)]
        if self.config.getoption("usepdb") and self.result.status in ("wrong", "crashed"):
            self._fail_again(self.result)

    def _fail_again(self, result: ExerciseResult) -> None:
        """Gives `--pdb` the student's own frame, or else the failing input and its `result`."""
        *setup, call = (result.findings[0].evidence.snippet or "None").split("\n")
        code = "\n".join([*setup, f"result = {call}", "raise AssertionError('wrong result')\n"])
        filename = f"<{self.name}: the failing input>"
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        try:
            with self.parent.folder.loader.active():
                module = sys.modules.get(f"{PACKAGE}.{self.exercise.file}")
                exec(compile(code, filename, "exec"), dict(vars(module)) if module else {})
        except Exception as error:
            # The debugger opens in the last frame, which should not be one of pandas's.
            step, last_own = error.__traceback__, None
            while step:
                if self.parent.folder.loader.locate(step.tb_frame.f_code.co_filename, 1):
                    last_own = step
                step = step.tb_next
            if last_own:
                last_own.tb_next = None
            raise

    def fill_in(self, report: pytest.TestReport) -> None:
        if (result := self.result) is None:
            return
        if result.status != "passed":
            report.outcome, report.longrepr = "failed", failure_text(result, self.parent.lang)
        folder, remembered = self.parent.folder, self.parent.remembered
        notes = [*folder.notes, *folder.loader.notes]
        # Plain data, since pytest-xdist sends reports between processes.
        report.featurekit = {  # type: ignore[attr-defined]
            "result": msgspec.to_builtins(replace(result, findings=[])),
            "position": list(folder.course.exercises).index(result.name),
            "assigned": len(folder.course.exercises),
            "category": self._quiet_category(result),
            "remembered": bool(remembered),
            "notes": [vars(x) for x in [*notes, *(remembered.notes if remembered else [])]],
        }

    def _quiet_category(self, result: ExerciseResult) -> str:
        """For a failure whose text would be no news."""
        ids = [finding.id for finding in result.findings]
        if ids in SAME_FOR_A_FILE:
            first = next(x for x in self.parent.marks.values() if x.place == result.place)
            return "" if first is result else "blocked"
        return "todo" if ids in (["todo"], ["file-missing"]) else ""


def exercise_collectors(
    course: Course, path: Path, parent: pytest.Collector, lang: Lang
) -> list[pytest.Collector]:
    file = exercise_file_of(PurePosixPath(path.name), course.files)
    if file is None or path.name.startswith("."):
        return []
    # `featurekit check` passes over a copy that lies elsewhere in the handout, and so does this.
    above = path.parents[1:] if path.parent.name != PACKAGE else ()
    if not parent.session.isinitpath(path) and any(
        (x / PACKAGE / f"{file}.py").is_file() and parent.session.isinitpath(x / PACKAGE)
        for x in above
    ):
        return []
    folders = parent.config.stash.setdefault(_FOLDERS, {})
    if path.parent not in folders:
        folders[path.parent] = _Folder(course, path.parent, parent.config)
    folder = folders[path.parent]
    paths = {file: path}
    if not folder.listed and not any(map(parent.session.isinitpath, path.parent.iterdir())):
        folder.listed = True
        # A renamed or deleted file must not drop out of the folder's run, and leave it green.
        present = {
            exercise_file_of(PurePosixPath(x.name), course.files) for x in path.parent.iterdir()
        }
        paths |= {x: path.with_name(f"{x}.py") for x in course.files if x not in present}
    return [
        ExerciseFile.from_parent(parent, path=each, file=name, folder=folder, lang=lang)
        for name, each in paths.items()
    ]
