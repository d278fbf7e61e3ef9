"""The course as a notebook, made from the same declarations and catalogue as the stubs."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from featurekit.courses import Course
from featurekit.engine.exercise import Exercise
from featurekit.platforms.nbgrader.calls import PREPARE, call
from featurekit.platforms.nbgrader.model_answers import ModelAnswers
from featurekit.stubs import STUB_BODY, imports_for, stub
from featurekit.text import Lang, say, say_if_any

QUESTION_POINTS = 2
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


Cell = dict[str, Any]


def plain_cell(kind: str, name: str, source: str, **metadata: object) -> Cell:
    """Without nbformat, which comes only with nbgrader."""
    not_run: Cell = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return {"cell_type": kind, "id": name, "metadata": metadata, "source": source, **not_run}


def _cell(
    kind: str, name: str, source: str, *, solution: bool = False, points: int | None = None
) -> Cell:
    roles = {"grade": points is not None, "solution": solution, "locked": not solution}
    marks = {} if points is None else {"points": points}
    metadata = {"grade_id": name, "schema_version": 3, "task": False, **roles, **marks}
    return plain_cell(kind, name, source, nbgrader=metadata)


def notebook_of(cells: list[Cell]) -> dict[str, Any]:
    return {"cells": cells, "metadata": {"kernelspec": _KERNEL}, "nbformat": 4, "nbformat_minor": 5}


@dataclass(frozen=True)
class Lesson:
    course: Course
    lang: Lang
    answers: ModelAnswers | None
    """None gives the students' own copy, for use without nbgrader."""
    begin: str = "BEGIN SOLUTION"
    end: str = "END SOLUTION"

    def _say(self, key: str, **params: object) -> str:
        return say(key, self.lang, **params)

    def _solution(self, exercise: Exercise) -> str:
        methods = [f"{exercise.name}.{x.partition('(')[0]}" for x in exercise.methods]
        names = iter(methods or [exercise.name])

        def region(found: re.Match[str]) -> str:
            if self.answers is None:
                return found[0]
            body = self.answers.bodies.get(next(names), STUB_BODY)
            return textwrap.indent(f"### {self.begin}\n{body}\n### {self.end}", found[1])

        code = stub(exercise, self.lang).rstrip()
        return re.sub(rf"^( +){STUB_BODY}$", region, code, flags=re.MULTILINE)

    def _questions(self, file: str) -> list[str]:
        """They are about a section as a whole."""
        is_whole = self.course.layout[file] == self.course.whole.layout[file]
        return self.course.manifest.notebook.questions.get(file, []) if is_whole else []

    def _opening(self) -> Iterator[Cell]:
        course, plan = self.course, self.course.manifest.notebook
        questions = sum(len(self._questions(file)) for file in course.files)
        counts = {"questions": questions, "points": QUESTION_POINTS}
        title = self._say("course.title")
        intro = self._say("notebook.intro", title=title, total=course.points, **counts)
        yield _cell("markdown", "intro", intro)
        advice = [self._say("notebook.hints", name=next(iter(course.exercises)))]
        advice += [self._say("notebook.no-copies")] if self.answers else []
        yield _cell("markdown", "advice", "\n\n".join(advice))
        rules = say_if_any("notebook.rules", self.lang) or self._say("rules.common")
        yield _cell("markdown", "rules", f"### {self._say('stub.rules')}\n\n{rules}")
        if self.answers:
            yield _cell("code", "prepare", PREPARE)
        if columns := say_if_any("rules.columns", self.lang):
            yield _cell("markdown", "columns", f"### {self._say('notebook.columns')}\n\n{columns}")
        # Not locked: students add imports here, and nbgrader would take those out again.
        imports = imports_for(course, list(course.exercises.values()))
        yield plain_cell("code", "imports", f"{imports}\n{plan.setup}".strip())

    def _section(self, number: int, file: str) -> Iterator[Cell]:
        course, plan = self.course, self.course.manifest.notebook
        intros = (
            say_if_any(x, self.lang) for x in (f"notebook.section.{file}", f"file.{file}.intro")
        )
        title, intro = self._say(f"file.{file}.title"), next(filter(None, intros), "")
        yield _cell("markdown", file, f"## {number}. {title}\n\n{intro}".strip())
        for exercise in course.exercises_in(file):
            name = exercise.name
            yield _cell("code", f"solve-{name}", self._solution(exercise), solution=True)
            # The weight stands in the locked cell, where no file of a student's can change it.
            weight = dict(course.assignment.points).get(name)
            yield _cell(
                "code", name, call("check", name, self.lang, weight), points=exercise.points
            )
        for picture in (x for x in plan.pictures.get(file, []) if x in course.pictures):
            yield _cell("code", f"picture-{picture}", call("show", picture, self.lang))
        for question in self._questions(file):
            heading = self._say("notebook.explain", points=QUESTION_POINTS)
            asked = f"### {heading}\n\n{self._say(f'notebook.question.{question}')}"
            yield _cell("markdown", f"question-{question}", asked)
            # With no markers in it, nbgrader replaces the whole of this cell.
            explanations = self.answers.explanations if self.answers else {}
            answer = explanations.get(question, self._say("notebook.your-answer"))
            yield _cell(
                "markdown",
                f"explain-{question}",
                answer.strip(),
                solution=True,
                points=QUESTION_POINTS,
            )

    def cells(self) -> list[Cell]:
        cells = list(self._opening())
        for number, file in enumerate(self.course.files, 1):
            cells += self._section(number, file)
        closing = self._say("notebook.closing" if self.answers else "notebook.closing-one-file")
        total = f'import featurekit.notebook\n\nfeaturekit.notebook.total(lang="{self.lang}")'
        cells += [_cell("markdown", "closing", closing), _cell("code", "total", total)]
        return cells if self.answers else [cell | {"metadata": {}} for cell in cells]

    def notebook(self) -> dict[str, Any]:
        return notebook_of(self.cells())
