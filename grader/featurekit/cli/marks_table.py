"""A class's marks in the terminal."""

from collections.abc import Sequence

from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from featurekit.cli.options import console
from featurekit.reports.gradebook import Row
from featurekit.text import Lang


def progress_bar() -> Progress:
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    screen = console(stderr=True)
    return Progress(
        *columns,
        console=screen,
        transient=True,
        disable=not screen.is_terminal,
        refresh_per_second=2,
    )


def show_marks(rows: Sequence[Row], lang: Lang, full: int) -> None:
    """Those who need a look, then the table of marks."""
    screen = console()
    looks = [(row.student, flag.reason) for row in rows for flag in row.flags(lang, full)]
    if looks:
        screen.print("\nNeeding a look:", style="bold")
        for student, reason in looks:
            screen.print(f"  {student}: {reason}", soft_wrap=True)
    counts = [
        Column(name, justify="right") for name in ("mark", "passed", "to fix", "not attempted")
    ]
    table = Table(Column("student", overflow="fold"), *counts, box=None, pad_edge=False)
    for row in rows:
        statuses = [mark.status for mark in row.marks.values()]
        passed, todo = statuses.count("passed"), statuses.count("todo")
        numbers = [row.score, passed, len(statuses) - passed - todo, todo]
        table.add_row(row.student, *(map(str, numbers) if row.has_mark(full) else ["NO MARK"]))
    screen.print()
    screen.print(table)
