"""A notebook's cells as plain Python. Neither Jupyter nor IPython is needed to read one."""

import json
import re
from typing import Any

from featurekit.running.submission import Source, mentions_definition, parse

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


def _is_code(cell: Any) -> bool:
    """nbgrader turns a solution cell back into code, whatever it was switched to."""
    metadata = cell.get("metadata")
    roles = metadata.get("nbgrader") if isinstance(metadata, dict) else None
    is_solution = isinstance(roles, dict) and roles.get("solution") and not roles.get("grade")
    return bool(cell.get("cell_type") == "code" or is_solution)


def code_cells(notebook: str) -> list[str]:
    """One string per cell, empty for Markdown. Raises ValueError if this is no notebook."""
    try:
        cells = json.loads(notebook)["cells"]
        return ["".join(cell.get("source", "")) if _is_code(cell) else "" for cell in cells]
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError("no list of cells") from error


def cells_showing(source: Source, name: str) -> list[int]:
    """Where Run All shows an exercise's mark: at its checks, or else at its last definition."""
    cells = list(enumerate(source.cells, 1)) if source.is_notebook else []
    defined = [number for number, code in cells if mentions_definition(code, [name])]
    check = re.compile(rf"\bcheck\(\s*(exercise\s*=\s*)?['\"]{name}['\"]")
    checked = [number for number, code in cells if check.search(code)]
    written = [number for number, code in cells if re.search(rf"\b(def|class) +{name}\b", code)]
    return checked[-MAX_CHECKS:] or written[-1:] or defined[:1]
