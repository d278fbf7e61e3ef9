"""Cells that ended before a definition took effect, and left the kernel an older one or none."""

import ast
import re
import sys
import traceback
from collections.abc import Iterator
from typing import Any

from featurekit.engine.results import Failure, Place
from featurekit.submissions.notebooks import as_python
from featurekit.submissions.submission import Definition, parse

# The second form is a heading whose `def` is misspelt or missing.
_HEADING = re.compile(
    r"^[ \t]*(?:def|class)[ \t]+(\w+)"
    r"|^(?!(?:if|elif|while|with)\b)(?:\w+ +)?(\w+)\(.*\)(?: *->.*)?:$",
    re.MULTILINE,
)
_UNCOUNTED = re.compile(r"\A(\s*\n)?(%%.*\n(\s*\n)?)?")
"""IPython numbers a cell's lines from the first that is neither blank nor a cell magic."""


def _definitions_in(node: ast.AST) -> Iterator[tuple[str, int]]:
    """Each name with its last line. `means = means(table)` is a scratch line, and defines none."""
    if isinstance(node, Definition):
        yield node.name, node.end_lineno or 0
    elif isinstance(node, ast.ImportFrom):
        yield from ((x.asname or x.name, node.end_lineno or 0) for x in node.names)
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
        yield from ((ast.unparse(x), node.end_lineno or 0) for x in node.targets)
    elif not isinstance(node, ast.expr):
        for child in ast.iter_child_nodes(node):
            yield from _definitions_in(child)


def _last_lines(cell: str) -> dict[str, int]:
    code = as_python(cell)
    try:
        return dict(_definitions_in(parse(code)))
    except (SyntaxError, RecursionError):
        return {"".join(name): sys.maxsize for name in _HEADING.findall(code)}


def _is_timed(cell: str) -> bool:
    return cell.lstrip().startswith("%%time")


def _last_shown_error() -> BaseException | None:
    return getattr(sys, "last_value", None)


class StoppedCells:
    """Hears of every cell that runs from now on."""

    def __init__(self, shell: Any) -> None:
        self._shell, self._names = shell, shell.user_global_ns
        self._stops: dict[str, tuple[object, Failure]] = {}
        self._earlier_error = _last_shown_error()
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def failure_of(self, name: str) -> Failure | None:
        """Only while nothing else has given the name a new value."""
        left, failure = self._stops.get(name, (None, None))
        return failure if left is self._names.get(name) else None

    def _before(self, info: Any) -> None:
        self._earlier_error = _last_shown_error()
        for name in _last_lines(info.raw_cell):
            self._stops.pop(name, None)

    def _line_reached(self, cell: str, error: BaseException) -> int | None:
        """Of the cell's own statement, not of a function that it called."""
        lines = (
            line
            for frame, line in traceback.walk_tb(error.__traceback__)
            if frame.f_globals is self._names
            and (not _is_timed(cell) or frame.f_code.co_filename.startswith("<timed"))
        )
        return next(lines, None)

    def _after(self, result: Any) -> None:
        cell, error = result.info.raw_cell, result.error_before_exec or result.error_in_exec
        if _is_timed(cell) and _last_shown_error() is not self._earlier_error:
            # In Colab's older IPython, `%%time` shows an error and reports success.
            error = error or _last_shown_error()
        if error is None:
            return
        history = self._shell.history_manager.input_hist_raw
        # This magic runs the rest of its cell as if that were a cell of its own.
        cell = history[-1] if history[-1].lstrip().startswith("%%capture") else cell
        reached = None if result.error_before_exec else self._line_reached(cell, error)
        above = cell.count("\n") - _UNCOUNTED.sub("", cell).count("\n")
        line = above + (reached or getattr(error, "lineno", None) or 1)
        code = "".join(cell.split("\n")[line - 1 : line]).strip()[:200]
        place = Place(f"In[{len(history) - 1}]", line, code=code)
        text = str(error.msg if isinstance(error, SyntaxError) else error)[:500]
        for name, last_line in _last_lines(cell).items():
            # A cell that does not compile counts for nothing, as when the notebook is graded.
            if reached is None or line <= last_line:
                params = {"name": name, "place": str(place)}
                failure = Failure("cell-stopped", params, type(error).__name__, text, [place])
                self._stops[name] = self._names.get(name), failure
