"""A CSV or .xlsx file as an LMS wrote it or a spreadsheet saved it again."""

import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

# Moodle's worksheet carries each student's online text, pasted pictures included.
_MAX_CELL = 2**31 - 1
_NUMBER = re.compile(r"(?P<whole>-?[0-9]+|[0-9]{1,3}([.,][0-9]{3})+)([.,](?P<part>[0-9]+))?")


IsHeader = Callable[[list[str]], bool]


class BadSheet(Exception):
    """The message names the cause and the fix."""


class NotDecoded(BadSheet):
    pass


@dataclass(frozen=True)
class Line:
    number: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return "" if column is None else self.cells[column].strip()


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    lines: list[Line]
    """Those under the header that are not empty, each as wide as the header."""

    def column(self, *titles: str) -> int | None:
        found = columns_titled(self.header, titles)
        if len(found) > 1:
            title = self.header[found[0]]
            raise BadSheet(f"{len(found)} columns are titled {title!r}. Delete all but one.")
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
        raise BadSheet(
            f"line {start} has a stray quote. Mend it, or download the file again."
        ) from error


def split_each_way(lines: Iterable[str], delimiters: str) -> Iterator[tuple[int, str, list[str]]]:
    """For finding a header: each line's position, a delimiter, and the cells that it would give."""
    for at, line in enumerate(lines):
        for delimiter in delimiters:
            yield at, delimiter, next(csv.reader([line], delimiter=delimiter))


def _text_lines(path: Path, headers: Sequence[IsHeader], encoding: str | None) -> list[Line]:
    try:
        text = path.read_bytes().decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        raise NotDecoded(
            f"this is not {encoding or 'UTF-8'} text. Save it from Excel as 'CSV UTF-8'."
        ) from error
    csv.field_size_limit(_MAX_CELL)
    for is_header in headers:
        for _, delimiter, cells in split_each_way(re.split(r"[\r\n]+", text), ",;\t"):
            if is_header(cells):
                return list(_lines(text, delimiter))
    return []


def _workbook_lines(path: Path) -> list[Line]:
    import openpyxl

    try:
        first = openpyxl.load_workbook(path, data_only=True).worksheets[0]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise BadSheet("this is not an Excel workbook. Save it again as .xlsx.") from error
    rows = (["" if x is None else str(x) for x in row] for row in first.values)
    return [Line(at, cells) for at, cells in enumerate(rows, 1) if any(map(str.strip, cells))]


def read_sheet(
    path: Path, headers: Sequence[IsHeader], advice: str, encoding: str | None = None
) -> Sheet:
    """Leaves out `sep=` or a title on top, empty rows and margins.

    `headers` are tried in turn, and `advice` is given if no line is any of them.
    """
    is_workbook = path.suffix.lower() == ".xlsx"
    lines = _workbook_lines(path) if is_workbook else _text_lines(path, headers, encoding)
    starts = (at for is_header in headers for at, x in enumerate(lines) if is_header(x.cells))
    if (start := next(starts, None)) is None:
        raise BadSheet(f"no line is a header. {advice}")
    lines = lines[start:]
    width = len(lines[0].cells)
    for line in lines:
        if len(line.cells) > width:
            raise BadSheet(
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
