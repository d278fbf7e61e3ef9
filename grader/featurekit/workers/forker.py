"""The warm parent on Linux: loads the libraries once, then forks a worker whenever asked.

It is a fresh interpreter, never a copy of the judge: a fork inherits all that its parent held.
"""

import contextlib
import gc
import importlib
import json
import multiprocessing
import os
import signal
import socket
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

from featurekit.submissions.workspace import remove_tree
from featurekit.workers import wire, worker
from featurekit.workers.limits import ALLOCATIONS_BETWEEN_COLLECTIONS
from featurekit.workers.sandbox import Sandbox
from featurekit.workers.semaphores import use_unnamed_semaphores


def _warm_up() -> None:
    """pandas imports and builds much on first use, which every worker would otherwise repeat."""
    dates = pd.to_datetime(["2024-01-01", "2024-01-02"])
    table = pd.DataFrame({"key": ["a", "b"], "n": [1, 2], "x": [0.5, np.nan], "at": dates})
    for _ in range(8):
        sums = table.groupby(["key", "n"]).agg(x=("x", "sum")).reset_index()
        table.merge(sums, on="key").set_index("key").join(table.set_index("key"), rsuffix="2")
        pd.concat([table["key"].map(table.groupby("key")["x"].max()).fillna(0)] * 2)
        repr(
            table.assign(
                y=(table["at"] - dates[0]).dt.days, z=table.groupby("n")["x"].transform("max")
            )
        )
    np.median(np.random.default_rng(0).random(3))


def _warm_up_sklearn() -> None:
    """Its first call looks for thread pools and imports the readers of data frames."""
    from sklearn.feature_selection import mutual_info_classif
    from sklearn.metrics import roc_auc_score

    table = pd.DataFrame({"x": np.arange(8.0), "label": [0, 1] * 4})
    mutual_info_classif(table[["x"]], table["label"], random_state=0)
    roc_auc_score(table["label"], table["x"])


def _become_worker(channel: int, scratch: Path, sandbox: Sandbox) -> None:
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    worker.silence_standard_streams()
    os.closerange(3, channel)
    os.closerange(channel + 1, 2**20)
    # When memory runs out, the kernel should end a worker and not the marking of the class.
    with contextlib.suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")
    with open(channel, "rb") as requests, open(os.dup(channel), "wb") as replies:
        try:
            protections = sandbox.enter(scratch)
        except OSError:
            wire.send(replies, json.dumps({"fault": traceback.format_exc()}).encode())
            return
        worker.serve(requests, replies, scratch, protections)


def _end(pid: int) -> int:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main(control: socket.socket, root: Path, hidden: list[Path], packages: list[Path]) -> None:
    warnings.simplefilter("ignore")
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    _warm_up()
    use_unnamed_semaphores()
    if multiprocessing.get_all_start_methods()[0] != "fork":
        # Python 3.14's default needs a socket.
        multiprocessing.set_start_method("fork")
    sandbox, pid = Sandbox(hidden, packages), 0
    warmed: set[str] = set()
    try:
        while True:
            message, channels, _, _ = socket.recv_fds(control, 65536, 1)
            if not message:
                return
            if not channels:
                status, pid = _end(pid), 0
                control.send(str(status).encode())
                continue
            scratch, libraries = json.loads(message)
            for name in (x for x in libraries if x not in warmed):
                warmed.add(name)
                with contextlib.suppress(ImportError):
                    importlib.import_module(name)
                    if name == "sklearn.feature_selection":
                        _warm_up_sklearn()
            # Frozen objects are never scanned, so their pages stay shared with the parent.
            gc.freeze()
            if not (pid := os.fork()):
                try:
                    _become_worker(channels[0], Path(scratch), sandbox)
                finally:
                    os._exit(0)
            os.close(channels[0])
            control.send(str(pid).encode())
    except ConnectionError:
        return
    finally:
        # The judge may have been killed; nothing of its run may outlive it.
        if pid:
            _end(pid)
        remove_tree(root)


if __name__ == "__main__":
    paths = ([*map(Path, each)] for each in json.loads(sys.argv[2]))
    main(socket.socket(fileno=int(sys.argv[1])), Path.cwd(), *paths)
    os._exit(0)
