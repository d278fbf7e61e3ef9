TIMETABLE = {
    *("departure", "month", "day", "hour", "sched_dep_time", "sched_arr_time"),
    *("carrier", "flight", "origin", "dest", "distance"),
    *("weekday", "route", "planned_speed", "route_rate_2012"),
}
ON_THE_DAY = {"tailnum", "plane_age", "dep_time", "dep_delay", "left_late"}


def known_at_booking(columns: list[str]) -> list[str]:
    return [name for name in columns if name in TIMETABLE]


def known_at_departure(columns: list[str]) -> list[str]:
    return [name for name in columns if name in TIMETABLE | ON_THE_DAY]
