"""Errors that may be the machine's doing and not the student's, and the code that they reach."""

import ast
import errno
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from types import CodeType, ModuleType

from featurekit.engine.results import Note

_MAX_CAUSES = 5
_LIBRARIES = ("numpy", "pandas", "scipy", "sklearn")


def _lacking_in(error: BaseException) -> str:
    """The module that has no such name as the code asked of it."""
    if isinstance(error, AttributeError) and isinstance(error.obj, ModuleType):
        return str(vars(error.obj).get("__name__"))
    return str(error.name) if isinstance(error, ImportError) else ""


def obstacle_in(error: BaseException | None, said: str) -> Note | None:
    """Libraries wrap such errors in their own, so the causes are read too."""
    for _ in range(_MAX_CAUSES):
        if error is None:
            break
        if isinstance(error, ModuleNotFoundError) and isinstance(error.name, str):
            return Note("module-missing", {"name": error.name}, needs_a_look=True)
        if _lacking_in(error).partition(".")[0] in _LIBRARIES:
            return Note("library-lacks", {"error": said}, needs_a_look=True)
        if isinstance(error, OSError) and error.errno != errno.EINVAL:
            absent = isinstance(error, FileNotFoundError) or "non-existent" in said
            return Note("file-not-there" if absent else "access-refused", {"error": said}, True)
        error = error.__cause__ or error.__context__
    return None


def _read_by(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _read_by(constant)


def bound_by(statement: ast.AST) -> Iterator[str]:
    waiting = [statement]
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        else:
            waiting += ast.iter_child_nodes(node)


def names_left_out(failed: ast.stmt, namespace: Mapping[str, object]) -> list[str]:
    # `SETTINGS.update(...)` binds no name, but was to fill one.
    named = (node.id for node in ast.walk(failed) if isinstance(node, ast.Name))
    filled = [name for name in named if isinstance(namespace.get(name), dict | list | set)]
    return [*bound_by(failed), *filled]


def names_bound_in(unreadable: str) -> list[str]:
    """As far as can be told of code that Python cannot parse."""
    found = re.findall(r"\b(?:def|class|import|as)[ \t]+(\w+)|^(\w+)[ \t]*=", unreadable, re.M)
    return [*map("".join, found)]


class Dependencies:
    """Which top-level names, in any file, rest on a line that was skipped."""

    def __init__(self) -> None:
        self._statements: list[tuple[ast.stmt, CodeType]] = []
        self._skipped: dict[str, Note] = {}
        self._blocked: dict[str, Note] = {}

    def add(self, statement: ast.stmt, code: CodeType) -> None:
        self._statements.append((statement, code))

    def skip(self, note: Note, names: list[str], obstacle: Note | None = None) -> None:
        self._skipped |= dict.fromkeys(names, note)
        if obstacle:
            self._blocked |= dict.fromkeys(names, obstacle)

    def obstacles_to(self, name: str) -> list[Note]:
        """The first skipped line that this name rests on, and what stopped any of them."""
        if not self._skipped:
            return []
        reads: dict[str, set[str]] = defaultdict(set)
        for statement, code in self._statements:
            for bound in set(bound_by(statement)):
                reads[bound].update(_read_by(code))
        # What a failed `import *` would have brought is anyone's guess.
        reached, waiting = {name, "*"}, [name]
        while waiting:
            waiting += (new := reads[waiting.pop()] - reached)
            reached |= new
        skipped, blocked = (
            [note for each, note in notes.items() if each in reached]
            for notes in (self._skipped, self._blocked)
        )
        return [*skipped[:1], *blocked]
