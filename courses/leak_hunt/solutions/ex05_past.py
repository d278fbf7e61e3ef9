import pandas as pd


def past_code(
    key: pd.Series,
    late: pd.Series,
    departure: pd.Series,
    smoothing: float = 10.0,
    prior: float = 0.25,
) -> pd.Series:
    steps = late.groupby([key.to_numpy(), departure.to_numpy()])
    totals = steps.agg(["sum", "count"])
    earlier = totals.groupby(level=0).cumsum() - totals
    codes = (earlier["sum"] + smoothing * prior) / (earlier["count"] + smoothing)
    return pd.Series(codes.to_numpy()[steps.ngroup()], index=key.index)


def choose_smoothing(
    train: pd.DataFrame, test: pd.DataFrame, key: str, candidates: list[float]
) -> float:
    held = train["departure"] >= train["departure"].nlargest(len(train) // 4).min()
    fitting, validation = train[~held], train[held]
    prior = fitting["late"].mean()
    stats = fitting.groupby(key)["late"].agg(["sum", "count"])
    total, count = stats.reindex(validation[key], fill_value=0).to_numpy().T

    def error(smoothing: float) -> float:
        codes = (total + smoothing * prior) / (count + smoothing)
        return float(((codes - validation["late"].to_numpy()) ** 2).mean())

    return min(candidates, key=error)
