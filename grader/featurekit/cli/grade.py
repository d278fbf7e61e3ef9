"""`featurekit grade`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table

from featurekit.cli.options import (
    GRADER_FAULT,
    INTERRUPTED,
    console,
    course_option,
    jobs_option,
    lang_option,
    marking_options,
    say_what_is_off,
)
from featurekit.courses import course_for, language_for
from featurekit.engine.results import Note
from featurekit.reports.gradebook import Row, grades_csv
from featurekit.reports.saving import save
from featurekit.submissions.pins import other_versions, pins_around
from featurekit.text import Lang
from featurekit.workers.limits import Limits

if TYPE_CHECKING:
    from featurekit.grading.marks_folder import Graded, Grading
    from featurekit.platforms.lms.filling import Filled
    from featurekit.platforms.lms.roster import Roster
    from featurekit.submissions.entries import Entry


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


def show_marks(rows: Sequence[Row], lang: Lang) -> None:
    """Those who need a look, then the table of marks."""
    screen = console()
    looks = [(row.student, reason) for row in rows for reason in row.reasons_to_look(lang)]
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
        table.add_row(row.student, *(["NO MARK"] if row.fault else map(str, numbers)))
    screen.print()
    screen.print(table)


def _run(grading: "Grading", entries: Sequence["Entry"]) -> list[Row]:
    rows: dict[str, Row] = {}
    marked = 0
    warned: list[Note] = []

    def warn(note: Note) -> None:
        if note not in warned:
            warned.append(note)
            click.secho(note.say(grading.lang), fg="yellow", err=True)

    if mismatch := other_versions(pins_around(Path.cwd())):
        warn(mismatch)
    with progress_bar() as progress:
        task = progress.add_task("Marking", total=len(entries))

        def report(graded: "Graded") -> None:
            nonlocal marked
            row = rows[graded.row.student] = graded.row
            if graded.result and not graded.reused:
                if not marked:
                    say_what_is_off(graded.result.protections, grading.lang)
                marked += 1
            if graded.previous_score not in (None, row.score):
                print(f"Moved: {row.student}: {graded.previous_score} -> {row.score}")
            progress.advance(task)

        try:
            grading.run(entries, report, warn)
        except KeyboardInterrupt:
            click.echo(
                f"Stopped after {len(rows)} of {len(entries)}. The same command goes on.", err=True
            )
            raise SystemExit(INTERRUPTED) from None
    unchanged = sum(not row.fault for row in rows.values()) - marked
    click.echo(f"Marked {marked}, unchanged {unchanged}.")
    return [rows[entry.student] for entry in entries]


def _show_upload(filled: "Filled", roster: "Roster", path: Path) -> None:
    screen = console()
    lists = {
        "No submission, so left as it was": filled.no_submission,
        "No row in the roster": filled.no_row,
        "Left for you to decide": filled.held_back,
        "Check before you upload": filled.remarks,
    }
    for title, lines in lists.items():
        if lines:
            screen.print(f"\n{title}:", style="bold")
        for line in lines:
            screen.print(f"  {line}", soft_wrap=True)
    screen.print(
        f"\nWrote {path} for {roster.lms}, with {filled.count} of {len(roster.people)} rows of "
        f"{roster.sheet.header[roster.column]!r} filled in, out of {roster.maximum.normalize():f}.",
        soft_wrap=True,
    )


@click.command()
@click.argument("submissions", metavar="CLASS", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the marks. A rerun marks only what has changed.",
)
@click.option(
    "--roster",
    "roster_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your Moodle grading worksheet or Canvas gradebook CSV. A filled-in copy goes to --out.",
)
@click.option(
    "--assignment",
    metavar="TITLE",
    help="The column to fill in a Canvas gradebook that has several: its title or number.",
)
@click.option(
    "--lms",
    type=click.Choice(["auto", "canvas", "none"]),
    default="auto",
    show_default=True,
    help="Read the file names in CLASS as Canvas's, or as plain names, whatever they look like.",
)
@jobs_option
@course_option
@lang_option
@marking_options
def grade(
    submissions: Path,
    out: Path,
    roster_file: Path | None,
    assignment: str | None,
    lms: str,
    jobs: int,
    course_folder: Path | None,
    lang: str | None,
    seed: int,
    time_limit: float,
    memory_limit: int,
) -> None:
    """Mark CLASS: a folder or a zip with one entry per student, or a Moodle or Canvas download.

    Exits with 0 when every submission was marked, 2 for a wrong call or an unclear roster, and 3
    if the grader itself failed on someone or could not write its results.
    """
    from featurekit.grading.marks_folder import GRADES, INDEX, Grading
    from featurekit.platforms.lms.downloads import read_class
    from featurekit.platforms.lms.filling import fill
    from featurekit.platforms.lms.matching import match_rows
    from featurekit.platforms.lms.roster import read_roster
    from featurekit.platforms.lms.sheet import BadRoster
    from featurekit.reports.pages import class_page
    from featurekit.submissions.entries import NotAClass

    course = course_for(Path.cwd(), course_folder)
    language = language_for(course, Path.cwd(), lang)
    if out.resolve().is_relative_to(submissions.resolve()):
        raise click.UsageError("--out must lie outside CLASS, which is never written to")
    if assignment and not roster_file:
        raise click.UsageError("--assignment chooses a column of --roster, which is missing")
    try:
        download = read_class(submissions, course.files, lms, roster_file)
        roster = read_roster(roster_file, assignment) if roster_file else None
        matching = match_rows(download, roster) if roster else None
    except NotAClass as error:
        raise click.UsageError(str(error)) from error
    except BadRoster as error:
        raise click.UsageError(f"{roster_file}: {error}") from error
    entries = download.entries
    if roster_file and roster:
        written = [out / name for name in (GRADES, INDEX, roster.upload_name)]
        if any(path.exists() and path.samefile(roster_file) for path in written):
            raise click.UsageError(f"{roster_file} would be written over: move it out of {out}")
        if any(entry.student.casefold() == roster.upload_name for entry in entries):
            raise click.UsageError(f"{roster.upload_name} is no student: move it out of CLASS")
    if download.lms:
        click.echo(f"Reading {submissions} as a {download.lms} download.")
    limits = Limits(time_limit, memory_limit)
    out.mkdir(parents=True, exist_ok=True)
    rows = _run(Grading(course, out, language, limits, seed, jobs, [submissions]), entries)
    locked: list[Path] = []

    def write(name: str, content: str) -> bool:
        try:
            save(out / name, content)
        except PermissionError:
            # On Windows, a file that is open in Excel cannot be replaced.
            locked.append(out / name)
        return out / name not in locked

    pages = {
        GRADES: grades_csv(rows, list(course.exercises)),
        INDEX: class_page(course, rows, language),
    }
    if wrote := [str(out / name) for name, content in pages.items() if write(name, content)]:
        click.echo(f"Wrote {' and '.join(wrote)}")
    show_marks(rows, language)
    if roster and matching:
        filled = fill(roster, matching, rows, download.senders, course.points)
        if write(roster.upload_name, filled.csv):
            _show_upload(filled, roster, out / roster.upload_name)
    for path in locked:
        advice = "Close it in any program that has it open, and run the same command again."
        click.secho(
            f"{path} could not be replaced, and is out of date. {advice}", fg="red", err=True
        )
    if unmarked := [row.student for row in rows if row.fault]:
        click.secho(
            f"THE GRADER FAILED, and gave no mark to: {', '.join(unmarked)}", fg="red", err=True
        )
    if unmarked or locked:
        raise SystemExit(GRADER_FAULT)
