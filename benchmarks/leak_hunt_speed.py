"""The solved leak hunt, whole and file by file. Exits with 1 if it is over its budget."""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from measuring import ROOT, measure

COURSE = ROOT / "courses" / "leak_hunt"
ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 3
WHOLE_SECONDS, FILE_SECONDS = 30, 8


def main(home: Path) -> bool:
    assert measure("-m", "featurekit", "handout", home, "--course", COURSE).exit_code == 0
    files = sorted((COURSE / "solutions").glob("ex*.py"))
    for file in files:
        shutil.copy(file, home / "exercises")
    runs = {
        "pytest exercises": WHOLE_SECONDS,
        "featurekit check --html page.html": WHOLE_SECONDS,
        **{f"pytest exercises/{x.name}": FILE_SECONDS for x in files},
    }
    within = True
    for command, budget in runs.items():
        costs = [measure("-m", *command.split(), cwd=home) for _ in range(ROUNDS)]
        assert not any(x.exit_code for x in costs), command
        wall = statistics.median(x.wall for x in costs)
        cpu = statistics.median(x.cpu for x in costs)
        print(f"{command:42} {wall:5.1f} s of {budget:2}, CPU {cpu:4.1f} s", flush=True)
        within &= wall <= budget
    return within


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(not main(Path(folder) / "home"))
