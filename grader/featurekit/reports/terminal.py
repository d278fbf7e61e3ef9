"""A result as plain text, the same under pytest, in `check` and in CI reports."""

import io
import re
import textwrap
from collections.abc import Iterable, Sequence
from itertools import pairwise, takewhile

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from featurekit.engine.results import Evidence, ExerciseResult, Grid, GridColumn, Note, Result
from featurekit.text import Lang, say

WIDTH = 80
_ROOM = WIDTH - 2
"""For evidence, which is indented."""
_NARROW_HEADING = 11
_CODE_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|#.*|[][(){}]|, """)
_Column = tuple[str, list[str]]
SAME_FOR_A_FILE = (["syntax-error"], ["ambiguous-file"])
"""Findings that are the same news for every exercise of their file."""
STATUS_STYLES = {
    "passed": "green",
    "todo": "dim",
    "wrong": "red",
    "crashed": "red",
    "timeout": "red",
}


def wrapped(text: str, width: int = WIDTH) -> str:
    """Wraps each line, with a list's items hanging."""
    return "\n".join(
        textwrap.fill(
            line,
            min(width, WIDTH),
            subsequent_indent="  " * line.startswith("- "),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in text.splitlines()
    )


def heading_of(column: GridColumn, lang: Lang) -> str:
    if column.role == "given":
        return column.name
    role = say(f"column.{column.role}", lang)
    return f"{column.name} ({role})" if column.name else role


def _is_number(cell: str) -> bool:
    return cell.lstrip("-")[:1].isdigit() or cell in ("NaN", "inf", "-inf", "", "-")


def _table_lines(columns: Sequence[_Column]) -> list[str]:
    table = Table(box=None, padding=(0, 1), pad_edge=False)
    for heading, cells in columns:
        numbers = all(map(_is_number, cells))
        table.add_column(Text(heading), justify="right" if numbers else "left", overflow="fold")
    for row in zip(*(cells for _, cells in columns)):
        table.add_row(*map(Text, row))
    page = io.StringIO()
    Console(file=page, width=_ROOM, color_system=None, force_jupyter=False).print(table)
    return [line.rstrip() for line in page.getvalue().splitlines()]


def _fits(columns: Sequence[_Column]) -> bool:
    widths = (max(map(cell_len, [*head.split("\n"), *cells])) for head, cells in columns)
    return sum(width + 2 for width in widths) - 2 <= _ROOM


def _in_parts(columns: Sequence[_Column], marks: list[_Column]) -> list[list[_Column]]:
    parts: list[list[_Column]] = []
    for column in columns:
        if not parts or not _fits([*parts[-1], column, *marks]):
            parts.append([])
        parts[-1].append(column)
    return [part + marks for part in parts]


def _stacked(heading: str, width: int | None) -> str:
    """The role below the name, in lines of this width."""
    name, bracket, role = heading.partition(" (")
    return f"{name}\n{textwrap.fill(f'({role}', width)}" if bracket and width else heading


def grid_text(grid: Grid, lang: Lang) -> str:
    """Too wide a table gets taller headings, or else is cut into parts."""
    rows = range(len(grid.columns[0].cells))
    arrows = ["<-" if row in grid.wrong_rows else "" for row in rows]
    marks = [("", arrows)] if 0 < len(grid.wrong_rows) < len(rows) else []
    inputs = len([*takewhile(lambda column: column.role in ("given", "index"), grid.columns)])
    bar = [("|", ["|" for _ in rows])] if 0 < inputs < len(grid.columns) else []
    for width in (None, _ROOM, _NARROW_HEADING):
        columns = [(_stacked(heading_of(x, lang), width), x.cells) for x in grid.columns]
        parts = [[*columns[:inputs], *bar, *columns[inputs:], *marks]]
        if _fits(parts[0]):
            break
    else:
        parts = _in_parts(columns[:inputs], marks) + _in_parts(columns[inputs:], marks)
    lines = [f"{grid.title}:"] if grid.title else []
    lines.append("\n\n".join("\n".join(_table_lines(part)) for part in parts))
    if grid.omitted_rows:
        lines.append(say("evidence.omitted", lang, count=grid.omitted_rows))
    return "\n".join(lines)


def _indented(text: str) -> str:
    return textwrap.indent(text, "  ")


def _folded(text: str) -> str:
    """Each line by itself, and only if it is too long."""
    return "\n".join(
        textwrap.fill(line, _ROOM, subsequent_indent=" " * 6, break_on_hyphens=False)
        if len(line) > _ROOM
        else line
        for line in text.split("\n")
    )


def _broken(line: str, after: tuple[str, ...]) -> list[str]:
    depth, breaks = 0, []
    for token in _CODE_TOKEN.finditer(line):
        depth += (token[0] in "([{") - (token[0] in ")]}")
        breaks += [token.end()] if token[0] in after and depth > 0 else []
    lines = [""]
    for piece in (line[a:b] for a, b in pairwise([0, *breaks, len(line)])):
        if lines[-1] and len((lines[-1] + piece).rstrip()) > _ROOM:
            lines.append(" " * (len(line) - len(line.lstrip()) + 4))
        lines[-1] += piece
    return [each.rstrip() for each in lines]


def _code(code: str) -> str:
    """Lines are broken only inside brackets, so that they can still be pasted."""
    lines = []
    for line in code.split("\n"):
        at_commas = _broken(line, (", ",))
        lines += at_commas if max(map(len, at_commas)) <= _ROOM else _broken(line, (", ", "("))
    return _indented("\n".join(lines))


def evidence_blocks(evidence: Evidence, lang: Lang, needs_input: bool = False) -> list[str]:
    blocks = [_code(evidence.call)] if evidence.call else []
    blocks += [_indented(grid_text(grid, lang)) for grid in evidence.grids]
    frames = [f"{place}\n    {place.code}" for place in evidence.traceback]
    if frames or evidence.error:
        blocks.append(_indented(_folded("\n".join([*frames, evidence.error]).rstrip())))
    # A wrong result has its table; an error has nothing else to show what the input was.
    has_input = any(x.role == "given" for grid in evidence.grids for x in grid.columns)
    if evidence.snippet and not (has_input if needs_input else evidence.grids):
        blocks.append(f"{say('evidence.repeat', lang)}\n{_code(evidence.snippet)}")
    if evidence.printed:
        blocks.append(f"{say('evidence.printed', lang)}\n{_indented(_folded(evidence.printed))}")
    return blocks


def findings_text(exercise: ExerciseResult, lang: Lang) -> str:
    blocks = []
    for finding in exercise.findings:
        # With no name for the mistake, the student is asked to work the input through by hand.
        proof = evidence_blocks(finding.evidence, lang, needs_input=finding.id == "unexplained")
        blocks += [wrapped(finding.say(lang)), *proof]
    return "\n\n".join(blocks)


def headline(exercise: ExerciseResult) -> str:
    return (
        f"{exercise.name}  {exercise.score}/{exercise.max_score}   {exercise.place or ''}".rstrip()
    )


def failure_text(exercise: ExerciseResult, lang: Lang) -> str:
    return f"{wrapped(headline(exercise))}\n{findings_text(exercise, lang)}"


def note_lines(notes: Iterable[Note], lang: Lang) -> list[str]:
    return [wrapped(say("summary.note", lang, text=note.say(lang))) for note in notes]


def summary_lines(result: Result, lang: Lang) -> list[str]:
    statuses = [exercise.status for exercise in result.exercises.values()]
    passed, todo = statuses.count("passed"), statuses.count("todo")
    lines = [
        say("summary.score", lang, score=result.score, max_score=result.max_score),
        say("summary.counts", lang, passed=passed, todo=todo, failed=len(statuses) - passed - todo),
    ]
    if (unsolved := result.next_unsolved) is None:
        return [*lines, say("summary.all-passed", lang)]
    place = unsolved.place or f"{unsolved.file}.py"
    return [
        *lines,
        say("summary.next", lang, name=unsolved.name, place=place),
        say("summary.hint", lang, name=unsolved.name),
    ]


def _marks_table(exercises: Sequence[ExerciseResult], lang: Lang) -> Table:
    table = Table(box=None, show_header=False, pad_edge=False)
    for justify in ("left", "right", "left", "left"):
        table.add_column(justify=justify)
    for file in dict.fromkeys(exercise.file for exercise in exercises):
        own = [exercise for exercise in exercises if exercise.file == file]
        if all(exercise.status == "todo" for exercise in own):
            points = sum(exercise.max_score for exercise in own)
            table.add_row(f"{file}.py", f"0/{points}", say("status.todo", lang), style="dim")
            continue
        table.add_row(f"{file}.py", style="bold")
        for each in own:
            readings = ", ".join(f"{x.metric} {x.yours:.3f}" for x in each.measurements)
            status = Text(say(f"status.{each.status}", lang), STATUS_STYLES[each.status])
            table.add_row(f"  {each.name}", f"{each.score}/{each.max_score}", status, readings)
    return table


def show_result(console: Console, result: Result, lang: Lang, only: Sequence[str] = ()) -> None:
    """`only` limits the details to these files; the score is still the whole result's."""
    detailed = [x for x in result.exercises.values() if not only or x.file in only]

    def line(text: str = "", style: str = "") -> None:
        console.print(Text(text, style), soft_wrap=True)

    shown: list[object] = []
    for exercise in detailed:
        ids = [finding.id for finding in exercise.findings]
        news = (exercise.file, exercise.place, ids) if ids in SAME_FOR_A_FILE else exercise.name
        if ids not in ([], ["todo"], ["file-missing"], ["refused"]) and news not in shown:
            shown.append(news)
            line(wrapped(headline(exercise)), "bold red" if exercise.status != "todo" else "bold")
            line(findings_text(exercise, lang) + "\n")
    console.print(_marks_table(detailed, lang))
    line()
    for note in note_lines(result.notes, lang):
        line(note, "yellow")
    for number, text in enumerate(summary_lines(result, lang)):
        line(text, "" if number else "bold")
