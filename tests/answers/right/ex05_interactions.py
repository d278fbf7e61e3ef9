import numpy as np
import pandas as pd


# %% outside_corridor: two-comparisons
def outside_corridor(price, typical, factor=2.0):
    return (price < typical / factor) | (price > typical * factor)


# %% outside_corridor: ratio-not-between
def outside_corridor(price, typical, factor=2.0):
    ratio = price / typical
    return (ratio.notna() & ~ratio.between(1 / factor, factor)).astype(int)


# %% outside_corridor: loop
def outside_corridor(price, typical, factor=2.0):
    flags = []
    for p, t in zip(price, typical):
        if pd.isna(p) or pd.isna(t):
            flags.append(False)
        else:
            flags.append(not t / factor <= p <= t * factor)
    return flags


# %% outside_corridor: larger-against-smaller
def outside_corridor(price, typical, factor=2.0):
    both = np.column_stack([price.to_numpy(dtype=float), typical.to_numpy(dtype=float)])
    return both.max(axis=1) > factor * both.min(axis=1)


# %% outside_corridor: nullable-boolean
def outside_corridor(price, typical, factor=2.0):
    price, typical = price.astype("Float64"), typical.astype("Float64")
    return (price.lt(typical / factor) | price.gt(typical * factor)).fillna(False)


# %% cross_categories: joined-text
def cross_categories(first, second):
    return first.astype(str) + "_" + second.astype(str)


# %% cross_categories: ngroup
def cross_categories(first, second):
    return pd.DataFrame({"a": first, "b": second}).groupby(["a", "b"]).ngroup()


# %% cross_categories: tuples
def cross_categories(first, second):
    return list(zip(first, second))


# %% cross_categories: mixed-radix
def cross_categories(first, second):
    left, _ = pd.factorize(first)
    right, levels = pd.factorize(second)
    return left * len(levels) + right


# %% cross_categories: categorical-with-hyphen
def cross_categories(first, second):
    return pd.Categorical([f"{a}-{b}" for a, b in zip(first, second)])


# %% cross_categories: row-hash
def cross_categories(first, second):
    return pd.util.hash_pandas_object(pd.DataFrame({"a": first, "b": second}), index=False)


# %% cross_categories: multi-index
def cross_categories(first, second):
    pairs = pd.MultiIndex.from_arrays([first, second]).to_flat_index()
    return pd.Series(pairs, index=first.index)


# %% polynomial_features: combinations
from itertools import combinations_with_replacement


def polynomial_features(frame):
    frame = frame.astype(float)
    pairs = combinations_with_replacement(frame.columns, 2)
    return pd.DataFrame({f"{a} * {b}": frame[a] * frame[b] for a, b in pairs})


# %% polynomial_features: library-degree-range
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    terms = PolynomialFeatures(degree=(2, 2), include_bias=False)
    values = terms.fit_transform(frame.to_numpy(dtype=float))
    return pd.DataFrame(values, index=frame.index, columns=terms.get_feature_names_out())


# %% polynomial_features: lower-triangle-float32
def polynomial_features(frame):
    values = frame.to_numpy(dtype=float)
    i, j = np.tril_indices(values.shape[1])
    return pd.DataFrame((values[:, i] * values[:, j]).astype(np.float32), index=frame.index)


# %% polynomial_features: row-loop-squares-last
def polynomial_features(frame):
    rows = []
    for row in frame.itertuples(index=False, name=None):
        products = [row[i] * row[j] for i in range(len(row)) for j in range(i)]
        rows.append([float(term) for term in products + [x * x for x in row]])
    return pd.DataFrame(rows, index=frame.index).add_prefix("term_")


# %% polynomial_features: concat-with-two-level-names
def polynomial_features(frame):
    frame = frame.astype(float)
    blocks = {
        name: frame.iloc[:, i:].mul(frame[name].to_numpy(), axis=0)
        for i, name in enumerate(frame.columns)
    }
    return pd.concat(blocks, axis=1)


# %% polynomial_features: concat-with-repeated-names
def polynomial_features(frame):
    columns = [column.astype(float) for _, column in frame.items()]
    return pd.concat(
        [(a * b).rename("term") for i, a in enumerate(columns) for b in columns[i:]], axis=1
    )


# %% outside_corridor: clip-and-compare
def outside_corridor(price, typical, factor=2.0):
    p, t = price.to_numpy(dtype=float), typical.to_numpy(dtype=float)
    return (np.abs(np.clip(p, t / factor, t * factor) - p) > 0).astype(np.float32)


# %% cross_categories: list-of-tuples
def cross_categories(first, second):
    return list(zip(first, second))


# %% cross_categories: big-hash-integers
import hashlib


def cross_categories(first, second):
    digests = [hashlib.sha256(f"{a}|{b}".encode()).digest() for a, b in zip(first, second)]
    return np.array([int.from_bytes(d[:8], "big") for d in digests], dtype=np.uint64)


# %% polynomial_features: one-name-for-all
def polynomial_features(frame):
    values = frame.to_numpy(dtype=float)
    i, j = np.tril_indices(values.shape[1])
    return pd.DataFrame(values[:, i] * values[:, j], index=frame.index, columns=["term"] * len(i))


# %% polynomial_features: two-level-column-names
from itertools import combinations_with_replacement


def polynomial_features(frame):
    pairs = combinations_with_replacement(frame.columns[::-1], 2)
    terms = {(a, b): frame[a].to_numpy(float) * frame[b].to_numpy(float) for a, b in pairs}
    return pd.DataFrame(terms, index=frame.index).astype("float32")


# %% outside_corridor: loop-with-isna
def outside_corridor(price, typical, factor=2.0):
    out = []
    for p, t in zip(price, typical):
        if pd.isna(p) or pd.isna(t):
            out.append(False)
        else:
            out.append(p < t / factor or p > t * factor)
    return out


# %% cross_categories: tuples-3
def cross_categories(first, second):
    return pd.Series(list(zip(first, second)), index=first.index)


# %% polynomial_features: sklearn-slice
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    terms = PolynomialFeatures(2, include_bias=False).fit_transform(frame.to_numpy(float))
    return pd.DataFrame(terms[:, frame.shape[1] :], index=frame.index)


# %% cross_categories: ngroup-3
def cross_categories(first, second):
    return pd.DataFrame({"a": first.values, "b": second.values}).groupby(["a", "b"]).ngroup().values


# %% polynomial_features: double-loop
def polynomial_features(frame):
    out = pd.DataFrame(index=frame.index)
    for i in range(frame.shape[1]):
        for j in range(i + 1):
            out[f"x{i}_x{j}"] = frame.iloc[:, i].values * frame.iloc[:, j].values
    return out
