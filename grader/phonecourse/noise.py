"""What chance alone achieves: the exact spread of a noise column's correlation."""

from dataclasses import replace
from functools import cache

from featurekit import Case
from featurekit.probes import Cost, Evidence, Fault, Finding, Trial, call_text, grid
from featurekit.shapes import close


def largest_r(share: float, rows: int, columns: int, signed: bool = False) -> float:
    """The quantile of the largest |r| (or r) among so many columns of normal noise."""
    from scipy.special import betaincinv

    each = share ** (1 / columns)
    inside = 2 * each - 1 if signed else each
    # For normal noise, r squared follows Beta(1/2, (rows - 2)/2) whatever the target.
    size = float(betaincinv(0.5, (rows - 2) / 2, abs(inside))) ** 0.5
    return float(size if inside >= 0 else -size)


def noise_case(rows: int, n_features: int, **options: int) -> Case:
    return Case.of(
        target=[int(row % 5 in (1, 3)) for row in range(rows)], n_features=n_features, **options
    )


@cache
def one_column() -> Case:
    return noise_case(30, 1)


@cache
def _variations() -> list[Case]:
    base = noise_case(30, 2, n_trials=9, random_state=0)
    return [
        base,
        replace(base, seed=1),
        base.but(random_state=1),
        base.but(random_state=2),
        base.but(n_trials=1),
        base.but(n_trials=4),
    ]


@cache
def _with_defaults_given() -> Case:
    return one_column().but(n_trials=200, random_state=0)


def has_its_defaults(trial: Trial) -> list[Fault]:
    results = trial.results([one_column(), _with_defaults_given()])
    if results is None or close(*results).all():
        return []
    return [Fault(Finding("signature-changed", "correctness"), Cost.HALF)]


def obeys_its_arguments(trial: Trial) -> list[Fault]:
    cases = _variations()
    results = trial.results(cases)
    if results is None:
        return []
    same = [bool(close(result, results[0]).all()) for result in results]
    follows_state, follows_trials = not all(same[2:4]), not all(same[4:6])
    if not same[1]:
        name, shown = "not-repeatable", [0, 1]
    elif not follows_state and not follows_trials:
        name, shown = "no-noise-drawn", [0, 2, 4]
    elif not follows_state:
        name, shown = "random-state-ignored", [0, 2]
    elif not follows_trials:
        name, shown = "trials-ignored", [0, 4]
    else:
        return []
    calls = [call_text(trial.exercise, cases[at]) for at in shown]
    table = grid([("given", "", calls), ("yours", "", [results[at][0] for at in shown])])
    return [Fault(Finding(name, "correctness", {}, Evidence(grids=[table])), Cost.HALF)]
