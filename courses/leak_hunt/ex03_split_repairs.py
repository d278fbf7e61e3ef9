"""Three pipelines to repair."""

import pandas as pd

from .repairs import Meaning, column, late_rate_of, repair, share_of


def planned(rows: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
    arrives, leaves = (x - x // 100 * 40 for x in (rows["sched_arr_time"], rows["sched_dep_time"]))
    return (arrives - leaves) % 1440


plane_features = repair(
    "plane_features",
    "tailnum",
    log_distance=column("distance"),
    carrier_share=share_of("carrier"),
    plane_late_rate=late_rate_of("tailnum"),
)
clock_features = repair(
    "clock_features",
    "origin",
    weekday=Meaning(lambda rows, known: rows["departure"].dt.dayofweek),
    minute_of_day=column("sched_dep_time"),
    planned_minutes=Meaning(planned),
)
route_features = repair(
    "route_features",
    "dest",
    from_newark=Meaning(lambda rows, known: rows["origin"] == "EWR"),
    distance_z=column("distance"),
    dest_share=share_of("dest"),
)
