"""Auto-graded exercises, the names that a course is written with, and a leak auditor."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from featurekit import pictures, probes, shapes
    from featurekit.auditor.auditing import assert_no_leaks, audit_pipeline
    from featurekit.auditor.encoders import audit
    from featurekit.engine.cases import Case
    from featurekit.engine.exercise import Exercise
    from featurekit.engine.shapes import Columns, Number, PerRow, Satisfying
    from featurekit.engine.tables import Figure, Tables, samples_of
    from featurekit.no_leaks import no_leak

__version__ = "0.1.0"
__all__ = [
    "Case",
    "Columns",
    "Exercise",
    "Figure",
    "Number",
    "PerRow",
    "Satisfying",
    "Tables",
    "assert_no_leaks",
    "audit",
    "audit_pipeline",
    "no_leak",
    "pictures",
    "probes",
    "samples_of",
    "shapes",
]
_HOMES = {
    "auditor.auditing": ["assert_no_leaks", "audit_pipeline"],
    "auditor.encoders": ["audit"],
    "engine.cases": ["Case"],
    "engine.exercise": ["Exercise"],
    "engine.shapes": ["Columns", "Number", "PerRow", "Satisfying"],
    "engine.tables": ["Figure", "Tables", "samples_of"],
    "no_leaks": ["no_leak"],
}


def __getattr__(name: str) -> Any:
    # Every pytest run imports this package for its plugin, and should not pay for pandas.
    if name not in __all__:
        raise AttributeError(f"module 'featurekit' has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names), None)
    module = importlib.import_module(f"featurekit.{home or name}")
    return getattr(module, name) if home else module
