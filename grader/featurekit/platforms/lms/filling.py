"""Write marks into a roster, and account for everyone who gets none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from featurekit.engine.results import OUTSIDE_CAUSES
from featurekit.platforms.lms.downloads import Sender
from featurekit.platforms.lms.matching import Matching
from featurekit.platforms.lms.roster import Roster
from featurekit.platforms.lms.sheet import number_in, to_csv
from featurekit.reports.gradebook import Row

_UNREAD_NOTES = {
    *OUTSIDE_CAUSES,
    "ambiguous-file",
    "broken-notebook",
    "broken-zip",
    "no-work",
    "not-a-zip",
    "not-utf8",
    "path-escapes",
    "too-deep",
    "too-large",
    "too-long",
    "too-much",
    "too-much-space",
    "too-much-time",
    "unreadable",
}
_UNREAD_FINDINGS = {"ambiguous-file", "refused"}
_ABSENT_FINDINGS = {"file-missing", "function-missing"}


@dataclass
class Filled:
    csv: str = ""
    count: int = 0
    no_submission: list[str] = field(default_factory=list)
    no_row: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def scaled(score: int, out_of: int, maximum: Decimal) -> Decimal:
    mark = (score * maximum / out_of).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return min(mark, maximum)


def _doubt(row: Row, sender: Sender | None) -> str:
    """Why points may have been lost to how the work was handed in or run, not to the work."""
    findings = [set(mark.findings) for mark in row.marks.values()]
    if unread := [note.say("en") for note in row.notes if note.id in _UNREAD_NOTES]:
        return " ".join(unread).removesuffix(".")
    if any(each & _UNREAD_FINDINGS for each in findings):
        return "some of the work was not read"
    if all(each & _ABSENT_FINDINGS for each in findings):
        return "no exercise was recognised"
    return sender.doubt if sender else ""


def fill(
    roster: Roster,
    matching: Matching,
    rows: Sequence[Row],
    senders: Mapping[str, Sender],
    out_of: int,
) -> Filled:
    """`out_of` is the kit's full mark."""
    by_student = {row.student: row for row in rows}
    table = {line.number: list(line.cells) for line in roster.sheet.lines}
    filled = Filled(no_row=matching.no_row)
    for person in roster.people:
        cells = table[person.line.number]
        before = cells[roster.column].strip()
        kept = f"; {before} stays" if before else ""
        if person in matching.unclear:
            filled.held_back.append(f"{person.label}: {matching.unclear[person]}{kept}")
        elif person not in matching.students:
            if not person.is_test_student:
                filled.no_submission.append(person.label + kept)
        elif (row := by_student[matching.students[person]]).score is None:
            filled.held_back.append(f"{person.label}: the grader failed{kept}")
        else:
            sender, mark = senders.get(row.student), scaled(row.score, out_of, roster.maximum)
            doubt = _doubt(row, sender) if row.score < out_of else ""
            if reason := person.closed or doubt:
                filled.held_back.append(f"{person.label}: {reason}; would get {mark}{kept}")
            else:
                # Both LMSs read a decimal point in every language.
                cells[roster.column] = str(mark)
                filled.count += 1
                replaces = before and number_in(before) != mark
                remarks = [
                    *([f"{mark} replaces {before}"] if replaces else []),
                    *(["earned 0"] if not row.score else []),
                    *(["late, with no penalty taken"] if sender and sender.late else []),
                ]
                filled.remarks += [f"{person.label}: {remark}" for remark in remarks]
        if "," in cells[roster.column] and not roster.reads_decimal_commas:
            filled.remarks.append(
                f"{person.label}: Moodle in English drops what follows the comma in {before}. "
                "Type it with a point."
            )
    filled.csv = to_csv([roster.sheet.header, *table.values()])
    return filled
