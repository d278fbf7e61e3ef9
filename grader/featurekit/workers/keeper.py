"""Outlives a judge that spawns its workers, to end the one at work and remove its files.

A worker cannot do that itself: in a loop in C, none of its threads gets a turn.
"""

import contextlib
import os
import signal
import sys
from pathlib import Path

import psutil

from featurekit.submissions.workspace import remove_tree


def kill_tree(pid: int) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)
        return
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in [*process.children(recursive=True), process]:
            with contextlib.suppress(psutil.Error):
                each.kill()
                each.wait(5)


if __name__ == "__main__":
    # The judge writes each worker's id, then 0 once it has ended it.
    if last := [0, *map(int, sys.stdin)][-1]:
        kill_tree(last)
    remove_tree(Path(sys.argv[1]))
