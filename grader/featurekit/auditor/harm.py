"""What a leak costs: a small model's score on training rows, against rows that it meets later."""

import warnings

import numpy as np
import pandas as pd

from featurekit.auditor.features import Features, Floats, without_gaps
from featurekit.auditor.relabelling import PAIRS
from featurekit.auditor.report import Harm

MAX_COLUMNS = 200


def _score(model: object, features: Floats, labels: np.ndarray, metric: str) -> float:
    from sklearn.metrics import get_scorer

    return float(get_scorer(metric)(model, features, labels))


def measure_harm(
    train: Features, labels: pd.Series, test: Features, truth: pd.Series, first: list[str]
) -> Harm | None:
    """Trees, since no linear model reads a mirror. `first` names columns to keep."""
    from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
    from sklearn.model_selection import KFold

    names = [x for x in dict.fromkeys([*first, *train.columns]) if x in train.columns][:MAX_COLUMNS]
    if not names:
        return None
    values = np.column_stack([without_gaps(np.r_[train[x], test[x]]) for x in names])
    values = pd.DataFrame(values).rank().to_numpy()
    both = pd.concat([labels, truth])
    continuous = both.dtype.kind in "iuf" and both.nunique() > PAIRS
    target = both.to_numpy(np.float64) if continuous else both.astype(str).factorize()[0]
    binary = not continuous and target.max() == 1
    metric, name = ("roc_auc", "AUC") if binary else ("accuracy", "accuracy")
    metric, name = ("r2", "R2") if continuous else (metric, name)
    trees = ExtraTreesRegressor if continuous else ExtraTreesClassifier
    known, scores = np.arange(len(labels)), []
    splits = [
        *KFold(3, shuffle=True, random_state=0).split(known),
        (known, slice(len(known), None)),
    ]
    with warnings.catch_warnings(action="ignore"):
        for fitted, scored in splits:
            if len(set(target[fitted])) < 2 or len(set(target[scored])) < 2:
                return None
            model = trees(20, min_samples_leaf=3, max_features=0.7, random_state=0)
            model.fit(values[fitted], target[fitted])
            scores.append(_score(model, values[scored], target[scored], metric))
    return Harm(name, float(np.mean(scores[:-1])), scores[-1])
