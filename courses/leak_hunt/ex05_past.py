"""Learn from the past alone."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, Number, Tables
from featurekit.probes import Cost, Fault, Finding, Trial
from featurekit.shapes import EitherPerRow, Floats

from .flights import crowded, tables_of
from .pairs import Flags, before, followed_by_fewer, rate, same, ties_broken

CANDIDATES = [0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 40.0, 100.0]


def histories(rows: int, seed: int) -> Case:
    table = crowded(rows, seed)
    options = [{}, {"smoothing": 2.5, "prior": 0.4}, {"smoothing": 1, "prior": 0.0}][seed % 3]
    key = table["origin" if rows < 50 else "carrier"]
    return Case({"key": key, "late": table["late"], "departure": table["departure"], **options})


def history_tables() -> Tables:
    few = histories(6, 4)
    at_once = few.but(departure=pd.Series([few["departure"][0]] * 6, name="departure"))
    return tables_of(histories, [10, 30, 300], histories(1, 0), at_once)


def seeing(sees: Callable[[pd.Series], Flags]) -> Callable[..., Floats]:
    return lambda key, late, departure, *rest: rate(same(key) & sees(departure), late, *rest)


past_code = Exercise(
    "past_code(key: pd.Series, late: pd.Series, departure: pd.Series, smoothing: float = 10.0,"
    " prior: float = 0.25) -> pd.Series",
    points=8,
    tables=history_tables,
    definition=seeing(before),
    mistakes={
        "ties-in-row-order": seeing(lambda times: before(ties_broken(times))),
        "same-minute-seen": seeing(lambda times: ~before(times).T),
        "own-row-counted": seeing(lambda times: ~before(ties_broken(times)).T),
        "table-order": seeing(lambda times: before(np.arange(len(times)))),
        "prior-from-labels": lambda key, late, departure, smoothing, prior: seeing(before)(
            key, late, departure, smoothing, late.mean()
        ),
    },
)


def choices(rows: int, seed: int) -> Case:
    """Categories differ by a drawn amount and lateness drifts, so that the best choice varies."""
    rng, table = np.random.RandomState(seed), crowded(rows + rows // 3, seed)
    key = ["dest", "carrier"][seed % 2]
    groups, age = table[key].factorize()[0], table["departure"].rank(pct=True)
    chance = 0.2 + 0.4 * age + rng.uniform(0.2, 0.5) * rng.randn(len(table))[groups]
    table = table.assign(late=(rng.rand(len(table)) < chance).astype(np.int64))
    later = followed_by_fewer(table["departure"], rows // 3)
    train, test = (table[x].reset_index(drop=True) for x in (~later, later))
    candidates = rng.permutation(CANDIDATES)[:12].tolist()
    return Case({"train": train, "test": test, "key": key, "candidates": candidates})


def choice_tables() -> Tables:
    drawn = st.builds(choices, st.integers(60, 120), st.integers(0, 2**31))
    return Tables([choices(48 + 8 * seed, seed) for seed in range(16)], drawn=drawn, draws=4)


def best(
    rows: pd.DataFrame, key: str, candidates: list[float], fitted: Flags, scored: Flags, prior: Any
) -> EitherPerRow:
    seen, late = (same(rows[key]) & fitted)[scored], rows["late"]
    misses = [rate(seen, late, x, late[prior].mean()) - late.to_numpy()[scored] for x in candidates]
    errors = np.square(misses).mean(axis=1)
    return EitherPerRow(*([x] for x, y in zip(candidates, errors) if y < errors.min() + 1e-12))


def choice(
    train: pd.DataFrame,
    test: pd.DataFrame,
    key: str,
    candidates: list[float],
    order: Callable[[pd.Series], Any] = lambda times: times,
    roles: Callable[[Flags], tuple[Flags, Flags, Flags]] = lambda held: (~held, held, ~held),
) -> EitherPerRow:
    held = followed_by_fewer(order(train["departure"]), len(train) // 4)
    return best(train, key, candidates, *roles(held))


def on_test(train: pd.DataFrame, test: pd.DataFrame, key: str, candidates: list[float]) -> Any:
    rows = pd.concat([train, test], ignore_index=True)
    known = np.arange(len(rows)) < len(train)
    return best(rows, key, candidates, known, ~known, known)


def ignores_the_test_rows(trial: Trial) -> list[Fault]:
    """With far more test rows, all late, even a faint use of them moves the choice."""
    for case in trial.exercise.tables.ordinary[:6]:
        test = pd.concat([case["test"]] * 10, ignore_index=True)
        test["late"] = (np.arange(len(test)) > 0).astype(np.int64)
        results = trial.results([case, case.but(), case.but(test=test)])
        if results and results[0] == results[1] != results[2]:
            return [Fault(Finding("test-rows-used", "leakage"), Cost.EVERYTHING)]
    return []


choose_smoothing = Exercise(
    "choose_smoothing(train: pd.DataFrame, test: pd.DataFrame, key: str, candidates: list[float])"
    " -> float",
    points=7,
    tables=choice_tables,
    definition=choice,
    shape=Number(),
    reads=["departure", "carrier", "dest", "late"],
    blocks=[("train",), ("test",)],
    # On a few rows a wrong method is right by luck, and the table shows nothing.
    valid=lambda case: False,
    probes=[ignores_the_test_rows],
    mistakes={
        "scored-on-test": on_test,
        "scored-on-fitting-rows": (
            partial(choice, roles=lambda held: (held | ~held, held | ~held, held | ~held)),
            partial(choice, roles=lambda held: (held | ~held, held, held | ~held)),
        ),
        "prior-from-all": partial(choice, roles=lambda held: (~held, held, held | ~held)),
        "last-in-table": partial(choice, order=lambda times: np.arange(len(times))),
        "ties-split": partial(choice, order=ties_broken),
    },
)
