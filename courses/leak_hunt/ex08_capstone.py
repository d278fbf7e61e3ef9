"""An honest forecast."""

from functools import cache

import numpy as np
import pandas as pd

from featurekit import Case, Exercise, Tables
from featurekit.probes import Cost, Fault, Finding, Measurement, Trial
from featurekit.shapes import close

from .features import Features, anything, finite, leak_earns_nothing
from .flights import flights, some
from .pairs import auc

FIRST_TEST_DAY = "2013-10-01"
FULL, HALF, QUARTER, TOO_GOOD = 0.65, 0.62, 0.55, 0.80


@cache
def whole_year() -> Case:
    code = 'pd.read_csv("data/flights.csv", parse_dates=["departure"])'
    return Case({"flights": flights()}, recipes={"flights": code})


@cache
def audited() -> Case:
    """Busy days for leaks within a day, and the rest of the year for those across months."""
    rows = pd.concat([some(300, 0, "2013-09-26", 10), some(130, 1)]).drop_duplicates()
    return Case({"flights": rows.sample(frac=1, random_state=0).reset_index(drop=True)})


@cache
def tables() -> Tables:
    # This one is repeated under odd indexes, and an index may honestly decide the order of ties.
    untied = some(140, 2, "2013-06-27", 8).drop_duplicates("departure", ignore_index=True)
    return Tables([Case({"flights": untied}), audited(), whole_year()])


def later_auc(features: pd.DataFrame) -> float:
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    late, known = flights()["late"].to_numpy(), (flights()["departure"] < FIRST_TEST_DAY).to_numpy()
    # Huge values would overflow the scaler's squares.
    values = features.to_numpy() / np.maximum(abs(features.to_numpy()).max(axis=0), 1e-300)
    values = StandardScaler().fit(values[known]).transform(values)
    model = LogisticRegression().fit(values[known], late[known])
    return auc(model.decision_function(values[~known]), late[~known])


def scores_in_range(trial: Trial) -> list[Fault]:
    # A result that cannot be scored has already failed as an ordinary table.
    attempts = trial.run([whole_year()])
    if not attempts or not attempts[0].right:
        return []
    score = later_auc(attempts[0].got["flights"])
    trial.measurements.append(Measurement("AUC", "", score, FULL))
    params = {"yours": f"{np.floor(score * 1000) / 1000:.3f}"}
    if score > TOO_GOOD:
        return [Fault(Finding("too-good", "leakage", params), Cost.EVERYTHING)]
    costs = {QUARTER: Cost.EVERYTHING, HALF: Cost.ALL_BUT_A_QUARTER, FULL: Cost.HALF}
    missed = [cost for bar, cost in costs.items() if score < bar]
    return [Fault(Finding("weak-features", "metric", params), cost) for cost in missed[:1]]


def follows_the_index(trial: Trial) -> list[Fault]:
    """Under an odd index, each row must get the features that it got under the default one."""
    results = trial.results([tables().ordinary[0], *trial.reindexed]) or []
    values = [x["flights"].to_numpy() for x in results]
    if all(x.shape == values[0].shape and close(x, values[0]).all() for x in values):
        return []
    return [Fault(Finding("index-dependent", "robustness"), Cost.FRAGILE)]


flight_features = Exercise(
    "flight_features(flights: pd.DataFrame) -> pd.DataFrame",
    points=14,
    tables=tables,
    definition=finite,
    shape=Features(),
    mistakes={"not-finite": anything},
    reads=["origin", "carrier", "departure"],
    valid=lambda case: False,
    probes=[leak_earns_nothing(audited, time="departure"), scores_in_range, follows_the_index],
)
