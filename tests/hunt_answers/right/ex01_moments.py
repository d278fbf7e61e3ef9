import numpy as np
import pandas as pd


# %% known_at_booking: allow-list
def known_at_booking(columns):
    known = "departure month day hour sched_dep_time sched_arr_time carrier flight origin dest distance".split()
    known += ["weekday", "route", "planned_speed", "route_rate_2012"]
    return [c for c in columns if c in known]


# %% known_at_booking: set-difference
def known_at_booking(columns):
    after = "arr_time air_time arr_delay late speed minutes_regained day_mean_delay".split()
    unknown = "tailnum plane_age dep_time dep_delay left_late".split()
    return set(columns).difference(unknown, after)


# %% known_at_departure: intersection
def known_at_departure(columns):
    known = "departure month day hour sched_dep_time sched_arr_time carrier flight origin dest distance".split()
    known += ["weekday", "route", "planned_speed", "route_rate_2012"]
    known += ["tailnum", "plane_age", "dep_time", "dep_delay", "left_late"]
    return set(known) & set(columns)


# %% known_at_departure: reversed-filter
def known_at_departure(columns):
    after = "arr_time air_time arr_delay late speed minutes_regained day_mean_delay".split()
    return sorted(filter(lambda c: c not in after, columns), reverse=True)


# %% known_at_departure: removes-in-place
# Changes the caller's list; only tables and Series must be left alone.
def known_at_departure(columns):
    after = "arr_time air_time arr_delay late speed minutes_regained day_mean_delay".split()
    for c in after:
        if c in columns:
            columns.remove(c)
    return columns
