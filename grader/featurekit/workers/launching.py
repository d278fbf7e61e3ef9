"""Start and end workers: forked from a warm parent on Linux, spawned everywhere else."""

import contextlib
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import IO, Any, Self

from featurekit.courses import Course, package_folder
from featurekit.engine.results import GraderFault
from featurekit.settings import DEFAULT_PACKAGE
from featurekit.submissions.workspace import remove_tree
from featurekit.text import Lang, say
from featurekit.workers.keeper import kill_tree

PROTECTIONS = ("files", "network", "signals")
_KEPT_VARIABLES = (
    "PATH",
    "HOME",
    "SYSTEMROOT",
    "WINDIR",
    "USERPROFILE",
    "APPDATA",
    "LD_LIBRARY_PATH",
    "PYTHONHOME",
)
_KEPT_TUNING = (
    "PYTHONPYCACHEPREFIX",
    "PYTHONDONTWRITEBYTECODE",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
)
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
SAME_EVERYWHERE = {"MPLBACKEND": "Agg", "JOBLIB_MULTIPROCESSING": "0"}
"""No window opens, and joblib needs no process that could import the student's functions."""

# A fixed list: the warm parent is not confined, so no student may choose what it imports.
_SKLEARN = (
    *("base", "feature_selection", "metrics", "model_selection", "preprocessing"),
    *("linear_model", "pipeline", "compose"),
)
_WORTH_WARMING = {
    **{f"sklearn.{part}": rf"sklearn(\.| import .*){part}" for part in _SKLEARN},
    "sklearn.base": "sklearn",
    "scipy.stats": r"scipy|\.corr",
    "matplotlib.pyplot": r"matplotlib|\.plot\b|\.hist\(",
    "seaborn": "seaborn",
    "statistics": "statistics",
}


def protections_off(protections: Collection[str], lang: Lang) -> str:
    off = [say(f"protection.{name}", lang) for name in PROTECTIONS if name not in protections]
    return say("protection.off", lang, off="; ".join(off)) if off else ""


def libraries_in(code: str) -> list[str]:
    return [name for name, pattern in _WORTH_WARMING.items() if re.search(pattern, code)]


def _environment(packages: Sequence[Path]) -> dict[str, str]:
    """Nothing of the instructor's but what Python needs in order to start."""
    kept = {
        name: os.environ[name] for name in (*_KEPT_VARIABLES, *_KEPT_TUNING) if name in os.environ
    }
    folders = filter(None, [package_folder("featurekit"), *packages, package_folder("pandas")])
    homes = dict.fromkeys(str(folder.parent) for folder in folders)
    return (
        kept
        | ONE_THREAD
        | SAME_EVERYWHERE
        | {
            "PYTHONPATH": os.pathsep.join(
                x for x in homes if "site-packages" not in x or "PYTHONPATH" in os.environ
            ),
            "PYTHONHASHSEED": "0",
            "PYTHONBREAKPOINT": "0",
            "PYTHONUTF8": "1",
            "USER": "student",
            # Arrow's own allocator reserves a gigabyte, which would count against the memory cap.
            "ARROW_DEFAULT_MEMORY_POOL": "system",
        }
    )


@dataclass(frozen=True)
class Worker:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path
    wait: Callable[[], int]

    def kill(self) -> None:
        kill_tree(self.pid)

    def end(self) -> int:
        """Returns its exit code, which names a cause of death and is never a mark."""
        self.kill()
        status = self.wait()
        for stream in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                stream.close()
        remove_tree(self.scratch)
        return status


def _python(
    module: str, folder: Path, variables: Mapping[str, str], *arguments: str, **options: Any
) -> "subprocess.Popen[bytes]":
    executable, environment = sys.executable, dict(variables)
    if sys.platform == "win32":
        # A venv's python.exe only starts the real one, which is the process to watch.
        environment["__PYVENV_LAUNCHER__"], executable = executable, sys._base_executable
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    command = [executable, "-P", "-m", f"featurekit.workers.{module}", *arguments]
    return subprocess.Popen(command, cwd=folder, env=environment, start_new_session=True, **options)


def _font_cache(libraries: Sequence[str]) -> dict[str, str]:
    """A worker's home is new, so matplotlib would list the machine's fonts all over again."""
    if not {"matplotlib.pyplot", "seaborn"} & set(libraries):
        return {}
    import matplotlib

    return {"MPLCONFIGDIR": matplotlib.get_cachedir()}


class Launcher:
    """Gives one worker at a time. `hidden` paths stay unreadable even inside a library folder.

    Its helper, the warm parent or the keeper, clears up if this process is killed.
    """

    def __init__(self, course: Course, hidden: Sequence[Path] = ()) -> None:
        self._environment, self._unanswered = _environment(course.packages), 0
        self._root = Path(tempfile.mkdtemp(prefix="featurekit-"))
        self.forks = sys.platform == "linux" and os.environ.get("FEATUREKIT_WORKERS") != "spawn"
        if not self.forks:
            self._helper = _python(
                "keeper",
                self._root.parent,
                self._environment,
                str(self._root),
                stdin=PIPE,
                stdout=DEVNULL,
                bufsize=0,
            )
            return
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            courses = filter(None, [course.folder, package_folder(DEFAULT_PACKAGE)])
            paths = [
                [str(x.resolve()) for x in each] for each in ([*courses, *hidden], course.packages)
            ]
            arguments = [str(theirs.fileno()), json.dumps(paths)]
            streams: dict[str, Any] = {"stdin": DEVNULL, "stdout": DEVNULL}
            self._helper = _python(
                "forker",
                self._root,
                self._environment,
                *arguments,
                pass_fds=[theirs.fileno()],
                **streams,
            )

    def _tell_keeper(self, pid: int) -> None:
        assert self._helper.stdin
        self._helper.stdin.write(b"%d\n" % pid)

    def _spawn(self, scratch: Path, libraries: Sequence[str]) -> Worker:
        fonts = _font_cache(libraries)
        process = _python("worker", scratch, self._environment | fonts, stdin=PIPE, stdout=PIPE)
        self._tell_keeper(process.pid)

        def wait() -> int:
            self._tell_keeper(0)
            return process.wait()

        assert process.stdin and process.stdout
        return Worker(process.pid, process.stdin, process.stdout, scratch, wait)

    def launch(self, libraries: Sequence[str]) -> Worker:
        scratch = Path(tempfile.mkdtemp(dir=self._root))
        if not self.forks:
            return self._spawn(scratch, libraries)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = self._ask(json.dumps([str(scratch), libraries]).encode(), [theirs.fileno()])
            streams = ours.makefile("wb"), ours.makefile("rb")
        return Worker(pid, *streams, scratch, lambda: self._ask(b"end", []))

    def _ask(self, message: bytes, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._control, [message], descriptors)
            # An earlier question may have been interrupted before its answer came.
            self._unanswered += 1
            while self._unanswered:
                answer, self._unanswered = self._control.recv(64), self._unanswered - 1
            return int(answer)
        except (OSError, ValueError) as error:
            raise GraderFault("the process that starts workers has stopped") from error

    def close(self) -> None:
        if self.forks:
            self._control.close()
            self._helper.kill()
        self._helper.communicate()
        remove_tree(self._root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
