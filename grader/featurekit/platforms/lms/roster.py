"""Who is in a Moodle grading worksheet or a Canvas gradebook, and where their marks go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from featurekit.platforms.lms.downloads import CANVAS, MOODLE
from featurekit.platforms.lms.sheet import (
    BadRoster,
    Line,
    Sheet,
    columns_titled,
    folded,
    number_in,
    read_sheet,
)
from featurekit.submissions.entries import tidy_name

# Moodle's titles, in English and in its Ukrainian language pack. Canvas does not translate its own.
_IDENTIFIER = ("Identifier", "Ідентифікатор")
_FULL_NAME = ("Full name", "Повна назва", "Повне ім'я")
_LOGINS = ("Username", "Ім'я входу", "ID number", "Індивідуальний номер")
_STATUS = ("Status", "Статус")
_GROUP = ("Group", "Група")
_GRADE = ("Grade", "Оцінка")
_MAXIMUM = ("Maximum grade", "Максимальна оцінка")
_SCALE = ("Scale", "Шкала")
_CAN_CHANGE = ("Grade can be changed", "Оцінка може бути змінена")
_MODIFIED = ("Last modified (grade)", "Востаннє змінювалося (оцінка)")
_NO = ("no", "ні")
PARTICIPANT = ("Participant", "Учасник")

_CANVAS_CLOSED = {"ex": "excused in Canvas", "n/a": "Canvas takes no mark here (N/A)"}
_CANVAS_ASSIGNMENT = re.compile(r"(?!Override Score)(?P<title>.*) \((?P<id>[0-9]+)\)", re.DOTALL)
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")


@dataclass(frozen=True, eq=False)
class Person:
    line: Line
    id: str
    name: str
    known_as: list[str]
    """Other ids, logins, emails and orders of the name."""
    group: str = ""
    closed: str = ""
    """Why this row's mark must stay as it is."""
    is_test_student: bool = False

    @property
    def label(self) -> str:
        return tidy_name(f"{self.name} ({self.id})")


@dataclass(frozen=True)
class Roster:
    lms: str
    sheet: Sheet
    column: int
    maximum: Decimal
    people: list[Person]

    @property
    def upload_name(self) -> str:
        return f"{self.lms.lower()}-upload.csv"

    @property
    def reads_decimal_commas(self) -> bool:
        return self.lms == CANVAS or not self.sheet.header[self.column].isascii()


def _is_moodle(header: Sequence[str]) -> bool:
    return all(columns_titled(header, titles) for titles in (_IDENTIFIER, _GRADE))


def _is_canvas(header: Sequence[str]) -> bool:
    return all(columns_titled(header, titles) for titles in (["Student", "LastName"], ["ID"]))


def _cell(line: Line, column: int | None) -> str:
    return "" if column is None else line.cells[column].strip()


def _required(sheet: Sheet, titles: Sequence[str]) -> int:
    if (column := sheet.column(*titles)) is None:
        raise BadRoster(
            f"the column {' or '.join(map(repr, titles))} is missing. Download the file again, "
            "from an assignment that is graded in points."
        )
    return column


def _id(line: Line, column: int, prefix: str = "") -> str:
    cell = _cell(line, column)
    if not (match := re.fullmatch(rf"{prefix}0*([0-9]+)(\.0)?", cell)):
        raise BadRoster(
            f"line {line.number} has {cell!r} where a student's id belongs. "
            "Delete that line if it is no student's, or download the file again."
        )
    return match[1]


def _maximum(line: Line, column: int) -> Decimal:
    cell = _cell(line, column)
    if _THOUSANDS_OR_DECIMALS.fullmatch(cell):
        raise BadRoster(
            f"line {line.number}: the maximum {cell!r} may have a decimal or a thousands "
            "separator. Write it with two decimals or none."
        )
    if (maximum := number_in(cell)) is None or maximum <= 0:
        raise BadRoster(
            f"line {line.number}: the maximum {cell!r} is not a number above 0. "
            "Give the assignment its points, and download the file again."
        )
    return maximum


