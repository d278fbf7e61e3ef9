"""Wrong answers to ex04_time.py: each block is one answer with one mistake."""

# ruff: noqa: F811
import numpy as np
import pandas as pd


# %% epoch_seconds: assumes-nanoseconds [wrong] -> one-resolution
# Is right only for datetimes stored in nanoseconds.
def epoch_seconds(published):
    return published.astype("int64") // 10**9


# %% epoch_seconds: assumes-microseconds [wrong] -> one-resolution
# Is right only for datetimes stored in microseconds.
def epoch_seconds(published):
    return published.astype("int64") // 10**6


# %% epoch_seconds: local-time-zone [wrong] -> local-time-zone
# Reads each moment in the computer's time zone.
def epoch_seconds(published):
    return [moment.to_pydatetime().timestamp() for moment in published]


# %% epoch_seconds: seconds-component [wrong] -> seconds-of-day
# Returns only the seconds within the last day.
def epoch_seconds(published):
    return (published - pd.Timestamp("1970-01-01")).dt.seconds


# %% epoch_seconds: single-precision [wrong] -> precision-lost
# Loses the last digits by storing the result as float32.
def epoch_seconds(published):
    return (published - pd.Timestamp("1970-01-01")).dt.total_seconds().astype("float32")


# %% date_parts: sunday-only [wrong] -> wrong-weekend
# Saturday is not counted as the weekend.
def date_parts(published):
    parts = {
        "year": published.dt.year,
        "month": published.dt.month,
        "day": published.dt.day,
        "weekday": published.dt.day_of_week,
        "hour": published.dt.hour,
        "is_weekend": published.dt.day_of_week > 5,
    }
    return pd.DataFrame(parts)


# %% date_parts: monday-is-one [wrong] -> monday-is-zero
# Numbers the weekdays from 1 to 7.
def date_parts(published):
    parts = {
        "year": published.dt.year,
        "month": published.dt.month,
        "day": published.dt.day,
        "weekday": published.dt.day_of_week + 1,
        "hour": published.dt.hour,
        "is_weekend": published.dt.day_of_week >= 5,
    }
    return pd.DataFrame(parts)


# %% date_parts: day-of-year [wrong] -> day-of-month
# Gives the day of the year instead of the day of the month.
def date_parts(published):
    parts = {
        "year": published.dt.year,
        "month": published.dt.month,
        "day": published.dt.day_of_year,
        "weekday": published.dt.day_of_week,
        "hour": published.dt.hour,
        "is_weekend": published.dt.day_of_week >= 5,
    }
    return pd.DataFrame(parts)


# %% date_parts: iso-year [wrong] -> iso-year
# Uses the ISO year, which differs for a few days around New Year.
def date_parts(published):
    parts = {
        "year": published.dt.isocalendar().year,
        "month": published.dt.month,
        "day": published.dt.day,
        "weekday": published.dt.day_of_week,
        "hour": published.dt.hour,
        "is_weekend": published.dt.day_of_week >= 5,
    }
    return pd.DataFrame(parts)


# %% date_parts: lost-index [fragile] -> lost-index
# Builds the table from bare arrays.
def date_parts(published):
    parts = {
        "year": published.dt.year,
        "month": published.dt.month,
        "day": published.dt.day,
        "weekday": published.dt.day_of_week,
        "hour": published.dt.hour,
        "is_weekend": published.dt.day_of_week >= 5,
    }
    return pd.DataFrame({name: part.to_numpy() for name, part in parts.items()})


# %% date_parts: calls-a-property [zero] -> not-a-function
# Calls hour as if it were a method.
def date_parts(published):
    parts = {
        "year": published.dt.year,
        "month": published.dt.month,
        "day": published.dt.day,
        "weekday": published.dt.day_of_week,
        "hour": published.dt.hour(),
        "is_weekend": published.dt.day_of_week >= 5,
    }
    return pd.DataFrame(parts)


# %% days_since: calendar-days [wrong] -> calendar-days
# Counts calendar dates instead of elapsed days.
def days_since(published, reference):
    start = pd.Series(reference, index=published.index)
    return (published.dt.normalize() - start.dt.normalize()).dt.days


