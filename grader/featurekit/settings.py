"""`featurekit.toml`, in the work's folder or one above it."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from featurekit.text import LANGUAGES

SETTINGS_FILE = "featurekit.toml"
COURSE_FILE = "course.toml"
DEFAULT_PACKAGE = "phonecourse"
"""The installed course that is used when none is chosen."""


class BadSettings(Exception):
    pass


@dataclass(frozen=True)
class Settings:
    folder: Path | None = None
    lang: str | None = None
    course: str | None = None
    """A path from `folder`."""


def settings_for(path: Path) -> Settings:
    files = (folder / SETTINGS_FILE for folder in (path.resolve(), *path.resolve().parents))
    if not (file := next(filter(Path.is_file, files), None)):
        return Settings()
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise BadSettings(f"{file}: {error}") from error
    if table.get("lang") not in (None, *LANGUAGES):
        raise BadSettings(f"{file}: lang must be one of {', '.join(LANGUAGES)}")
    if not isinstance(table.get("course", ""), str):
        raise BadSettings(f'{file}: course must be a folder in quotes, as in course = "birds"')
    return Settings(file.parent, table.get("lang"), table.get("course"))
