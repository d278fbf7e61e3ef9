import math

import numpy as np
import pandas as pd


# %% epoch_seconds: floor-divide
def epoch_seconds(published):
    return (published - pd.Timestamp("1970-01-01")) // pd.Timedelta(seconds=1)


# %% epoch_seconds: total-seconds
def epoch_seconds(published):
    return (published - pd.Timestamp(1970, 1, 1)).dt.total_seconds()


# %% epoch_seconds: numpy-cast
def epoch_seconds(published):
    return published.to_numpy().astype("datetime64[s]").astype(np.int64)


# %% epoch_seconds: timegm
import calendar


def epoch_seconds(published):
    return [calendar.timegm(moment.timetuple()) for moment in published]


# %% epoch_seconds: utc-timestamp-nullable
def epoch_seconds(published):
    return published.dt.tz_localize("UTC").map(lambda moment: moment.timestamp()).astype("Int64")


# %% date_parts: dt-accessor
def date_parts(published):
    when = published.dt
    return pd.DataFrame(
        {
            "year": when.year,
            "month": when.month,
            "day": when.day,
            "weekday": when.dayofweek,
            "hour": when.hour,
            "is_weekend": when.dayofweek >= 5,
        }
    )


# %% date_parts: records
def date_parts(published):
    rows = []
    for t in published:
        rows.append((t.hour, t.day, t.month, t.year, t.weekday(), int(t.isoweekday() > 5)))
    names = ["hour", "day", "month", "year", "weekday", "is_weekend"]
    return pd.DataFrame(rows, columns=names, index=published.index)


# %% date_parts: numpy-units
def date_parts(published):
    moments = published.to_numpy()
    days, months = moments.astype("datetime64[D]"), moments.astype("datetime64[M]")
    parts = pd.DataFrame(index=published.index)
    parts["year"] = months.astype(np.int64) // 12 + 1970
    parts["month"] = months.astype(np.int64) % 12 + 1
    parts["day"] = (days - months).astype(np.int64) + 1
    parts["weekday"] = (days.astype(np.int64) + 3) % 7
    parts["hour"] = moments.astype("datetime64[h]").astype(np.int64) % 24
    parts["is_weekend"] = ~np.is_busday(days)
    return parts


# %% date_parts: extra-columns-nullable
def date_parts(published):
    parts = published.to_frame("published")
    for name in ["year", "quarter", "month", "day", "weekday", "hour", "minute"]:
        parts[name] = getattr(published.dt, name).astype("Int16")
    parts["day_name"] = published.dt.day_name()
    parts["is_weekend"] = parts["day_name"].isin(["Saturday", "Sunday"]).astype("boolean")
    return parts


# %% date_parts: strftime-in-time-order
def date_parts(published):
    if published.index.is_unique:
        published = published.sort_values()
    parts = published.dt.strftime("%Y %m %d %w %H").str.split(expand=True).astype(int)
    parts.columns = ["year", "month", "day", "weekday", "hour"]
    parts["weekday"] = (parts["weekday"] - 1) % 7
    return parts.assign(is_weekend=parts["weekday"] // 5)


# %% days_since: dt-days
def days_since(published, reference):
    return (published - reference).dt.days


# %% days_since: floor-of-seconds
def days_since(published, reference):
    return np.floor((published - reference).dt.total_seconds() / 86400)


# %% days_since: loop
def days_since(published, reference):
    starts = reference if isinstance(reference, pd.Series) else [reference] * len(published)
    return [
        (end.to_pydatetime() - start.to_pydatetime()).days for start, end in zip(starts, published)
    ]


# %% days_since: numpy-floor-divide
def days_since(published, reference):
    return (published.to_numpy() - reference.to_numpy()) // np.timedelta64(1, "D")


# %% days_since: components-nullable
def days_since(published, reference):
    return published.sub(reference).dt.components["days"].astype("Int64")


# %% is_night: two-comparisons
def is_night(hour):
    return (hour >= 22) | (hour < 5)


# %% is_night: isin-as-integers
NIGHT_HOURS = [22, 23, 0, 1, 2, 3, 4]


def is_night(hour):
    return hour.isin(NIGHT_HOURS).astype(int)


# %% is_night: shifted-clock
def is_night(hour):
    return np.where((hour.to_numpy() + 2) % 24 < 7, 1.0, 0.0)


# %% is_night: list
def is_night(hour):
    return [h not in range(5, 22) for h in hour]


# %% is_night: not-between-nullable
def is_night(hour):
    return ~hour.astype("Int64").between(5, 21)


# %% cyclic: angle
def cyclic(values, period):
    angle = 2 * np.pi * values / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: complex-exponent-float32
def cyclic(values, period):
    point = np.exp(2j * np.pi * values.to_numpy(dtype=float) / period)
    return pd.DataFrame({"cos": point.real, "sin": point.imag}, values.index, dtype=np.float32)


# %% cyclic: math-loop-rounded
def cyclic(values, period):
    rows = []
    for value in values:
        angle = math.tau * (value % period) / period
        rows.append({"sin": round(math.sin(angle), 12), "cos": round(math.cos(angle), 12)})
    return pd.DataFrame(rows, index=values.index)


# %% cyclic: degrees-with-extra-column
from scipy.special import cosdg, sindg


def cyclic(values, period):
    table = (values.astype(float) / period * 360).to_frame("degrees")
    return table.assign(sin=sindg(table["degrees"]), cos=cosdg(table["degrees"]))


# %% cyclic: float32-angle-within-half-a-turn
def cyclic(values, period):
    turns = (values / period + 0.5) % 1 - 0.5
    angle = (2 * np.pi * turns).astype("float32")
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)}).astype("Float32")