# %% days_since: rounded [wrong] -> not-rounded-down
# Rounds to the nearest day.
def days_since(published, reference):
    return (published - reference).dt.round("D").dt.days


# %% days_since: negated [wrong] -> not-rounded-down
# Negates the reversed difference, which rounds up.
def days_since(published, reference):
    return -(reference - published).dt.days


# %% days_since: exact-day-short [wrong] -> whole-day-short
# Is one short when the gap is an exact number of days.
def days_since(published, reference):
    days = (published - reference) / pd.Timedelta(days=1)
    return (np.ceil(days) - 1).clip(lower=0)


# %% days_since: timestamp-only [wrong] -> one-value-only
# Raises when the reference is a Series.
def days_since(published, reference):
    return (published - pd.Timestamp(reference)).dt.days


# %% is_night: misses-22 [wrong] -> night-edges
# Leaves out hour 22.
def is_night(hour):
    return (hour > 22) | (hour <= 4)


# %% is_night: includes-5 [wrong] -> night-edges
# Counts hour 5 as night.
def is_night(hour):
    return (hour >= 22) | (hour <= 5)


# %% is_night: misses-midnight [wrong] -> midnight-left-out
# Lists midnight as 24 instead of 0.
def is_night(hour):
    return hour.isin([22, 23, 24, 1, 2, 3, 4])


# %% is_night: and-for-or [zero] -> never-night
# Joins the two halves with and, so it is never true.
def is_night(hour):
    return (hour >= 22) & (hour <= 4)


# %% is_night: python-or [zero] -> series-in-condition
# Uses Python's or on whole Series.
def is_night(hour):
    return (hour >= 22) or (hour <= 4)


# %% cyclic: fixed-period [wrong] -> period-ignored
# Always uses a period of 24.
def cyclic(values, period):
    angle = 2 * np.pi * values / 24
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: largest-value [wrong] -> period-from-data
# Divides by the largest value instead of the period.
def cyclic(values, period):
    angle = 2 * np.pi * values / values.max()
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: half-turn [wrong] -> half-turn
# Forgets the factor of 2.
def cyclic(values, period):
    angle = np.pi * values / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: short-pi [wrong] -> slightly-off
# Uses 3.14 for pi.
def cyclic(values, period):
    angle = 2 * 3.14 * values / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: whole-values [wrong] -> values-truncated
# Cuts fractional values down to whole numbers.
def cyclic(values, period):
    angle = 2 * np.pi * values.astype(int) / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: lost-index [fragile] -> lost-index
# Builds the table from bare arrays.
def cyclic(values, period):
    angle = 2 * np.pi * values.to_numpy() / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% epoch_seconds: forgets-milliseconds [wrong] -> other-resolution
# The ms resolution is treated as us.
def epoch_seconds(published):
    scale = {"s": 1, "ns": 10**9}.get(published.dt.unit, 10**6)
    return published.astype("int64") // scale


# %% epoch_seconds: float32-loses-seconds [wrong] -> precision-lost
# float32 cannot hold the seconds exactly.
def epoch_seconds(published):
    return (published - pd.Timestamp(0)).dt.total_seconds().astype("float32")


# %% epoch_seconds: local-zone [wrong] -> local-time-zone
# datetime.timestamp uses the machine's time zone.
def epoch_seconds(published):
    return [moment.to_pydatetime().timestamp() for moment in published]


# %% epoch_seconds: whole-minutes [wrong] -> seconds-dropped
# Seconds within the minute are dropped.
def epoch_seconds(published):
    return published.to_numpy().astype("datetime64[m]").astype("int64") * 60


# %% date_parts: iso-year-2 [wrong] -> iso-year
# The ISO year differs from the calendar year around New Year.
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.isocalendar()["year"],
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: sunday-only-2 [wrong] -> wrong-weekend
# Saturday is not counted as weekend.
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday > 5,
        }
    )


# %% date_parts: rows-from-list [fragile] -> lost-index
# The frame loses the input's index.
def date_parts(published):
    rows = [(p.year, p.month, p.day, p.weekday(), p.hour, p.weekday() > 4) for p in published]
    return pd.DataFrame(rows, columns=["year", "month", "day", "weekday", "hour", "is_weekend"])


