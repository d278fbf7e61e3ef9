"""`featurekit handout` and `featurekit gradescope`."""

from pathlib import Path

import click

from featurekit.cli.options import OUTPUT_FILE, lang_option, marking_options
from featurekit.reports.saving import save
from featurekit.running.limits import Limits
from featurekit.settings import language_for


def _say_what_is_pinned() -> None:
    from featurekit.pins import installed
    from featurekit.platforms.handout import PYTHON

    libraries = ", ".join(f"{name} {version}" for name, version in installed().items())
    click.echo(f"It asks for what you run: Python {PYTHON}, {libraries}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@lang_option
def handout(folder: Path, lang: str | None) -> None:
    """Write the students' repository: stubs, a guide, the kit and CI files.

    If DIR holds a different file under one of the handout's names, nothing is written.
    """
    from featurekit.platforms.handout import InTheWay, handout_files, write_new

    language = language_for(folder, lang)
    try:
        write_new(folder, handout_files(language))
    except InTheWay as error:
        listed = "".join(f"\n  {path}" for path in error.paths)
        raise click.UsageError(
            f"nothing was written, since it would overwrite:{listed}\nGive a new folder."
        ) from error
    click.echo(f"Wrote the handout ({language}) to {folder}")
    _say_what_is_pinned()


@click.command()
@click.argument("archive", metavar="ZIP", type=OUTPUT_FILE)
@click.option(
    "--timeout",
    type=click.IntRange(5, 40),
    default=10,
    show_default=True,
    help="The assignment's autograder timeout on Gradescope, in minutes.",
)
@lang_option
@marking_options
def gradescope(
    archive: Path, timeout: int, lang: str | None, seed: int, time_limit: float, memory_limit: int
) -> None:
    """Write the autograder archive for a Gradescope programming assignment."""
    from featurekit import course
    from featurekit.platforms.gradescope import autograder_zip, is_autograder_zip

    if archive.is_file() and not is_autograder_zip(archive):
        raise click.UsageError(f"{archive} exists and is not an autograder. Give a new name.")
    language = language_for(Path.cwd(), lang)
    save(archive, autograder_zip(language, seed, Limits(time_limit, memory_limit), timeout))
    points = sum(exercise.points for exercise in course.exercises().values())
    click.echo(f"Wrote the autograder ({language}) to {archive}")
    _say_what_is_pinned()
    click.echo(
        f"On Gradescope, set {points} autograder points, a timeout of {timeout} minutes "
        f"and at least {memory_limit + 1024} MB of memory."
    )
