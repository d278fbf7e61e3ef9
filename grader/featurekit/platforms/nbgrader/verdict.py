"""What a test cell shows: the points for nbgrader, and the findings for the student."""

import re
import textwrap
from functools import cache
from importlib.resources import files

import jinja2
from markupsafe import Markup, escape

from featurekit.engine.results import ExerciseResult
from featurekit.reports.terminal import evidence_blocks, heading_of, headline
from featurekit.text import Lang, say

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
