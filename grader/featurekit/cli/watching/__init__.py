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

from featurekit.cli.watching.keys import interrupt_main_thread, keyboard
from featurekit.cli.watching.progress import Progress
from featurekit.cli.watching.screen import Screen
from featurekit.engine.exercise import Exercise
from featurekit.engine.results import ExerciseResult, Result
from featurekit.submissions.finding import find_work_at
from featurekit.submissions.submission import Submission

TICK_MS = 40
REREAD_SECONDS = 1
"""Some drives report no changes, and data may lie outside the watched folder."""


class _SavedAgain(Exception):
    """The file that is being marked has changed."""


@dataclass
class Watch:
    path: Path
    progress: Progress
    screen: Screen
    mark: Callable[..., Result]
    """`mark_submission`, lacking only `work`, `files` and `supervise`."""
    write_reports: Callable[[Submission, Result], None]
    _lock: Lock = field(default_factory=Lock)
    _stopped: Event = field(default_factory=Event)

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
            if changes or time.monotonic() - read_at > REREAD_SECONDS:
                self._read()
                read_at = time.monotonic()
            keys = pressed()
            if "q" in keys and not quitting:
                quitting = True
                interrupt_main_thread()
            with self._lock:
                for key in keys:
                    self.progress.press(key)
                self.screen.draw(self.progress)

    def _read(self) -> None:
        try:
            work = find_work_at(self.path, self.progress.course.layout)
        except FileNotFoundError:
            work = Submission()
        with self._lock:
            self.progress.take(work)

    def _work(self) -> None:
        progress = self.progress
        with self._lock:
            work, file, saves = progress.work, progress.next_file(), progress.saves
            result = None if file or progress.is_reported else progress.result()
        if file:
            self._mark_file(work, file, saves)
        elif result:
            self.write_reports(work, result)
            with self._lock:
                progress.reported = saves
        else:
            time.sleep(TICK_MS / 1000)

    def _mark_file(self, work: Submission, file: str, saves: int) -> None:
        def record(exercise: Exercise, mark: Callable[[], ExerciseResult]) -> ExerciseResult:
            marked = mark()
            with self._lock:
                if self.progress.changed_at[file] > saves:
                    raise _SavedAgain
                self.progress.record(marked)
            return marked

        with contextlib.suppress(_SavedAgain):
            result = self.mark(work, files=[file], supervise=record)
            with self._lock:
                if self.progress.changed_at[file] <= saves:
                    self.progress.finish(file, work, result)
