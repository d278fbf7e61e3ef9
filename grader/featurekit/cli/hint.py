"""`featurekit hint`."""

import sys
from pathlib import Path

import click

from featurekit.cli.options import console, course_option, default_work, lang_option
from featurekit.cli.refusing import Refusal
from featurekit.courses import Course, course_for, language_for, whole_course_for
from featurekit.reports.terminal import wrapped
from featurekit.settings import near_names
from featurekit.text import catalogue, hint_lines, say
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits


def _next_unsolved(course: Course, path: Path) -> str | None:
    with Launcher(course) as launcher:
        from featurekit.grading.marking import mark_submission
        from featurekit.submissions.finding import find_work_at

        work = find_work_at(path, course.layout)
        for file in course.layout:
            result = mark_submission(
                course, "", work, launcher, Limits(), files=[file], repairs=False
            )
            if result.next_unsolved:
                return result.next_unsolved.name
    return None


@click.command()
@click.argument("exercise", required=False)
@click.option(
    "--level",
    type=click.IntRange(1, 3),
    help="Give this many hints at once.  [default: one at a time, or all three into a pipe]",
)
@click.option(
    "--path",
    type=click.Path(path_type=Path),
    default=default_work,
    show_default="exercises",
    help="Your work, for finding the next unsolved exercise.",
)
@course_option
@lang_option
def hint(
    exercise: str | None,
    level: int | None,
    path: Path,
    course_folder: Path | None,
    lang: str | None,
) -> None:
    """Give hints for EXERCISE, or for the next unsolved one: the idea, the tool, the trap."""
    language = language_for(whole_course_for(path, course_folder), path, lang)
    keys = (key.split(".") for key in catalogue(language))
    names = [key[1] for key in keys if key[::2] == ["exercise", "hints"]]
    if exercise and exercise not in names:
        offered = near_names(exercise, names)
        raise Refusal(say("hint.no-exercise", language, name=exercise, names=offered))
    if not (exercise or path.exists()):
        raise Refusal(say("hint.no-work", language, path=path))
    if not (exercise := exercise or _next_unsolved(course_for(path, course_folder), path)):
        click.echo(say("summary.all-passed", language))
        return
    click.secho(exercise, bold=True)
    # One at a time, so that the first can be enough. A pipe cannot ask for more.
    asks = level is None and sys.stdin.isatty() and sys.stdout.isatty()
    for number, text in enumerate(hint_lines(exercise, language)[:level]):
        if number and asks:
            click.secho(f"\n{say('hint.more', language)}", dim=True)
            if click.getchar() not in ("\r", "\n"):
                return
        click.echo("\n" + wrapped(text, console().width))
