"""What is known, and when."""

from collections.abc import Callable
from typing import Any

import numpy as np

from featurekit import Case, Exercise, Tables

from .flights import flights

BOOKING, BOARDING, LEAVING, LANDING, MIDNIGHT = range(5)
RECORDED_AT = {
    "tailnum": BOARDING,
    **dict.fromkeys(["dep_time", "dep_delay"], LEAVING),
    **dict.fromkeys(["arr_time", "air_time", "arr_delay", "late"], LANDING),
    "the whole day": MIDNIGHT,
}
MADE_FROM = {
    "weekday": "departure",
    "route": "dest",
    "planned_speed": "sched_arr_time",
    "speed": "air_time",
    "left_late": "dep_delay",
    "minutes_regained": "arr_delay",
    "plane_age": "tailnum",
    "route_rate_2012": "dest",
    "day_mean_delay": "the whole day",
}


def moment_of(column: str) -> int:
    return RECORDED_AT.get(MADE_FROM.get(column, column), BOOKING)


def tables() -> Tables:
    names = [*flights(), *MADE_FROM]
    shuffled = [np.random.RandomState(seed).permutation(names).tolist() for seed in range(3)]
    return Tables([Case({"columns": x}) for x in (shuffled[0][:14], shuffled[1][:20], shuffled[2])])


def known_at(name: str, moment: int) -> Exercise:
    """By properties, since an expected list in the feedback would be the answer."""
    too_early: dict[str, Callable[[str], bool]] = {
        "outcome-kept": lambda x: x not in MADE_FROM and moment_of(x) > max(moment, BOARDING),
        "derived-kept": lambda x: x in MADE_FROM and moment_of(x) > max(moment, BOARDING),
    }
    if moment < BOARDING:
        too_early["plane-kept"] = lambda x: moment_of(x) == BOARDING

    def known(columns: list[str]) -> set[str]:
        return {x for x in columns if moment_of(x) <= moment}

    def lacks(kind: Callable[[str], bool]) -> Callable[..., bool]:
        return lambda got, columns: not any(map(kind, got))

    def keeps(kind: Callable[[str], bool]) -> Callable[..., Any]:
        return lambda columns: known(columns) | set(filter(kind, columns))

    return Exercise(
        f"{name}(columns: list[str]) -> list[str]",
        points=4,
        tables=tables,
        properties={
            "not-a-name": lambda got, columns: set(got) <= set(columns),
            **{id: lacks(kind) for id, kind in too_early.items()},
            "known-left-out": lambda got, columns: set(got) >= known(columns),
        },
        mistakes={
            "not-a-name": lambda columns: {*known(columns), "weather"},
            **{id: keeps(kind) for id, kind in too_early.items()},
            "known-left-out": lambda columns: known(columns) - {"route_rate_2012"},
        },
    )


known_at_booking = known_at("known_at_booking", BOOKING)
known_at_departure = known_at("known_at_departure", LEAVING)
