"""The cells that call `featurekit.notebook`: how they are written, and how they are recognised."""

import re
from typing import Literal

# No short name is imported: a student's own `check` must neither replace ours nor be replaced.
_IMPORT = "import featurekit.notebook"
PREPARE = f"{_IMPORT}\n\nfeaturekit.notebook.prepare()"

Function = Literal["check", "show"]


def call(function: Function, subject: str, lang: object, points: int | None = None) -> str:
    weight = f", points={points}" if points else ""
    return f'{_IMPORT}\n\nfeaturekit.notebook.{function}("{subject}", lang="{lang}"{weight})'


def subject_of(function: Function, source: str) -> str | None:
    """The exercise or picture of a cell that holds this one call and, comments aside, no more."""
    code = re.sub(r"\s", "", re.sub(r"#.*", "", source)).replace("'", '"')
    arguments = r'"(\w+)",lang="\w+"(,points=\d+)?'
    pattern = rf"importfeaturekit\.notebookfeaturekit\.notebook\.{function}\({arguments}\)"
    found = re.fullmatch(pattern, code)
    return found[1] if found else None