def _moodle(sheet: Sheet) -> Roster:
    if sheet.column(*_MAXIMUM) is None and sheet.column(*_SCALE) is not None:
        raise BadRoster(
            "this assignment is graded on a scale, not in points. Set its grade type to 'Point', "
            "and download the worksheet again."
        )
    # Moodle rejects a worksheet that lacks the last of these.
    id, grade, maximum, _ = (
        _required(sheet, x) for x in (_IDENTIFIER, _GRADE, _MAXIMUM, _MODIFIED)
    )
    name, can_change = sheet.column(*_FULL_NAME), sheet.column(*_CAN_CHANGE)
    logins = columns_titled(sheet.header, _LOGINS)
    # Profile fields come before the status, and one of them may be titled "Group" too.
    status = max(columns_titled(sheet.header, _STATUS), default=grade)
    group = next((at for at in columns_titled(sheet.header, _GROUP) if at > status), None)
    people = [
        Person(
            line,
            _id(line, id, prefix=r"[^\W\d]+\s*"),
            _cell(line, name) or PARTICIPANT[0],
            [x for at, x in enumerate(line.cells) if at in logins or (at < status and "@" in x)],
            _cell(line, group),
            "the grade is locked in Moodle" if folded(_cell(line, can_change)) in _NO else "",
        )
        for line in sheet.lines
    ]
    first, *rest = sheet.lines
    for line in rest:
        if _maximum(line, maximum) != _maximum(first, maximum):
            raise BadRoster(
                f"lines {first.number} and {line.number} give different maximum grades. "
                "Download the worksheet again."
            )
    return Roster(MOODLE, sheet, grade, _maximum(first, maximum), people)


def _assignment_column(sheet: Sheet, points: Line, wanted: str | None) -> int:
    # Totals say "(read only)", in the instructor's language, where assignments give their points.
    assignments = {
        at: match
        for at, title in enumerate(sheet.header)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(title.strip()))
        and not points.cells[at].strip().startswith("(")
    }
    if not assignments:
        raise BadRoster("no column is an assignment. Publish it, and export the gradebook again.")
    chosen = [
        at
        for at, match in assignments.items()
        if wanted is None or folded(wanted) in map(folded, (match[0], *match.groups()))
    ]
    if len(chosen) == 1:
        return chosen[0]
    if wanted is None:
        cause = "there are several assignments"
    else:
        cause = f"{'several assignments are' if chosen else 'no assignment is'} called {wanted!r}"
    titles = "".join(f"\n  {tidy_name(assignments[at][0])}" for at in chosen or assignments)
    raise BadRoster(f"{cause}. Choose one with --assignment and its title or number:{titles}")


def _canvas(sheet: Sheet, assignment: str | None) -> Roster:
    id = _required(sheet, ["ID"])
    names = [sheet.column(title) for title in ("Student", "LastName", "FirstName")]
    logins = [sheet.column(title) for title in ("SIS User ID", "SIS Login ID", "Integration ID")]

    def name_in(line: Line) -> str:
        return ", ".join(filter(None, (_cell(line, at) for at in names)))

    points = [
        x for x in sheet.lines if folded(name_in(x)) == "points possible" and not _cell(x, id)
    ]
    if len(points) != 1:
        raise BadRoster(
            f"one 'Points Possible' row must give the maximum, and there are {len(points)}. "
            "Export the gradebook again."
        )
    column = _assignment_column(sheet, points[0], assignment)
    people = []
    for line in sheet.lines:
        name = name_in(line)
        # The row of posting policies has neither a name nor an id.
        if line is points[0] or not (name or _cell(line, id)):
            continue
        last, _, first = name.partition(",")
        people.append(
            Person(
                line,
                _id(line, id),
                name,
                [f"{first} {last}", f"{last} {first}", *(_cell(line, at) for at in logins)],
                closed=_CANVAS_CLOSED.get(folded(line.cells[column]), ""),
                is_test_student=name in ("Student, Test", "Test Student"),
            )
        )
    return Roster(CANVAS, sheet, column, _maximum(points[0], column), people)


def _check_people(roster: Roster) -> None:
    lines: dict[str, Line] = {}
    for person in roster.people:
        line, mark = person.line, _cell(person.line, roster.column)
        if (first := lines.setdefault(person.id, line)) is not line:
            raise BadRoster(
                f"lines {first.number} and {line.number} have the same id, {person.id}. "
                "Delete one of them."
            )
        # Moodle would import such a cell as 0.
        if mark and not person.closed and number_in(mark) is None:
            raise BadRoster(
                f"line {line.number} has the grade {mark!r}, which is not in points. Empty that "
                "cell, or have the assignment graded in points and download the file again."
            )


def read_roster(path: Path, assignment: str | None = None) -> Roster:
    """`assignment` chooses among a Canvas gradebook's columns, by title or number."""
    sheet = read_sheet(path, lambda cells: _is_moodle(cells) or _is_canvas(cells))
    if not sheet.lines:
        raise BadRoster("it lists no students. Clear the table's filters, and download it again.")
    if _is_canvas(sheet.header):
        roster = _canvas(sheet, assignment)
    elif assignment is None:
        roster = _moodle(sheet)
    else:
        raise BadRoster("a Moodle worksheet is for one assignment. Leave out --assignment.")
    _check_people(roster)
    return roster
