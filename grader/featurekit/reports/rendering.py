"""Fill the HTML templates. Whatever goes into them is escaped."""

import math
import re
from functools import cache, partial

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from featurekit.engine.results import Grid
from featurekit.reports.terminal import heading_of
from featurekit.text import Lang, say, say_if_any

# In characters: a small phone, a phone, ..., a desktop, and more than any page has.
GRID_WIDTHS = (32, 42, 52, 66, 88, 120, 999)


def source_of(exercise: str, lang: Lang) -> str:
    """Where an exercise's figures come from: the text `source.<that>`."""
    return say_if_any(f"source-of.{exercise}", lang) or "default"


def prose(text: str) -> Markup:
    """A message as HTML, with what it has in backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def number(value: float, digits: int = 3) -> str:
    if math.isnan(value):
        return "—"
    return f"{value:z.{digits}f}" if abs(value) < 1e7 else f"{value:.2e}"


def _width_of(grid: Grid, lang: Lang) -> int:
    """The first of GRID_WIDTHS that holds the table, with its headings wrapped."""
    texts = ([*heading_of(column, lang).split(), *column.cells] for column in grid.columns)
    width = 1 + sum(2 + max(map(len, each), default=0) for each in texts)
    return next((each for each in GRID_WIDTHS if width <= each), GRID_WIDTHS[-1])


def _say_in(lang: Lang, key: str, /, **params: object) -> str:
    return say(key, lang, **params)


@cache
def _templates(lang: Lang) -> Environment:
    templates = Environment(
        loader=PackageLoader("featurekit.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(prose=prose, number=number)
    templates.globals.update(
        lang=lang,
        say=partial(_say_in, lang),
        heading_of=heading_of,
        source_of=source_of,
        width_of=_width_of,
        GRID_WIDTHS=GRID_WIDTHS,
    )
    return templates


def render(template: str, lang: Lang, **values: object) -> str:
    return _templates(lang).get_template(template).render(values)
