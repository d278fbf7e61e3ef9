"""`featurekit.toml`, in the work's folder or one above it."""

import difflib
import json
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from featurekit.text import LANGUAGES

SETTINGS_FILE = "featurekit.toml"
COURSE_FILE = "course.toml"
DEFAULT_PACKAGE = "phonecourse"
"""The installed course that is used when none is chosen."""
_KEYS = ("lang", "course", "exercises", "points", "deadline", "late_penalty")
_MOST_OFFERED = 40


class BadSettings(Exception):
    pass


@dataclass(frozen=True)
class Assignment:
    """A part of a course, and its weights. The default is the whole course as it is declared."""

    exercises: tuple[str, ...] = ()
    """Files and names."""
    points: tuple[tuple[str, int], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.exercises or self.points)

    def as_toml(self) -> str:
        names = json.dumps(self.exercises, ensure_ascii=False)
        weights = "".join(f'"{name}" = {points}\n' for name, points in self.points)
        return f"exercises = {names}\n" * bool(self.exercises) + (
            weights and f"\n[points]\n{weights}"
        )


@dataclass(frozen=True)
class LatePolicy:
    penalty: float = 0
    """Percent of the full mark, for each day that has begun."""
    deadline: datetime | None = None
    """On the clock that the LMS shows. Without one, the LMS's own due date counts."""


@dataclass(frozen=True)
class Settings:
    folder: Path | None = None
    lang: str | None = None
    course: str | None = None
    """A path from `folder`."""
    assignment: Assignment = Assignment()
    late: LatePolicy = LatePolicy()


def near_names(name: object, known: Iterable[object], or_all: bool = True) -> str:
    """What was meant, in whatever case; failing that, what there is."""
    names = [str(x) for x in known]
    close = difflib.get_close_matches(str(name).casefold(), {x.casefold().strip() for x in names})
    offered = [x for each in close for x in names if x.casefold().strip() == each]
    if or_all and not offered:
        offered = names if len(names) <= _MOST_OFFERED else [*names[:_MOST_OFFERED], "..."]
    # Without quotes, a space at the edge of a column's name could not be seen.
    return ", ".join(repr(x) if x != x.strip() or "," in x else x for x in offered)


def near(name: object, known: Iterable[object], or_all: bool = True) -> str:
    return f"Try: {names}" if (names := near_names(name, known, or_all)) else ""


def no_such_language(code: object) -> str:
    # Codes are too short to be alike by spelling: "ua" and "english" go by their first letter.
    alike = [x for x in LANGUAGES if str(code).casefold().startswith(x[0])]
    return f"there is no language {code!r}. {near(code, alike or LANGUAGES)}"


def _assignment(table: dict[str, Any]) -> Assignment:
    names, points = table.get("exercises", []), table.get("points", {})
    are_names = isinstance(names, list) and all(isinstance(x, str) for x in names)
    if "exercises" in table and not (names and are_names):
        raise ValueError('exercises must list files or names, as in exercises = ["ex01_means"]')
    if not isinstance(points, dict):
        raise ValueError("points must be a table: [points], then lines such as mean_of = 8")
    for name, weight in points.items():
        if name in _KEYS:
            raise ValueError(f"move the line of {name} above [points]")
        if type(weight) is not int or weight < 1:
            raise ValueError(f"the points of {name} must be a whole number above 0")
    return Assignment(tuple(x.removesuffix(".py") for x in names), tuple(sorted(points.items())))


def _late_policy(table: dict[str, Any]) -> LatePolicy:
    penalty, deadline = table.get("late_penalty", 0), table.get("deadline")
    if type(penalty) not in (int, float) or not 0 <= penalty <= 100:
        raise ValueError("late_penalty must be a percentage for each day, as in late_penalty = 10")
    if type(deadline) is date:
        deadline = datetime.combine(deadline, time(23, 59, 59))
    if deadline is not None and (not isinstance(deadline, datetime) or deadline.tzinfo):
        raise ValueError(
            "write the deadline on the LMS's clock, with no quotes and no time zone, "
            "as in deadline = 2027-03-01 18:00:00"
        )
    return LatePolicy(penalty, deadline)


def _settings(folder: Path, table: dict[str, Any]) -> Settings:
    if unknown := [key for key in table if key not in _KEYS]:
        raise ValueError(f"there is no setting {unknown[0]!r}. {near(unknown[0], _KEYS)}")
    if table.get("lang") not in (None, *LANGUAGES):
        raise ValueError(no_such_language(table["lang"]))
    if not isinstance(table.get("course", ""), str):
        raise ValueError('course must be a folder in quotes, as in course = "birds"')
    return Settings(
        folder, table.get("lang"), table.get("course"), _assignment(table), _late_policy(table)
    )


def settings_for(path: Path) -> Settings:
    files = (folder / SETTINGS_FILE for folder in (path.resolve(), *path.resolve().parents))
    if not (file := next(filter(Path.is_file, files), None)):
        return Settings()
    try:
        return _settings(file.parent, tomllib.loads(file.read_text(encoding="utf-8-sig")))
    except ValueError as error:
        raise BadSettings(f"{file}: {error}") from error
