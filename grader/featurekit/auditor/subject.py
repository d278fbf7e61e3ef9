"""What the laws are given: a way to call the pipeline, and the rows to call it on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from featurekit.auditor.features import Features, Floats


class Built(NamedTuple):
    train: Features
    test: Features


@dataclass(frozen=True)
class Subject:
    build: Callable[[pd.DataFrame, pd.DataFrame], Built]
    """Gives the same result for the same tables, or raises Refused."""
    train: pd.DataFrame
    test: pd.DataFrame
    """Without the target. Empty for a function of one table."""
    target: Any
    forbidden: Sequence[Any] = ()
    clock: Callable[[pd.DataFrame], Floats] | None = None
    """Each row's time as a number; NaN where it is unknown."""
    time: Any = None
    labelled: pd.DataFrame | None = None
    """The rows whose labels are varied, if they are more than `train`."""
    larger_tables: Callable[[], Iterable[pd.DataFrame]] = tuple
    """Ever more of the caller's rows, up to all of them, for measuring a slight dependence."""
    shown: Sequence[Any] = ()
    """The input columns that evidence shows."""
