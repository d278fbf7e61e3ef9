"""A handout's settings: `featurekit.toml`, in the work's folder or one above it."""

import tomllib
from pathlib import Path

from featurekit.text import LANGUAGES

SETTINGS_FILE = "featurekit.toml"


class BadSettings(Exception):
    pass


def settings_file_for(path: Path) -> Path | None:
    files = (folder / SETTINGS_FILE for folder in (path.resolve(), *path.resolve().parents))
    return next(filter(Path.is_file, files), None)


def language_for(path: Path, chosen: str | None = None) -> str:
    if chosen or not (file := settings_file_for(path)):
        return chosen or "en"
    try:
        lang = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("lang", "en")
    except ValueError as error:
        raise BadSettings(f"{file}: {error}") from error
    if lang not in LANGUAGES:
        raise BadSettings(f"{file}: lang must be one of {', '.join(LANGUAGES)}")
    return str(lang)
