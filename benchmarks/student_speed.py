"""`pytest exercises/` against the bare import of its libraries, and `check --watch`."""

import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import ROOT, measure

ROUNDS = 7
BASELINE = ("-c", "import pandas, sklearn.feature_selection, hypothesis, pytest")
PYTEST = ("-m", "pytest", "exercises")


def seconds_to_mark_again(home: Path, files: list[Path]) -> dict[str, float]:
    command = [sys.executable, "-m", "featurekit", "check", "--watch"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, text=True) as watcher:

        def wait_for_the_screen() -> None:
            assert watcher.stdout
            next(line for line in watcher.stdout if "Ctrl-C" in line)

        wait_for_the_screen()
        waits = {}
        for file in files:
            time.sleep(3)
            saved = time.perf_counter()
            shutil.copy(file, home / "exercises")
            wait_for_the_screen()
            waits[file.name] = time.perf_counter() - saved
        watcher.send_signal(signal.SIGINT)
    return waits


def main(scratch: Path) -> None:
    stubs, solved = scratch / "stubs", scratch / "solved"
    shutil.copytree(ROOT / "exercises", stubs / "exercises")
    shutil.copytree(ROOT / "solutions", solved / "exercises")
    files = sorted((ROOT / "solutions").glob("ex0[1-4]*.py"))
    edited = {f"{x.name} edited": x for x in sorted(solved.glob("exercises/ex0[1-4]*.py"))}
    runs = {
        "imports alone": (stubs, BASELINE),
        "stubs": (stubs, PYTEST),
        "solved, first run": (solved, (*PYTEST, "--cache-clear")),
        **dict.fromkeys(edited, (solved, PYTEST)),
    }
    walls: dict[str, list[float]] = {name: [] for name in runs}
    for _ in range(ROUNDS):
        for name, (home, arguments) in runs.items():
            if name in edited:
                edited[name].write_bytes(edited[name].read_bytes() + b"# An edit.\n")
            cost = measure(*arguments, cwd=home)
            assert cost.exit_code == (name == "stubs"), name
            walls[name].append(cost.wall)
    baseline = statistics.median(walls["imports alone"])
    for name, times in walls.items():
        wall = statistics.median(times)
        print(f"{name:28} {wall:5.2f} s  {wall / baseline:.2f}x")
    peak = measure(*PYTEST, "--cache-clear", cwd=solved, memory_every=0.1).megabytes
    print(f"full solution, peak memory: {peak:.0f} MB")
    for name, wait in seconds_to_mark_again(stubs, files).items():
        print(f"--watch, first save of {name}: {wait:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