# %% epoch_seconds: calendar-timegm-index
import calendar


def epoch_seconds(published):
    return pd.Index([float(calendar.timegm(moment.timetuple())) for moment in published])


# %% date_parts: strftime-small-dtypes
def date_parts(published):
    out = pd.DataFrame(index=published.index)
    for name, code in [("hour", "%H"), ("day", "%d"), ("month", "%m"), ("year", "%Y")]:
        out[name] = published.dt.strftime(code).astype("uint16").to_numpy()
    out["weekday"] = pd.Categorical([moment.isoweekday() - 1 for moment in published])
    out["name"] = published.dt.day_name().to_numpy()
    out["is_weekend"] = out["name"].str.startswith("S").astype("float32").to_numpy()
    return out


# %% days_since: floor-of-negated-span
def days_since(published, reference):
    return -np.ceil((reference - published).dt.total_seconds() / 86400).astype("Float64")


# %% is_night: shifted-clock-nullable
def is_night(hour):
    return ((hour.astype(int) + 2) % 24 < 7).astype("boolean")


# %% cyclic: complex-exponential-float32
def cyclic(values, period):
    turn = np.exp(2j * np.pi * values.to_numpy(dtype=float) / period)
    columns = {"value": values.to_numpy(), "cos": turn.real, "sin": turn.imag}
    return pd.DataFrame(columns, index=values.index).astype("float32")


# %% epoch_seconds: timegm-3
import calendar


def epoch_seconds(published):
    return published.apply(lambda t: calendar.timegm(t.timetuple()))


# %% date_parts: records-3
def date_parts(published):
    rows = [
        {
            "year": t.year,
            "month": t.month,
            "day": t.day,
            "hour": t.hour,
            "weekday": t.isoweekday() - 1,
            "is_weekend": int(t.isoweekday() in (6, 7)),
        }
        for t in published
    ]
    return pd.DataFrame(rows, index=published.index)


# %% days_since: floor-total-seconds
def days_since(published, reference):
    return np.floor((published - reference).dt.total_seconds() / 86400).astype(int)


# %% is_night: where-between
def is_night(hour):
    return np.where(hour.between(5, 21), 0, 1)


# %% cyclic: degrees-and-math
def cyclic(values, period):
    angle = values.apply(lambda v: math.radians(360 * v / period))
    return pd.DataFrame({"cos": angle.apply(math.cos), "sin": angle.apply(math.sin)})


# %% epoch_seconds: total-seconds-3
def epoch_seconds(published):
    return (published - pd.to_datetime("1970-01-01")).dt.total_seconds()


# %% date_parts: strftime
def date_parts(published):
    out = pd.DataFrame({"published": published})
    for name, code in [("year", "%Y"), ("month", "%m"), ("day", "%d"), ("hour", "%H")]:
        out[name] = published.dt.strftime(code).astype(int)
    out["weekday"] = published.dt.dayofweek
    out["is_weekend"] = published.dt.day_name().isin(["Saturday", "Sunday"])
    return out
