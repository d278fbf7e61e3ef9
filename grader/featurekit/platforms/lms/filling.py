"""Write marks into a roster, and account for everyone who gets none."""

import html
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from featurekit.platforms.lms.downloads import CANVAS
from featurekit.platforms.lms.matching import Matching
from featurekit.platforms.lms.roster import PLAIN, Person, Roster
from featurekit.reports.gradebook import LATE, Row, as_spreadsheet_text
from featurekit.sheets import number_in, to_csv
from featurekit.submissions.entries import Sender

Table = dict[int, list[str]]
"""Cells by the number of their line."""


@dataclass
class Filled:
    csv: str = ""
    comments_csv: str | None = None
    """Moodle's comments, where they cannot go with the marks."""
    rows: dict[Person, Row] = field(default_factory=dict)
    """Those whose mark was filled in."""
    no_submission: list[str] = field(default_factory=list)
    no_row: list[str] = field(default_factory=list)
    held_back: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def scaled(score: float, out_of: int, maximum: Decimal) -> Decimal:
    mark = (Decimal(str(score)) * maximum / out_of).quantize(Decimal("0.01"), ROUND_HALF_UP)
    return min(mark, maximum)


def _lateness(row: Row, sender: Sender | None) -> list[str]:
    if not row.penalty:
        return ["late, with no penalty taken"] if row.days_late or (sender and sender.late) else []
    is_least = sender and sender.lms == CANVAS and LATE not in row.overrides
    unknown = " for one day: Canvas does not say how late" if is_least else ""
    return [f"late, loses {row.penalty} of {row.earned}{unknown}"]


def _write(roster: Roster, table: Table, left_out: Collection[int | None] = ()) -> str:
    lines = [roster.sheet.header, *table.values()]
    text = as_spreadsheet_text if roster.lms == PLAIN else str
    return to_csv([text(x) for at, x in enumerate(line) if at not in left_out] for line in lines)


def _write_with_comments(
    filled: Filled,
    roster: Roster,
    table: Table,
    comment: Callable[[Row], str],
    own: Collection[str],
) -> None:
    """Moodle exports a comment without its formatting, and would import it so.

    A file that has the comments column therefore has no row with somebody else's comment.
    """
    at = roster.comments
    assert at is not None
    free = {number: x for number, x in table.items() if " ".join(x[at].split()) in ("", *own)}
    commented = {x.line.number: row for x, row in filled.rows.items() if x.line.number in free}
    for number, row in commented.items():
        table[number][at] = html.escape(comment(row), quote=False)
    if len(free) == len(table):
        filled.csv = _write(roster, table)
    else:
        filled.csv = _write(roster, table, [at])
        filled.comments_csv = (
            _write(roster, {x: table[x] for x in commented}) if commented else None
        )


def fill(
    roster: Roster,
    matching: Matching,
    rows: Sequence[Row],
    senders: Mapping[str, Sender],
    out_of: int,
    comment: Callable[[Row], str],
    own_comments: Collection[str] = (),
) -> Filled:
    """`out_of` is the assignment's full mark; `own_comments` are those that the kit wrote."""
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
            filled.held_back.append(f"{person.label}: {row.why_held_back(out_of)}{kept}")
        else:
            mark = scaled(row.score, out_of, roster.maximum or Decimal(out_of))
            if reason := person.closed or row.why_held_back(out_of):
                filled.held_back.append(f"{person.label}: {reason}; would get {mark}{kept}")
            else:
                # Both LMSs read a decimal point in every language.
                cells[roster.column] = str(mark)
                filled.rows[person] = row
                replaces = before and number_in(before) != mark
                remarks = [
                    *([f"{mark} replaces {before}"] if replaces else []),
                    *(["earned 0"] if not row.earned else []),
                    *_lateness(row, senders.get(row.student)),
                ]
                filled.remarks += [f"{person.label}: {remark}" for remark in remarks]
        if "," in cells[roster.column] and not roster.reads_decimal_commas:
            filled.remarks.append(
                f"{person.label}: Moodle in English drops what follows the comma in {before}. "
                "Type it with a point."
            )
    if roster.comments is None:
        filled.csv = _write(roster, table, roster.left_out)
    else:
        _write_with_comments(filled, roster, table, comment, own_comments)
    return filled
