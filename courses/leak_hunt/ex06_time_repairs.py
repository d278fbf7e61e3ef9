"""Two pipelines that see the future."""

import numpy as np
import pandas as pd

from .pairs import before, same
from .repairs import ESTIMATE, Meaning, column, late_rate_of, repair


def idle(rows: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    """NaN for an aircraft's first flight, which leaves that row out of the correlation."""
    times = rows["departure"].to_numpy()
    gaps = (times[:, None] - times) / np.timedelta64(1, "D")
    return pd.DataFrame(np.where(same(rows["tailnum"]) & (gaps > 0), gaps, np.nan)).min(axis=1)


def so_far(rows: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    return pd.Series((same(rows["tailnum"]) & before(rows["departure"])).sum(axis=1))


airport_features = repair(
    "airport_features",
    "origin",
    in_time=True,
    hour=column("hour"),
    origin_late_rate=late_rate_of("origin"),
)
fleet_features = repair(
    "fleet_features",
    "tailnum",
    in_time=True,
    days_idle=Meaning(idle, ESTIMATE),
    flights_so_far=Meaning(so_far, ESTIMATE),
)
