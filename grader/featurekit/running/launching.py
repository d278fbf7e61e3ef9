"""Start and end workers: forked from a warm parent on Linux, spawned everywhere else."""

import contextlib
import importlib.util
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Self

import psutil

from featurekit.checking.results import GraderFault

PROTECTIONS = ("files", "network", "signals")
_KEPT_VARIABLES = (
    "PATH",
    "HOME",
    "SYSTEMROOT",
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

# A fixed list: the warm parent is not confined, so no student may choose what it imports.
_SKLEARN = (
    *("base", "feature_selection", "metrics", "model_selection", "preprocessing"),
    *("linear_model", "pipeline", "compose"),
)
_WORTH_WARMING = {
    **{f"sklearn.{part}": rf"sklearn(\.| import .*){part}" for part in _SKLEARN},
    "sklearn.base": "OutOfFoldEncoder|sklearn",
    "scipy.stats": r"scipy|\.corr",
    "matplotlib.pyplot": r"matplotlib|\.plot\b|\.hist\(",
    "seaborn": "seaborn",
    "statistics": "statistics",
}


def libraries_in(code: str) -> list[str]:
    return [name for name, pattern in _WORTH_WARMING.items() if re.search(pattern, code)]


def _environment() -> dict[str, str]:
    """Nothing of the instructor's but what Python needs in order to start."""
    kept = {
        name: os.environ[name] for name in (*_KEPT_VARIABLES, *_KEPT_TUNING) if name in os.environ
    }
    specs = filter(None, map(importlib.util.find_spec, ["featurekit", "phoneboard", "pandas"]))
    homes = dict.fromkeys(str(Path(spec.origin or "").parent.parent) for spec in specs)
    return (
        kept
        | ONE_THREAD
        | {
            "PYTHONPATH": os.pathsep.join(
                x for x in homes if "site-packages" not in x or "PYTHONPATH" in os.environ
            ),
            "PYTHONHASHSEED": "0",
            "PYTHONBREAKPOINT": "0",
            "PYTHONUTF8": "1",
            "MPLBACKEND": "Agg",
            "JOBLIB_MULTIPROCESSING": "0",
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
        with contextlib.suppress(psutil.Error, ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                process = psutil.Process(self.pid)
                for each in [*process.children(recursive=True), process]:
                    each.kill()
            else:
                os.killpg(self.pid, signal.SIGKILL)

    def end(self) -> int:
        """Returns its exit code, which names a cause of death and is never a mark."""
        self.kill()
        status = self.wait()
        for stream in (self.requests, self.replies):
            with contextlib.suppress(OSError):
                stream.close()
        shutil.rmtree(self.scratch, ignore_errors=True)
        return status


class Launcher:
    """Gives one worker at a time. `hidden` paths stay unreadable even inside a library folder."""

    def __init__(self, hidden: Sequence[Path] = ()) -> None:
        self._root = Path(tempfile.mkdtemp(prefix="featurekit-"))
        self._forker: subprocess.Popen[bytes] | None = None
        if sys.platform == "linux" and os.environ.get("FEATUREKIT_WORKERS") != "spawn":
            self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
            with theirs:
                arguments = [str(theirs.fileno()), *(str(path.resolve()) for path in hidden)]
                self._forker = self._python("forker", self._root, arguments, [theirs.fileno()])

    def _python(
        self,
        module: str,
        folder: Path,
        arguments: Sequence[str] = (),
        descriptors: Sequence[int] = (),
    ) -> "subprocess.Popen[bytes]":
        pipe = subprocess.DEVNULL if descriptors else subprocess.PIPE
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"featurekit.running.{module}", *arguments],
            cwd=folder,
            env=_environment(),
            stdin=pipe,
            stdout=pipe,
            pass_fds=descriptors,
            start_new_session=True,
        )

    def launch(self, libraries: Sequence[str]) -> Worker:
        scratch = Path(tempfile.mkdtemp(dir=self._root))
        if self._forker is None:
            process = self._python("worker", scratch)
            assert process.stdin and process.stdout
            return Worker(process.pid, process.stdin, process.stdout, scratch, process.wait)
        ours, theirs = socket.socketpair()
        with ours, theirs:
            pid = self._ask(json.dumps([str(scratch), libraries]).encode(), [theirs.fileno()])
            streams = ours.makefile("wb"), ours.makefile("rb")
        return Worker(pid, *streams, scratch, lambda: self._ask(b"end", []))

    def _ask(self, message: bytes, descriptors: list[int]) -> int:
        try:
            socket.send_fds(self._control, [message], descriptors)
            return int(self._control.recv(64))
        except (OSError, ValueError) as error:
            raise GraderFault("the process that starts workers has stopped") from error

    def close(self) -> None:
        if self._forker:
            self._control.close()
            self._forker.kill()
            self._forker.wait()
        shutil.rmtree(self._root, ignore_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
