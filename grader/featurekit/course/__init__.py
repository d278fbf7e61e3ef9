"""The lecture's exercises. Every `Exercise` declared in a module named `exNN_*` is one of them."""

import importlib
import pkgutil
from functools import cache

from featurekit.checking.exercise import Exercise

FILES = tuple(
    sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[2:4].isdigit())
)


@cache
def exercises_in(file: str) -> tuple[Exercise, ...]:
    module = importlib.import_module(f"{__name__}.{file}")
    declared = (value for value in vars(module).values() if isinstance(value, Exercise))
    return tuple(exercise for exercise in declared if exercise.file == file)


@cache
def exercises() -> dict[str, Exercise]:
    return {exercise.name: exercise for file in FILES for exercise in exercises_in(file)}
