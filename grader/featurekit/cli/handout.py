"""`featurekit handout` and `featurekit gradescope`."""

from pathlib import Path

import click

from featurekit.cli.options import OUTPUT_FILE, course_option, lang_option, marking_options
from featurekit.courses import course_for, language_for
from featurekit.reports.saving import save
from featurekit.workers.limits import Limits


def _libraries() -> str:
    from featurekit.platforms.handout import PYTHON
    from featurekit.submissions.pins import installed

    libraries = ", ".join(f"{name} {version}" for name, version in installed().items())
    return f"Python {PYTHON}, {libraries}"


def _say_what_is_pinned() -> None:
    click.echo(f"It asks for what you run: {_libraries()}.")


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--notebook", is_flag=True, help="Write just one .ipynb instead, for Colab or any Jupyter."
)
@course_option
@lang_option
def handout(folder: Path, notebook: bool, course_folder: Path | None, lang: str | None) -> None:
    """Write the students' repository: stubs, a guide, the kit and CI files.

    If DIR holds a different file under one of the handout's names, nothing is written.
    """
    from featurekit.platforms.handout import InTheWay, handout_files, write_new
    from featurekit.platforms.handout_notebook import notebook_files

    course = course_for(Path.cwd(), course_folder)
    language = language_for(course, folder, lang)
    files = (notebook_files if notebook else handout_files)(course, language)
    try:
        write_new(folder, files)
    except InTheWay as error:
        raise click.UsageError(str(error)) from error
    if notebook:
        click.echo(f"Wrote the notebook ({language}) to {folder / next(iter(files))}")
        click.echo(f"Students keep their kernel's libraries. Here `grade` uses {_libraries()}.")
    else:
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
@course_option
@lang_option
@marking_options
def gradescope(
    archive: Path,
    timeout: int,
    course_folder: Path | None,
    lang: str | None,
    seed: int,
    time_limit: float,
    memory_limit: int,
) -> None:
    """Write the autograder archive for a Gradescope programming assignment."""
    from featurekit.platforms.gradescope import autograder_zip, is_autograder_zip

    if archive.is_file() and not is_autograder_zip(archive):
        raise click.UsageError(f"{archive} exists and is not an autograder. Give a new name.")
    course = course_for(Path.cwd(), course_folder)
    language = language_for(course, Path.cwd(), lang)
    save(archive, autograder_zip(course, language, seed, Limits(time_limit, memory_limit), timeout))
    click.echo(f"Wrote the autograder ({language}) to {archive}")
    _say_what_is_pinned()
    click.echo(
        f"On Gradescope, set {course.points} autograder points, a timeout of {timeout} minutes "
        f"and at least {memory_limit + 1024} MB of memory."
    )
