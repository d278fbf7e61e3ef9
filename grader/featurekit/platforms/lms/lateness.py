"""How many days late work is, by the LMS's own data. A day counts once it has begun."""

import contextlib
import math
import re
from datetime import datetime, timedelta

from featurekit.platforms.lms.downloads import CANVAS
from featurekit.platforms.lms.roster import Person
from featurekit.submissions.entries import Sender

# Moodle writes dates in the instructor's language, whatever the locale here is.
_MONTHS = (
    *["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"],
    *["січ", "лют", "бер", "кві", "тра", "чер", "лип", "сер", "вер", "жов", "лис", "гру"],
)
_TIME = r"(?P<year>\d{4})\D+(?P<hour>\d\d?):(?P<minute>\d\d)(?::\d\d)?\s*(?P<half>am|pm|дп|пп)?"
_DATES = (
    rf"\b(?P<day>\d\d?) (?P<month>[^\W\d]+) {_TIME}",
    rf"(?P<month>[^\W\d]+) (?P<day>\d\d?), {_TIME}",
    rf"^(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_TIME}",
)
_YEAR = re.compile(r"\b\d{4}\b")


def _moment(cell: str) -> datetime | None:
    with contextlib.suppress(ValueError):
        moment = datetime.fromisoformat(cell)
        return None if moment.tzinfo else moment
    text = " ".join(cell.lower().split())
    if found := next(filter(None, (re.search(x, text) for x in _DATES)), None):
        with contextlib.suppress(ValueError):
            month, hour = found["month"], int(found["hour"])
            if found["half"] and hour <= 12:
                hour = hour % 12 + 12 * (found["half"] in ("pm", "пп"))
            number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) % 12 + 1
            return datetime(
                int(found["year"]), number, int(found["day"]), hour, int(found["minute"])
            )
    return None


def _by_status(status: str) -> int | None:
    """Moodle adds a part such as "2 days 3 hours late", counted from any extension."""
    spans = [x for x in status.split(" - ") if re.search(r"\d", x) and not _YEAR.search(x)]
    if not spans:
        return 0 if status else None
    if spans[0].isascii() and not spans[0].strip().endswith("late"):
        return None
    days, years = (re.search(rf"(\d+) (?:{x})", spans[0]) for x in ("day|д", "year|р"))
    return 1 + (int(days[1]) if days else 0) + (365 * int(years[1]) if years else 0)


def days_late(
    person: Person | None, sender: Sender | None, deadline: datetime | None
) -> int | None:
    """None if the data do not tell."""
    if sender and sender.lms == CANVAS:
        # Its download says that work is late, and not by how much.
        return int(sender.late)
    if person is None:
        return None
    has_extension = _YEAR.search(person.status)
    if deadline is None or has_extension:
        return _by_status(person.status)
    if (moment := _moment(person.submitted)) is None:
        return None
    return max(0, math.ceil((moment - deadline) / timedelta(days=1)))