# %% days_since: calendar-days-2 [wrong] -> calendar-days
# Counts midnights crossed, not whole days elapsed.
def days_since(published, reference):
    start = reference.dt.normalize() if isinstance(reference, pd.Series) else reference.normalize()
    return (published.dt.normalize() - start).dt.days


# %% days_since: ceiling-minus-one [wrong] -> whole-day-short
# An exact number of days comes out one short.
def days_since(published, reference):
    return (np.ceil((published - reference) / pd.Timedelta(days=1)) - 1).clip(lower=0)


# %% days_since: timestamp-only-2 [wrong] -> one-value-only
# Raises when the reference is a Series.
def days_since(published, reference):
    return (published - pd.Timestamp(reference)).dt.days


# %% is_night: midnight-left-out [wrong] -> midnight-left-out
# Hour 0 is missed.
def is_night(hour):
    return hour.between(22, 24) | hour.between(1, 4)


# %% is_night: impossible-and [zero] -> never-night
# No hour meets both conditions, so the result is constant.
def is_night(hour):
    return (hour >= 22) & (hour <= 4)


# %% cyclic: short-pi-2 [wrong] -> slightly-off
# 3.1416 is not precise enough.
def cyclic(values, period):
    angle = 2 * 3.1416 * values / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: whole-degree-step [wrong] -> other-argument
# Floor division is wrong when the period does not divide 360.
def cyclic(values, period):
    angle = np.radians(values.astype(float) * (360 // period))
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% epoch_seconds: assumes-nanoseconds-3 [wrong] -> one-resolution
# Right only for nanosecond resolution.
def epoch_seconds(published):
    return published.astype("int64") // 10**9


# %% epoch_seconds: assumes-microseconds-3 [wrong] -> one-resolution
# Right only for microsecond resolution.
def epoch_seconds(published):
    return published.astype("int64") // 10**6


# %% epoch_seconds: local-zone-3 [wrong] -> local-time-zone
# datetime.timestamp uses the time zone of the machine.
def epoch_seconds(published):
    return [int(t.to_pydatetime().timestamp()) for t in published]


# %% epoch_seconds: forgets-seconds [wrong] -> seconds-dropped
# Works in whole minutes.
def epoch_seconds(published):
    return (published - pd.Timestamp("1970-01-01")) // pd.Timedelta(minutes=1) * 60


# %% date_parts: sunday-only-3 [wrong] -> wrong-weekend
# Saturday is not a weekend day.
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday > 5,
        }
    )


# %% date_parts: iso-year-3 [wrong] -> iso-year
# The ISO year differs from the calendar year around New Year.
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.isocalendar().year,
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: monday-is-one-3 [wrong] -> monday-is-zero
# Weekdays run from 1 to 7.
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday + 1,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: fresh-index [fragile] -> lost-index
# The frame loses the index of the input.
def date_parts(published):
    rows = [(t.year, t.month, t.day, t.weekday(), t.hour, t.weekday() >= 5) for t in published]
    return pd.DataFrame(rows, columns=["year", "month", "day", "weekday", "hour", "is_weekend"])


# %% days_since: calendar-days-3 [wrong] -> calendar-days
# Counts midnights, not elapsed days.
def days_since(published, reference):
    start = reference.dt.normalize() if isinstance(reference, pd.Series) else reference.normalize()
    return (published.dt.normalize() - start).dt.days


# %% days_since: rounds [wrong] -> not-rounded-down
# Rounds to the nearest day.
def days_since(published, reference):
    return ((published - reference) / pd.Timedelta(days=1)).round()


# %% days_since: timestamp-only-3 [wrong] -> forgot-dt
# Raises when the reference is a Series.
def days_since(published, reference):
    return [(t - reference).days for t in published]


# %% days_since: abs-of-reverse [wrong] -> not-rounded-down
# Floors the negative difference, then takes the absolute value.
def days_since(published, reference):
    return (reference - published).dt.days.abs()


