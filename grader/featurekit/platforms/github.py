"""Under GitHub Actions: annotations at the student's lines, and the step summary."""

import contextlib
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path

from featurekit.engine.results import ExerciseResult, Place, Result
from featurekit.reports.terminal import failure_text, note_lines, summary_lines
from featurekit.text import Lang, say

MAX_ANNOTATIONS = 10
"""GitHub drops a step's later errors without a word."""
MAX_BLOCK_BYTES = 8_000
"""GitHub drops a whole summary that is over 1 MiB. A block's fences can triple its size."""
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})
_NOTHING_TO_TELL = ("todo", "file-missing")


@contextlib.contextmanager
def report_to_github(result: Result, lang: Lang) -> Iterator[None]:
    """Nothing printed inside is read as a workflow command. The reports follow it."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"\n::{token}::", flush=True)
    for line in annotations(result, lang):
        print(line, flush=True)
    if summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        with open(summary, "a", encoding="utf-8", errors="replace") as file:
            file.write(step_summary(result, lang))


def _to_fix(result: Result) -> list[ExerciseResult]:
    told: dict[object, ExerciseResult] = {}
    for exercise in result.exercises.values():
        ids = [finding.id for finding in exercise.findings]
        if ids and ids[0] not in _NOTHING_TO_TELL:
            # A syntax error is the same news for every exercise of its file.
            told.setdefault(exercise.place if ids == ["syntax-error"] else exercise.name, exercise)
    return list(told.values())


def _place_of(exercise: ExerciseResult) -> Place | None:
    """The line that raised, if one did; else the definition."""
    traceback = exercise.findings[0].evidence.traceback
    return traceback[-1] if traceback else exercise.place


def _in_repository(path: str) -> str:
    file, repository = Path(path).resolve(), Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    return file.relative_to(repository).as_posix() if file.is_relative_to(repository) else path


def annotations(result: Result, lang: Lang) -> list[str]:
    placed = [(x, place) for x in _to_fix(result) if (place := _place_of(x))]
    lines = []
    for exercise, place in placed[:MAX_ANNOTATIONS]:
        properties = {"file": _in_repository(place.path)}
        # A line of a notebook's cell is not a line of its file.
        if place.cell is None:
            properties["line"] = str(place.line)
        properties["title"] = f"{exercise.name} {exercise.score}/{exercise.max_score}"
        listed = ",".join(f"{name}={x.translate(_PROPERTY)}" for name, x in properties.items())
        told = [text for x in exercise.findings for text in (x.say(lang), x.evidence.error) if text]
        message = _shortened("\n".join(told))
        lines.append(f"::error {listed}::{message.translate(_DATA)}")
    return lines


def _shortened(text: str) -> str:
    data = text.encode("utf-8", "replace")
    cut = "..." if len(data) > MAX_BLOCK_BYTES else ""
    return data[:MAX_BLOCK_BYTES].decode("utf-8", "ignore") + cut


def _fenced(text: str) -> str:
    """A code block that nothing in the text can close."""
    text = _shortened(text)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _score_table(result: Result, lang: Lang) -> str:
    headings = [say(f"ci.{name}", lang) for name in ("exercise", "points", "status", "mistakes")]
    rows = [headings, ["---", "--:", "---", "---"]]
    for each in result.exercises.values():
        mistakes = ", ".join(f"`{x.id}`" for x in each.findings if x.id not in _NOTHING_TO_TELL)
        status = say(f"status.{each.status}", lang)
        rows.append([f"`{each.name}`", f"{each.score}/{each.max_score}", status, mistakes])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def step_summary(result: Result, lang: Lang) -> str:
    """Markdown. Whatever may quote the student's code or file names is in a code block."""
    score, *what_next = summary_lines(result, lang)
    blocks = [f"## {score}", _fenced("\n".join([*what_next, *note_lines(result.notes, lang)]))]
    if to_fix := _to_fix(result):
        blocks.append(f"### {say('ci.to-fix', lang)}")
        blocks += [_fenced(failure_text(exercise, lang)) for exercise in to_fix]
    versions = ", ".join(f"{name} {version}" for name, version in result.versions.items())
    blocks += [_score_table(result, lang), say("ci.feedback-only", lang), _fenced(versions)]
    return "\n" + "\n\n".join(blocks) + "\n"
