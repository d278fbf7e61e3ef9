import numpy as np
import pandas as pd


# %% labels_from_code: low-code-is-late
def labels_from_code(key, code):
    g = code.groupby(key.to_numpy())
    lo, hi = g.transform("min"), g.transform("max")
    return np.where(hi - lo < 1e-9, code > 0.5, code < (lo + hi) / 2).astype(int)


# %% labels_from_code: algebra
def labels_from_code(key, code):
    g = code.groupby(key.to_numpy())
    return (g.transform("sum") - (g.transform("size") - 1) * code).round().abs()