# %% is_night: includes-five [wrong] -> night-edges
# Five o'clock counts as night.
def is_night(hour):
    return (hour >= 22) | (hour <= 5)


# %% is_night: misses-midnight-3 [wrong] -> midnight-left-out
# Writes midnight as 24.
def is_night(hour):
    return hour.isin([22, 23, 24, 1, 2, 3, 4])


# %% is_night: and-for-or-3 [zero] -> never-night
# Both conditions never hold together, so it is constantly false.
def is_night(hour):
    return (hour >= 22) & (hour < 5)


# %% cyclic: always-24 [wrong] -> period-ignored
# Ignores the period.
def cyclic(values, period):
    return pd.DataFrame({"sin": np.sin(values * np.pi / 12), "cos": np.cos(values * np.pi / 12)})


# %% cyclic: pi-by-hand [wrong] -> slightly-off
# Uses 3.1416 for pi.
def cyclic(values, period):
    angle = 2 * 3.1416 * values / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: period-minus-one [wrong] -> period-minus-one
# Divides by the largest value of the cycle, not by its length.
def cyclic(values, period):
    angle = 2 * np.pi * values / (period - 1)
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: arrays-lose-index [fragile] -> lost-index
# The frame has a fresh index.
def cyclic(values, period):
    angle = 2 * np.pi * values.to_numpy() / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% epoch_seconds: seconds-of-minute [wrong] -> seconds-of-minute
def epoch_seconds(published):
    return published.dt.second


# %% epoch_seconds: from-earliest-row [wrong] -> from-earliest-row
def epoch_seconds(published):
    return (published - published.min()).dt.total_seconds()


# %% epoch_seconds: time-of-day-dropped [wrong] -> time-of-day-dropped
def epoch_seconds(published):
    return (published.dt.normalize() - pd.Timestamp(0)).dt.total_seconds()


# %% date_parts: is-weekend-wrong [wrong] -> is-weekend-wrong
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.day >= 5,
        }
    )


# %% date_parts: day-month-swapped [wrong] -> day-month-swapped
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.day,
            "day": d.month,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: day-wrong [wrong] -> day-wrong
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month,
            "day": d.days_in_month,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: month-wrong [wrong] -> month-wrong
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month - 1,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: weekday-wrong [wrong] -> weekday-wrong
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month,
            "day": d.day,
            "weekday": d.day,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: hour-wrong [wrong] -> hour-wrong
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year,
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.minute,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% date_parts: year-wrong [wrong] -> year-wrong
def date_parts(published):
    d = published.dt
    return pd.DataFrame(
        {
            "year": d.year % 100,
            "month": d.month,
            "day": d.day,
            "weekday": d.weekday,
            "hour": d.hour,
            "is_weekend": d.weekday >= 5,
        }
    )


# %% days_since: not-in-days [wrong] -> not-in-days
def days_since(published, reference):
    return (published - reference).dt.total_seconds()


# %% days_since: from-earliest-row [wrong] -> from-earliest-row
def days_since(published, reference):
    return (published - published.min()).dt.days


# %% is_night: day-not-night [wrong] -> day-not-night
def is_night(hour):
    return hour.between(4, 22)


# %% is_night: always-night [wrong] -> always-night
def is_night(hour):
    return (hour <= 22) | (hour >= 4)


# %% is_night: ends-only [wrong] -> ends-only
def is_night(hour):
    return hour.isin([22, 4])


# %% is_night: half-the-night [wrong] -> half-the-night
def is_night(hour):
    return hour > 22


# %% cyclic: cosine-twice [wrong] -> cosine-twice
def cyclic(values, period):
    angle = 2 * np.pi * values / period
    return pd.DataFrame({"sin": np.cos(angle), "cos": np.cos(angle)})


# %% cyclic: sine-twice [wrong] -> sine-twice
def cyclic(values, period):
    angle = 2 * np.pi * values / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.sin(angle)})


# %% cyclic: period-plus-one [wrong] -> period-plus-one
def cyclic(values, period):
    angle = 2 * np.pi * values / (period + 1)
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: dial-turned [wrong] -> dial-turned
def cyclic(values, period):
    angle = 2 * np.pi * (values - 1) / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: period-outside [wrong] -> period-outside
