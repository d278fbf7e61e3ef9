"""The files that passed on a student's own machine, for as long as nothing they rest on changes.

Only `pytest` asks. Whatever gives a mark of record marks the work itself.
"""

import contextlib
import hashlib
import importlib.util
import os
import re
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import featurekit
from featurekit.courses import Course
from featurekit.engine.results import Result
from featurekit.grading.store import StoredResult
from featurekit.submissions.files import is_clutter
from featurekit.submissions.submission import Submission
from featurekit.text import Lang
from featurekit.workers.limits import Limits

_READS = frozenset(["open", "os.listdir", "os.scandir", "sqlite3.connect"])
_REACHES_OUT = frozenset(["socket.connect", "subprocess.Popen", "os.system", "os.fork", "os.spawn"])
# Python announces none of these.
_ASKS_THE_MACHINE = re.compile(
    r"environ|getenv|[.'\"](now|utcnow|today)\b|\btime\(\)|\b(exists|is_?file|is_?dir|stat)\("
)
# The store's fingerprint has the libraries' versions.
_NOT_DATA = tuple(
    os.path.join(folder, "")
    for folder in [*map(sysconfig.get_path, ["stdlib", "purelib"]), "/proc", "/sys", "/dev"]
)


def _code_of(work: Submission) -> str:
    scripts = (x.decode(errors="replace") for y, x in work.files.items() if y.suffix == ".py")
    return "\n".join([*scripts, *(source.text for source in work.modules.values())])


def _seen_from(file: str, work: Submission, course: Course) -> Submission:
    """The work, less the other exercise files that none of its code names."""
    own = work.modules[file]
    apart = {x: y for x, y in work.modules.items() if x in course.whole.files and y != own}
    while True:
        left_out = {source.stored for source in apart.values()}
        modules = {name: x for name, x in work.modules.items() if name not in apart}
        files = {path: x for path, x in work.files.items() if path not in left_out}
        code = _code_of(seen := replace(work, modules=modules, files=files))
        unnamed = {x: y for x, y in apart.items() if x not in code and y.stored.stem not in code}
        if unnamed == apart:
            return seen
        apart = unnamed


def _stamp(path: str) -> list[Any]:
    try:
        if os.path.isdir(path):
            return sorted(name for name in os.listdir(path) if not is_clutter(name))
        status = os.stat(path)
    except (OSError, ValueError):
        return []
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_size]


class Reads:
    """What this process has read beyond the libraries, and how each file stood at the time."""

    def __init__(self) -> None:
        self.stamps: dict[str, list[Any]] = {}
        self.reached_out = self._listening = False
        sys.addaudithook(self._notice)

    @contextlib.contextmanager
    def listening(self) -> Iterator[None]:
        self._listening = True
        try:
            yield
        finally:
            self._listening = False

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in _READS and self._listening and not isinstance(arguments[0], int):
            path = os.path.abspath(os.fsdecode(arguments[0] or "."))
            if "__pycache__" in path:
                with contextlib.suppress(ValueError):
                    path = importlib.util.source_from_cache(path.partition(".pyc")[0] + ".pyc")
            if path not in self.stamps and not (path + os.sep).startswith(_NOT_DATA):
                # Listing a folder comes back here.
                self.stamps[path] = []
                self.stamps[path] = _stamp(path)
        elif event in _REACHES_OUT and self._listening:
            self.reached_out = True


class SolvedFiles:
    def __init__(
        self, store: Path, course: Course, work: Submission, limits: Limits, reads: Reads
    ) -> None:
        self._store, self._course, self._work = store, course, work
        self._limits, self._reads = limits, reads

    def _stored(self, file: str, seen: Submission) -> StoredResult:
        name = hashlib.sha256(os.fsencode(self._work.modules[file].path)).hexdigest()[:16]
        path = self._store / f"{file}-{name}.json"
        return StoredResult.at(path, self._course, seen, 0, self._limits)

    def recall(self, file: str) -> Result | None:
        if file not in self._work.modules:
            return None
        stored = self._stored(file, _seen_from(file, self._work, self._course))
        read = stored.document().get("read", {})
        return stored.current() if all(_stamp(x) == y for x, y in read.items()) else None

    def _code_from_elsewhere(self) -> Iterator[str]:
        """Of the modules that were imported from outside the work, the kit and the course."""
        known = [Path(featurekit.__file__).parent, self._course.folder, *self._course.packages]
        for path in map(Path, list(self._reads.stamps)):
            if path.suffix == ".py" and not any(map(path.is_relative_to, known)):
                with contextlib.suppress(OSError):
                    yield path.read_text("utf-8", "replace")

    def remember(self, file: str, result: Result, lang: Lang) -> None:
        """A failure is always marked again, for its prints and its evidence."""
        if result.next_unsolved or self._reads.reached_out:
            return
        seen = _seen_from(file, self._work, self._course)
        if not any(map(_ASKS_THE_MACHINE.search, [_code_of(seen), *self._code_from_elsewhere()])):
            paths = tuple(source.path for source in seen.modules.values())
            own = [x for x in result.notes if x.params.get("place", "").startswith(paths)]
            stored = self._stored(file, seen)
            with contextlib.suppress(OSError):
                stored.keep(replace(result, notes=own), lang, read=self._reads.stamps)
