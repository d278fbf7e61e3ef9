"""A file or a cell as top-level statements, each compiled by itself."""

import __future__

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType

from featurekit.submissions.submission import Definition, parse

_BLOCK_START = re.compile(r"^(?=(def|class|import|from) |[A-Za-z_]\w* = )", re.MULTILINE)


def _compiled(node: ast.stmt, filename: str, lazy_annotations: bool) -> CodeType:
    flags = __future__.annotations.compiler_flag if lazy_annotations else 0
    with warnings.catch_warnings(action="ignore"):
        try:
            code: CodeType = compile(ast.Module([node], []), filename, "exec", flags, True)
            return code
        except RecursionError as error:
            raise SyntaxError(str(error), (filename, 1, 1, "")) from error


@dataclass(frozen=True)
class Statement:
    node: ast.stmt
    code: CodeType

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_inert(self) -> bool:
        """A docstring or a plain `def`, which runs none of the student's code."""
        node = self.node
        if not isinstance(node, ast.FunctionDef):
            return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
        heading = (x for part in (node.args, node.returns) if part for x in ast.walk(part))
        defaults = [*node.args.defaults, *node.args.kw_defaults]
        return (
            not node.decorator_list
            and all(isinstance(x, ast.Constant | None) for x in defaults)
            and not any(isinstance(x, ast.Call) for x in heading)
        )

    def with_annotations_unread(self) -> CodeType | None:
        """For a second try, so that a slip in one costs nothing. None if there are none."""
        if not isinstance(self.node, Definition | ast.AnnAssign):
            return None
        lazy = _compiled(self.node, self.code.co_filename, lazy_annotations=True)
        parts = ast.walk(self.node)
        annotated = any(
            getattr(x, "annotation", None) or getattr(x, "returns", None) for x in parts
        )
        return lazy if annotated else None


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    """In `import seaborn, numpy`, a missing library should not take the other with it."""
    if not isinstance(node, ast.Import):
        return [node]
    return [ast.copy_location(ast.Import([name]), node) for name in node.names]


def _is_main_guard(node: ast.stmt) -> bool:
    if not (isinstance(node, ast.If) and isinstance(test := node.test, ast.Compare)):
        return False
    sides = [getattr(x, "id", getattr(x, "value", None)) for x in (test.left, *test.comparators)]
    return sides == ["__name__", "__main__"] and isinstance(test.ops[0], ast.Eq)


def statements_of(
    code: str, filename: str, as_main: bool = False, lines_above: int = 0
) -> list[Statement]:
    """Jupyter runs a notebook `as_main`. Raises SyntaxError."""
    tree = parse(code, filename)
    if lines_above:
        ast.increment_lineno(tree, lines_above)
    lazy = any(isinstance(x, ast.ImportFrom) and x.module == "__future__" for x in tree.body)
    lazy = lazy and bool(re.search(r"__future__ import .*annotations", code))
    nodes = (
        each
        for node in tree.body
        for inner in (getattr(node, "body", []) if as_main and _is_main_guard(node) else [node])
        for each in _one_import_each(inner)
    )
    return [Statement(node, _compiled(node, filename, lazy)) for node in nodes]


def salvaged(code: str, filename: str) -> Iterator[Statement]:
    """The parts of a broken file that compile, for the other files that import from it."""
    starts = [match.start() for match in _BLOCK_START.finditer(code)]
    lines_above = 0
    for before, start, end in zip([0, *starts], starts, [*starts[1:], len(code)]):
        lines_above += code.count("\n", before, start)
        try:
            yield from statements_of(code[start:end], filename, lines_above=lines_above)
        except SyntaxError:
            continue