def cyclic(values, period):
    angle = 2 * np.pi * values
    return pd.DataFrame({"sin": np.sin(angle) / period, "cos": np.cos(angle) / period})


# %% cyclic: angle-truncated [wrong] -> angle-truncated
def cyclic(values, period):
    angle = 2 * np.pi * values // period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: radians-twice [wrong] -> radians-twice
def cyclic(values, period):
    angle = np.radians(2 * np.pi * values / period)
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% cyclic: period-forgotten [wrong] -> period-forgotten
def cyclic(values, period):
    angle = np.radians(values)
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% days_since: scalar-only [wrong] -> forgot-dt
# Handles one Timestamp as the reference but crashes on a Series.
def days_since(published, reference):
    return published.apply(lambda t: (t - reference).days)


# %% epoch_seconds: sql-serial-date-truncated [wrong] -> second-short
# A fractional spreadsheet serial date is scaled and truncated, often one second short.
def epoch_seconds(published):
    serial = (published - pd.Timestamp("1899-12-30")) / pd.Timedelta(days=1)
    return ((serial - 25569) * 86400).astype("int64")


# %% days_since: loop-first-reference [wrong] -> one-reference
# A Series reference is reduced to its first value and used for every row.
def days_since(published, reference):
    if isinstance(reference, pd.Series):
        reference = list(reference)[0]
    result = []
    for moment in published:
        result.append((moment - reference).days)
    return result


# %% is_night: loop-range-stops-at-23 [wrong] -> night-hour-missed
# range(22, 23) stops before 23, so that hour is not night.
def is_night(hour):
    night = list(range(22, 23)) + list(range(0, 5))
    return [h in night for h in hour]


# %% epoch_seconds: own-serial-date [wrong] -> shifted
# Counts from the spreadsheet's 1899-12-30 with an offset that is one day short.
def epoch_seconds(published):
    return (published - pd.Timestamp("1899-12-30")).dt.total_seconds() - 25568 * 86400


# %% days_since: quiet-rounded-first [wrong] -> one-day-off
# Rounds to three decimals before the floor, so 23:59:59 counts as a day.
def days_since(published, reference):
    days = (published - reference).dt.total_seconds() / 86400
    return np.floor(days.round(3))


# %% epoch_seconds: common-float32 [wrong] -> precision-lost
# Casts the seconds to float32, which cannot hold them exactly.
def epoch_seconds(published):
    return (published - pd.Timestamp("1970-01-01")).dt.total_seconds().astype("float32")


# %% epoch_seconds: quiet-int32 [wrong] -> overflow
# Stores the seconds as int32, which overflows after January 2038.
def epoch_seconds(published):
    return published.to_numpy().astype("datetime64[s]").astype("int64").astype("int32")


# %% days_since: quiet-ten-year-cap [wrong] -> clipped
# Caps the result at 3,650 days as a guard against bad dates.
def days_since(published, reference):
    return (published - reference).dt.days.clip(lower=0, upper=3650)


# %% days_since: own-borrow-by-hour [wrong] -> minutes-ignored
# The borrow of one day compares only the hours and ignores minutes and seconds.
def days_since(published, reference):
    out = []
    for i, end in enumerate(published):
        start = reference.iloc[i] if isinstance(reference, pd.Series) else reference
        days = end.toordinal() - start.toordinal()
        if end.hour < start.hour:
            days -= 1
        out.append(days)
    return out


