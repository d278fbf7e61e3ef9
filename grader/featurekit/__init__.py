"""Auto-graded exercises on feature engineering and target leakage, and a leak auditor."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from featurekit.auditor.auditing import assert_no_leaks, audit_pipeline
    from featurekit.checking.auditing import audit

__version__ = "0.1.0"
__all__ = ["assert_no_leaks", "audit", "audit_pipeline"]
_HOMES = {
    "assert_no_leaks": "auditor.auditing",
    "audit": "checking.auditing",
    "audit_pipeline": "auditor.auditing",
}


def __getattr__(name: str) -> Any:
    # Every pytest run imports this package for its plugin, and should not pay for pandas.
    if name not in _HOMES:
        raise AttributeError(f"module 'featurekit' has no attribute {name!r}")
    return getattr(importlib.import_module(f"featurekit.{_HOMES[name]}"), name)
