"""The source notebook, made from the same declarations and catalogue as the stubs."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from nbformat import NotebookNode, v4

from featurekit import course
from featurekit.checking.exercise import Exercise
from featurekit.platforms.nbgrader.calls import PREPARE, call
from featurekit.platforms.nbgrader.model_answers import ModelAnswers
from featurekit.stubs import CLASS_IMPORTS, IMPORTS, STUB_BODY, stub
from featurekit.text import say

QUESTION_POINTS = 2
QUESTIONS_AFTER = {
    "ex02_ratios": ["two-humps"],
    "ex04_time": ["midnight"],
    "ex06_selection": ["too-good"],
    "ex08_out_of_fold": ["own-label"],
}
# Each picture comes after the last section whose functions it draws on.
PICTURES_AFTER = {
    "ex02_ratios": ["humps"],
    "ex04_time": ["dial"],
    "ex05_interactions": ["corridor"],
    "ex06_selection": ["noise"],
    "ex08_out_of_fold": ["codes"],
    "ex09_capstone": ["rulers"],
}
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def _cell(
    kind: str, name: str, source: str, *, solution: bool = False, points: int | None = None
) -> NotebookNode:
    roles = {"grade": points is not None, "solution": solution, "locked": not solution}
    marks = {} if points is None else {"points": points}
    metadata = {"grade_id": name, "schema_version": 3, "task": False, **roles, **marks}
    make = v4.new_code_cell if kind == "code" else v4.new_markdown_cell
    cell: NotebookNode = make(source, id=name, metadata={"nbgrader": metadata})
    return cell


@dataclass(frozen=True)
class Lesson:
    lang: str
    answers: ModelAnswers
    begin: str = "BEGIN SOLUTION"
    end: str = "END SOLUTION"

    def _say(self, key: str, **params: object) -> str:
        return say(key, self.lang, **params)

    def _reworded(self, key: str) -> str:
        """A text of the stubs, less its talk of files."""
        text = self._say(key)
        for line in self._say("notebook.reworded").splitlines():
            old, new = line.split(" => ")
            text = re.sub(r"\s+".join(map(re.escape, old.split())), new, text)
        return "\n".join(x for x in re.split(r"\n(?=- )", text) if "from ex0" not in x)

    def _solution(self, exercise: Exercise) -> str:
        methods = [f"{exercise.name}.{x.partition('(')[0]}" for x in exercise.methods]
        names = iter(methods or [exercise.name])

        def region(found: re.Match[str]) -> str:
            body = self.answers.bodies.get(next(names), STUB_BODY)
            return textwrap.indent(f"### {self.begin}\n{body}\n### {self.end}", found[1])

        code = stub(exercise, self.lang).rstrip()
        return re.sub(rf"^( +){STUB_BODY}$", region, code, flags=re.MULTILINE)

    def _opening(self) -> Iterator[NotebookNode]:
        questions = sum(map(len, QUESTIONS_AFTER.values()))
        intro = self._say("notebook.intro", questions=questions, points=QUESTION_POINTS)
        yield _cell("markdown", "intro", intro)
        rules = f"### {self._say('stub.rules')}\n\n{self._reworded('rules.common')}"
        yield _cell("markdown", "rules", rules)
        yield _cell("code", "prepare", PREPARE)
        columns = f"### {self._say('notebook.board')}\n\n{self._say('rules.board')}"
        yield _cell("markdown", "board", columns)
        # Not locked: students add imports here, and nbgrader would take those out again.
        imports = f"{IMPORTS}{CLASS_IMPORTS}\nfrom phoneboard import load_board"
        yield v4.new_code_cell(f"{imports}\n\nload_board().head()", id="imports")

    def _section(self, number: int, file: str) -> Iterator[NotebookNode]:
        title, intro = self._say(f"file.{file}.title"), self._reworded(f"file.{file}.intro")
        yield _cell("markdown", file, f"## {number}. {title}\n\n{intro}")
        for exercise in course.exercises_in(file):
            name = exercise.name
            yield _cell("code", f"solve-{name}", self._solution(exercise), solution=True)
            yield _cell("code", name, call("check", name, self.lang), points=exercise.points)
        for picture in PICTURES_AFTER.get(file, []):
            yield _cell("code", f"picture-{picture}", call("show", picture, self.lang))
        for question in QUESTIONS_AFTER.get(file, []):
            heading = self._say("notebook.explain", points=QUESTION_POINTS)
            asked = f"### {heading}\n\n{self._say(f'notebook.question.{question}')}"
            yield _cell("markdown", f"question-{question}", asked)
            # With no markers in it, nbgrader replaces the whole of this cell.
            answer = self.answers.explanations.get(question, self._say("notebook.your-answer"))
            yield _cell(
                "markdown",
                f"explain-{question}",
                answer.strip(),
                solution=True,
                points=QUESTION_POINTS,
            )

    def notebook(self) -> NotebookNode:
        cells = list(self._opening())
        for number, file in enumerate(course.FILES, 1):
            cells += self._section(number, file)
        cells.append(_cell("markdown", "closing", self._say("notebook.closing")))
        notebook: NotebookNode = v4.new_notebook(cells=cells, metadata={"kernelspec": _KERNEL})
        return notebook