# %% days_since: own-years-of-365 [wrong] -> fixed-calendar
# Every year is taken to have 365 days, so spans over the end of a leap year are a day short.
def days_since(published, reference):
    def clock(t):
        days = t.year * 365 + t.dayofyear
        return days * 86400 + t.hour * 3600 + t.minute * 60 + t.second

    if isinstance(reference, pd.Timestamp):
        reference = [reference] * len(published)
    return [(clock(a) - clock(b)) // 86400 for a, b in zip(published, reference)]


# %% epoch_seconds: own-julian-day [wrong] -> second-short
# Truncates a floating Julian date, so many rows come out one second short.
def epoch_seconds(published):
    jd = pd.DatetimeIndex(published).to_julian_date().values
    return ((jd - 2440587.5) * 86400).astype("int64")


# %% epoch_seconds: quiet-guess-unit [wrong] -> unit-guessed
# Guesses the resolution from the size of the numbers, which fails for dates near 1970.
def epoch_seconds(published):
    raw = published.astype("int64")
    while raw.abs().max() > 1e10:
        raw = raw // 1000
    return raw


# %% days_since: quiet-microsecond-ticks [wrong] -> other-resolution
# Divides raw ticks by the microseconds in a day, which is wrong in other resolutions.
def days_since(published, reference):
    return (published - reference).astype("int64") // 86_400_000_000


# %% cyclic: quiet-snap-zeros [wrong] -> other-argument
# Sets coordinates under 1e-3 to 0, which also wipes out real small ones.
def cyclic(values, period):
    angle = 2 * np.pi * values / period
    out = pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})
    return out.mask(out.abs() < 1e-3, 0.0)


# %% epoch_seconds: own-int-of-day-fraction [wrong] -> second-short
# Truncates fractional days times 86400, so floating-point error sometimes loses a second.
def epoch_seconds(published):
    days = (published - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)
    serial = days + 25569
    return [int((cell - 25569) * 86400) for cell in serial]


# %% days_since: own-days360 [wrong] -> fixed-calendar
# Counts the days between the dates with 30-day months and 360-day years.
def days_since(published, reference):
    result = []
    for end, start in zip(published, pd.Series(reference, index=published.index)):
        days = (end.year - start.year) * 360 + (end.month - start.month) * 30 + end.day - start.day
        if end.time() < start.time():
            days -= 1
        result.append(days)
    return result


# %% is_night: quiet-last-hour-from-data [wrong] -> day-hour-marked
# Takes the last hour of the day from the data's maximum, which is wrong when hour 23 does not
# occur.
def is_night(hour):
    last_hour = hour.max()
    return (hour >= last_hour - 1) | (hour <= 4)


# %% days_since: own-borrow-a-day [wrong] -> minutes-ignored
# Borrows a day by comparing hours alone, ignoring minutes and seconds.
def days_since(published, reference):
    df = pd.DataFrame({"end": published}).assign(start=reference)
    dates = (df.end.dt.normalize() - df.start.dt.normalize()).dt.days
    return dates - (df.end.dt.hour < df.start.dt.hour).astype(int)


# %% is_night: own-regex [wrong] -> day-hour-marked
# The pattern is not anchored at the end, so hours 10 to 21 match by their first digit.
def is_night(hour):
    import re

    return hour.apply(lambda h: bool(re.match(r"(2[23]|[0-4])", str(int(h)))))


# %% cyclic: quiet-wraps-by-int [wrong] -> other-argument
# Values are wrapped by the rounded-up period, which is wrong for values outside a fractional
# period.
def cyclic(values, period):
    import math

    angle = 2 * np.pi * (values % math.ceil(period)) / period
    return pd.DataFrame({"sin": np.sin(angle), "cos": np.cos(angle)})


# %% days_since: quiet-borrow-by-minute [wrong] -> minutes-ignored
# The borrowed day compares clock times only to the minute, so a gap a few seconds short of a day
# counts in full.
def days_since(published, reference):
    end, start = published.dt, pd.Series(reference, index=published.index).dt
    days = (end.normalize() - start.normalize()).dt.days
    borrow = end.strftime("%H%M") < start.strftime("%H%M")
    return days - borrow.astype(int)


# %% days_since: common-fractional [wrong] -> fractional-days
# It does not round down to whole days.
def days_since(published, reference):
    return (published - reference).dt.total_seconds() / 86400


# %% cyclic: own-cos-from-sin [wrong] -> cos-wrong
# It gets the cosine from a square root, so it is never negative.
def cyclic(values, period):
    s = np.sin(2 * np.pi * values / period)
    return pd.DataFrame({"sin": s, "cos": np.sqrt(1 - s**2)})


