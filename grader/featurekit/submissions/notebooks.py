"""A notebook's cells as plain Python. Neither Jupyter nor IPython is needed to read one."""

import contextlib
import json
import re
from dataclasses import dataclass, field
from typing import Any

from featurekit.submissions.submission import Source, mentions_definition, parse

# Colab lets a title stand above a cell magic.
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*+[ \t]*%%(\w*)(.*)")
_WRAP_PYTHON = ("time", "timeit", "capture", "prun")
_TIMED_LINE = re.compile(r"(\s*|[\w., ]+=\s*)%time\s+(.*)")
_RUN_LINE = re.compile(r"(\s*)%run\s+(?:-i\s+)?['\"]?([\w./-]+\.py)['\"]?\s*")
_PROMPT = re.compile(r"^[ \t]*(>>>|\.\.\.)( |$)", re.MULTILINE)
_NOT_PYTHON = re.compile(
    r"(\s*+)([%!?].*|[\w., ]+=\s*[%!].*|[\w.*]+\?\??\s*|(pip|conda|cd|ls|pwd)( ++[^=(].*)?)"
)
_MAX_MAGICS, _MAX_PARSED = 200, 2_000_000
_IMAGES = ("image/png", "image/jpeg", "image/gif")
MAX_CHECKS = 3


def without_magics(code: str) -> str:
    """Magics and shell lines become `pass`, so that line numbers stay as the student sees them."""
    lines = code.split("\n")
    if not any(_NOT_PYTHON.fullmatch(line) for line in lines):
        return code
    # Only a line that Python rejects is replaced: "%" may just as well continue an expression.
    for _ in range(min(_MAX_MAGICS, 3 + _MAX_PARSED // len(code))):
        try:
            parse("\n".join(lines))
            break
        except SyntaxError as error:
            at = min((error.lineno or 1) - 1, len(lines) - 1)
            if timed := _TIMED_LINE.fullmatch(lines[at]):
                lines[at] = timed[1] + timed[2]
            elif script := _RUN_LINE.fullmatch(lines[at]):
                lines[at] = f"{script[1]}exec(open({script[2]!r}, 'rb').read())"
            elif magic := _NOT_PYTHON.fullmatch(lines[at]):
                while lines[at].endswith("\\") and at + 1 < len(lines):
                    lines[at], at = "", at + 1
                lines[at] = magic[1] + "pass"
            else:
                break
    return "\n".join(lines)


def _writing(name: str, content: str) -> str:
    """`%%writefile`, except that a file which is there stays: it may be the student's only copy."""
    path = f"__import__('pathlib').Path({name!r})"
    return f"{path}.exists() or {path}.write_text({content!r}, 'utf-8')"


def as_python(cell: str) -> str:
    cell = cell.replace("\r\n", "\n")
    if wrapper := _CELL_MAGIC.match(cell):
        above, body = "\n" * wrapper.group().count("\n"), cell[wrapper.end() :]
        if wrapper[1] == "writefile" and (name := wrapper[2].strip().strip("'\"")):
            inline = without_magics(body) if name.endswith(".py") else ""
            return above + _writing(name, body[1:]) + inline
        if wrapper[1] not in _WRAP_PYTHON:
            return ""
        cell = above + body
    if cell.lstrip().startswith(">>> "):
        cell = _PROMPT.sub("", cell)
    lines = cell.split("\n")
    first = next((line for line in lines if line.strip() and line.strip()[0] != "#"), "")
    # IPython accepts a cell that is indented as a whole.
    indent = first[: len(first) - len(first.lstrip())]
    return without_magics("\n".join(line.removeprefix(indent) for line in lines))


@dataclass(frozen=True)
class NotebookCell:
    is_code: bool
    source: str
    names: tuple[str, ...] = ()
    """Its nbgrader id and its cell id, as far as they survived."""
    images: dict[str, dict[str, str]] = field(default_factory=dict)
    is_solution: bool = False
    """nbgrader turns such a cell back into code, whatever it was switched to."""


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    return "".join(map(str, value)) if isinstance(value, str | list) else ""


def _images(attachments: Any) -> dict[str, dict[str, str]]:
    return {
        name: {kind: data}
        for name in (attachments if isinstance(attachments, dict) else ())
        for kind in _IMAGES
        if re.fullmatch(r"[A-Za-z0-9+/=\n]+", data := _text(_at(attachments, name, kind)))
    }


def _cell(cell: Any) -> NotebookCell:
    roles = _at(cell, "metadata", "nbgrader")
    ids = _at(roles, "grade_id"), _at(cell, "id"), _at(cell, "metadata", "id")
    return NotebookCell(
        _at(cell, "cell_type") == "code",
        _text(_at(cell, "source")).replace("\r\n", "\n"),
        tuple(each for each in ids if isinstance(each, str)),
        _images(_at(cell, "attachments")),
        bool(_at(roles, "solution") and not _at(roles, "grade")),
    )


def read_cells(notebook: str) -> list[NotebookCell]:
    """The one notebook reader. Raises ValueError if this is no notebook."""
    with contextlib.suppress(RecursionError):
        cells = _at(json.loads(notebook), "cells")
        if isinstance(cells, list) and all(isinstance(cell, dict) for cell in cells):
            return [*map(_cell, cells)]
    raise ValueError("no list of cells")


def code_cells(notebook: str) -> list[str]:
    """One string per cell, empty for Markdown."""
    return [x.source if x.is_code or x.is_solution else "" for x in read_cells(notebook)]


def cells_showing(source: Source, name: str) -> list[int]:
    """Where Run All shows an exercise's mark: at its checks, or else at its last definition."""
    cells = list(enumerate(source.cells, 1)) if source.is_notebook else []
    defined = [number for number, code in cells if mentions_definition(code, [name])]
    check = re.compile(rf"\bcheck\(\s*(exercise\s*=\s*)?['\"]{name}['\"]")
    checked = [number for number, code in cells if check.search(code)]
    written = [number for number, code in cells if re.search(rf"\b(def|class) +{name}\b", code)]
    return checked[-MAX_CHECKS:] or written[-1:] or defined[:1]
