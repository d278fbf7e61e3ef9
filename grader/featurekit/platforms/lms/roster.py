"""Who is in a Moodle worksheet, a Canvas gradebook or a plain list, and where their marks go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from featurekit.platforms.lms.downloads import CANVAS, MOODLE
from featurekit.sheets import (
    BadSheet,
    Line,
    NotDecoded,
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
_SUBMITTED = re.compile(r"last modified \(submission\)|востаннє змін\w+ \((?!оцінка).*\)")
_COMMENTS = re.compile("feedback comments|.*(коментар|відгук).*")

PLAIN = "Roster"
_NAME = ("Student", "Name", "Student name", *_FULL_NAME, "Студент", "ПІБ", "П.І.Б.")
_LAST_NAME = ("Last name", "Surname", "Прізвище")
_FIRST_NAME = ("First name", "Ім'я")
_PLAIN_IDS = ("ID", "Student ID", "Login", "Логін", *_LOGINS)
_EMAILS = ("Email", "E-mail", "Email address", "Пошта", "Електронна пошта")
_HANDED_IN = ("Submitted", "Здано")
_MARK = "featurekit mark"
_ADVICE = (
    "In Moodle, in English or Ukrainian, use the assignment's 'Download grading worksheet'; in "
    "Canvas, the gradebook's 'Export'. A list of your own needs a column Name, Email or Login."
)

_CANVAS_SIS = ("SIS User ID", "SIS Login ID", "Integration ID")
_CANVAS_IDENTITY = (
    "Student",
    "LastName",
    "FirstName",
    "ID",
    *_CANVAS_SIS,
    "Root Account",
    "Section",
)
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
    status: str = ""
    submitted: str = ""
    """When, as the roster writes it."""

    @property
    def label(self) -> str:
        return tidy_name(f"{self.name} ({self.id})" if self.id else self.name)


@dataclass(frozen=True)
class Roster:
    path: Path
    lms: str
    sheet: Sheet
    column: int
    maximum: Decimal | None
    """None where marks stay in the assignment's own points."""
    people: list[Person]
    comments: int | None = None
    left_out: Sequence[int] = ()
    """Columns that an upload must not touch."""

    @property
    def upload_name(self) -> str:
        return f"{self.lms.lower()}-upload.csv"

    @property
    def reads_decimal_commas(self) -> bool:
        return self.lms != MOODLE or not self.sheet.header[self.column].isascii()


def _is_moodle(header: Sequence[str]) -> bool:
    return all(columns_titled(header, titles) for titles in (_IDENTIFIER, _GRADE))


def _is_canvas(header: Sequence[str]) -> bool:
    # A list of the instructor's own may well have the columns Student and ID.
    return all(columns_titled(header, x) for x in (["Student", "LastName"], ["ID"])) and (
        bool(columns_titled(header, _CANVAS_SIS)) or any(map(_CANVAS_ASSIGNMENT.fullmatch, header))
    )


def _is_plain(header: Sequence[str]) -> bool:
    return bool(columns_titled(header, [*_NAME, *_LAST_NAME, *_PLAIN_IDS, *_EMAILS]))


def _column_like(sheet: Sheet, title: re.Pattern[str], start: int = 0) -> int | None:
    found = (at for at, x in enumerate(sheet.header) if at >= start and title.fullmatch(folded(x)))
    return next(found, None)


def _required(sheet: Sheet, titles: Sequence[str]) -> int:
    if (column := sheet.column(*titles)) is None:
        raise BadSheet(
            f"the column {' or '.join(map(repr, titles))} is missing. Download the file again, "
            "from an assignment that is graded in points."
        )
    return column


def _id(line: Line, column: int, prefix: str = "") -> str:
    cell = line.cell(column)
    if not (match := re.fullmatch(rf"{prefix}0*([0-9]+)(\.0)?", cell)):
        raise BadSheet(
            f"line {line.number} has {cell!r} where a student's id belongs. "
            "Delete that line if it is no student's, or download the file again."
        )
    return match[1]


def _maximum(line: Line, column: int) -> Decimal:
    cell = line.cell(column)
    if _THOUSANDS_OR_DECIMALS.fullmatch(cell):
        raise BadSheet(
            f"line {line.number}: the maximum {cell!r} may have a decimal or a thousands "
            "separator. Write it with two decimals or none."
        )
    if (maximum := number_in(cell)) is None or maximum <= 0:
        raise BadSheet(
            f"line {line.number}: the maximum {cell!r} is not a number above 0. "
            "Give the assignment its points, and download the file again."
        )
    return maximum


def _moodle(path: Path, sheet: Sheet) -> Roster:
    if sheet.column(*_MAXIMUM) is None and sheet.column(*_SCALE) is not None:
        raise BadSheet(
            "this assignment is graded on a scale, not in points. Set its grade type to 'Point', "
            "and download the worksheet again."
        )
    # Moodle rejects a worksheet that lacks the last of these.
    id, grade, maximum, modified = (
        _required(sheet, x) for x in (_IDENTIFIER, _GRADE, _MAXIMUM, _MODIFIED)
    )
    name, can_change = sheet.column(*_FULL_NAME), sheet.column(*_CAN_CHANGE)
    logins = columns_titled(sheet.header, _LOGINS)
    # Profile fields come before the status, and one of them may be titled "Group" too.
    status = max(columns_titled(sheet.header, _STATUS), default=grade)
    group = next((at for at in columns_titled(sheet.header, _GROUP) if at > status), None)
    submitted = _column_like(sheet, _SUBMITTED)
    people = [
        Person(
            line,
            _id(line, id, prefix=r"[^\W\d]+\s*"),
            line.cell(name) or PARTICIPANT[0],
            [x for at, x in enumerate(line.cells) if at in logins or (at < status and "@" in x)],
            line.cell(group),
            "the grade is locked in Moodle" if folded(line.cell(can_change)) in _NO else "",
            status=line.cell(status) if status != grade else "",
            submitted=line.cell(submitted),
        )
        for line in sheet.lines
    ]
    first, *rest = sheet.lines
    for line in rest:
        if _maximum(line, maximum) != _maximum(first, maximum):
            raise BadSheet(
                f"lines {first.number} and {line.number} give different maximum grades. "
                "Download the worksheet again."
            )
    comments = _column_like(sheet, _COMMENTS, start=modified)
    return Roster(path, MOODLE, sheet, grade, _maximum(first, maximum), people, comments)


