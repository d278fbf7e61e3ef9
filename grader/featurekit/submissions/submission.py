"""A student's work as text, however it was handed in."""

import ast
import hashlib
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath

from featurekit.engine.results import Failure, Note, Place
from featurekit.submissions.names import PACKAGE

Layout = Mapping[str, tuple[str, ...]]
"""The names of the exercises in each exercise file."""

Definition = ast.FunctionDef | ast.ClassDef


_TITLE_WIDTH = 30
# `pass` and `__import__` are what the notebook's reader puts in place of magics.
_FIRST_LINE = re.compile(r"^[ \t]*+(?!pass$|__import__)([^#\n]+)", re.MULTILINE)


def _title(cell: str) -> str:
    """The cell's first definition, or else the beginning of its code."""
    found = re.search(r"^((?:def|class)[ \t]+\w+)", cell, re.MULTILINE) or _FIRST_LINE.search(cell)
    words = found[1][: 4 * _TITLE_WIDTH].split() if found else ["..."]
    title = "".join(filter(str.isprintable, " ".join(words)))
    return title if len(title) <= _TITLE_WIDTH else f"{title[: _TITLE_WIDTH - 3]}..."


@dataclass(frozen=True)
class Source:
    """A file, or the cells of a notebook, with an empty string for a cell that is not code."""

    path: str
    cells: tuple[str, ...]
    is_notebook: bool = False
    stored: PurePosixPath = PurePosixPath()
    """Its path among the submission's files; `path` is the one that the student is shown."""

    @property
    def folder(self) -> PurePosixPath:
        return self.stored.parent

    @property
    def root(self) -> PurePosixPath:
        """Its working directory: the handout's root, or a notebook's own folder."""
        in_package = self.folder.name == PACKAGE and not self.is_notebook
        return self.folder.parent if in_package else self.folder

    @property
    def text(self) -> str:
        return "\n".join(self.cells)

    @cached_property
    def cell_titles(self) -> list[str]:
        """A different one for each cell: the second of two alike ends in "#2"."""
        seen: Counter[str] = Counter()
        titles = []
        for title in map(_title, self.cells):
            seen[title] += 1
            titles.append(f"{title} #{seen[title]}" if seen[title] > 1 else title)
        return titles

    def place(self, cell: int, line: int) -> Place:
        """The cell's position counts from 0, and the line from 1."""
        lines = self._lines[cell]
        code = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        if not self.is_notebook:
            return Place(self.path, line, code=code)
        return Place(self.path, line, cell + 1, code, self.cell_titles[cell])

    @cached_property
    def _lines(self) -> list[list[str]]:
        return [code.split("\n") for code in self.cells]

    @property
    def imported_names(self) -> list[str]:
        """Every word on an import line, wherever in the code that line stands."""
        lines = re.findall(r"^[ \t]*(?:from|import)[ \t].*", self.text, re.MULTILINE)
        return list(dict.fromkeys(re.findall(r"\w+", " ".join(lines))))


@dataclass(frozen=True)
class Submission:
    modules: dict[str, Source] = field(default_factory=dict)
    """Exercise files and their helpers, by module name. One notebook may stand for many."""
    unavailable: dict[str, Failure] = field(default_factory=dict)
    """Exercise files that were handed in but cannot be marked, and why."""
    notes: list[Note] = field(default_factory=list)
    files: dict[PurePosixPath, bytes] = field(default_factory=dict)
    """The student's folder, for a worker's copy of it."""

    @property
    def digest(self) -> str:
        hashes = {path: hashlib.sha256(content).digest() for path, content in self.files.items()}
        return hashlib.sha256(ascii(replace(self, files=hashes)).encode()).hexdigest()


def parse(code: str, filename: str = "<student>") -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        try:
            return ast.parse(code, filename)
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error), (filename, 1, 1, "")) from error


def is_stub(node: ast.stmt) -> bool:
    """Whether a definition holds nothing but docstrings, `pass` and the stub's `raise`."""
    if isinstance(node, ast.ClassDef):
        return all(is_stub(x) for x in node.body if getattr(x, "name", "") != "__init__")
    if isinstance(node, ast.FunctionDef):
        return all(map(is_stub, node.body))
    if isinstance(node, ast.Raise):
        return node.exc is not None and "NotImplementedError" in ast.unparse(node.exc)
    is_text = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_text or isinstance(node, ast.Pass)


def mentions_definition(code: str, names: Iterable[str]) -> bool:
    pattern = "|".join(names)
    defines = rf"^[ \t]*(def|class)[ \t]+({pattern})\b|^({pattern})[ \t]*="
    return bool(re.search(defines, code, re.MULTILINE))


def work_in(source: Source, names: tuple[str, ...]) -> str:
    """The code, less comments and layout, if it attempts one of these exercises; else ""."""
    attempted = False
    dumps: list[str] = []
    for code in source.cells:
        try:
            statements = parse(code).body
            dumps += map(ast.dump, statements)
        except (SyntaxError, RecursionError):
            attempted |= mentions_definition(code, names)
            dumps.append(code)
            continue
        stubs = {x.name for x in statements if isinstance(x, Definition) and is_stub(x)}
        if written := [name for name in names if name not in stubs]:
            attempted |= mentions_definition(code, written)
    return "\n".join(dumps) if attempted else ""
