"""`featurekit hint`."""

import difflib
import sys
from pathlib import Path

import click

from featurekit.cli.options import default_work, lang_option
from featurekit.reports.terminal import wrapped
from featurekit.running.launching import Launcher
from featurekit.running.limits import Limits
from featurekit.settings import language_for
from featurekit.text import catalogue, hints, say

LEVELS = ("idea", "tool", "trap")


def _next_unsolved(path: Path) -> str | None:
    if not path.exists():
        raise click.UsageError(f"there is no {path} here: name an exercise, or give --path")
    with Launcher() as launcher:
        from featurekit.marking import layout, mark_submission
        from featurekit.running.finding import find_work_at

        work = find_work_at(path, layout())
        for file in layout():
            result = mark_submission("", work, launcher, Limits(), files=[file])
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
@lang_option
def hint(exercise: str | None, level: int, path: Path, lang: str | None) -> None:
    """Give hints for EXERCISE, or for the next unsolved one: the idea, the tool, the trap."""
    lang = language_for(path, lang)
    names = [key.split(".")[1] for key in catalogue(lang) if key.endswith(".hints")]
    if exercise and exercise not in names:
        similar = difflib.get_close_matches(exercise, names) or names
        raise click.UsageError(f"no exercise is called {exercise!r}. Try: {', '.join(similar)}")
    if not (exercise := exercise or _next_unsolved(path)):
        click.echo(say("summary.all-passed", lang))
        return
    click.secho(exercise, bold=True)
    interactive = sys.stdin.isatty() and sys.stdout.isatty()
    for number, (name, text) in enumerate(zip(LEVELS[:level], hints(exercise, lang)), 1):
        # At a terminal the hints come one at a time, so that the first can be enough.
        if number > 1 and interactive and not click.confirm(f"\n{say('hint.more', lang)}", True):
            return
        click.echo("\n" + wrapped(f"{number}. {say(f'hint.{name}', lang)}: {text}"))