# %% epoch_seconds: own-leap-count [wrong] -> days-miscounted
# Its count of leap days includes the current year's before that year is over.
def epoch_seconds(published):
    out = []
    for t in published:
        days = 365 * (t.year - 1970) + (t.year - 1968) // 4 + t.dayofyear - 1
        out.append(86400 * days + 3600 * t.hour + 60 * t.minute + t.second)
    return np.array(out)


# %% date_parts: own-epoch-monday [wrong] -> week-wrong
# It takes 1970-01-01 for a Monday.
def date_parts(published):
    t = published.values
    Y, M, D, H = (t.astype(f"datetime64[{u}]") for u in "YMDh")
    w = D.astype(int) % 7
    parts = {
        "year": Y.astype(int) + 1970,
        "month": M.astype(int) % 12 + 1,
        "day": (D - M).astype(int) + 1,
        "weekday": w,
        "hour": H.astype(int) % 24,
        "is_weekend": w >= 5,
    }
    return pd.DataFrame(parts, index=published.index)


# %% cyclic: common-degrees [wrong] -> degrees
# It passes an angle in degrees to functions that expect radians.
def cyclic(values, period):
    phi = 360 * values.values / period
    return pd.DataFrame({"sin": np.sin(phi), "cos": np.cos(phi)}, index=values.index)


# %% cyclic: own-fourier-sign [wrong] -> sin-wrong
# It uses the Fourier kernel's minus sign, which flips the sine.
def cyclic(values, period):
    x = np.array(values, dtype=float)
    z = np.exp(-2j * np.pi * x / period)
    return pd.DataFrame({"sin": z.imag, "cos": z.real}, index=values.index)


# %% cyclic: quiet-roots-of-unity [wrong] -> whole-steps-only
# It looks up roots of unity by whole steps, which fails for fractional values or periods.
def cyclic(values, period):
    x = np.array(values, dtype=float)
    roots = np.exp(2j * np.pi * np.arange(period) / period)
    z = roots[(x % period).astype(int)]
    return pd.DataFrame({"sin": z.imag, "cos": z.real}, index=values.index)


# %% date_parts: own-reused-dict [wrong] -> one-value-for-all
# Every row refers to one dictionary, so all rows show the last date.
def split_date(moment, parts):
    parts["year"] = moment.year
    parts["month"] = moment.month
    parts["day"] = moment.day
    parts["weekday"] = moment.weekday()
    parts["hour"] = moment.hour
    parts["is_weekend"] = moment.weekday() == 5 or moment.weekday() == 6
    return parts


def date_parts(published):
    rows = []
    parts = {}
    for moment in published:
        rows.append(split_date(moment, parts))
    return pd.DataFrame(rows, index=published.index)


# %% date_parts: own-twelve-hour-format [wrong] -> twelve-hour-clock
# It formats the hour on a 12-hour clock.
def split_date(moment):
    parts = {}
    parts["year"] = moment.year
    parts["month"] = moment.month
    parts["day"] = moment.day
    parts["weekday"] = moment.weekday()
    parts["hour"] = int(moment.strftime("%I"))
    parts["is_weekend"] = moment.weekday() == 5 or moment.weekday() == 6
    return parts


def date_parts(published):
    rows = []
    for moment in published:
        rows.append(split_date(moment))
    return pd.DataFrame(rows, index=published.index)


# %% is_night: own-shifted-clock [wrong] -> night-moved
# It shifts the clock two hours back instead of forward.
def is_night(hour):
    flags = []
    for h in hour:
        shifted = (h - 2 + 24) % 24
        flags.append(shifted < 7)
    return flags


# %% epoch_seconds: common-as-numeric [wrong] -> ticks-not-seconds
# It returns the stored integers, which are seconds in only one resolution.
def epoch_seconds(published):
    return pd.to_numeric(published)


# %% epoch_seconds: common-datenum [wrong] -> wrong-scale
# It returns days since the epoch instead of seconds.
def epoch_seconds(published):
    t = published.to_numpy()
    return (t - np.datetime64("1970-01-01")) / np.timedelta64(1, "D")


