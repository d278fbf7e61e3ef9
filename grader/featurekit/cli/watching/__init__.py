"""`featurekit check --watch`: one exercise at a time.

The main thread marks. A second one follows the files and the keys and draws, so that slow code
never freezes the screen or leaves an old mark on it.
"""

import contextlib
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock

import watchfiles

from featurekit.cli.refusing import Refusal
from featurekit.cli.watching.course_files import stamps
from featurekit.cli.watching.keys import interrupt_main_thread, keyboard
from featurekit.cli.watching.progress import Progress, Task
from featurekit.cli.watching.screen import Screen
from featurekit.courses import Course
from featurekit.engine.exercise import Exercise
from featurekit.engine.results import ExerciseResult, Result
from featurekit.grading.repairs.search import needs_a_name
from featurekit.settings import BadSettings
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.submission import Submission
from featurekit.text import Lang, say

TICK_MS = 40
REREAD_SECONDS = 1
"""Some drives report no changes, and settings and data may lie outside the watched folder."""


class _SavedAgain(Exception):
    """The file that is being marked has changed."""


@dataclass
class Watch:
    path: Path
    progress: Progress
    screen: Screen
    current_task: Callable[[], Task | None]
    """None if the settings now name another course."""
    mark: Callable[..., Result]
    """`mark_submission`, lacking only the course, `work`, `files` and `supervise`."""
    write_reports: Callable[[Course, Lang, Submission, Result], None]
    discard_reports: Callable[[], None]
    _lock: Lock = field(default_factory=Lock)
    _stopped: Event = field(default_factory=Event)

    def __post_init__(self) -> None:
        self._course = self.progress.task.course.whole
        self._loaded = stamps(self._course)

    def run(self) -> None:
        """Until `q` or Ctrl-C."""
        with (
            contextlib.suppress(KeyboardInterrupt),
            keyboard(wanted=self.screen.redraws) as pressed,
            self.screen.shown(with_keys=pressed is not None),
            ThreadPoolExecutor(1) as pool,
        ):
            try:
                attending = pool.submit(self._attend, pressed or str)
                while not attending.done():
                    self._work()
                attending.result()
            finally:
                self._stopped.set()

    def _attend(self, pressed: Callable[[], str]) -> None:
        read_at, quitting = time.monotonic(), False
        for changes in watchfiles.watch(
            self.path if self.path.is_dir() else self.path.parent,
            recursive=self.path.is_dir(),
            ignore_permission_denied=True,
            step=TICK_MS,
            debounce=10 * TICK_MS,
            rust_timeout=TICK_MS,
            yield_on_timeout=True,
            stop_event=self._stopped,
        ):
            keys = pressed()
            if changes or "r" in keys or time.monotonic() - read_at > REREAD_SECONDS:
                self._read()
                read_at = time.monotonic()
            if "q" in keys and not quitting:
                quitting = True
                interrupt_main_thread()
            with self._lock:
                for key in keys:
                    self.progress.press(key)
                self.screen.draw()

    def _task_and_obstacle(self) -> tuple[Task, str]:
        last = self.progress.task
        try:
            # A course's code is imported once, so only a new process can follow it.
            if stamps(self._course) == self._loaded and (task := self.current_task()):
                return task, ""
        except (BadSettings, Refusal, OSError) as error:
            return last, f"{say('watch.bad-settings', last.lang)}\n{error}"
        return last, say("watch.course-changed", last.lang)

    def _read(self) -> None:
        task, obstacle = self._task_and_obstacle()
        try:
            work = find_work_at(self.path, task.course.layout)
        except FileNotFoundError:
            work = Submission()
        with self._lock:
            self.progress.take(work)
            self.progress.assign(task, obstacle)

    def _work(self) -> None:
        progress = self.progress
        with self._lock:
            task, work, saves = progress.task, progress.work, progress.saves
            file = None if progress.obstacle else progress.next_file()
            is_due, result = not progress.is_reported, progress.result()
        if file:
            self._mark_file(task.course, work, file, saves)
        elif is_due:
            if result:
                self.write_reports(task.course, task.lang, work, result)
            else:
                self.discard_reports()
            with self._lock:
                progress.reported = saves
        else:
            time.sleep(TICK_MS / 1000)

    def _mark_file(self, course: Course, work: Submission, file: str, saves: int) -> None:
        def record(exercise: Exercise, mark: Callable[[], ExerciseResult]) -> ExerciseResult:
            marked = mark()
            with self._lock:
                if self.progress.is_stale(file, saves):
                    raise _SavedAgain
                # Its name may yet be found, once the file is marked.
                if not needs_a_name(exercise, marked):
                    self.progress.record(marked)
            return marked

        with contextlib.suppress(_SavedAgain):
            result = self.mark(course, work=work, files=[file], supervise=record)
            with self._lock:
                if not self.progress.is_stale(file, saves):
                    self.progress.finish(file, work, result)
