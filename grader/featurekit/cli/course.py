"""`featurekit course new` and `featurekit course check`."""

from pathlib import Path

import click

from featurekit.cli.options import INPUT_FOLDER, OUTPUT_FOLDER
from featurekit.courses import BadCourse, course_at


@click.group()
def course() -> None:
    """Write a course of your own."""


@course.command()
@click.argument("folder", metavar="DIR", type=OUTPUT_FOLDER)
def new(folder: Path) -> None:
    """Write a small working course into DIR. Overwrites nothing."""
    from featurekit.authoring.starting import starter_files
    from featurekit.platforms.handout import InTheWay, write_new

    try:
        write_new(folder, starter_files(folder))
    except InTheWay as error:
        raise click.UsageError(str(error)) from error
    click.echo(f"Wrote a course to {folder}. Next: featurekit course check {folder}")


@course.command()
@click.argument("folder", metavar="DIR", type=INPUT_FOLDER, default=".")
@click.option(
    "--seeds",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="How many to mark the solutions under.",
)
def check(folder: Path, seeds: int) -> None:
    """Prove the course in DIR: its solutions, stubs, named mistakes and texts.

    Exits with 0 if it is sound, and 1 if it is not.
    """
    from featurekit.authoring.proving import Proof

    try:
        proof = Proof(course_at(folder), seeds)
        problems = proof.problems()
    except BadCourse as error:
        problems = [str(error)]
    if problems:
        click.echo("\n\n".join([*problems, f"Problems: {len(problems)}"]))
        raise SystemExit(1)
    click.echo(f"Exercises: {len(proof.course.exercises)}. Points: {proof.course.points}.")
    click.echo(f"The solutions get them all under {seeds} seeds, and the stubs get none.")
    click.echo(f"No text is missing. Mistakes caught under their own names: {proof.caught}.")
    if proof.untried:
        click.echo(
            f"Not tried, for want of a wrong function that shows them: {', '.join(proof.untried)}"
        )
