"""`featurekit nbgrader init` and `featurekit nbgrader autograde`."""

import os
import sysconfig
from pathlib import Path

import click

from featurekit.cli.marks_table import fail_if_unmarked, marking_bar, show_marks
from featurekit.cli.options import (
    INPUT_FOLDER,
    OUTPUT_FOLDER,
    course_option,
    jobs_option,
    lang_option,
    marking_options,
    say_what_is_off,
)
from featurekit.courses import Course, course_for, language_for, whole_course_for
from featurekit.platforms.nbgrader.config import require_nbgrader
from featurekit.settings import SETTINGS_FILE, settings_for
from featurekit.workers.limits import Limits


@click.group()
def nbgrader() -> None:
    """Run the exercises as an nbgrader assignment."""
    # nbgrader runs `alembic` by name, which fails in an environment that was not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


@nbgrader.command()
@click.argument("folder", metavar="COURSE", type=OUTPUT_FOLDER)
@course_option
@lang_option
@click.option(
    "--solutions",
    type=INPUT_FOLDER,
    help="Folder of model answers.  [default: the course's solutions/]",
)
def init(
    folder: Path, course_folder: Path | None, lang: str | None, solutions: Path | None
) -> None:
    """Make the course COURSE, or add an assignment to it. Overwrites nothing."""
    assignment = settings_for(Path.cwd()).assignment or settings_for(folder).assignment
    course = whole_course_for(folder, course_folder, trusted=True).assigned(assignment)
    require_nbgrader()
    from featurekit.platforms.nbgrader.scaffold import add_assignment

    language = language_for(course, folder, lang)
    for line in add_assignment(course, folder, language, solutions or course.solutions):
        click.echo(line)
    click.echo(f"Next, in {folder}: nbgrader generate_assignment {course.manifest.name}")


def _course_of(assignment: str | None) -> Course:
    """The copy that lies beside the source notebook, and so the one that students were given."""
    copies = sorted(Path().glob(f"source/{assignment or '*'}/{SETTINGS_FILE}"))
    if copies and not assignment and len(list(Path("source").glob("*/*.ipynb"))) > 1:
        raise click.UsageError("this course has several assignments: name one")
    return course_for(copies[0].parent, trusted=True) if copies else whole_course_for(Path.cwd())


@nbgrader.command()
@click.argument("assignment", required=False)
@click.option("--student", "only", multiple=True, help="Only this student; may be repeated.")
@click.option("--force", is_flag=True, help="Mark unchanged work again too.")
@jobs_option
@lang_option
@marking_options
def autograde(
    assignment: str | None,
    only: tuple[str, ...],
    force: bool,
    jobs: int,
    lang: str | None,
    seed: int,
    time_limit: float,
    memory_limit: int,
) -> None:
    """In a course's folder, mark submitted/ and write gradebook.db and autograded/.

    Exits with 0 when every student has a mark, 2 for a wrong call, and 3 if the grader itself
    failed on someone.
    """
    course = _course_of(assignment)
    assignment = assignment or course.manifest.name
    language, limits = language_for(course, Path.cwd(), lang), Limits(time_limit, memory_limit)
    require_nbgrader()
    from featurekit.platforms.nbgrader.autograding import Autograded, Autograding

    autograding = Autograding(
        course, Path.cwd(), assignment, language, limits, seed, jobs, only, force
    )
    done: list[Autograded] = []
    with marking_bar() as update:

        def report(autograded: Autograded) -> None:
            done.append(autograded)
            update(advance=1)

        autograding.run(lambda students: update(total=students), report)
    done.sort(key=lambda each: each.row.student)
    rows = [each.row for each in done]
    fresh = [each.protections for each in done if each.protections is not None]
    if fresh:
        say_what_is_off(fresh[0], language)
    unchanged = sum(each.protections is None and not each.row.fault for each in done)
    click.echo(f"Marked {sum(not row.fault for row in rows) - unchanged}, unchanged {unchanged}.")
    for each in done:
        if each.late_penalty:
            click.echo(f"Late: {each.row.student} loses {each.late_penalty:g} of the mark below.")
    show_marks(rows, language, course.points)
    fail_if_unmarked(rows, "Until that is put right, `nbgrader export` may show 0 for them.")
