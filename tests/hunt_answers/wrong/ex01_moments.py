import numpy as np
import pandas as pd


# %% known_at_booking: keeps-plane-age [wrong]
# The aircraft is not assigned yet, so its age is unknown.
def known_at_booking(columns):
    known = "departure month day hour sched_dep_time sched_arr_time carrier flight origin dest distance".split()
    known += ["weekday", "route", "planned_speed", "route_rate_2012"]
    return [c for c in columns if c in known or c == "plane_age"]


# %% known_at_booking: substring-ban [wrong]
# Banning by substring also drops the timetable's times.
def known_at_booking(columns):
    bad = "_time delay late tailnum plane_age regained".split()
    return [c for c in columns if c != "speed" and not any(b in c for b in bad)]


# %% known_at_booking: ignores-argument [wrong]
# Returns names that were not asked about.
def known_at_booking(columns):
    known = "departure month day hour sched_dep_time sched_arr_time carrier flight origin dest distance".split()
    known += ["weekday", "route", "planned_speed", "route_rate_2012"]
    return known


# %% known_at_departure: keeps-day-mean [wrong]
# The day's mean includes flights that have not left.
def known_at_departure(columns):
    after = "arr_time air_time arr_delay late speed minutes_regained".split()
    return [c for c in columns if c not in after]


# %% known_at_departure: keeps-speed [wrong]
# The speed needs the time in the air.
def known_at_departure(columns):
    after = "arr_time air_time arr_delay late minutes_regained day_mean_delay".split()
    return [c for c in columns if c not in after]
