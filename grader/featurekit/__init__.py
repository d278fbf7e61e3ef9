"""Auto-graded exercises, the names that a course is written with, and a leak auditor."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from featurekit.auditor.auditing import assert_no_leaks as assert_no_leaks
    from featurekit.auditor.auditing import audit_pipeline as audit_pipeline
    from featurekit.auditor.encoders import audit as audit
    from featurekit.engine.cases import Case as Case
    from featurekit.engine.exercise import Exercise as Exercise
    from featurekit.engine.shapes import Columns as Columns
    from featurekit.engine.shapes import Number as Number
    from featurekit.engine.shapes import PerRow as PerRow
    from featurekit.engine.shapes import Satisfying as Satisfying
    from featurekit.engine.tables import Figure as Figure
    from featurekit.engine.tables import Tables as Tables
    from featurekit.engine.tables import samples_of as samples_of
    from featurekit.no_leaks import no_leak as no_leak

__version__ = "0.1.0"
_HOMES = {
    "auditor.auditing": ["assert_no_leaks", "audit_pipeline"],
    "auditor.encoders": ["audit"],
    "engine.cases": ["Case"],
    "engine.exercise": ["Exercise"],
    "engine.shapes": ["Columns", "Number", "PerRow", "Satisfying"],
    "engine.tables": ["Figure", "Tables", "samples_of"],
    "no_leaks": ["no_leak"],
}
__all__ = ["pictures", "probes", "shapes", *(x for names in _HOMES.values() for x in names)]


def __getattr__(name: str) -> Any:
    # Every pytest run imports this package for its plugin, and should not pay for pandas.
    if name not in __all__:
        raise AttributeError(f"module 'featurekit' has no attribute {name!r}")
    home = next((module for module, names in _HOMES.items() if name in names), None)
    module = importlib.import_module(f"featurekit.{home or name}")
    return getattr(module, name) if home else module
