"""What `grade` does with a marks folder, from its remembered settings to its pages."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import click

from featurekit.cli.marks_table import progress_bar, show_marks
from featurekit.cli.options import GRADER_FAULT, INTERRUPTED, say_what_is_off
from featurekit.cli.uploads import UPLOADS, note_lateness, show_lists, with_earlier, write_uploads
from featurekit.courses import Course, course_at, default_course, whole_course_for
from featurekit.engine.results import Note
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
from featurekit.grading.overrides import by_student, read_overrides, unmatched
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
    record.take(course := course.assigned(record.assignment))
    return record, course


def _mark(grading: Grading, path: Path, download: Download) -> list[Graded]:
    done: list[Graded] = []
    marked, total = 0, len(download.entries)
    warned: list[Note] = []

    def warn(note: Note) -> None:
        if note not in warned:
            warned.append(note)
            click.secho(note.say(grading.lang), fg="yellow", err=True)

    if mismatch := other_versions(pins_around(Path.cwd())):
        warn(mismatch)
    with progress_bar() as progress:
        task = progress.add_task("Marking", total=total)

        def report(graded: Graded) -> None:
            nonlocal marked
            if (result := graded.result) and not graded.reused:
                if not marked:
                    say_what_is_off(result.protections, grading.lang)
                marked += 1
                if graded.previous_score not in (None, result.score):
                    print(f"Moved: {graded.student}: {graded.previous_score} -> {result.score}")
            # Without its result, so that a large class stays small.
            done.append(Graded(graded.student, None, graded.reused, graded.superseded))
            progress.advance(task)

        try:
            grading.run(path, download.entries, download.senders, report, warn)
        except KeyboardInterrupt:
            click.echo(f"Stopped after {len(done)} of {total}. The same command goes on.", err=True)
            raise SystemExit(INTERRUPTED) from None
    click.echo(f"Marked {marked}, unchanged {sum(x.reused or x.superseded for x in done)}.")
    return done


def _end(locked: Sequence[Path], unmarked: Sequence[str]) -> None:
    for path in locked:
        advice = "Close it in any program that has it open, and run the same command again."
        click.secho(
            f"{path} could not be replaced, and is out of date. {advice}", fg="red", err=True
        )
    if unmarked:
        click.secho(
            f"THE GRADER FAILED, and gave no mark to: {', '.join(unmarked)}", fg="red", err=True
        )
    if unmarked or locked:
        raise SystemExit(GRADER_FAULT)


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
        overrides = read_overrides(out / OVERRIDES, course)
        by_student(overrides, students, course)
    tie_to_work(record, overrides, handins, course)
    write(out / RECORD, record)

    done = _mark(grading, path, download) if path else []
    fresh = students if reassigned else [x.student for x in done if not x.superseded]
    note_lateness(handins.values(), matching, record, set(fresh))
    for folder, handin in handins.items():
        write(out / folder / HANDIN, handin)
    tie_to_work(record, overrides, handins, course)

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
            "Newer work was marked since, and stays": [x.student for x in done if x.superseded],
            f"Not counted, in {out / OVERRIDES}": list(unmatched(overrides, students, course)),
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
    _end(publisher.locked, [row.student for row in rows if row.score is None])
