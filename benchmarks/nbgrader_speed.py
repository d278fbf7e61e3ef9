"""Stock `nbgrader autograde` against `featurekit nbgrader autograde`, on one made-up class.

Exits with 1 if the two give any student a different mark for any exercise.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from answer_bank import mixed_answers
from nbgrader_class import automatic_marks, filled_in, hand_in, read_notebook


def timed(folder: Path, *command: str) -> float:
    started = time.perf_counter()
    run = subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True)
    if run.returncode:
        raise click.ClickException(f"{' '.join(command)}:\n{run.stderr.decode(errors='replace')}")
    return time.perf_counter() - started


def make_course(folder: Path, students: int) -> float:
    """Returns the share of wrong answers."""
    timed(folder.parent, "featurekit", "nbgrader", "init", folder.name)
    timed(folder, "nbgrader", "generate_assignment", "features")
    released = read_notebook(folder / "release" / "features" / "features.ipynb")
    wrong = []
    for number in range(students):
        answers = mixed_answers(number)
        wrong += [answer.rule is not None for answer in answers.values()]
        code = {name: answer.code for name, answer in answers.items()}
        hand_in(folder, f"student{number:03}", filled_in(released, code))
    return sum(wrong) / len(wrong)


@click.command(help=__doc__)
@click.option("--students", type=click.IntRange(1), default=30, show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=2, show_default=True)
def main(students: int, jobs: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        stock, ours = Path(scratch, "stock"), Path(scratch, "ours")
        wrong = make_course(stock, students)
        shutil.copytree(stock, ours)
        click.echo(f"{students} notebooks, {wrong:.0%} of the answers wrong")
        slow = timed(stock, "nbgrader", "autograde", "features")
        click.echo(f"nbgrader autograde: {slow:.1f} s, {slow / students:.2f} s a student")
        fast = timed(ours, "featurekit", "nbgrader", "autograde", f"--jobs={jobs}")
        click.echo(f"featurekit, {jobs} jobs: {fast:.1f} s, {fast / students:.2f} s a student")
        click.echo(f"throughput: {slow / fast:.1f} times")
        expected, got = automatic_marks(stock), automatic_marks(ours)
    differences = [
        f"{student} {name}: stock {mark}, featurekit {got[student][name]}"
        for student, marks in expected.items()
        for name, mark in marks.items()
        if got[student][name] != mark
    ]
    if differences or len(expected) != students:
        raise click.ClickException("\n".join(["the marks differ", *differences]))
    click.echo(f"all {sum(map(len, got.values()))} marks are identical")


if __name__ == "__main__":
    main()