# %% epoch_seconds: own-leap-days-by-hand [wrong] -> days-miscounted
# The count of past leap days includes the current year, so leap years run a day ahead.
def epoch_seconds(published):
    s = np.zeros(len(published))
    for i, t in enumerate(published):
        days = 365 * (t.year - 1970) + (t.year - 1968) // 4 + t.dayofyear - 1
        s[i] = 86400 * days + 3600 * t.hour + 60 * t.minute + t.second
    return s


# %% days_since: own-transposed-constant [wrong] -> day-length-wrong
# It divides by 84600 instead of 86400.
def days_since(published, reference):
    t = np.array(published, dtype="datetime64[s]")
    t0 = np.array(reference, dtype="datetime64[s]")
    dt = (t - t0).astype(float)
    return np.floor(dt / 84600)


# %% cyclic: common-swapped-axes [wrong] -> sin-cos-swapped
# It swaps the sine and the cosine.
def cyclic(values, period):
    z = np.exp(2j * np.pi * values.to_numpy(float) / period)
    return pd.DataFrame({"sin": z.real, "cos": z.imag}, index=values.index)


# %% cyclic: quiet-principal-power [wrong] -> other-argument
# It raises a root of unity to the value, which fails for fractional values when the period is below
# 2.
def cyclic(values, period):
    z = np.exp(2j * np.pi / period) ** values.to_numpy(float)
    return pd.DataFrame({"sin": z.imag, "cos": z.real}, index=values.index)


# %% cyclic: own-clamp-progress [wrong] -> one-turn-only
# It clamps values to one period instead of letting them wrap round.
def cyclic(values, period):
    import math

    progress = [min(max(v / period, 0), 1) for v in values]
    return pd.DataFrame(
        [{"sin": math.sin(p * math.tau), "cos": math.cos(p * math.tau)} for p in progress],
        index=values.index,
    )


# %% date_parts: own-time-series-index [wrong] -> grouped-index
# The result is indexed by the dates instead of the input's index.
def date_parts(published):
    df = pd.DataFrame(index=pd.DatetimeIndex(published))
    for part in ["year", "month", "day", "weekday", "hour"]:
        df[part] = getattr(df.index, part)
    df["is_weekend"] = df["weekday"] >= 5
    return df


# %% epoch_seconds: own-average-year [wrong] -> time-of-day-wrong
# It counts every year as 365.25 days.
def epoch_seconds(published):
    out = []
    for t in published:
        days = (t.year - 1970) * 365.25 + t.dayofyear - 1
        out.append(86400 * days + 3600 * t.hour + 60 * t.minute + t.second)
    return np.array(out)


# %% cyclic: quiet-phase-from-first-value [wrong] -> angle-wrong
# It measures the phase from the smallest value instead of from zero.
def cyclic(values, period):
    omega = 2 * np.pi / period
    t = np.array(values, dtype=float)
    theta = omega * (t - t.min())
    return pd.DataFrame({"sin": np.sin(theta), "cos": np.cos(theta)}, index=values.index)


# %% epoch_seconds: own-datenum [wrong] -> shifted
# Uses MATLAB's datenum of 1970, 719529, with Python's ordinals, which is 366 days off.
def epoch_seconds(published):
    return [
        (t.toordinal() - 719529) * 86400 + t.hour * 3600 + t.minute * 60 + t.second
        for t in published
    ]


# %% epoch_seconds: own-kyiv-time [wrong] -> shifted
# It reads the dates as Kyiv winter time, two hours ahead of UTC.
def epoch_seconds(published):
    return published.apply(lambda t: int(pd.Timestamp(str(t) + "+02:00").timestamp()))


# %% days_since: quiet-round-then-floor [wrong] -> one-day-off
# It rounds to two decimals before the floor, so a day that is minutes short counts.
def days_since(published, reference):
    t = published.to_numpy().astype("datetime64[s]")
    if isinstance(reference, pd.Series):
        t0 = reference.to_numpy().astype("datetime64[s]")
    else:
        t0 = np.datetime64(reference, "s")
    dt = (t - t0).astype(np.int64)
    return np.floor(np.round(dt / 86400, 2))
