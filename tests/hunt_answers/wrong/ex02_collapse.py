import numpy as np
import pandas as pd


# %% latest_rows: average-rank [wrong]
# The average rank can drop the tied minute.
def latest_rows(departure, count):
    return departure.rank(ascending=False) <= count


# %% latest_rows: distinct-times [wrong]
# Counts minutes instead of rows.
def latest_rows(departure, count):
    return departure.isin(departure.drop_duplicates().nlargest(count))


# %% latest_rows: by-index-label [wrong]
# Repeated index labels pull in other rows.
def latest_rows(departure, count):
    top = departure.nlargest(count, keep="all").index
    return pd.Series(departure.index.isin(top), index=departure.index)


# %% collapse: mean-of-codes [wrong]
# Unseen categories get the mean of the codes, not of the rows.
def collapse(key, late, departure, drawn):
    from sklearn.metrics import roc_auc_score

    def score(fit, held):
        rates = late[fit].groupby(key[fit].to_numpy()).mean()
        return roc_auc_score(late[held], key[held].map(rates).fillna(rates.mean()))

    every = np.ones(len(key), dtype=bool)
    d = drawn.to_numpy()
    t = (departure >= departure.nlargest(int(d.sum())).min()).to_numpy()
    return score(every, every), score(~d, d), score(~t, t)


# %% collapse: prior-from-all [wrong]
# The fallback includes the scored rows' labels.
def collapse(key, late, departure, drawn):
    from sklearn.metrics import roc_auc_score

    def score(fit, held):
        rates = late[fit].groupby(key[fit].to_numpy()).mean()
        return roc_auc_score(late[held], key[held].map(rates).fillna(late.mean()))

    every = np.ones(len(key), dtype=bool)
    d = drawn.to_numpy()
    t = (departure >= departure.nlargest(int(d.sum())).min()).to_numpy()
    return score(every, every), score(~d, d), score(~t, t)


# %% collapse: splits-a-minute [wrong]
# The split in time cuts through tied rows.
def collapse(key, late, departure, drawn):
    from sklearn.metrics import roc_auc_score

    def score(fit, held):
        rates = late[fit].groupby(key[fit].to_numpy()).mean()
        return roc_auc_score(late[held], key[held].map(rates).fillna(late[fit].mean()))

    every = np.ones(len(key), dtype=bool)
    d = drawn.to_numpy()
    t = (departure.rank(method="first") > len(d) - d.sum()).to_numpy()
    return score(every, every), score(~d, d), score(~t, t)
