"""A CSV file as an LMS wrote it or a spreadsheet saved it again."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

# Moodle's worksheet carries each student's online text, pasted pictures included.
_MAX_CELL = 2**31 - 1
_NUMBER = re.compile(r"(?P<whole>-?[0-9]+|[0-9]{1,3}([.,][0-9]{3})+)([.,](?P<part>[0-9]+))?")


class BadRoster(Exception):
    """The message names the cause and the fix."""


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    lines: list[Line]
    """Those under the header that are not empty, each as wide as the header."""

    def column(self, *titles: str) -> int | None:
        found = columns_titled(self.header, titles)
        if len(found) > 1:
            title = self.header[found[0]]
            raise BadRoster(f"{len(found)} columns are titled {title!r}. Delete all but one.")
        return found[0] if found else None


def folded(text: str) -> str:
    """Capitals, runs of spaces and the shape of an apostrophe make no difference."""
    return re.sub("[’ʼ`]", "'", " ".join(text.casefold().split()))


def columns_titled(header: Sequence[str], titles: Iterable[str]) -> list[int]:
    wanted = set(map(folded, titles))
    return [at for at, title in enumerate(header) if folded(title) in wanted]


def number_in(cell: str) -> Decimal | None:
    """The last point or comma is the decimal one, as Canvas reads it."""
    if not (match := _NUMBER.fullmatch("".join(cell.split()))):
        return None
    return Decimal(f"{re.sub('[.,]', '', match['whole'])}.{match['part'] or 0}")


def _lines(text: str, delimiter: str) -> Iterator[Line]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    start = 1
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield Line(start, cells)
            start = reader.line_num + 1
    except csv.Error as error:
        raise BadRoster(f"line {start} has a stray quote. Download the file again.") from error


def _delimiter(text: str, is_header: Callable[[list[str]], bool]) -> str:
    for line in re.split(r"[\r\n]+", text):
        for delimiter in ",;\t":
            if is_header(next(csv.reader([line], delimiter=delimiter))):
                return delimiter
    raise BadRoster(
        "no line is the header of a Moodle grading worksheet in English or Ukrainian (Identifier, "
        "Grade) or of a Canvas gradebook (Student, ID). In Moodle, use the assignment's "
        "'Download grading worksheet'; in Canvas, the gradebook's 'Export'."
    )


def read_sheet(path: Path, is_header: Callable[[list[str]], bool]) -> Sheet:
    """Leaves out what neither LMS imports: `sep=` or a title on top, empty rows and margins."""
    try:
        text = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadRoster(
            "this is not UTF-8 text. Download it again, or save it from Excel as 'CSV UTF-8'."
        ) from error
    csv.field_size_limit(_MAX_CELL)
    lines = list(_lines(text, _delimiter(text, is_header)))
    while lines and not is_header(lines[0].cells):
        del lines[0]
    if not lines:
        raise BadRoster("the header lies inside a quoted cell. Download the file again.")
    width = len(lines[0].cells)
    for line in lines:
        if len(line.cells) > width:
            raise BadRoster(
                f"line {line.number} has {len(line.cells)} cells, and the header {width}. "
                "Put quotes around a cell that holds the separator, or download the file again."
            )
        line.cells.extend([""] * (width - len(line.cells)))
    used = [at for at in range(width) if any(line.cells[at].strip() for line in lines)]
    header, *rest = (Line(line.number, [line.cells[at] for at in used]) for line in lines)
    return Sheet(header.cells, rest)


def to_csv(rows: Iterable[Sequence[str]]) -> str:
    """Commas are what both LMSs expect; both skip the byte order mark, which Excel needs."""
    page = io.StringIO()
    csv.writer(page).writerows(rows)
    return "\ufeff" + page.getvalue()
