"""From faults to whole points."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from featurekit.engine.results import Evidence, Finding, Status


class Cost(Enum):
    EVERYTHING = auto()
    ALL_BUT_A_QUARTER = auto()
    HALF = auto()
    FRAGILE = auto()
    """A robustness fault: a quarter (at least a point) each, and half at most for them all."""
    ONE_POINT = auto()


@dataclass(frozen=True)
class Fault:
    finding: Finding
    cost: Cost
    status: Status = "wrong"


def leak(finding: str, evidence: Evidence | None = None, **params: str) -> Fault:
    return Fault(
        Finding(finding, "leakage", params, evidence or Evidence()), Cost.ALL_BUT_A_QUARTER
    )


def score(points: int, faults: Sequence[Fault]) -> int:
    costs = [fault.cost for fault in faults]
    ceiling = {Cost.EVERYTHING: 0, Cost.ALL_BUT_A_QUARTER: points // 4, Cost.HALF: points // 2}
    sturdy = max(points // 2, points - costs.count(Cost.FRAGILE) * max(1, points // 4))
    kept = min([sturdy, *(ceiling[cost] for cost in costs if cost in ceiling)])
    return max(0, kept - (Cost.ONE_POINT in costs))
