"""`featurekit hint`."""

import difflib
import sys
from pathlib import Path

import click

from featurekit.cli.options import course_option, default_work, lang_option
from featurekit.courses import Course, course_for, language_for
from featurekit.reports.terminal import wrapped
from featurekit.text import HINT_LEVELS, catalogue, hints, say
from featurekit.workers.launching import Launcher
from featurekit.workers.limits import Limits


def _next_unsolved(course: Course, path: Path) -> str | None:
    if not path.exists():
        raise click.UsageError(f"there is no {path} here: name an exercise, or give --path")
    with Launcher(course) as launcher:
        from featurekit.grading.marking import mark_submission
        from featurekit.submissions.finding import find_work_at

        work = find_work_at(path, course.layout)
        for file in course.layout:
            result = mark_submission(course, "", work, launcher, Limits(), files=[file])
            if result.next_unsolved:
                return result.next_unsolved.name
    return None


@click.command()
@click.argument("exercise", required=False)
@click.option(
    "--level",
    type=click.IntRange(1, 3),
    default=3,
    show_default=True,
    help="Stop after this many hints.",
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
    exercise: str | None, level: int, path: Path, course_folder: Path | None, lang: str | None
) -> None:
    """Give hints for EXERCISE, or for the next unsolved one: the idea, the tool, the trap."""
    course = course_for(path, course_folder)
    language = language_for(course, path, lang)
    names = [key.split(".")[1] for key in catalogue(language) if key.endswith(".hints")]
    if exercise and exercise not in names:
        similar = difflib.get_close_matches(exercise, names) or names
        raise click.UsageError(f"no exercise is called {exercise!r}. Try: {', '.join(similar)}")
    if not (exercise := exercise or _next_unsolved(course, path)):
        click.echo(say("summary.all-passed", language))
        return
    click.secho(exercise, bold=True)
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    for number, (name, text) in enumerate(zip(HINT_LEVELS[:level], hints(exercise, language)), 1):
        # At a terminal the hints come one at a time, so that the first can be enough.
        if (
            number > 1
            and interactive
            and not click.confirm(f"\n{say('hint.more', language)}", True)
        ):
            return
        click.echo("\n" + wrapped(f"{number}. {say(f'hint.{name}', language)}: {text}"))
