"""What students read. Each language is a folder of TOML files, merged into one catalogue."""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "uk")
_HERE = Path(__file__).parent


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _read(path: Path) -> dict[str, Any]:
    return dict(_flatten(tomllib.loads(path.read_text(encoding="utf-8"))))


@cache
def catalogue(lang: str) -> dict[str, Any]:
    """Every text of one language, by dotted key."""
    files = sorted((_HERE / lang).glob("*.toml"))
    return {key: text for path in files for key, text in _read(path).items()}


def say(key: str, lang: str, /, **params: object) -> str:
    text: str = catalogue(lang)[key]
    return text.strip().format(**params)


def hints(exercise: str, lang: str) -> list[str]:
    return list(catalogue(lang)[f"exercise.{exercise}.hints"])


@cache
def worked_examples() -> dict[str, str]:
    """One doctest per exercise; code reads the same in every language."""
    examples = _read(_HERE / "examples.toml")
    return {key.removeprefix("example."): text.strip() for key, text in examples.items()}
