import pandas as pd


def airport_features(flights: pd.DataFrame) -> pd.DataFrame:
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    rate = df.groupby("origin")["late"].transform(
        lambda late: late.shift(1).rolling(20, min_periods=1).mean()
    )
    # A fixed number: `bfill` would take a first flight's value from a later row.
    df["origin_late_rate"] = rate.fillna(0.25)
    return df[["hour", "origin_late_rate"]].sort_index().set_axis(flights.index)


def fleet_features(flights: pd.DataFrame) -> pd.DataFrame:
    df = flights.reset_index(drop=True).sort_values("departure", kind="stable")
    by_plane = df.groupby("tailnum")["departure"]
    df["days_idle"] = (by_plane.diff() / pd.Timedelta(days=1)).fillna(30)
    df["flights_so_far"] = by_plane.cumcount()
    return df[["days_idle", "flights_so_far"]].sort_index().set_axis(flights.index)
