"""A handout's settings: `featurekit.toml`, in the work's folder or one above it."""

import tomllib
from pathlib import Path

from featurekit.text import LANGUAGES

SETTINGS_FILE = "featurekit.toml"


class BadSettings(Exception):
    pass


def language_for(path: Path, chosen: str | None = None) -> str:
    if chosen:
        return chosen
    for folder in (path.resolve(), *path.resolve().parents):
        if (file := folder / SETTINGS_FILE).is_file():
            try:
                lang = tomllib.loads(file.read_text(encoding="utf-8-sig")).get("lang", "en")
            except ValueError as error:
                raise BadSettings(f"{file}: {error}") from error
            if lang not in LANGUAGES:
                raise BadSettings(f"{file}: lang must be one of {', '.join(LANGUAGES)}")
            return str(lang)
    return "en"
