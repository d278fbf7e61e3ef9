"""What `grade` does with a marks folder, from its remembered settings to its pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import click

from featurekit.cli.marks_table import fail_if_unmarked, marking_bar, show_lists, show_marks
from featurekit.cli.options import GRADER_FAULT, say_what_is_off
from featurekit.cli.uploads import UPLOADS, note_lateness, with_earlier, write_uploads
from featurekit.courses import Course, course_at, default_course, whole_course_for
from featurekit.grading.copying import copying_notes, find_similar
from featurekit.grading.marks_folder import (
    GRADES,
    INDEX,
    OVERRIDES,
    PROJECTOR,
    SIMILAR,
    Graded,
    Grading,
)
from featurekit.grading.overrides import read_overrides
from featurekit.grading.publishing import Publisher
from featurekit.grading.record import HANDIN, RECORD, Record, new_record, read_record, write
from featurekit.grading.standing import standings, tie_to_work
from featurekit.platforms.lms.downloads import Download
from featurekit.platforms.lms.matching import match_rows
from featurekit.platforms.lms.roster import Roster
from featurekit.reports.pages import class_page, similar_page
from featurekit.settings import COURSE_FILE, SETTINGS_FILE, settings_for
from featurekit.sheets import BadSheet
from featurekit.submissions.pins import other_versions, pins_around


@contextmanager
def reading(path: Path | None) -> Iterator[None]:
    try:
        yield
    except BadSheet as error:
        raise click.UsageError(f"{path}: {error}") from error


def _course(record: Record | None, chosen: Path | None) -> Course:
    if record and record.course and not chosen:
        if record.course_folder is None:
            return default_course()
        if Path(record.course_folder, COURSE_FILE).is_file():
            return course_at(Path(record.course_folder))
    return whole_course_for(Path.cwd(), chosen)


def open_folder(out: Path, course_folder: Path | None, reassign: bool) -> tuple[Record, Course]:
    """What the folder remembers wins: `featurekit.toml` may have moved on to another week."""
    settings, found = settings_for(Path.cwd()), read_record(out)
    record, course = found or new_record(), _course(None if reassign else found, course_folder)
    if record.course is None:
        record.lang = settings.lang or record.lang
    if found is None or reassign:
        record.assignment, record.late = settings.assignment, settings.late
    elif record.course not in (None, course.manifest.name):
        raise click.UsageError(f"{out} holds marks for the course {record.course}. Give --course.")
    elif (record.assignment, record.late) != (settings.assignment, settings.late):
        names = ", ".join(record.assignment.exercises) or "the whole course"
        click.secho(
            f"{out} keeps its own assignment ({names}), weights and late penalty. For those of "
            f"{SETTINGS_FILE}, give a new --out, or add --reassign.",
            fg="yellow",
        )
    record.course = course.manifest.name
    record.course_folder = None if course.is_default else str(course.folder)
    return record, course.assigned(record.assignment)


def _mark(grading: Grading, path: Path, download: Download) -> list[str]:
    """Returns the students whose work is superseded."""
    marked, reused, superseded = 0, 0, []

    @cache
    def warn_once(text: str) -> None:
        click.secho(text, fg="yellow", err=True)

    if mismatch := other_versions(pins_around(Path.cwd())):
        warn_once(mismatch.say(grading.lang))
    with marking_bar(len(download.entries)) as update:

        def report(graded: Graded) -> None:
            nonlocal marked, reused
            if graded.superseded:
                superseded.append(graded.student)
            elif graded.reused:
                reused += 1
            elif result := graded.result:
                if not marked:
                    say_what_is_off(result.protections, grading.lang)
                marked += 1
                if graded.previous_score not in (None, result.score):
                    print(f"Moved: {graded.student}: {graded.previous_score} -> {result.score}")
            update(advance=1)

        grading.run(path, download.entries, download.senders, report, warn_once)
    click.echo(f"Marked {marked}, unchanged {reused + len(superseded)}.")
    return superseded


def update_folder(
    grading: Grading,
    record: Record,
    path: Path | None,
    download: Download,
    roster: Roster | None,
    reassigned: bool,
) -> None:
    """Nothing is written until the roster and the overrides are known to be sound."""
    out, course, lang, handins = grading.out, grading.course, grading.lang, grading.handins
    everyone = with_earlier(download, handins.values())
    students = [entry.student for entry in everyone.entries]
    with reading(roster.path if roster else None):
        matching = match_rows(everyone, roster) if roster else None
    with reading(out / OVERRIDES):
        overrides, unmatched = read_overrides(out / OVERRIDES, course, students)
    tie_to_work(record, overrides, handins)
    write(out / RECORD, record)

    superseded = _mark(grading, path, download) if path else []
    fresh = students if reassigned else {x.student for x in download.entries} - {*superseded}
    note_lateness(handins.values(), matching, record, fresh)
    for folder, handin in handins.items():
        write(out / folder / HANDIN, handin)
    tie_to_work(record, overrides, handins)

    answers = {handin.student: handin.answers for handin in handins.values()}
    pairs = find_similar(answers, course.layout)
    notes = copying_notes(course, answers, pairs)
    rows = standings(out, course, record, dict(sorted(handins.items())), overrides, notes)
    publisher = Publisher(out, course, lang)
    edited = publisher.tables(rows, record)
    publisher.feedback(rows, handins)
    publisher.write(INDEX, class_page(course, rows, lang))
    publisher.write(PROJECTOR, class_page(course, rows, lang, projector=True))
    publisher.write(SIMILAR, similar_page(pairs, answers, rows, lang) if pairs else None)
    if wrote := [str(out / x) for x in (GRADES, INDEX) if out / x not in publisher.locked]:
        click.echo(f"Wrote {' and '.join(wrote)}")
    show_marks(rows, lang, course.points)
    show_lists(
        {
            "Not a student, so passed over": download.strays,
            "Newer work was marked since, and stays": superseded,
            f"Not counted, in {out / OVERRIDES}": unmatched,
        }
    )
    if roster and matching:
        write_uploads(publisher, record, roster, matching, rows, everyone.senders)
    elif stale := [name for name in UPLOADS if (out / name).exists()]:
        click.secho(f"Not brought up to date without --roster: {', '.join(stale)}", fg="yellow")
    write(out / RECORD, record)
    if edited:
        click.secho(
            f"{GRADES} may hold edits of yours, so it was kept as {edited}. They do not count "
            f"until you enter them in {out / OVERRIDES}.",
            fg="yellow",
        )
    for file in publisher.locked:
        advice = "Close it in any program that has it open, and run the same command again."
        click.secho(
            f"{file} could not be replaced, and is out of date. {advice}", fg="red", err=True
        )
    fail_if_unmarked(rows)
    if publisher.locked:
        raise SystemExit(GRADER_FAULT)
