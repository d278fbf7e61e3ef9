"""Find the wrong step of a noise bar, from the results of single trials."""

import numpy as np

from featurekit.probes import Attempt, Evidence, Symptom, Trial, call_text, grid
from featurekit.shapes import Floats

from .noise import largest_r

SINGLE_TRIALS = 300
"""Their median lies between the 35th and the 65th percentile, but for one time in five million."""
LOW, HIGH = 0.35, 0.65


def _single_trials(trial: Trial, failed: Attempt, columns: int) -> Floats | None:
    """None if the answer draws no noise, or is too slow to be asked so often."""
    single = failed.case.but(n_features=columns, n_trials=1)
    cases = [single.but(random_state=state) for state in range(SINGLE_TRIALS)]
    first = trial.attempt(cases[:3])
    if any(x.got is None for x in first) or min(x.outcome.seconds for x in first) > 0.01:
        return None
    results = [x.got[0] for x in trial.attempt(cases) if x.got is not None]
    return np.array(results) if len(set(results)) > SINGLE_TRIALS * 0.9 else None


def _shown(trial: Trial, failed: Attempt, columns: int, median: float) -> Evidence:
    case = failed.case.but(n_features=columns, n_trials=1)
    expected = largest_r(0.5, case.rows, columns)
    table = grid([("yours", "", [round(median, 3)]), ("expected", "", [round(expected, 3)])])
    return Evidence(call_text(trial.exercise, case), [table])


def _is_usual(median: float, rows: int, columns: int) -> bool:
    return largest_r(LOW, rows, columns) < median < largest_r(HIGH, rows, columns)


def wrong_in_one_trial(with_one_column: bool) -> Symptom:
    def symptom(trial: Trial, failed: Attempt) -> Evidence | None:
        columns = 1 if with_one_column else failed.case["n_features"]
        if (results := _single_trials(trial, failed, columns)) is None:
            return None
        median = float(np.median(results))
        is_usual = _is_usual(median, failed.case.rows, columns)
        return None if is_usual else _shown(trial, failed, columns, median)

    return symptom


def trials_combined_wrongly(trial: Trial, failed: Attempt) -> Attempt | None:
    if (results := _single_trials(trial, failed, failed.case["n_features"])) is None:
        return None
    low, high = np.quantile(results, [LOW, HIGH + 0.05])
    is_usual = _is_usual(float(np.median(results)), failed.case.rows, failed.case["n_features"])
    return failed if is_usual and not low < failed.got[0] < high else None


def draws_no_noise(trial: Trial, failed: Attempt) -> Attempt | None:
    others = trial.attempt([failed.case.but(random_state=1), failed.case.but(n_trials=1)])
    return failed if all(x.got is not None and x.got[0] == failed.got[0] for x in others) else None


STEPS = {
    "no-noise-drawn": draws_no_noise,
    "r-wrong": wrong_in_one_trial(with_one_column=True),
    "largest-wrong": wrong_in_one_trial(with_one_column=False),
    "trials-combined-wrongly": trials_combined_wrongly,
}
