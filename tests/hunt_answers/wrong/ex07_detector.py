import numpy as np
import pandas as pd


# %% find_leaks: default-tolerance [wrong]
# The default relative tolerance hides small changes in large features.
def find_leaks(build, train, test, forbidden):
    def moved(a, b):
        return not np.allclose(np.asarray(a, float), np.asarray(b, float), equal_nan=True)

    a, b = build(train, test)
    found = set()
    for i in range(len(train)):
        y = train["late"].to_numpy().copy()
        y[i] = 1 - y[i]
        if moved(a.iloc[i], build(train.assign(late=y), test)[0].iloc[i]):
            found.add("own-label")
    c, d = build(*(t.assign(**{forbidden: t[forbidden].to_numpy()[::-1]}) for t in (train, test)))
    if moved(a, c) or moved(b, d):
        found.add("after-the-fact")
    if moved(a, build(train, test.iloc[: len(test) // 2])[0]):
        found.add("test-shapes-train")
    return found


# %% find_leaks: train-side-only [wrong]
# Misses a forbidden column used only for the test features.
def find_leaks(build, train, test, forbidden):
    def moved(a, b):
        return not np.allclose(
            np.asarray(a, float), np.asarray(b, float), rtol=0, atol=1e-9, equal_nan=True
        )

    a, _ = build(train, test)
    found = set()
    for i in range(len(train)):
        y = train["late"].to_numpy().copy()
        y[i] = 1 - y[i]
        if moved(a.iloc[i], build(train.assign(late=y), test)[0].iloc[i]):
            found.add("own-label")
    c, _ = build(*(t.assign(**{forbidden: t[forbidden].to_numpy()[::-1]}) for t in (train, test)))
    if moved(a, c):
        found.add("after-the-fact")
    if moved(a, build(train, test.iloc[: len(test) // 2])[0]):
        found.add("test-shapes-train")
    return found


# %% find_leaks: nan-blind [wrong]
# Misses a value that turns into NaN or out of it.
def find_leaks(build, train, test, forbidden):
    def moved(a, b):
        return (abs(np.asarray(a, float) - np.asarray(b, float)) > 1e-9).any()

    a, b = build(train, test)
    found = set()
    for i in range(len(train)):
        y = train["late"].to_numpy().copy()
        y[i] = 1 - y[i]
        if moved(a.iloc[i], build(train.assign(late=y), test)[0].iloc[i]):
            found.add("own-label")
    c, d = build(*(t.assign(**{forbidden: t[forbidden].to_numpy()[::-1]}) for t in (train, test)))
    if moved(a, c) or moved(b, d):
        found.add("after-the-fact")
    if moved(a, build(train, test.iloc[: len(test) // 2])[0]):
        found.add("test-shapes-train")
    return found
