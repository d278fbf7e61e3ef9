"""A student's results on the lecture's board."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from featurekit import Case, Exercise
from featurekit.pictures import Lang, Reading, Work, number, source_of
from featurekit.shapes import Floats, close, reference_for

from ..listings import fraud, lecture_part
from ..metrics import METRICS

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
    """The lecture's figures for it, by metric."""
    failing: bool

    @property
    def target(self) -> Any:
        """Held-out features are about the test rows; all others, about the whole board."""
        whole = len(self.values) == len(fraud())
        return fraud() if whole else lecture_part("test")["is_fraud"].to_numpy()

    def measure(self, metric: str) -> float:
        if np.isnan(self.values).any():
            return np.nan
        return METRICS[metric](self.values.round(12), self.target)

    def readings(self, lang: Lang) -> list[Reading]:
        source = source_of(self.exercise, lang)
        return [
            Reading(metric, number(self.measure(metric)), number(figure), source)
            for metric, figure in self.quoted.items()
        ]


def board_case(exercise: Exercise) -> Case:
    return max([*exercise.tables.ordinary, *exercise.tables.edges], key=lambda case: case.rows)


def feature_of(work: Work, name: str, column: str = "", case: Case | None = None) -> Feature | None:
    exercise = work.exercises[name]
    on_board = case or board_case(exercise)
    if (attempt := work.attempt(name, on_board)) is None:
        return None
    got, reference = attempt.got, reference_for(attempt.got, exercise.expected(on_board))
    if column:
        at = vars(exercise.shape)["names"].index(column)
        got, reference = got[:, at], reference[:, at]
    # As in marking, noise within the tolerance must not break ties.
    values = plottable(np.where(close(got, reference), reference, got))
    quoted = {x.metric: x.expected for x in exercise.tables.figures if x.subject == column}
    return Feature(name, values, reference, quoted, work.is_failing(name))
