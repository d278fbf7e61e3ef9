"""Take a date apart."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Columns, Exercise, PerRow, Satisfying, Tables
from featurekit.shapes import EitherPerRow, Floats, close

from .groups import Definition, per_row
from .listings import fraud, lecture, lecture_feature, sized
from .metrics import figures
from .symptoms import right_after, whenever_wrong

EPOCH, SECOND, DAY = datetime(1970, 1, 1), timedelta(seconds=1), timedelta(days=1)
UNITS = ("s", "ms", "us", "ns")
# Written as POSIX rules, which need no time zone database: UTC, Kyiv's and New York's.
UTC, ZONES = "UTC0", ("EET-2EEST,M3.5.0/3,M10.5.0/4", "EST5EDT,M3.2.0,M11.1.0")

WEEK = ["2024-01-04 23:03", "2024-02-05 00:00", "2024-03-09 13:45", "2024-06-30 04:59"]
AWKWARD = [
    "2024-02-29 23:59:59",
    "2024-12-30 12:00:01",
    "2021-01-01 00:30:07",
    "2024-03-31 03:30:00",
    "1970-01-01 00:00:00",
    "1969-12-28 06:00:00",
    "2040-11-03 18:20:33",
]


def moments(values: Sequence[Any], unit: str = "us", name: str = "published") -> pd.Series:
    return pd.Series(np.array(values, "datetime64[s]").astype(f"datetime64[{unit}]"), name=name)


def published(values: Sequence[Any], unit: str = "us") -> Case:
    return Case({"published": moments(values, unit)}, timezone=UTC)


seconds = st.integers(1_500_000_000, 1_900_000_000)
DRAWN = st.builds(published, sized(seconds, 1, 10), st.sampled_from(UNITS))


@cache
def on_board() -> Case:
    return published(lecture()["published"].to_numpy())


def moment_tables() -> Tables:
    return Tables(
        ordinary=[published(WEEK), on_board()],
        edges=[
            *(published(AWKWARD, unit) for unit in UNITS),
            *(replace(published(WEEK), timezone=zone) for zone in ZONES),
            # Too few ticks for their number to give away the resolution.
            published(["1970-01-02 00:00:01"], "ms"),
        ],
        drawn=DRAWN,
        draws=5,
    )


def per_moment(formula: Callable[..., Any]) -> Definition:
    """A formula of each row's dates as plain `datetime`s, which have no resolution to forget."""

    def plain(dates: Any) -> Any:
        if isinstance(dates, pd.Timestamp):
            return dates.to_pydatetime()
        return pd.Series(dates.to_numpy("datetime64[us]").tolist(), dtype=object)

    return lambda *dates: per_row(formula)(*map(plain, dates))


