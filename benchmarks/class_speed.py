"""`featurekit grade` on a made-up class with about 20% of the answers wrong. Needs two cores."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import ROOT, Cost, measure

from answer_bank import mixed_answers, write_submission  # isort: skip

PYTEST_SAMPLE = 20


def make_class(folder: Path, students: int) -> Path:
    for number in range(students):
        write_submission(
            folder / f"student{number:04}" / "exercises", mixed_answers(number).values()
        )
    return folder


def grade(work: Path, out: Path, cores: int, **variables: str) -> Cost:
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:cores])
    command = ["-m", "featurekit", "grade", work, "--out", out]
    cost = measure(*command, memory_every=None if out.exists() else 2, **variables)
    os.sched_setaffinity(0, allowed)
    # An earlier release may fail on a student, which only makes it look quicker.
    assert cost.exit_code in ((0, 3) if variables else (0,))
    return cost


def grade_at(commit: str, work: Path, scratch: Path) -> Cost:
    roots = ["grader", "datasets"]
    subprocess.run(
        ["git", "archive", "-o", scratch / "kit.tar", commit, *roots], cwd=ROOT, check=True
    )
    subprocess.run(["tar", "xf", "kit.tar"], cwd=scratch, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", *roots], cwd=scratch, check=True)
    path = os.pathsep.join(str(scratch / root) for root in roots)
    return grade(work, scratch / "earlier", 2, PYTHONPATH=path)


def main(scratch: Path, students: int, large: int, against: str | None) -> None:
    work = make_class(scratch / "class", students)
    two = grade(work, scratch / "two", 2)
    # At once, since a shared machine's speed drifts.
    earlier = grade_at(against, work, scratch) if against else None
    one = grade(work, scratch / "one", 1)
    rerun = grade(work, scratch / "two", 2)
    results = [json.loads(x.read_bytes()) for x in (scratch / "two").glob("*/result.json")]
    inside = sum(result["student_seconds"] for result in results)
    sample = sorted(work.iterdir())[:PYTEST_SAMPLE]
    each = sum(measure("-m", "pytest", "exercises", cwd=home).wall for home in sample) / len(sample)
    # The sample's own code may be slower or quicker than the class's.
    sampled = {home.name for home in sample}
    each += inside / students - sum(
        x["student_seconds"] for x in results if x["student"] in sampled
    ) / len(sample)
    print(f"{students} students on two cores: {two.wall:.1f} s, {two.megabytes:.0f} MB")
    print(f"CPU inside a student's functions: {inside / students:.2f} s")
    print(f"total CPU against that: {two.cpu / inside:.2f}x")
    print(f"two cores against one: {one.wall / two.wall:.2f}x")
    print(f"against pytest once per student ({each:.1f} s each): {each * students / two.wall:.2f}x")
    print(f"unchanged rerun: {two.wall / rerun.wall:.0f}x quicker")
    if earlier:
        print(
            f"CPU a student: {two.cpu / students:.2f} s, {two.cpu / earlier.cpu:.2f}x {against}'s"
        )
    if large:
        big = grade(make_class(scratch / "large", large), scratch / "large-out", 2)
        print(f"{large} students on two cores: {big.wall:.0f} s, {big.megabytes:.0f} MB")
        print(f"time per student: {big.wall / large / (two.wall / students):.2f}x")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--large", type=int, default=0, help="also mark a class of this size")
    parser.add_argument("--against", metavar="COMMIT", help="also mark the class as that did")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), options.students, options.large, options.against)
