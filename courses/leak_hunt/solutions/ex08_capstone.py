import numpy as np
import pandas as pd


def flight_features(flights: pd.DataFrame) -> pd.DataFrame:
    order = np.argsort(flights["departure"].to_numpy(), kind="stable")
    rows = flights.take(order).reset_index(drop=True)
    late = rows["late"]

    def rate_before(key: pd.Series, smoothing: float) -> pd.Series:
        groups = late.groupby(key)
        return (groups.cumsum() - late + smoothing * 0.25) / (groups.cumcount() + smoothing)

    columns = {
        "hour": rows["hour"],
        "carrier_rate": rate_before(rows["carrier"], 10),
        "day_rate": rate_before(rows["departure"].dt.normalize(), 5),
        "recent_rate": late.shift().rolling(30, min_periods=1).mean().fillna(0.25),
    }
    return pd.DataFrame(columns).take(np.argsort(order)).set_axis(flights.index)
