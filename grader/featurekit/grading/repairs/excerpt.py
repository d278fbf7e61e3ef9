"""The part of a file or a notebook that one answer rests on."""

import ast
import contextlib
from dataclasses import dataclass

from featurekit.submissions.submission import Definition, Source, parse
from featurekit.workers.obstacles import bound_by

_Binding = Definition | ast.Import | ast.ImportFrom | ast.Assign | ast.AnnAssign


@dataclass(frozen=True)
class Part:
    """A top-level statement, and its cell's position."""

    node: ast.stmt
    cell: int

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {x.id for x in ast.walk(node) if isinstance(x, ast.Name) and isinstance(x.ctx, context)}


def _read_by(node: ast.stmt) -> set[str]:
    """Less its own locals, which a scratch line at the top level may happen to share."""
    parameters = {x.arg for x in ast.walk(node) if isinstance(x, ast.arg)}
    return _names(node, ast.Load) - _names(node, ast.Store) - parameters


def excerpt(source: Source, name: str) -> list[Part]:
    """The last binding of `name`, and of each name that those read, in the order of the source."""
    parts: list[Part] = []
    for cell, code in enumerate(source.cells):
        with contextlib.suppress(SyntaxError):
            parts += [Part(x, cell) for x in parse(code).body if isinstance(x, _Binding)]
    last = {bound: part for part in parts for bound in bound_by(part.node)}
    needed, waiting = set(), [name, "*"]
    while waiting:
        if (part := last.get(waiting.pop())) and part not in needed:
            needed.add(part)
            waiting += _read_by(part.node)
    return [part for part in parts if part in needed] if name in last else []
