import numpy as np
import pandas as pd


def plane_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    def rates(rows: pd.DataFrame, known: pd.DataFrame) -> pd.Series:
        prior = known["late"].mean()
        stats = known.groupby("tailnum")["late"].agg(["sum", "count"])
        return rows["tailnum"].map((stats["sum"] + 5 * prior) / (stats["count"] + 5)).fillna(prior)

    # A training row's rate comes from the other folds, so its own label is not in it.
    folds, own = np.arange(len(train)) % 3, np.zeros(len(train))
    slim = train[["tailnum", "late"]]
    for fold in range(3):
        own[folds == fold] = rates(slim[folds == fold], slim[folds != fold])
    shares = train["carrier"].value_counts(normalize=True)

    def features(rows: pd.DataFrame, rate: object) -> pd.DataFrame:
        columns = {
            "log_distance": np.log(rows["distance"]),
            "carrier_share": rows["carrier"].map(shares).fillna(0),
            "plane_late_rate": rate,
        }
        return pd.DataFrame(columns)

    return features(train, own), features(test, rates(test, slim))


def clock_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    def features(rows: pd.DataFrame) -> pd.DataFrame:
        clocks = rows["sched_dep_time"], rows["sched_arr_time"]
        leaves, arrives = (x // 100 * 60 + x % 100 for x in clocks)
        columns = {
            "weekday": rows["departure"].dt.dayofweek,
            "minute_of_day": leaves,
            "planned_minutes": (arrives - leaves) % 1440,
        }
        return pd.DataFrame(columns)

    return features(train), features(test)


def route_features(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    mean, spread = train["distance"].mean(), train["distance"].std()
    shares = train["dest"].value_counts(normalize=True)

    def features(rows: pd.DataFrame) -> pd.DataFrame:
        columns = {
            "from_newark": rows["origin"] == "EWR",
            "distance_z": (rows["distance"] - mean) / spread,
            "dest_share": rows["dest"].map(shares).fillna(0),
        }
        return pd.DataFrame(columns)

    return features(train), features(test)
