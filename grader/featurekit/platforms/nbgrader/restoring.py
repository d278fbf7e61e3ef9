"""The notebook for `autograded/`: the released one, with a student's cells and marks put in.

So it has each of nbgrader's cells exactly once, whatever became of them in the submission.
"""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from featurekit.engine.results import Result
from featurekit.platforms.nbgrader.calls import subject_of
from featurekit.platforms.nbgrader.verdict import verdict_data
from featurekit.submissions.notebooks import NotebookCell
from featurekit.text import Lang, say

Cell = dict[str, Any]
_DEFINITION = re.compile(r"^(?:def|class)\s+(\w+)", re.MULTILINE)


@dataclass(frozen=True)
class Restored:
    notebook: dict[str, Any]
    unanswered: set[str]
    """The solution cells, by nbgrader's id, to which the student certainly gave no answer."""


def role(cell: Cell, name: str) -> Any:
    return cell["metadata"].get("nbgrader", {}).get(name)


def _words(text: str) -> str:
    return " ".join(text.split())


def _as_text(markdown: str) -> str:
    """Formgrader would run raw HTML. An invisible word joiner after "<" makes it mere text."""
    return re.sub(r"<(?=[A-Za-z/!?])", "<\u2060", markdown)


def _shown(cell: NotebookCell, as_code: bool) -> Cell:
    if as_code:
        blank: Cell = {"execution_count": None, "outputs": []}
        return {"cell_type": "code", "source": cell.source, **blank}
    images = {"attachments": cell.images} if cell.images else {}
    return {"cell_type": "markdown", "source": _as_text(cell.source), **images}


def _notice(texts: Sequence[str]) -> str:
    lines = "".join(f"<p>{html.escape(_words(text))}</p>" for text in texts)
    return f'<div class="alert alert-info tex2jax_ignore">{lines}</div>'


class Released:
    """The notebook that the students were given, with each `source` as one string."""

    def __init__(self, notebook: dict[str, Any]) -> None:
        self._notebook = notebook
        self.cells: list[Cell] = notebook["cells"]
        self._by_name: dict[str, int] = {}
        self._by_words: dict[str, list[int]] = defaultdict(list)
        self._by_definition: dict[str, int] = {}
        for at, cell in enumerate(self.cells):
            names = filter(None, [cell.get("id"), role(cell, "grade_id")])
            self._by_name |= dict.fromkeys(names, at)
            self._by_words[_words(cell["source"])].append(at)
            if role(cell, "solution") and cell["cell_type"] == "code":
                self._by_definition |= dict.fromkeys(_DEFINITION.findall(cell["source"]), at)

    def _is_written_answer(self, at: int) -> bool:
        cells = self.cells[at : at + 1]
        return any(role(x, "solution") and x["cell_type"] == "markdown" for x in cells)

    def _place_of(self, cell: NotebookCell, previous: int) -> int | None:
        for name in _DEFINITION.findall(cell.source) if cell.is_code else ():
            if name in self._by_definition:
                return self._by_definition[name]
        for name in cell.names:
            if name in self._by_name:
                return self._by_name[name]
        if twins := self._by_words.get(_words(cell.source)):
            return next((at for at in twins if at > previous), twins[-1])
        follows_a_question = not cell.is_code and self._is_written_answer(previous + 1)
        return previous + 1 if follows_a_question else None

    def _sorted(
        self, files: Sequence[Sequence[NotebookCell]]
    ) -> tuple[dict[int, list[NotebookCell]], dict[int, NotebookCell], set[int]]:
        """By place: the student's cells in order, the one that answers, and if it was there."""
        own: dict[int, list[NotebookCell]] = defaultdict(list)
        answers: dict[int, NotebookCell] = {}
        found: set[int] = set()
        for cells in files:
            previous = -1
            leading: list[NotebookCell] = []
            for cell in cells:
                at = self._place_of(cell, previous) if cell.source.strip() else None
                if at is None:
                    if cell.source.strip():
                        (own[previous] if previous >= 0 else leading).append(cell)
                    continue
                own[at] += leading
                previous, leading = at, []
                found.add(at)
                if _words(cell.source) != _words(self.cells[at]["source"]):
                    own[at].append(cell)
                    if not role(self.cells[at], "grade_id") or role(self.cells[at], "solution"):
                        answers[at] = cell
            own[len(self.cells) - 1] += leading
        return own, answers, found

    def _marked(self, cell: Cell, result: Result, lang: Lang) -> Cell:
        if cell["cell_type"] != "code":
            return cell
        if (name := subject_of("check", cell["source"])) in result.exercises:
            data = verdict_data(result.exercises[name], lang)
            output = {"output_type": "execute_result", "execution_count": None, "data": data}
            return cell | {"outputs": [output | {"metadata": {}}]}
        return cell

    def _cells(
        self, own: dict[int, list[NotebookCell]], answers: dict[int, NotebookCell]
    ) -> Iterator[Cell]:
        for at, released in enumerate(self.cells):
            if at not in answers:
                yield released
            for number, cell in enumerate(own[at]):
                if cell is answers.get(at):
                    shown = _shown(cell, released["cell_type"] == "code")
                    yield {"id": released.get("id"), "metadata": released["metadata"], **shown}
                else:
                    yield {"id": f"own-{at}-{number}", "metadata": {}, **_shown(cell, cell.is_code)}

    def restore(
        self, files: Sequence[Sequence[NotebookCell]], result: Result, lang: Lang
    ) -> Restored:
        own, answers, found = self._sorted(files)
        wrote_words = any(not cell.is_code for cells in own.values() for cell in cells)

        def may_be_elsewhere(at: int) -> bool:
            beside = own[at - 1] + own[at]
            return self._is_written_answer(at) and bool(beside or wrote_words and at not in found)

        unanswered = {
            role(cell, "grade_id")
            for at, cell in enumerate(self.cells)
            if role(cell, "solution") and at not in answers and not may_be_elsewhere(at)
        }
        cells = [
            self._marked(cell, result, lang) if role(cell, "grade") else cell
            for cell in self._cells(own, answers)
        ]
        if notes := [say("summary.note", lang, text=note.say(lang)) for note in result.notes]:
            notice = {"cell_type": "markdown", "metadata": {}, "source": _notice(notes)}
            cells.insert(0, {"id": "featurekit-notes", **notice})
        cells = [x | {"id": x.get("id") or f"cell-{at}"} for at, x in enumerate(cells)]
        return Restored(self._notebook | {"cells": cells, "nbformat_minor": 5}, unanswered)
