"""Feedback on its way back: a short comment, and a zip of pages named as the LMS imports them."""

import re
from collections.abc import Callable, Mapping

from featurekit.platforms.handout_wheel import zipped
from featurekit.platforms.lms.downloads import CANVAS, MOODLE
from featurekit.platforms.lms.roster import Person
from featurekit.reports.gradebook import Row, first_few
from featurekit.submissions.entries import Sender
from featurekit.text import Lang, say


def comment_for(row: Row, full: int, lang: Lang) -> str:
    """It holds nothing that a student or the instructor typed."""
    failed = [
        name
        for name, mark in row.marks.items()
        if mark.status != "passed" and name not in row.overrides
    ]
    parts = [
        say("comment.mark", lang, score=row.score, full=full),
        row.penalty and say("page.late", lang, earned=row.earned, penalty=row.penalty),
        row.overrides and say("comment.overridden", lang),
        failed and say("comment.to-fix", lang, names=first_few(failed)),
        row.marks and say("comment.see", lang),
    ]
    return " ".join(part for part in parts if isinstance(part, str))


def _name_in_zip(lms: str, person: Person, sender: Sender | None) -> str | None:
    # Both split a name at underscores, and Canvas takes the first two numbers for the ids.
    name = " ".join(re.findall(r"[^\W\d_]+", person.name)) or "student"
    if lms == MOODLE:
        return f"{name}_{person.id}_assignsubmission_file_/feedback.html"
    if lms == CANVAS and sender and sender.attachment:
        return f"{name.replace(' ', '').lower()}_{person.id}_{sender.attachment}_feedback.html"
    return None


def feedback_zip(
    lms: str,
    rows: Mapping[Person, Row],
    senders: Mapping[str, Sender],
    page_of: Callable[[Row], bytes],
) -> tuple[bytes | None, list[str]]:
    """The zip, if it would hold anything, and those whose page the LMS could not take from it."""
    names = {x: _name_in_zip(lms, x, senders.get(row.student)) for x, row in rows.items()}
    pages = {name: page_of(rows[x]) for x, name in names.items() if name and rows[x].marks}
    return zipped(pages) if pages else None, [x.label for x in rows if names[x] not in pages]
