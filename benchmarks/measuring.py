"""What the benchmarks share: the made-up answers, and the cost of a whole command."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))
# Without cached bytecode, imports take three times as long as they do for users.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def use_one_thread() -> None:
    """For benchmarks that mark in processes of their own; call before importing NumPy."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    """Of the process and of every descendant that was waited for."""
    megabytes: float
    """The peak of the whole process tree, with shared pages counted once."""
    exit_code: int


def _tree_megabytes(root: psutil.Process) -> float:
    try:
        return sum(x.memory_full_info().pss for x in [root, *root.children(recursive=True)]) / 2**20
    except psutil.Error:
        return 0.0


def measure(
    *arguments: object, cwd: Path = ROOT, memory_every: float | None = None, **variables: str
) -> Cost:
    """Runs `python ARGUMENTS`. Linux only, as it reads proportional set sizes."""
    before, started, peak = os.times(), time.perf_counter(), 0.0
    command = [sys.executable, *map(str, arguments)]
    process = psutil.Popen(
        command,
        cwd=cwd,
        env=os.environ | variables,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while True:
        try:
            code = process.wait(memory_every)
            break
        except psutil.TimeoutExpired:
            peak = max(peak, _tree_megabytes(process))
    wall, after = time.perf_counter() - started, os.times()
    cpu = (
        after.children_user + after.children_system - before.children_user - before.children_system
    )
    return Cost(wall, cpu, peak, int(code))
