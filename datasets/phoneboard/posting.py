"""When listings go up: honest ones by day, frauds at night and early in the week."""

import numpy as np

from phoneboard.chance import Flags, Floats, Integers, Stage, choose

YEAR = 2024
# A Monday, so that a day's number modulo 7 is its weekday.
OPENING_DAY = np.datetime64(f"{YEAR}-01-01", "D")
WEEKS = 26
FRAUD_DECAY_PER_WEEKDAY = 0.14

DAYTIME_PEAK_HOUR = 13.434
DAYTIME_SPREAD_HOURS = 3.458
LATE_HOURS = [22, 23]
SMALL_HOURS = [0, 1, 2, 3, 4]
LATE_SHARE_OF_NIGHT = 0.307
HONEST_NIGHT_OWLS = 0.012
DAYLIGHT_FRAUDS = 0.0032


def draw_days(seed: int, is_fraud: Flags) -> Integers:
    """Days after `OPENING_DAY`. The week is pure chance, so the date says next to nothing."""
    week = Stage.WEEK.stream(seed).integers(0, WEEKS, len(is_fraud))
    rolls = Stage.WEEKDAY.stream(seed).random(len(is_fraud))
    honest = choose(rolls, np.ones(7))
    fraud = choose(rolls, np.exp(-FRAUD_DECAY_PER_WEEKDAY * np.arange(7)))
    return 7 * week + np.where(is_fraud, fraud, honest)


def draw_minutes(seed: int, is_fraud: Flags) -> Integers:
    """Minutes after midnight."""
    rng = Stage.CLOCK.stream(seed)
    rolls = rng.random(len(is_fraud))
    day, night = _daytime_habit(), _night_habit()
    honest = choose(rolls, (1 - HONEST_NIGHT_OWLS) * day + HONEST_NIGHT_OWLS * night)
    fraud = choose(rolls, (1 - DAYLIGHT_FRAUDS) * night + DAYLIGHT_FRAUDS * day)
    hour: Integers = np.where(is_fraud, fraud, honest)
    minute: Integers = rng.integers(0, 60, len(is_fraud))
    return 60 * hour + minute


def _daytime_habit() -> Floats:
    """Each hour's share: a bell curve wrapped round the clock."""
    hours_from_peak = (np.arange(24) - DAYTIME_PEAK_HOUR + 12) % 24 - 12
    bell = np.exp(-0.5 * (hours_from_peak / DAYTIME_SPREAD_HOURS) ** 2)
    return np.asarray(bell / bell.sum(), dtype=np.float64)


def _night_habit() -> Floats:
    """Each hour's share. The night straddles midnight, which is what defeats the raw hour."""
    shares = np.zeros(24)
    shares[LATE_HOURS] = LATE_SHARE_OF_NIGHT / len(LATE_HOURS)
    shares[SMALL_HOURS] = (1 - LATE_SHARE_OF_NIGHT) / len(SMALL_HOURS)
    return shares
