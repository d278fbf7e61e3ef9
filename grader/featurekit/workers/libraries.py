"""Put back what a student's code replaces in the libraries that everyone shares."""

import builtins
import json
import math
import os
import pickle
import random
import re
import time
from operator import is_
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy, SeriesGroupBy

# The functions below must work while `len` or `setattr` is among the things replaced.
__builtins__ = dict(vars(builtins))  # type: ignore[assignment]
_VOLATILE = {
    "_",
    "__warningregistry__",
    "__slotnames__",
    "timezone",
    "altzone",
    "daylight",
    "tzname",
}


class _Namespace:
    def __init__(self, owner: object) -> None:
        self._owner = owner
        self._original = {name: x for name, x in vars(owner).items() if name not in _VOLATILE}
        # An inherited method is replaced by adding it to the class.
        self._inherited = set(dir(owner)) - vars(owner).keys() if isinstance(owner, type) else set()
        self._last_seen = list(vars(owner).values())

    def restore(self) -> None:
        current = vars(self._owner)
        if len(current) == len(self._last_seen) and all(
            map(is_, current.values(), self._last_seen)
        ):
            return
        for name, original in self._original.items():
            if current.get(name) is not original:
                setattr(self._owner, name, original)
        for name in self._inherited & current.keys() - _VOLATILE:
            delattr(self._owner, name)
        self._last_seen = list(current.values())


def _make_numpy_copies_real() -> None:
    """On pandas 2.2 with NumPy 2, `np.array(series)` is no copy: no fault of the student's."""
    probe = pd.Series([0.0])
    if not np.shares_memory(np.array(probe), probe.to_numpy()):
        return
    for owner in (pd.Series, pd.DataFrame):

        def to_array(
            self: Any, dtype: Any = None, copy: Any = None, *, view: Any = owner.__array__
        ) -> Any:
            return view(self, dtype).copy() if copy else view(self, dtype)

        owner.__array__ = to_array


class Libraries:
    """Undoes replacements in the libraries that the judge and other exercises rely on."""

    def __init__(self) -> None:
        _make_numpy_copies_real()
        owners = (
            *(builtins, json, math, os, pickle, random, re, time, np, np.random),
            *(pd, pd.DataFrame, pd.Series, pd.Index, DataFrameGroupBy, SeriesGroupBy),
        )
        self._namespaces = [_Namespace(owner) for owner in owners]

    def restore(self) -> None:
        for namespace in self._namespaces:
            namespace.restore()
