"""A notebook's cells as plain Python. Neither Jupyter nor IPython is needed to read one."""

import json
import re

from featurekit.running.submission import parse

# Colab lets a title stand above a cell magic.
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w*).*")
_WRAP_PYTHON = ("time", "timeit", "capture", "prun")
_TIMED_LINE = re.compile(r"(\s*|[\w., ]+=\s*)%time\s+(.*)")
_PROMPT = re.compile(r"^[ \t]*(>>>|\.\.\.)( |$)", re.MULTILINE)
_NOT_PYTHON = re.compile(
    r"(\s*)([%!?].*|[\w., ]+=\s*[%!].*|[\w.*]+\?\??\s*|(pip|conda|cd|ls|pwd)( +[^=(].*)?)"
)


def as_python(cell: str) -> str:
    """Magics and shell lines become `pass`, so that line numbers stay as the student sees them."""
    cell = cell.replace("\r\n", "\n")
    if wrapper := _CELL_MAGIC.match(cell):
        writes_python = wrapper[1] == "writefile" and wrapper.group().rstrip().endswith(".py")
        if wrapper[1] not in _WRAP_PYTHON and not writes_python:
            return ""
        cell = "\n" * wrapper.group().count("\n") + cell[wrapper.end() :]
    if cell.lstrip().startswith(">>> "):
        cell = _PROMPT.sub("", cell)
    lines = cell.split("\n")
    # Only a line that Python rejects is replaced: "%" may just as well continue an expression.
    for _ in range(min(len(lines) + 1, 200)):
        try:
            parse("\n".join(lines))
            break
        except SyntaxError as error:
            at = min((error.lineno or 1) - 1, len(lines) - 1)
            if timed := _TIMED_LINE.fullmatch(lines[at]):
                lines[at] = timed[1] + timed[2]
            elif magic := _NOT_PYTHON.fullmatch(lines[at]):
                while lines[at].endswith("\\") and at + 1 < len(lines):
                    lines[at], at = "", at + 1
                lines[at] = magic[1] + "pass"
            elif isinstance(error, IndentationError) and not "".join(lines[:at]).strip():
                # IPython accepts a cell that is indented as a whole.
                indent = lines[at][: len(lines[at]) - len(lines[at].lstrip())]
                lines = [line.removeprefix(indent) for line in lines]
            else:
                break
    return "\n".join(lines)


def code_cells(notebook: str) -> tuple[str, ...]:
    """One string per cell, empty for Markdown. Raises ValueError if this is no notebook."""
    try:
        return tuple(
            as_python("".join(cell.get("source", ""))) if cell.get("cell_type") == "code" else ""
            for cell in json.loads(notebook)["cells"]
        )
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("no list of cells") from error
