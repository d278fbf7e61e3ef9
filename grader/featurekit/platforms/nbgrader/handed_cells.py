"""Whatever a student handed in, as cells for a marker to read. Outputs are left behind."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from featurekit import course
from featurekit.platforms.nbgrader import NOTEBOOK_FILE
from featurekit.platforms.nbgrader.handins import Handin, is_notebook
from featurekit.running.archives import with_zips_opened
from featurekit.running.files import File, Refused
from featurekit.running.sources import notebook_text
from featurekit.running.submission import Definition, Source, parse

_IMAGES = ("image/png", "image/jpeg", "image/gif")


@dataclass(frozen=True)
class HandedCell:
    is_code: bool
    source: str
    names: tuple[str, ...] = ()
    """Its nbgrader id and its cell id, as far as they survived."""
    images: dict[str, dict[str, str]] = field(default_factory=dict)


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


def _notebook_cells(file: File) -> Iterator[HandedCell]:
    try:
        cells = _at(json.loads(notebook_text(file)), "cells")
    except (Refused, ValueError, RecursionError):
        # The submission's notes say so already.
        return
    for cell in cells if isinstance(cells, list) else ():
        ids = (
            _at(cell, "metadata", "nbgrader", "grade_id"),
            _at(cell, "id"),
            _at(cell, "metadata", "id"),
        )
        yield HandedCell(
            _at(cell, "cell_type") == "code",
            _text(_at(cell, "source")).replace("\r\n", "\n"),
            tuple(each for each in ids if isinstance(each, str)),
            _images(_at(cell, "attachments")),
        )


def _file_cells(source: Source) -> Iterator[HandedCell]:
    """A cell for each exercise, and one for whatever stands between two of them."""
    lines = source.text.split("\n")
    try:
        module = parse(source.text)
    except SyntaxError:
        module = ast.Module([], [])
    # The stub's long docstring is in the notebook already.
    cuts = [module.body[0].end_lineno or 0 if ast.get_docstring(module) else 0]
    for node in module.body:
        if isinstance(node, Definition) and node.name in course.exercises():
            cuts += [min(x.lineno for x in [node, *node.decorator_list]) - 1, node.end_lineno or 0]
    for start, end in zip(cuts, [*cuts[1:], len(lines)]):
        if code := "\n".join(lines[start:end]).strip("\n"):
            yield HandedCell(True, f"# {source.path!a}\n{code}" if start == cuts[0] else code)


def handed_cells(handin: Handin) -> list[list[HandedCell]]:
    """File by file, with the code that was marked last."""
    sources = list(dict.fromkeys(handin.work.modules.values()))
    files = {str(file.path): file for file in with_zips_opened(handin.files, [])}
    marked = [source.path for source in sources if source.is_notebook]
    # Beside .py files, a notebook may hold just the answers in words.
    unmarked = [path for path, file in files.items() if is_notebook(file) and path not in marked]
    beside = [NOTEBOOK_FILE] if NOTEBOOK_FILE in unmarked else [] if marked else unmarked[:1]
    return [
        *(list(_notebook_cells(files[path])) for path in [*beside, *marked]),
        *(list(_file_cells(source)) for source in sources if not source.is_notebook),
    ]
