"""A worker: holds one student's code and answers calls. It knows no definition and no mark.

Run as a module, it is the spawned worker for systems that have no safe fork.
"""

import os
import pickle
import re
import sys
import tempfile
import threading
import traceback
from pathlib import Path
from typing import IO, Any

import psutil

from featurekit.settings import DEFAULT_PACKAGE
from featurekit.workers import wire
from featurekit.workers.children import has_children
from featurekit.workers.guard import Guard
from featurekit.workers.limits import LIBRARY_HEADROOM_MB
from featurekit.workers.loading import Loader
from featurekit.workers.local import LocalStudent
from featurekit.workers.program import GraderOffLimits

_COURSE = re.compile(r"featurekit\.course(_|\b)")
_HIDDEN = ("solutions", DEFAULT_PACKAGE)
MAX_FILE = 200 * 2**20


class _NoDefinitions:
    """An import hook, for where the sandbox is not there to hide them."""

    def find_spec(self, name: str, *_: Any) -> None:
        if _COURSE.match(name) or name.partition(".")[0] in _HIDDEN:
            raise GraderOffLimits(name)


def _cap_resources(memory_mb: int) -> None:
    if sys.platform != "linux":
        return
    import resource

    held = psutil.Process().memory_info().data
    caps = {
        resource.RLIMIT_DATA: held + (memory_mb + LIBRARY_HEADROOM_MB) * 2**20,
        resource.RLIMIT_FSIZE: MAX_FILE,
        resource.RLIMIT_CORE: 0,
    }
    for kind, cap in caps.items():
        ceiling = resource.getrlimit(kind)[1]
        cap = cap if ceiling == resource.RLIM_INFINITY else min(cap, ceiling)
        resource.setrlimit(kind, (cap, cap))


def serve(requests: IO[bytes], replies: IO[bytes], scratch: Path, protections: list[str]) -> None:
    def reply(**message: Any) -> None:
        wire.send(replies, wire.encode(message).encode())

    os.chdir(scratch)
    os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch)))
    tempfile.tempdir = str(scratch)
    sys.meta_path.insert(0, _NoDefinitions())
    try:
        submission, folder, limits, skip = pickle.loads(wire.receive(requests))
        _cap_resources(limits.memory_mb)
        guard = Guard(limits, alone=True)
        loader = Loader(submission, guard, folder, skip, lambda place: reply(at=place))
        student, process = LocalStudent(loader, guard), psutil.Process()
        clean_rss, clean_threads = process.memory_info().rss, threading.active_count()
        reply(protections=protections)
        while True:
            callee, calls = pickle.loads(wire.receive(requests))
            if calls is not None:
                for outcome in student.answer(callee, calls):
                    reply(outcome=outcome)
                continue
            # What one exercise left running, or in memory, must not be charged to the next.
            hoarded = process.memory_info().rss - clean_rss > limits.memory_mb * 2**20 / 4
            needs_restart = hoarded or threading.active_count() > clean_threads or has_children()
            reply(lookup=student.find(callee), notes=loader.notes, needs_restart=needs_restart)
    except (EOFError, OSError, MemoryError):
        return
    except Exception:
        reply(fault=traceback.format_exc())


def silence_standard_streams() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in range(3):
        os.dup2(nowhere, descriptor)
    os.close(nowhere)


if __name__ == "__main__":
    with open(os.dup(0), "rb") as incoming, open(os.dup(1), "wb") as outgoing:
        silence_standard_streams()
        serve(incoming, outgoing, Path.cwd(), [])
    os._exit(0)
