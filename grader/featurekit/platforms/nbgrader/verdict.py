"""What a cell shows: the points for nbgrader; the findings, hints and total for the student."""

import re
import textwrap
from functools import cache
from importlib.resources import files

import jinja2
from markupsafe import Markup, escape

from featurekit.engine.results import ExerciseResult, Result
from featurekit.reports.recap import recap_lines
from featurekit.reports.terminal import evidence_blocks, heading_of, headline
from featurekit.text import Lang, hint_lines, say

# `nbgrader validate` cuts off longer lines.
_VALIDATE_WIDTH = 83


def _with_code(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals.update(say=say, heading_of=heading_of, with_code=_with_code)
    return environment.from_string((files(__package__) / "verdict.html").read_text("utf-8"))


def verdict_data(result: ExerciseResult, lang: Lang) -> dict[str, str]:
    """nbgrader reads the plain text as the score, and gives full marks if it is not a number."""
    return {
        "text/plain": str(int(result.score)),
        "text/html": _template().render(result=result, lang=lang),
    }


def verdict_text(result: ExerciseResult, lang: Lang) -> str:
    blocks = [headline(result)]
    for finding in result.findings:
        message = textwrap.fill(finding.say(lang), _VALIDATE_WIDTH)
        blocks += [message, *evidence_blocks(finding.evidence, lang)]
    return "\n\n".join(blocks)


def hints_up_to(level: int, name: str, lang: Lang) -> list[str]:
    """The earlier hints too: running a cell again wipes what it showed."""
    every = hint_lines(name, lang)
    more = [say("notebook.more-hints", lang, name=name)] if level < len(every) else []
    return [say("notebook.hints-for", lang, name=name), *every[:level], *more]


def is_stopped(result: ExerciseResult) -> bool:
    return any(finding.id == "cell-stopped" for finding in result.findings)


def total_lines(result: Result, lang: Lang) -> list[str]:
    left = [x for x in result.exercises.values() if x.status != "passed"]
    # Work that is there but does not count, such as a left-over `raise`, is to be fixed.
    untouched = [x for x in left if [finding.id for finding in x.findings] == ["todo"]]
    not_run = [x for x in left if [finding.id for finding in x.findings] == ["cell-not-run"]]
    stopped = [*filter(is_stopped, left)]
    to_fix = [x for x in left if x not in untouched + not_run + stopped]
    lines = [say("summary.score", lang, score=result.score, max_score=result.max_score)]
    for finding in (x.findings[0] for x in stopped):
        lines.append(f"{finding.say(lang)} `{finding.evidence.error.replace('`', '')}`")
    for key, group in {"to-fix": to_fix, "not-run": not_run, "untouched": untouched}.items():
        if names := ", ".join(f"`{x.name}` ({x.score}/{x.max_score})" for x in group):
            lines.append(say(f"notebook.{key}", lang, names=names))
    lines += [say("summary.note", lang, text=note.say(lang)) for note in result.notes]
    return lines if left else [*lines, say("summary.all-passed", lang), *recap_lines(result, lang)]


def message_data(lines: list[str]) -> dict[str, str]:
    """The first line is a heading. Backticks mark code."""
    heading, *rest = map(_with_code, lines)
    body = "".join(f'<div style="margin-top: 0.5em">{line}</div>' for line in rest)
    return {
        "text/plain": "\n\n".join(lines).replace("`", ""),
        "text/html": f'<div class="tex2jax_ignore mathjax_ignore"><b>{heading}</b>{body}</div>',
    }
