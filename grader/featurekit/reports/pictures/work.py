"""A student's results on the lecture's board. Each is asked for once, and only if there is hope."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featurekit import course
from featurekit.checking.calls import Student
from featurekit.checking.cases import Case
from featurekit.checking.plain import Floats
from featurekit.checking.results import Result
from featurekit.checking.shapes import close, reference_for
from featurekit.checking.trial import Attempt, Trial
from featurekit.course.listings import fraud, lecture_part
from featurekit.course.rulers import RULERS
from featurekit.reports.pictures.picture import Reading
from featurekit.reports.rendering import SOURCES, number

# Beyond this, squares and axis ranges overflow.
HUGE = 1e100


def plottable(values: Floats) -> Floats:
    return np.where(abs(values) < HUGE, values, np.nan)


@dataclass(frozen=True)
class Feature:
    """One column of a student's result, with NaN for every value that cannot be drawn."""

    exercise: str
    values: Floats
    reference: Floats
    quoted: dict[str, float]
    """The lecture's figures for it, by ruler."""
    failing: bool

    @property
    def target(self) -> Any:
        """Held-out features are about the test rows; all others, about the whole board."""
        whole = len(self.values) == len(fraud())
        return fraud() if whole else lecture_part("test")["is_fraud"].to_numpy()

    def measure(self, ruler: str) -> float:
        if np.isnan(self.values).any():
            return np.nan
        return RULERS[ruler](self.values.round(12), self.target)

    def readings(self) -> list[Reading]:
        source = SOURCES.get(self.exercise, "lecture")
        return [
            Reading(ruler, number(self.measure(ruler)), number(figure), source)
            for ruler, figure in self.quoted.items()
        ]


class Work:
    def __init__(self, student: Student, result: Result | None = None) -> None:
        self._student, self._result = student, result
        self._trials: dict[str, Trial] = {}
        self._current = ""

    def _status(self, exercise: str) -> str | None:
        """None if the work has not been marked."""
        if self._result is None:
            return None
        marked = self._result.exercises.get(exercise)
        return marked.status if marked else "todo"

    def attempt(self, name: str, case: Case) -> Attempt | None:
        """None unless the call gives a readable result."""
        if self._status(name) in ("todo", "timeout"):
            return None
        exercise = course.exercises()[name]
        trial = self._trials.setdefault(name, Trial(exercise, self._student))
        if case not in trial.attempts and not trial.halted and self._current != name:
            self._current = ""
            if self._student.find(exercise.callee).failure:
                return None
            self._current = name
        return next((each for each in trial.run([case]) if each.got is not None), None)

    def is_failing(self, name: str) -> bool:
        return self._status(name) not in (None, "passed") or not self._trials[name].all_right

    def feature(self, name: str, column: str = "") -> Feature | None:
        exercise = course.exercises()[name]
        tables = exercise.tables()
        on_board = max([*tables.ordinary, *tables.edges], key=lambda case: case.rows)
        if (attempt := self.attempt(name, on_board)) is None:
            return None
        got, reference = attempt.got, reference_for(attempt.got, exercise.expected(on_board))
        if column:
            at = vars(exercise.shape)["names"].index(column)
            got, reference = got[:, at], reference[:, at]
        # As in marking, noise within the tolerance must not break ties.
        values = plottable(np.where(close(got, reference), reference, got))
        quoted = {x.ruler: x.expected for x in tables.figures if x.subject == column}
        return Feature(name, values, reference, quoted, self.is_failing(name))