def _assignment_column(sheet: Sheet, points: Line, wanted: str | None) -> int:
    # Totals say "(read only)", in the instructor's language, where assignments give their points.
    assignments = {
        at: match
        for at, title in enumerate(sheet.header)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(title.strip()))
        and not points.cells[at].strip().startswith("(")
    }
    if not assignments:
        raise BadSheet("no column is an assignment. Publish it, and export the gradebook again.")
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
    raise BadSheet(f"{cause}. Choose one with --assignment and its title or number:{titles}")


def _canvas(path: Path, sheet: Sheet, assignment: str | None) -> Roster:
    id = _required(sheet, ["ID"])
    names = [sheet.column(title) for title in ("Student", "LastName", "FirstName")]
    logins = [sheet.column(title) for title in _CANVAS_SIS]

    def name_in(line: Line) -> str:
        return ", ".join(filter(None, (line.cell(at) for at in names)))

    points = [x for x in sheet.lines if folded(name_in(x)) == "points possible" and not x.cell(id)]
    if len(points) != 1:
        raise BadSheet(
            f"one 'Points Possible' row must give the maximum, and there are {len(points)}. "
            "Export the gradebook again."
        )
    column = _assignment_column(sheet, points[0], assignment)
    people = []
    for line in sheet.lines:
        name = name_in(line)
        # The row of posting policies has neither a name nor an id.
        if line is points[0] or not (name or line.cell(id)):
            continue
        last, _, first = name.partition(",")
        people.append(
            Person(
                line,
                _id(line, id),
                name,
                [f"{first} {last}", f"{last} {first}", *(line.cell(at) for at in logins)],
                closed=_CANVAS_CLOSED.get(folded(line.cells[column]), ""),
                is_test_student=name in ("Student, Test", "Test Student"),
            )
        )
    kept = [*columns_titled(sheet.header, _CANVAS_IDENTITY), column]
    others = [at for at in range(len(sheet.header)) if at not in kept]
    return Roster(path, CANVAS, sheet, column, _maximum(points[0], column), people, left_out=others)


def _plain(path: Path, sheet: Sheet) -> Roster:
    if sheet.column(_MARK) is None:
        sheet = Sheet([*sheet.header, _MARK], [Line(x.number, [*x.cells, ""]) for x in sheet.lines])
    names, ids, emails = (columns_titled(sheet.header, x) for x in (_NAME, _PLAIN_IDS, _EMAILS))
    people = []
    for line in sheet.lines:
        last, first = (line.cell(sheet.column(*x)) for x in (_LAST_NAME, _FIRST_NAME))
        if not last:
            last, _, first = line.cell(min(names, default=None)).partition(",")
        elif not first:
            first = line.cell(min(names, default=None))
        words, logins = f"{last} {first}".split(), [line.cell(at) for at in ids + emails]
        # A file may have the name in either order, and without the patronymic.
        orders = [words[:2], words[1::-1], words[::-1], [first, last]]
        known_as = [*map(" ".join, orders), *logins, *(line.cell(at) for at in names)]
        if name := " ".join(words) or next(filter(None, logins), ""):
            id = line.cell(min(ids, default=None)) if words else ""
            submitted = line.cell(sheet.column(*_HANDED_IN))
            people.append(Person(line, id, name, known_as, submitted=submitted))
    return Roster(path, PLAIN, sheet, _required(sheet, [_MARK]), None, people)


def _check_people(roster: Roster) -> None:
    lines: dict[str, Line] = {}
    for person in roster.people:
        line, mark = person.line, person.line.cell(roster.column)
        if person.id and (first := lines.setdefault(person.id, line)) is not line:
            raise BadSheet(
                f"lines {first.number} and {line.number} have the same id, {person.id}. "
                "Delete one of them."
            )
        # Moodle would import such a cell as 0.
        if mark and not person.closed and number_in(mark) is None:
            raise BadSheet(
                f"line {line.number} has the grade {mark!r}, which is not in points. Empty that "
                "cell, or have the assignment graded in points and download the file again."
            )


def read_roster(path: Path, assignment: str | None = None, encoding: str | None = None) -> Roster:
    """`assignment` chooses among a Canvas gradebook's columns, by title or number."""
    try:
        sheet = read_sheet(path, [_is_moodle, _is_canvas, _is_plain], _ADVICE, encoding)
    except NotDecoded as error:
        other = "" if encoding else " If Windows saved it in Cyrillic, add --encoding cp1251."
        raise BadSheet(f"{error}{other}") from error
    if not sheet.lines:
        raise BadSheet("it lists no students. Clear the table's filters, and download it again.")
    if _is_canvas(sheet.header):
        roster = _canvas(path, sheet, assignment)
    elif assignment is not None:
        raise BadSheet("only a Canvas gradebook has several assignments. Leave out --assignment.")
    elif _is_moodle(sheet.header) or (
        sheet.column(*_IDENTIFIER) is not None and sheet.column(*_MODIFIED) is not None
    ):
        roster = _moodle(path, sheet)
    else:
        roster = _plain(path, sheet)
    _check_people(roster)
    return roster
