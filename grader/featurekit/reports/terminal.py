"""A result as plain text, the same under pytest, in `check` and in CI reports."""

import io
import textwrap
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from featurekit.engine.results import Evidence, ExerciseResult, Grid, GridColumn, Note, Result
from featurekit.text import Lang, say

WIDTH = 88
STATUS_STYLES = {
    "passed": "green",
    "todo": "dim",
    "wrong": "red",
    "crashed": "red",
    "timeout": "red",
}


def wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_long_words=False, break_on_hyphens=False)


def heading_of(column: GridColumn, lang: Lang) -> str:
    if column.role == "given":
        return column.name
    role = say(f"column.{column.role}", lang)
    return f"{column.name} ({role})" if column.name else role


def _is_number(cell: str) -> bool:
    return cell.lstrip("-")[:1].isdigit() or cell in ("NaN", "inf", "-inf", "", "-")


def grid_text(grid: Grid, lang: Lang) -> str:
    table = Table(box=None, padding=(0, 1), pad_edge=False)
    rows = range(len(grid.columns[0].cells))
    columns: list[tuple[str, Sequence[str]]] = []
    for before, column in zip([None, *grid.columns], grid.columns):
        if before and before.role in ("given", "index") and column.role not in ("given", "index"):
            columns.append(("|", ["|" for _ in rows]))
        columns.append((heading_of(column, lang), column.cells))
    if 0 < len(grid.wrong_rows) < len(rows):
        columns.append(("", ["<-" if row in grid.wrong_rows else "" for row in rows]))
    for heading, cells in columns:
        table.add_column(Text(heading), justify="right" if all(map(_is_number, cells)) else "left")
    for row in rows:
        table.add_row(*(Text(cells[row]) for _, cells in columns))
    page = io.StringIO()
    Console(file=page, width=400, color_system=None, force_jupyter=False).print(table)
    lines = [f"{grid.title}:"] if grid.title else []
    lines += [line.rstrip() for line in page.getvalue().splitlines()]
    if grid.omitted_rows:
        lines.append(say("evidence.omitted", lang, count=grid.omitted_rows))
    return "\n".join(lines)


def _indented(text: str) -> str:
    return textwrap.indent(text, "  ")


def evidence_blocks(evidence: Evidence, lang: Lang) -> list[str]:
    blocks = [_indented(evidence.call)] if evidence.call else []
    blocks += [_indented(grid_text(grid, lang)) for grid in evidence.grids]
    frames = [f"{place}\n    {place.code}" for place in evidence.traceback]
    if frames or evidence.error:
        blocks.append(_indented("\n".join([*frames, evidence.error]).rstrip()))
    # A wrong result has its table; an error has nothing else to show what the input was.
    if evidence.snippet and not evidence.grids:
        blocks.append(f"{say('evidence.repeat', lang)}\n{_indented(evidence.snippet)}")
    if evidence.printed:
        blocks.append(f"{say('evidence.printed', lang)}\n{_indented(evidence.printed)}")
    return blocks


def findings_text(exercise: ExerciseResult, lang: Lang) -> str:
    blocks = []
    for finding in exercise.findings:
        blocks += [wrapped(finding.say(lang)), *evidence_blocks(finding.evidence, lang)]
    return "\n\n".join(blocks)


def headline(exercise: ExerciseResult) -> str:
    return (
        f"{exercise.name}  {exercise.score}/{exercise.max_score}   {exercise.place or ''}".rstrip()
    )


def failure_text(exercise: ExerciseResult, lang: Lang) -> str:
    return f"{headline(exercise)}\n{findings_text(exercise, lang)}"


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
        # A syntax error is the same news for every exercise of its file.
        news = (exercise.place, ids) if ids == ["syntax-error"] else exercise.name
        if (
            ids not in ([], ["todo"], ["file-missing"], ["refused"], ["ambiguous-file"])
        ) and news not in shown:
            shown.append(news)
            line(headline(exercise), "bold red" if exercise.status != "todo" else "bold")
            line(findings_text(exercise, lang) + "\n")
    console.print(_marks_table(detailed, lang))
    line()
    for note in note_lines(result.notes, lang):
        line(note, "yellow")
    for number, text in enumerate(summary_lines(result, lang)):
        line(text, "" if number else "bold")
