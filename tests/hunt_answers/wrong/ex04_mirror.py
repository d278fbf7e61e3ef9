import numpy as np
import pandas as pd


# %% labels_from_code: below-mean [wrong]
# Misses categories that are all late.
def labels_from_code(key, code):
    g = code.groupby(key.to_numpy())
    return (code < g.transform("mean")).astype(int)


# %% labels_from_code: truncates [wrong]
# Truncation turns 0.9999999 into 0.
def labels_from_code(key, code):
    g = code.groupby(key.to_numpy())
    return (g.transform("sum") - (g.transform("size") - 1) * code).astype(int)


# %% labels_from_code: equals-min [wrong]
# Calls a category that is never late all late.
def labels_from_code(key, code):
    g = code.groupby(key.to_numpy())
    return (code == g.transform("min")).astype(int)
