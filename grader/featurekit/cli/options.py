"""Options and messages that several commands share."""

import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console

from featurekit.settings import no_such_language
from featurekit.text import LANGUAGES, Lang
from featurekit.workers.launching import protections_off
from featurekit.workers.limits import LARGE_TABLE_FACTOR, Limits

Command = TypeVar("Command", bound=Callable[..., Any])
GRADER_FAULT, INTERRUPTED = 3, 130
INPUT_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)
INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, writable=True, path_type=Path)


class _LanguageChoice(click.Choice[str]):
    def get_invalid_choice_message(self, value: Any, ctx: click.Context | None) -> str:
        return no_such_language(value)


lang_option = click.option(
    "--lang",
    type=_LanguageChoice(LANGUAGES),
    help="Language of the feedback.  [default: the one in featurekit.toml, else en]",
)
course_option = click.option(
    "--course",
    "course_folder",
    metavar="DIR",
    type=INPUT_FOLDER,
    help="A course's folder.  [default: the one in featurekit.toml, else the kit's own]",
)


def default_work() -> str:
    return "." if Path.cwd().name == "exercises" else "exercises"


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


jobs_option = click.option(
    "--jobs", type=click.IntRange(1), default=_cores, help="Students at once.  [default: all cores]"
)
_seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="Draws the random cases."
)
time_limit_option = click.option(
    "--time-limit",
    type=click.FloatRange(0, min_open=True),
    default=Limits.seconds,
    show_default=True,
    help=f"CPU seconds for one call; {LARGE_TABLE_FACTOR} times that on a large table.",
)
memory_limit_option = click.option(
    "--memory-limit",
    type=click.IntRange(64),
    default=Limits.memory_mb,
    show_default=True,
    help="Megabytes for a student's code, with the processes that it starts.",
)


def marking_options(command: Command) -> Command:
    return _seed_option(time_limit_option(memory_limit_option(command)))


def console(stderr: bool = False) -> Console:
    """Takes no markup from what it prints, since that includes students' text."""
    return Console(markup=False, highlight=False, emoji=False, stderr=stderr)


def say_what_is_off(protections: Collection[str], lang: Lang) -> None:
    if off := protections_off(protections, lang):
        click.echo(off, err=True)
