"""The capstone's result, and the model that scores it."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from featurekit import Case
from featurekit.shapes import Column, Floats, Plain, Shape, Shown, Unreadable, aligned

MAX_COLUMNS = 30
USEFUL_PRECISION = 0.5


@dataclass(frozen=True)
class Features:
    train: dict[str, Floats]
    test: dict[str, Floats]
    labels: Any
    """The training labels, which scoring needs."""

    def not_finite(self) -> list[str]:
        return [x for x in self.train if not np.isfinite(np.r_[self.train[x], self.test[x]]).all()]


def average_precision(train: Floats, labels: Any, test: Floats, truth: Any) -> float:
    """Of a standardised logistic regression on these matrices."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import average_precision_score

    # Dividing by the largest value first keeps the squares of huge features finite.
    size = np.where(abs(train).max(axis=0) > 0, abs(train).max(axis=0), 1)
    centre, spread = (train / size).mean(axis=0), (train / size).std(axis=0)
    spread[spread < 1e-14] = 1

    def standard(values: Floats) -> Any:
        with np.errstate(over="ignore"):
            return ((values / size - centre) / spread).clip(-1e12, 1e12)

    model = LogisticRegression(max_iter=1000).fit(standard(train), labels)
    return float(average_precision_score(truth, model.decision_function(standard(test))))


def precision_of(features: Features, truth: Any, on_train: bool = False) -> float:
    train, test = (
        np.array([part[name] for name in features.train]).T
        for part in (features.train, features.test)
    )
    return average_precision(train, features.labels, train if on_train else test, truth)


def _by_name(columns: list[Column]) -> dict[str, Floats]:
    seen: Counter[str] = Counter()
    named = {}
    for column in columns:
        if column.numbers is None:
            raise Unreadable("column-not-numeric", column=column.name, type=column.dtype)
        seen[column.name] += 1
        again = f" ({seen[column.name]})" if seen[column.name] > 1 else ""
        named[column.name + again] = column.numbers
    return named


@dataclass(frozen=True)
class FeaturePair(Shape):
    def read(self, value: Plain, case: Case) -> Features:
        if value.form != "tables" or len(value.parts) != 2:
            raise Unreadable("not-a-pair", type=value.type_name)
        if not value.parts[0].columns:
            raise Unreadable("column-count")
        train, test = (
            _by_name(aligned(part, case[name].index))
            for part, name in zip(value.parts, ("train", "test"))
        )
        if differ := train.keys() ^ test.keys():
            raise Unreadable("columns-differ", columns=", ".join(sorted(differ)[:5]))
        return Features(train, test, case["train"]["is_fraud"].to_numpy())

    def nearly(self, got: Features, expected: Any) -> bool:
        usable = self.agrees(got, expected)
        return usable and precision_of(got, got.labels, on_train=True) >= USEFUL_PRECISION

    def show(self, got: Features | None, expected: Any) -> tuple[Shown, list[int]]:
        if not got or not (names := got.not_finite()):
            return [], []

        def odd_values(part: dict[str, Floats]) -> list[object]:
            return [next(iter(part[x][~np.isfinite(part[x])]), "-") for x in names]

        return [
            ("given", "", names),
            ("yours", "train", odd_values(got.train)),
            ("yours", "test", odd_values(got.test)),
        ], []
