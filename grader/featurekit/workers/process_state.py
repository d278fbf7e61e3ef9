"""The settings that a file can change for the whole process, as a value that can be put back."""

import contextlib
import decimal
import locale
import os
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np
import pandas as pd

_COMPUTING_OPTIONS = ("compute", "future", "mode")


@cache
def _pandas_options() -> list[str]:
    return [f"{x}.{name}" for x in _COMPUTING_OPTIONS for name in dir(getattr(pd.options, x))]


def _sklearn() -> Any:
    """None until someone imports it, which takes a second."""
    return module if hasattr(module := sys.modules.get("sklearn"), "set_config") else None


@cache
def _sklearn_defaults() -> Any:
    # Its settings are kept by thread, so a new thread has the defaults.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_sklearn().get_config).result()


@dataclass(frozen=True)
class ProcessState:
    folder: str
    path: list[str]
    environment: dict[str, str]
    recursion_limit: int
    locale: str
    decimals: decimal.Context
    printing: Any
    pandas: dict[str, Any]
    sklearn: Any

    @classmethod
    def now(cls) -> Self:
        with warnings.catch_warnings(action="ignore"):
            options = {name: pd.get_option(name) for name in _pandas_options()}
        try:
            folder = os.getcwd()
        except OSError:
            folder = ""
        return cls(
            folder,
            [entry for entry in sys.path if isinstance(entry, str)],
            dict(os.environ),
            sys.getrecursionlimit(),
            locale.setlocale(locale.LC_ALL),
            decimal.getcontext().copy(),
            np.get_printoptions(),
            options,
            _sklearn() and _sklearn().get_config(),
        )

    def swap_in(self) -> Self:
        """Returns the state that it replaces."""
        before = self.now()
        with contextlib.suppress(OSError):
            os.chdir(self.folder)
        sys.path = list(self.path)
        # Python remembers which folder "." was when it first looked there.
        for entry in self.path:
            if not os.path.isabs(entry):
                sys.path_importer_cache.pop(entry, None)
        for name in before.environment.keys() - self.environment.keys():
            del os.environ[name]
        os.environ.update(self.environment.items() - before.environment.items())
        sys.setrecursionlimit(self.recursion_limit)
        locale.setlocale(locale.LC_ALL, self.locale)
        decimal.setcontext(self.decimals.copy())
        np.set_printoptions(**self.printing)
        with warnings.catch_warnings(action="ignore"):
            for name, value in self.pandas.items() - before.pandas.items():
                pd.set_option(name, value)
        if before.sklearn:
            _sklearn().set_config(**(self.sklearn or _sklearn_defaults()))
        return before
