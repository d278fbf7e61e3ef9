"""Find the wrong step of a noise bar, from the results of single trials."""

from functools import lru_cache

import numpy as np

from featurekit import Case
from featurekit.probes import Attempt, Evidence, Trial, call_text, grid

from .noise import largest_r

SINGLE_TRIALS, BY_CHANCE = 600, 0.12
"""The mean of so many has a standard error of about 3%."""
QUICK_SECONDS = 0.005


def ignores_n_features(trial: Trial, failed: Attempt) -> Attempt | None:
    few, many = trial.attempt([failed.case.but(n_features=x, n_trials=15) for x in (1, 10)])
    return failed if few.got is not None and few.got == many.got else None


def keeps_the_sign(trial: Trial, failed: Attempt) -> Evidence | None:
    singles = trial.attempt([failed.case.but(n_trials=1, random_state=x) for x in range(12)])
    for each in (x for x in singles if x.got is not None and x.got[0] < 0):
        return Evidence(call_text(trial.exercise, each.case), [grid([("yours", "", each.got)])])
    return None


def _usual_mean(rows: int, columns: int) -> float:
    return float(np.mean([largest_r(x, rows, columns) for x in np.arange(0.005, 1, 0.01)]))


@lru_cache(maxsize=2)
def _share_of_usual(trial: Trial, case: Case, columns: int) -> float:
    """The mean of single trials against the right one. NaN if they are slow, or no random |r|."""
    single = case.but(n_features=columns, n_trials=1)
    cases = [single.but(random_state=state) for state in range(SINGLE_TRIALS)]
    if all(x.got is None or x.outcome.seconds > QUICK_SECONDS for x in trial.attempt(cases[:3])):
        return np.nan
    results = [x.got[0] for x in trial.attempt(cases) if x.got is not None]
    is_noise = len(set(results)) > SINGLE_TRIALS * 0.9 and min(results) >= 0
    return float(np.mean(results)) / _usual_mean(case.rows, columns) if is_noise else np.nan


def _shown(trial: Trial, case: Case, columns: int) -> Evidence:
    usual = _usual_mean(case.rows, columns)
    yours = usual * _share_of_usual(trial, case, columns)
    table = grid([("yours", "", [round(yours, 3)]), ("expected", "", [round(usual, 3)])])
    return Evidence(call_text(trial.exercise, case.but(n_features=columns, n_trials=1)), [table])


def r_is_wrong(trial: Trial, failed: Attempt) -> Evidence | None:
    case, share = failed.case, _share_of_usual(trial, failed.case, 1)
    # A wrong r spoils many trials as it spoils one.
    in_many = failed.got[0] / _usual_mean(case.rows, case["n_features"])
    is_off = abs(share - 1) > BY_CHANCE and 0.5 < share / in_many < 2
    return _shown(trial, case, 1) if is_off else None


def largest_is_wrong(trial: Trial, failed: Attempt) -> Evidence | None:
    case, columns = failed.case, failed.case["n_features"]
    is_off = abs(_share_of_usual(trial, case, columns) - _share_of_usual(trial, case, 1))
    return _shown(trial, case, columns) if is_off > BY_CHANCE else None


def trials_combined_wrongly(trial: Trial, failed: Attempt) -> Attempt | None:
    share = _share_of_usual(trial, failed.case, failed.case["n_features"])
    return failed if abs(share - 1) < BY_CHANCE * 2 / 3 else None


STEPS = {
    "columns-not-counted": ignores_n_features,
    "negative-trial": keeps_the_sign,
    "r-wrong": r_is_wrong,
    "largest-wrong": largest_is_wrong,
    "trials-combined-wrongly": trials_combined_wrongly,
}
