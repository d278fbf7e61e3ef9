"""For authors: a picture is a few panels, each an image, so that they stack on a phone."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from featurekit.courses import Course
from featurekit.engine.calls import Student
from featurekit.engine.cases import Case
from featurekit.engine.judging import mark_exercise
from featurekit.engine.results import Result
from featurekit.engine.trial import Attempt, Trial
from featurekit.reports.rendering import number, render, source_of
from featurekit.text import Lang, say

__all__ = [
    "Lang",
    "Panel",
    "Reading",
    "Work",
    "image_of",
    "number",
    "say",
    "source_of",
]


@dataclass(frozen=True)
class Reading:
    """A number from the student's result, beside the one to expect."""

    label: str
    yours: str
    expected: str
    source: str = "default"
    """Where the expected one comes from: the text `source.<source>`."""


@dataclass(frozen=True)
class Panel:
    name: str
    """Its title is the text `panel.<name>`."""
    exercise: str
    """Whose result it shows; empty if it shows many."""
    image: str = ""
    """A data URL; empty for a placeholder."""
    readings: Sequence[Reading] = ()
    failing: bool = False
    hidden_rows: int = 0
    """Beyond the axes, or without a value."""


@dataclass(frozen=True)
class Picture:
    name: str
    lang: Lang
    panels: Sequence[Panel]

    @property
    def is_drawn(self) -> bool:
        return any(panel.image for panel in self.panels)

    @property
    def waits_for(self) -> list[str]:
        return list(dict.fromkeys(x.exercise for x in self.panels if x.exercise and not x.image))

    def _repr_html_(self) -> str:
        return render("lone_picture.html", self.lang, picture=self)

    def __repr__(self) -> str:
        # A notebook stores this beside the HTML; the default would repeat every image.
        return f"<Picture {self.name}>"


class Work:
    """A student's results for pictures. Each is asked for once, and only if there is hope."""

    def __init__(self, course: Course, student: Student, result: Result | None = None) -> None:
        self.exercises, self._student = course.exercises, student
        self._statuses: dict[str, str] = {}
        if result:
            self._statuses = dict.fromkeys(course.exercises, "todo")
            self._statuses |= {name: x.status for name, x in result.exercises.items()}
        self._trials: dict[str, Trial] = {}
        self._current = ""

    def attempt(self, name: str, case: Case) -> Attempt | None:
        """None unless the call gives a readable result."""
        if self._statuses.get(name) in ("todo", "timeout"):
            return None
        exercise = self.exercises[name]
        trial = self._trials.setdefault(name, Trial(exercise, self._student))
        if case not in trial.attempts and not trial.halted and self._current != name:
            self._current = ""
            if self._student.find(exercise.callee).failure:
                return None
            self._current = name
        return next((each for each in trial.run([case]) if each.got is not None), None)

    def is_failing(self, name: str) -> bool:
        """By the mark alone: a result can be right on the table drawn and wrong on another."""
        if name not in self._statuses:
            self._current = ""
            self._statuses[name] = mark_exercise(self.exercises[name], self._student).status
        return self._statuses[name] != "passed"


def draw_picture(course: Course, name: str, student: Student, lang: Lang) -> Picture:
    if name not in course.pictures:
        raise ValueError(f"there is no picture {name!r}; choose from {', '.join(course.pictures)}")
    return Picture(name, lang, course.pictures[name](Work(course, student), lang))


def draw_pictures(course: Course, student: Student, result: Result, lang: Lang) -> list[Picture]:
    """All of them. What `result` shows as not attempted or timed out is not called again."""
    work = Work(course, student, result)
    return [Picture(name, lang, draw(work, lang)) for name, draw in course.pictures.items()]


def image_of(figure: Any) -> str:
    """A Matplotlib figure as a data URL, for a panel."""
    page = io.BytesIO()
    figure.savefig(page, format="png", dpi=180, metadata={"Software": None})
    return "data:image/png;base64," + base64.b64encode(page.getvalue()).decode()
