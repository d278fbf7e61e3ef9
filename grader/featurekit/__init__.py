"""Auto-graded exercises on feature engineering and target leakage."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from featurekit.checking.auditing import audit

__version__ = "0.1.0"
__all__ = ["audit"]


def __getattr__(name: str) -> Any:
    # Every pytest run imports this package for its plugin, and should not pay for pandas.
    if name == "audit":
        from featurekit.checking.auditing import audit

        return audit
    raise AttributeError(f"module 'featurekit' has no attribute {name!r}")