since_epoch = per_moment(lambda moment: (moment - EPOCH) // SECOND)


def ticks_divided_by(divisor: int) -> Definition:
    def definition(dates: pd.Series) -> Satisfying:
        ticks = dates.to_numpy().view(np.int64)
        return Satisfying(lambda got: (abs(got - ticks / divisor) < 1).all())

    return definition


def in_utc(case: Case) -> Case | None:
    return None if case.timezone == UTC else replace(case, timezone=UTC)


def in_other_units(_: Case, got: Floats, right: Floats) -> bool:
    scaled = np.outer(1e3 ** np.arange(-3, 4), right)
    return bool((abs(got - scaled) < 1 + abs(got) / 1e9).any(axis=0).all())


epoch_seconds = Exercise(
    "epoch_seconds(published: pd.Series) -> pd.Series",
    points=2,
    tables=cache(
        lambda: replace(moment_tables(), figures=figures(on_board(), fraud(), r=0.044, AUC=0.539))
    ),
    definition=since_epoch,
    shape=PerRow(exact=True),
    symptoms={
        "local-time-zone": right_after(in_utc),
        "days-miscounted": whenever_wrong(lambda _, got, right: not ((got - right) % 86_400).any()),
        "time-of-day-wrong": whenever_wrong(
            lambda _, got, right: (abs(got - right) < 86_400).all()
        ),
        "unit-guessed": whenever_wrong(in_other_units),
    },
    mistakes={
        "one-resolution": tuple(ticks_divided_by(10**power) for power in (9, 6, 3)),
        "ticks-not-seconds": ticks_divided_by(1),
        "seconds-dropped": per_moment(lambda moment: (moment - EPOCH) // SECOND - moment.second),
        "seconds-of-day": per_moment(lambda moment: (moment - EPOCH).seconds),
        "second-short": lambda dates: EitherPerRow(
            *(np.add(since_epoch(dates), x) for x in (0, -1))
        ),
        "days-not-seconds": per_moment(lambda moment: (moment - EPOCH).days),
        "seconds-of-minute": per_moment(lambda moment: moment.second),
        "time-of-day-dropped": per_moment(lambda moment: (moment - EPOCH).days * 86_400),
        "from-earliest-row": lambda dates: np.array(since_epoch(dates)) - min(since_epoch(dates)),
    },
)

PARTS: dict[str, Callable[[datetime], int]] = {
    "year": lambda moment: moment.year,
    "month": lambda moment: moment.month,
    "day": lambda moment: moment.day,
    "weekday": datetime.weekday,
    "hour": lambda moment: moment.hour,
    "is_weekend": lambda moment: moment.weekday() >= 5,
}


def parts(**changed: Callable[[datetime], int]) -> Definition:
    return per_moment(lambda moment: [part(moment) for part in (PARTS | changed).values()])


def weekend_on(*days: int) -> Callable[[datetime], int]:
    return lambda moment: moment.weekday() in days


def wrong_only_in(right: Definition, names: Sequence[str], *wrong: str) -> Definition:
    def definition(*arguments: Any) -> Satisfying:
        expected, kept = np.array(right(*arguments), float), [x not in wrong for x in names]
        return Satisfying(lambda got: close(got, expected)[:, kept].all())

    return definition


def part_tables() -> Tables:
    tables = moment_tables()
    readings = {(1, "month"): 0.042, (3, "weekday"): -0.091, (4, "hour"): -0.332}
    return replace(
        tables,
        simple=tables.ordinary,
        figures=[
            x for part, r in readings.items() for x in figures(on_board(), fraud(), part, r=r)
        ],
    )


date_parts = Exercise(
    "date_parts(published: pd.Series) -> pd.DataFrame",
    points=4,
    tables=part_tables,
    definition=parts(),
    shape=Columns(exact=True, names=tuple(PARTS)),
    mistakes={
        "monday-is-zero": tuple(
            parts(weekday=weekday, is_weekend=weekend)
            for weekday in (datetime.isoweekday, lambda moment: moment.isoweekday() % 7)
            for weekend in (weekend_on(5, 6), weekend_on(4, 5, 6), weekend_on(4, 5))
        ),
        "wrong-weekend": tuple(
            parts(is_weekend=weekend_on(*days))
            for days in [(6,), (5,), (4, 5, 6), (4, 5), (0, 6), (0, 1, 2, 3, 4), ()]
        ),
        "day-of-month": (
            parts(day=lambda moment: moment.timetuple().tm_yday),
            parts(day=datetime.weekday),
        ),
        "iso-year": parts(year=lambda moment: moment.isocalendar().year),
        "twelve-hour-clock": (
            parts(hour=lambda moment: moment.hour % 12),
            parts(hour=lambda moment: moment.hour % 12 or 12),
        ),
        "day-month-swapped": parts(day=PARTS["month"], month=PARTS["day"]),
        **{
            f"{name.replace('_', '-')}-wrong": wrong_only_in(parts(), list(PARTS), name)
            for name in PARTS
        },
        "week-wrong": wrong_only_in(parts(), list(PARTS), "weekday", "is_weekend"),
    },
)


def elapsed(spans: Sequence[tuple[int, int]], unit: str, reference_unit: str | None) -> Case:
    """From (start, seconds later) pairs; with no unit for it, the reference is one Timestamp."""
    if reference_unit is None:
        start = spans[0][0]
        later = published([start + span for _, span in spans], unit)
        return later.but(reference=pd.Timestamp(start, unit="s"))
    reference = moments([start for start, _ in spans], reference_unit, "reference")
    return published([start + span for start, span in spans], unit).but(reference=reference)


def elapsed_tables() -> Tables:
    evening, day = 1_704_139_200, 86_400
    registered = on_board().but(reference=lecture()["registered"].rename("reference"))
    around_a_day = [
        (evening + 1830, x) for x in (0, 1, day - 1, day, day + 1, 900 * day - 1, 40_000 * day)
    ]
    around_a_day.append((evening, day - 1))
    spans = sized(st.tuples(seconds, st.integers(0, 800 * day)), 1, 10)
    units = st.sampled_from(UNITS)
    paired = elapsed([(evening + n * day, (9 + 40 * n) * day // 4) for n in range(4)], "us", "us")
    from_new_year = published(WEEK).but(reference=pd.Timestamp("2024-01-01").as_unit("us"))
    return Tables(
        ordinary=[from_new_year, registered],
        edges=[
            paired,
            *(elapsed(around_a_day, *pair) for pair in [("s", "ns"), ("ns", None), ("ms", "s")]),
        ],
        drawn=st.builds(elapsed, spans, units, st.one_of(units, st.none())),
        draws=6,
        reindexed=[paired, from_new_year],
        figures=figures(registered, fraud(), r=-0.116),
    )


def in_steps_of(step: timedelta) -> Definition:
    return per_moment(
        lambda moment, start: ((moment - EPOCH) // step - (start - EPOCH) // step) * step // DAY
    )


def with_days_numbered(number: Callable[[datetime], int]) -> Definition:
    """With or without a day taken off for an earlier time of day."""
    apart = per_moment(lambda moment, start: number(moment) - number(start))
    earlier = per_moment(lambda moment, start: moment.time() < start.time())
    return lambda *dates: EitherPerRow(apart(*dates), np.subtract(apart(*dates), earlier(*dates)))


def has_another_day(case: Case, got: Floats, right: Floats) -> bool:
    """Whether days of some one length, but not of 24 hours, give these counts."""
    spans = ((case["published"] - case["reference"]) / DAY).to_numpy()
    shortest, longest = (spans / (got + 1)).max(), np.nanmin(spans / got)
    # Rounding moves a few rows, and some length would account for those too.
    is_widespread = (got != right).mean() > 0.2
    return bool(shortest < longest and is_widespread and (got % 1 == 0).all())


days_since = Exercise(
    "days_since(published: pd.Series, reference: pd.Timestamp | pd.Series) -> pd.Series",
    points=2,
    tables=elapsed_tables,
    definition=per_moment(lambda moment, start: (moment - start) // DAY),
    shape=PerRow(exact=True),
    symptoms={
        "day-length-wrong": whenever_wrong(has_another_day, on_the_board=True),
        "one-day-off": whenever_wrong(lambda _, got, right: np.isin(got - right, (-1, 0, 1)).all()),
    },
    mistakes={
        "calendar-days": per_moment(lambda moment, start: (moment.date() - start.date()).days),
        "not-rounded-down": (
            per_moment(lambda moment, start: round((moment - start) / DAY)),
            per_moment(lambda moment, start: math.ceil((moment - start) / DAY)),
        ),
        "fractional-days": lambda dates, start: Satisfying(
            lambda got: (
                abs(got - (dates - start).to_numpy() / np.timedelta64(1, "D")) < 1e-3
            ).all()
        ),
        "whole-day-short": per_moment(
            lambda moment, start: max(0, (moment - start - SECOND) // DAY)
        ),
        "wrong-sign": per_moment(lambda moment, start: (start - moment) // DAY),
        "day-of-month": per_moment(lambda moment, start: moment.day - start.day),
        "seconds-of-day": (
            per_moment(lambda moment, start: (moment - start).seconds),
            per_moment(lambda moment, start: (moment - start).seconds / 86_400),
        ),
        "not-in-days": tuple(
            lambda dates, start, unit=unit: Satisfying(
                lambda got: (
                    abs(got - (dates - start).to_numpy() / np.timedelta64(1, unit)) < 1
                ).all()
            )
            for unit in ("h", "m", *UNITS)
        ),
        "from-earliest-row": lambda dates, _: (dates - dates.min()).dt.days,
        "minutes-ignored": tuple(map(in_steps_of, (3600 * SECOND, 60 * SECOND))),
        "fixed-calendar": tuple(
            with_days_numbered(number)
            for number in [
                lambda x: 365 * x.year + x.timetuple().tm_yday,
                lambda x: 365 * x.year + 30 * x.month + x.day,
                lambda x: 360 * x.year + 30 * x.month + x.day,
            ]
        ),
        "day-of-year": per_moment(
            lambda moment, start: moment.timetuple().tm_yday - start.timetuple().tm_yday
        ),
        "one-reference": lambda dates, start: (
            (dates - (start.iloc[0] if isinstance(start, pd.Series) else start)).dt.days
        ),
    },
)


def night_tables() -> Tables:
    hours = Case.of(hour=lecture_feature("hour"))
    return Tables(
        ordinary=[Case.of(hour=[23, 13, 2, 9, 0, 18]), hours],
        edges=[Case.of(hour=list(range(24))), Case.of(hour=[21, 5, 4, 20])],
        drawn=sized(st.integers(0, 23), 1, 12).map(lambda values: Case.of(hour=values)),
        draws=4,
        figures=figures(hours, fraud(), AUC=0.980),
    )


def night(first: int, last: int) -> Definition:
    return per_row(lambda hour: (hour - first) % 24 <= (last - first) % 24)


is_night = Exercise(
    "is_night(hour: pd.Series) -> pd.Series",
    points=2,
    tables=night_tables,
    definition=night(22, 4),
    mistakes={
        "never-night": per_row(lambda _: False),
        "half-the-night": (night(22, 23), night(23, 23), night(0, 4), night(0, 3), night(0, 5)),
        "night-edges": tuple(night(first, last) for first in (21, 22, 23) for last in (3, 4, 5, 6)),
        "night-moved": tuple(night(first, first + 6) for first in range(21)),
        "midnight-left-out": (
            per_row(lambda hour: hour >= 22 or 0 < hour <= 4),
            per_row(lambda hour: hour >= 22 or 0 < hour < 4),
        ),
        "always-night": per_row(lambda _: True),
        "day-not-night": (night(4, 22), night(4, 21), night(5, 22)),
        "ends-only": per_row(lambda hour: hour in (22, 4)),
        "night-hour-missed": lambda hours: Satisfying(
            lambda got: (got[~np.array(night(22, 4)(hours))] == 0).all() and {*got} <= {0, 1}
        ),
        "day-hour-marked": lambda hours: Satisfying(
            lambda got: (got[np.array(night(22, 4)(hours))] == 1).all() and {*got} <= {0, 1}
        ),
    },
)


def dial(turns: Callable[[float, float], float]) -> Definition:
    def point(value: float, period: float) -> tuple[float, float]:
        angle = math.tau * turns(value, period)
        return math.sin(angle), math.cos(angle)

    return per_row(point)


@st.composite
def dial_cases(draw: st.DrawFn) -> Case:
    period = draw(st.sampled_from([24, 7, 12, 60, 366]))
    return Case.of(values=draw(sized(st.integers(0, period), 1, 10)), period=period)


def dial_tables() -> Tables:
    hours = Case.of(values=lecture_feature("hour"), period=24)
    ordinary = [Case.of(values=[0, 6, 13, 23], period=24), hours]
    return Tables(
        ordinary=ordinary,
        simple=ordinary,
        edges=[
            Case.of(values=[0, 3, 6], period=7),
            Case.of(values=[1, 5, 8], period=24),
            Case.of(values=[1, 21_601, 50_000], period=86_400),
            Case.of(values=[-3, 0.5, 12, 13.25], period=12),
            Case.of(values=[0.25, 1, 2, 3.5], period=2.5),
            Case.of(values=[0.125, 0.25, 0.5, 1], period=0.75),
        ],
        drawn=dial_cases(),
        draws=5,
        figures=figures(hours, fraud(), (1, "cos"), r=0.727, AUC=0.982),
    )


on_dial = dial(lambda value, period: value / period)

cyclic = Exercise(
    "cyclic(values: pd.Series, period: float) -> pd.DataFrame",
    points=4,
    tables=dial_tables,
    definition=on_dial,
    shape=Columns(names=("sin", "cos")),
    symptoms={
        "one-turn-only": right_after(lambda x: x.but(values=x["values"] % x["period"])),
        "whole-steps-only": right_after(
            lambda x: x.but(values=np.floor(x["values"]), period=math.ceil(x["period"]))
        ),
        "angle-wrong": whenever_wrong(lambda _, got, __: close((got**2).sum(axis=1), 1).all()),
    },
    mistakes={
        "period-minus-one": dial(lambda value, period: value / (period - 1)),
        "period-from-data": (
            lambda values, _: on_dial(values, float(values.max())),
            lambda values, _: on_dial(values, float(values.max() + 1)),
            lambda values, _: on_dial(values, values.nunique()),
        ),
        "period-ignored": dial(lambda value, _: value / 24),
        "period-plus-one": dial(lambda value, period: value / (period + 1)),
        "dial-turned": (
            dial(lambda x, period: (x - 1) / period),
            dial(lambda x, period: (x + 1) / period),
        ),
        "period-forgotten": (
            dial(lambda value, _: value),
            dial(lambda x, _: x / math.tau),
            dial(lambda x, _: x / 360),
        ),
        "half-turn": dial(lambda value, period: value / period / 2),
        "forgot-two-pi": dial(lambda value, period: value / period / math.tau),
        "values-truncated": dial(lambda value, period: int(value) / period),
        "degrees": dial(lambda value, period: 360 * value / period / math.tau),
        "sin-cos-swapped": dial(lambda value, period: 0.25 - value / period),
        "radians-twice": dial(lambda value, period: math.radians(value / period)),
        "angle-truncated": (dial(lambda x, period: math.tau * x // period / math.tau)),
        "period-outside": lambda values, period: np.array(on_dial(values, 1)) / period,
        "cosine-twice": lambda *given: [(cos, cos) for _, cos in on_dial(*given)],
        "sine-twice": lambda *given: [(sin, sin) for sin, _ in on_dial(*given)],
        "sin-wrong": wrong_only_in(on_dial, ("sin", "cos"), "sin"),
        "cos-wrong": wrong_only_in(on_dial, ("sin", "cos"), "cos"),
    },
)
