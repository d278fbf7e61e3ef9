import numpy as np
import pandas as pd


# %% latest_rows: min-rank
def latest_rows(departure, count):
    return departure.rank(method="min", ascending=False) <= count


# %% latest_rows: searchsorted-ints
def latest_rows(departure, count):
    t = departure.to_numpy()
    later = len(t) - np.searchsorted(np.sort(t), t, side="right")
    return (later < count).astype(int).tolist()


# %% collapse: masks
def collapse(key, late, departure, drawn):
    from sklearn.metrics import roc_auc_score

    def score(fit, held):
        rates = late[fit].groupby(key[fit].to_numpy()).mean()
        return roc_auc_score(late[held], key[held].map(rates).fillna(late[fit].mean()))

    every = np.ones(len(key), dtype=bool)
    d = drawn.to_numpy()
    t = (departure >= departure.nlargest(int(d.sum())).min()).to_numpy()
    return score(every, every), score(~d, d), score(~t, t)


# %% collapse: rank-sum-auc
def collapse(key, late, departure, drawn):
    k, y, d = key.tolist(), late.to_numpy(), drawn.to_numpy()
    t = departure.rank(method="min", ascending=False).to_numpy() <= d.sum()
    scores = []
    for fit, held in ((d | ~d, d | ~d), (~d, d), (~t, t)):
        seen = {}
        for i in np.flatnonzero(fit):
            seen.setdefault(k[i], []).append(int(y[i]))
        rate = {c: sum(v) / len(v) for c, v in seen.items()}
        prior = y[fit].mean()
        ranks = pd.Series([rate.get(k[i], prior) for i in np.flatnonzero(held)]).rank()
        pos = y[held] == 1
        p, n = pos.sum(), (~pos).sum()
        scores.append(float((ranks[pos].sum() - p * (p + 1) / 2) / (p * n)))
    return tuple(scores)
