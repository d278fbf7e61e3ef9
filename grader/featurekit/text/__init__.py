"""What students read. A language's TOML files make one catalogue; a course adds its own."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("en", "uk")
HINT_LEVELS = ("idea", "tool", "trap")


@dataclass(frozen=True, eq=False)
class Language:
    """The engine's texts in one language, with a course's laid over them."""

    code: str
    texts: Mapping[str, Any]

    def __str__(self) -> str:
        return self.code


Lang = Language | str
"""A bare code stands for the engine's own texts."""


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def read_texts(files: Iterable[Path]) -> dict[str, Any]:
    """By dotted key. Raises ValueError, with the file's name, if one is no TOML."""
    texts: dict[str, Any] = {}
    for path in sorted(files):
        try:
            texts.update(_flatten(tomllib.loads(path.read_text(encoding="utf-8-sig"))))
        except ValueError as error:
            raise ValueError(f"{path}: {error}") from error
    return texts


@cache
def _engine_texts(code: str) -> dict[str, Any]:
    return read_texts((Path(__file__).parent / code).glob("*.toml"))


def catalogue(lang: Lang) -> Mapping[str, Any]:
    return _engine_texts(lang) if isinstance(lang, str) else lang.texts


def say(key: str, lang: Lang, /, **params: object) -> str:
    text: str = catalogue(lang)[key].strip()
    # A statement has no parameters, and may well have braces.
    return text.format(**params) if params else text


def say_if_any(key: str, lang: Lang) -> str:
    return say(key, lang) if key in catalogue(lang) else ""


def hints(exercise: str, lang: Lang) -> list[str]:
    return list(catalogue(lang)[f"exercise.{exercise}.hints"])


def hint_lines(exercise: str, lang: Lang) -> list[str]:
    """Each with its number and its kind."""
    return [
        f"{number}. {say(f'hint.{level}', lang)}: {text}"
        for number, (level, text) in enumerate(zip(HINT_LEVELS, hints(exercise, lang)), 1)
    ]
