import numpy as np
import pandas as pd


# %% find_leaks: three-probes
def find_leaks(build, train, test, forbidden):
    def moved(a, b):
        return not np.allclose(
            np.asarray(a, float), np.asarray(b, float), rtol=0, atol=1e-9, equal_nan=True
        )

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


# %% find_leaks: table-of-trials
def find_leaks(build, train, test, forbidden):
    def run(x, z):
        return np.vstack([f.to_numpy(float).ravel()[:, None] for f in build(x, z)]).ravel()

    def back(t):
        return t.assign(**{forbidden: t[forbidden].tolist()[::-1]})

    base, n, width = run(train, test), len(train), build(train, test)[0].shape[1]
    trials = [("after-the-fact", back(train), back(test), slice(None))]
    trials.append(("test-shapes-train", train, test.head(len(test) // 2), slice(n * width)))
    for i in range(n):
        flipped = train.assign(late=abs(train["late"] - (np.arange(n) == i)))
        trials.append(("own-label", flipped, test, slice(i * width, (i + 1) * width)))
    found = []
    for name, x, z, part in trials:
        old, new = base[part], run(x, z)[part]
        if name not in found and ((abs(old - new) > 1e-9) | (np.isnan(old) ^ np.isnan(new))).any():
            found.append(name)
    return found
