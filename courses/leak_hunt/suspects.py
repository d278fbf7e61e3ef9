"""Pipelines for the student's detector, put together from steps whose leaks are known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from featurekit import Case
from featurekit.probes import Function

from .flights import some, split

OWN, AFTER, SHAPES = KINDS = ("own-label", "after-the-fact", "test-shapes-train")
TRAIN_ROWS, TEST_ROWS = 24, 10

# A step is the pair (train values, test values). `a` and `b` are the distances of the two tables.
_FRAME = """
import numpy as np
import pandas as pd

def build(train, test):
    y = train["late"].to_numpy(float)
    a, b = train["distance"].to_numpy(float), test["distance"].to_numpy(float)
    f, g = train[{forbidden!r}].to_numpy(float), test[{forbidden!r}].to_numpy(float)
    at, origin = np.arange(len(y)), train["origin"].to_numpy(str)
    peers = origin[:, None] == origin
    new_peers = test["origin"].to_numpy(str)[:, None] == origin

    def rate(seen, weight=2):
        return (seen @ y + weight * 0.25) / (seen.sum(axis=1) + weight)

    steps = [
{steps}
    ]
    return tuple(
        pd.DataFrame(np.column_stack(values), index=rows.index).add_prefix("x")
        for rows, values in zip((train, test), zip(*steps))
    )
"""


@dataclass(frozen=True)
class Step:
    code: str
    leaks: tuple[str, ...] = ()


PLAIN = [
    Step("a / 1000, b / 1000"),
    Step("a - a.mean(), b - a.mean()"),
    Step("peers.mean(axis=1), new_peers.mean(axis=1)"),
    Step("rate(peers), rate(new_peers)", (OWN,)),
    Step("f + a / 1000, g + b / 1000", (AFTER,)),
    Step("a - np.r_[a, b].mean(), b - np.r_[a, b].mean()", (SHAPES,)),
]
SUBTLE = [
    Step("rate(peers & (at[:, None] % 3 != at % 3)), rate(new_peers)"),
    Step("rate(peers & (at[:, None] > at)), rate(new_peers)"),
    Step("np.where(at % 4, a, np.nan), np.where(np.arange(len(b)) % 4, b, np.nan)"),
    Step("a - a.mean(), b - b.mean()"),
    Step("a / 1000, np.full(len(b), y.mean())"),
    Step("rate(peers, 500), rate(new_peers, 500)", (OWN,)),
    Step("rate(peers & (at[:, None] >= at)), rate(new_peers)", (OWN,)),
    Step("np.where(at == len(y) * {place} // 24, y, 0.25), b * 0", (OWN,)),
    Step("np.where(at == len(y) - 1, y, 0.25), b * 0", (OWN,)),
    Step("a + 1000 + y / 500, b + 1000", (OWN,)),
    Step("np.where(y > 0, np.nan, a), b", (OWN,)),
    Step("np.where(f > np.median(f), np.nan, a), b", (AFTER,)),
    Step("a / 1000, b / 1000 + g", (AFTER,)),
    Step("f - f.mean(), b * 0", (AFTER,)),
    Step("a - np.r_[a, b].mean(), b - a.mean()", (SHAPES,)),
    Step("a / np.r_[a, b].sum() * 1000, b / 1000", (SHAPES,)),
]


@dataclass(frozen=True, repr=False)
class Suspect(Function):
    leaks: frozenset[str]
    """From the notes on the steps, since experiments would be the model answer. Never sent."""


def suspect(steps: Sequence[Step], seed: int) -> Case:
    rng, forbidden = np.random.RandomState(seed), ["dep_delay", "air_time"][seed % 2]
    columns = ["departure", "origin", "distance", "dep_delay", "air_time", "late"]
    tables = split(some(TRAIN_ROWS + TEST_ROWS, seed)[columns], TEST_ROWS)
    miles = tables["test"]["distance"]
    # The statement promises that a reversal, or half of the test rows however rounded, is enough.
    everything = np.r_[tables["train"]["distance"], miles].mean()
    halves = (np.r_[tables["train"]["distance"], miles[:x]].mean() for x in (5, 6))
    high = (tables["train"][forbidden] > tables["train"][forbidden].median()).tolist()
    if any(abs(x - everything) < 1 for x in halves) or high == high[::-1]:
        return suspect(steps, seed + 1000)
    codes = [steps[at].code.format(place=rng.randint(24)) for at in rng.permutation(len(steps))]
    lines = "\n".join(f"        ({code})," for code in codes)
    leaks = frozenset(leak for step in steps for leak in step.leaks)
    build = Suspect("build", _FRAME.format(forbidden=forbidden, steps=lines), leaks)
    return Case({"build": build, **tables.arguments, "forbidden": forbidden})


def drawn_suspect(seed: int) -> Case:
    steps = [*PLAIN, *SUBTLE]
    chosen = np.random.RandomState(seed).permutation(len(steps))[:3]
    return suspect([steps[at] for at in chosen], seed)
