"""What `grade` does with a roster: lateness in, marks and feedback out."""

from collections.abc import Collection, Mapping, Sequence

import click

from featurekit.cli.marks_table import show_lists
from featurekit.grading.marks_folder import FEEDBACK
from featurekit.grading.publishing import Publisher
from featurekit.grading.record import Handin, Record
from featurekit.platforms.lms.downloads import CANVAS, MOODLE, Download
from featurekit.platforms.lms.feedback import comment_for, feedback_zip
from featurekit.platforms.lms.filling import fill
from featurekit.platforms.lms.lateness import days_late
from featurekit.platforms.lms.matching import Matching
from featurekit.platforms.lms.roster import PLAIN, Person, Roster
from featurekit.reports.gradebook import Row
from featurekit.submissions.entries import Entry, Sender

COMMENTS = "moodle-comments.csv"
UPLOADS = (
    COMMENTS,
    *(f"{lms.lower()}-upload.csv" for lms in (MOODLE, CANVAS, PLAIN)),
    *(f"{lms.lower()}-feedback.zip" for lms in (MOODLE, CANVAS)),
)


def with_earlier(download: Download, handins: Collection[Handin]) -> Download:
    """Everyone who has a mark in the folder, or is about to get one."""
    students = dict.fromkeys(
        [*(x.student for x in download.entries), *(x.student for x in handins)]
    )
    senders = {x.student: x.sender for x in handins if x.sender} | download.senders
    lms = download.lms or next((x.lms for x in senders.values()), None)
    return Download(list(map(Entry, students)), lms, senders)


def note_lateness(
    handins: Collection[Handin], matching: Matching | None, record: Record, fresh: Collection[str]
) -> None:
    """Others than the `fresh` keep theirs: a newer roster may tell of work that is not here yet."""
    people: dict[str, list[Person | None]] = {}
    for person, student in matching.students.items() if matching else ():
        people.setdefault(student, []).append(person)
    for handin in (x for x in handins if x.days_late is None or x.student in fresh):
        members = people.get(handin.student, [None])
        told = (days_late(x, handin.sender, record.late.deadline) for x in members)
        handin.days_late = min((x for x in told if x is not None), default=handin.days_late)


def write_uploads(
    publisher: Publisher,
    record: Record,
    roster: Roster,
    matching: Matching,
    rows: Sequence[Row],
    senders: Mapping[str, Sender],
) -> None:
    out, full = publisher.out, publisher.course.points

    def comment(row: Row) -> str:
        record.comments.add(text := comment_for(row, full, publisher.lang))
        return text

    filled = fill(roster, matching, rows, senders, full, comment, set(record.comments))
    archive, no_page = feedback_zip(
        roster.lms, filled.rows, senders, lambda row: (out / row.folder / FEEDBACK).read_bytes()
    )
    show_lists(
        {
            "No submission, so left as it was": filled.no_submission,
            "No row in the roster": filled.no_row,
            "Left for you to decide": filled.held_back,
            "Check before you upload": filled.remarks,
            "Not in the feedback zip": no_page if roster.lms != PLAIN else [],
        }
    )
    if publisher.write(roster.upload_name, filled.csv):
        click.echo(
            f"\nWrote {out / roster.upload_name}, with {len(filled.rows)} of {len(roster.people)} "
            f"rows of {roster.sheet.header[roster.column]!r} filled in, out of "
            f"{float(roster.maximum or full):g}."
        )
    if publisher.write(COMMENTS, filled.comments_csv) and filled.comments_csv:
        click.echo(
            f"Wrote {out / COMMENTS}. Upload it first: it leaves out the rows that have a comment "
            f"of yours, and {roster.upload_name} has marks only."
        )
    if publisher.write(name := f"{roster.lms.lower()}-feedback.zip", archive) and archive:
        click.echo(f"Wrote {out / name}. Upload it after the marks.")
