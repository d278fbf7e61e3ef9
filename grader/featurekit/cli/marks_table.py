"""A class's marks in the terminal."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import click
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from featurekit.cli.options import GRADER_FAULT, INTERRUPTED, console
from featurekit.reports.gradebook import Row
from featurekit.text import Lang


@contextmanager
def marking_bar(total: int | None = None) -> Iterator[Callable[..., None]]:
    """Gives the bar's `update`. On Ctrl-C, says how far it came."""
    columns, screen = (*Progress.get_default_columns(), MofNCompleteColumn()), console(stderr=True)
    with Progress(
        *columns,
        console=screen,
        transient=True,
        disable=not screen.is_terminal,
        refresh_per_second=2,
    ) as bar:
        try:
            yield partial(bar.update, bar.add_task("Marking", total=total))
        except KeyboardInterrupt:
            [task] = bar.tasks
            done = f"{task.completed} of {task.total}" if task.total else task.completed
            click.echo(f"Stopped after {done}. The same command goes on.", err=True)
            raise SystemExit(INTERRUPTED) from None


def show_lists(lists: Mapping[str, Sequence[str]]) -> None:
    screen = console()
    for title, lines in lists.items():
        if lines:
            screen.print(f"\n{title}:", style="bold")
        for line in lines:
            screen.print(f"  {line}", soft_wrap=True)


def show_marks(rows: Sequence[Row], lang: Lang, full: int) -> None:
    """Those who need a look, then the table of marks."""
    looks = [f"{row.student}: {flag.reason}" for row in rows for flag in row.flags(lang, full)]
    show_lists({"Needing a look": looks})
    counts = [
        Column(name, justify="right") for name in ("mark", "passed", "to fix", "not attempted")
    ]
    table = Table(Column("student", overflow="fold"), *counts, box=None, pad_edge=False)
    for row in rows:
        statuses = [mark.status for mark in row.marks.values()]
        passed, todo = statuses.count("passed"), statuses.count("todo")
        numbers = [row.score, passed, len(statuses) - passed - todo, todo]
        table.add_row(row.student, *(map(str, numbers) if row.has_mark(full) else ["NO MARK"]))
    click.echo()
    console().print(table)


def fail_if_unmarked(rows: Sequence[Row], advice: str = "") -> None:
    if unmarked := ", ".join(row.student for row in rows if row.score is None):
        said = f"THE GRADER FAILED, and gave no mark to: {unmarked}\n{advice}"
        click.secho(said.strip(), fg="red", err=True)
        raise SystemExit(GRADER_FAULT)
