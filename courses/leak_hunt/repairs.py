"""A repair is any code that has no leak and whose columns still mean what they did."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from featurekit import Case, Exercise, Tables
from featurekit.probes import Attempt, Cost, Fault, Finding, Trial

from .features import Features, anything, finite, leak_earns_nothing
from .flights import planted, some, split

POINTS = 7
EXACT, ESTIMATE = 0.9, 0.5


@dataclass(frozen=True)
class Meaning:
    """What a column measures, up to its scale. It may use hindsight, so it is no answer."""

    of: Callable[[pd.DataFrame, pd.DataFrame], pd.Series]
    """Takes the rows to describe, and the labelled rows."""
    bar: float = EXACT


def column(name: str) -> Meaning:
    return Meaning(lambda rows, known: rows[name])


def share_of(key: str) -> Meaning:
    return Meaning(lambda rows, known: rows[key].map(known.groupby(key).size()), ESTIMATE)


def late_rate_of(key: str) -> Meaning:
    return Meaning(lambda rows, known: rows[key].map(known.groupby(key)["late"].mean()), ESTIMATE)


@dataclass(frozen=True)
class KeepsMeaning:
    meanings: Mapping[str, Meaning]

    def correlations(self, attempt: Attempt) -> Iterator[tuple[str, float]]:
        known = next(iter(attempt.case.arguments.values())).reset_index(drop=True)
        for part, features in attempt.got.items():
            rows = attempt.case[part].reset_index(drop=True)
            for name, meaning in self.meanings.items():
                ranks = features[name].rank(), meaning.of(rows, known).rank()
                yield name, float(np.nan_to_num(ranks[0].corr(ranks[1])))

    def _lost(self, attempts: list[Attempt]) -> dict[str, str]:
        for name, r in (x for each in attempts if each.right for x in self.correlations(each)):
            if r < (bar := self.meanings[name].bar):
                return {"column": name, "yours": f"{np.floor(r * 100) / 100:.2f}", "bar": str(bar)}
        return {}

    def __call__(self, trial: Trial) -> list[Fault]:
        attempts = trial.run(trial.exercise.tables.ordinary)
        if params := self._lost(attempts):
            return [Fault(Finding("feature-lost", "correctness", params), Cost.EVERYTHING)]
        if self._lost(trial.run(trial.reindexed)):
            return [Fault(Finding("index-dependent", "robustness"), Cost.FRAGILE)]
        return []


def _split_tables(key: str) -> Tables:
    real = split(some(170, 2), 40)
    known = np.arange(len(real["test"])) % 3 > 0
    unseen = {x: real["test"][x].where(known, "ZZ") for x in ("tailnum", "dest", "carrier")}
    return Tables(
        ordinary=[split(planted(540, seed, key, bool(seed)), 140) for seed in (0, 1)],
        edges=[real.but(test=real["test"].assign(**unseen)), real.but(test=real["test"][:1])],
    )


def _time_tables(key: str) -> Tables:
    cases = [Case({"flights": planted(400, seed, key, bool(seed))}) for seed in (0, 1)]
    return Tables(cases, edges=[Case({"flights": some(130, 2)})])


def repair(name: str, key: str, in_time: bool = False, **meanings: Meaning) -> Exercise:
    """`key` is the column that decides the made-up labels."""
    tables = cache(lambda: (_time_tables if in_time else _split_tables)(key))
    signature = (
        "(flights: pd.DataFrame) -> pd.DataFrame"
        if in_time
        else "(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]"
    )
    return Exercise(
        name + signature,
        points=POINTS,
        tables=tables,
        definition=finite,
        shape=Features(tuple(meanings)),
        mistakes={"not-finite": anything},
        reads=[key, "departure"],
        blocks=[] if in_time else [("train",), ("test",)],
        # The statement promises 100 rows, which is too many to be worth shrinking to.
        valid=lambda case: False,
        probes=[
            # Large groups, then rare and unseen ones: a leak may sit in the fallback alone.
            leak_earns_nothing(
                lambda: tables().ordinary[0],
                lambda: tables().edges[0],
                time="departure" if in_time else None,
            ),
            KeepsMeaning(meanings),
        ],
    )
