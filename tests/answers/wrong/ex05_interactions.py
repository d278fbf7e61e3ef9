"""Wrong answers to ex05_interactions.py: each block is one answer with one mistake."""

# ruff: noqa: E402, F811
import numpy as np
import pandas as pd


# %% outside_corridor: edges-outside [wrong] -> edge-included
# Counts a price exactly on an edge as outside.
def outside_corridor(price, typical, factor=2.0):
    return (price <= typical / factor) | (price >= typical * factor)


# %% outside_corridor: cheap-only [wrong] -> one-side-only
# Checks only the lower edge.
def outside_corridor(price, typical, factor=2.0):
    return price < typical / factor


# %% outside_corridor: fixed-lower-edge [wrong] -> factor-ignored
# The lower edge ignores factor.
def outside_corridor(price, typical, factor=2.0):
    return (price < typical / 2) | (price > typical * factor)


# %% outside_corridor: blurred-by-logs [wrong] -> edge-included
# Compares logarithms, whose rounding moves some edge prices outside.
def outside_corridor(price, typical, factor=2.0):
    return (np.log(price) - np.log(typical)).abs() > np.log(factor)


# %% outside_corridor: negated-inside [fragile] -> missing-is-outside
# Negates a test for being inside, which flags missing prices.
def outside_corridor(price, typical, factor=2.0):
    return ~price.between(typical / factor, typical * factor)


# %% cross_categories: no-separator [wrong] -> no-separator
# Gives (1, 12) and (11, 2) the same label.
def cross_categories(first, second):
    return first.astype(str) + second.astype(str)


# %% cross_categories: space-separator [wrong] -> separator-in-values
# Joins with a space, which the text may contain too.
def cross_categories(first, second):
    return first.astype(str) + " " + second.astype(str)


# %% cross_categories: text-only [wrong] -> integer-categories
# Raises when the first column holds integers.
def cross_categories(first, second):
    return first + "|" + second.astype(str)


# %% cross_categories: unordered-pair [wrong] -> order-lost
# Gives (a, b) and (b, a) the same label.
def cross_categories(first, second):
    pairs = zip(first.astype(str), second.astype(str), strict=True)
    return ["|".join(sorted(pair)) for pair in pairs]


# %% cross_categories: sum-of-codes [wrong] -> pairs-merged
# Adds the two category numbers, so different pairs collide.
def cross_categories(first, second):
    return pd.factorize(first)[0] + pd.factorize(second)[0]


# %% cross_categories: whole-series-text [zero] -> one-label
# Formats the two Series as one string, the same for every row.
def cross_categories(first, second):
    return f"{first}|{second}"


# %% polynomial_features: no-squares [wrong] -> no-squares
# Leaves out the squares.
from itertools import combinations


def polynomial_features(frame):
    pairs = combinations(frame.columns, 2)
    return pd.DataFrame({f"{a}*{b}": frame[a] * frame[b] for a, b in pairs})


# %% polynomial_features: both-orders [wrong] -> pairs-twice
# Includes both a times b and b times a.
from itertools import product


def polynomial_features(frame):
    pairs = product(frame.columns, repeat=2)
    return pd.DataFrame({f"{a}*{b}": frame[a] * frame[b] for a, b in pairs})


# %% polynomial_features: sums [wrong] -> sums-not-products
# Adds the columns instead of multiplying them.
from itertools import combinations_with_replacement


def polynomial_features(frame):
    pairs = combinations_with_replacement(frame.columns, 2)
    return pd.DataFrame({f"{a}*{b}": frame[a] + frame[b] for a, b in pairs})


# %% polynomial_features: keeps-originals [wrong] -> originals-kept
# Keeps the original columns.
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    terms = PolynomialFeatures(2, include_bias=False).fit_transform(frame.to_numpy())
    return pd.DataFrame(terms, index=frame.index)


# %% polynomial_features: lost-index [fragile] -> lost-index
# Wraps scikit-learn's array without the index.
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    expand = PolynomialFeatures((2, 2), include_bias=False)
    return pd.DataFrame(expand.fit_transform(frame.to_numpy()))


# %% outside_corridor: lower-edge-outside [wrong] -> edge-included
# The lower edge itself counts as outside.
def outside_corridor(price, typical, factor=2.0):
    return (price <= typical / factor) | (price > typical * factor)


# %% outside_corridor: half-hardcoded [wrong] -> factor-ignored
# The lower edge ignores the factor.
def outside_corridor(price, typical, factor=2.0):
    return (price < typical * 0.5) | (price > typical * factor)


# %% outside_corridor: negated-between [fragile] -> missing-is-outside
# Missing values come out true.
def outside_corridor(price, typical, factor=2.0):
    return ~price.between(typical / factor, typical * factor)


# %% cross_categories: space-separator-2 [wrong] -> separator-in-values
# Texts with spaces can collide.
def cross_categories(first, second):
    return first.astype(str) + " " + second.astype(str)


# %% cross_categories: unordered-pair-2 [wrong] -> order-lost
# (a, b) and (b, a) share a label.
def cross_categories(first, second):
    return ["|".join(sorted([str(a), str(b)])) for a, b in zip(first, second)]


# %% cross_categories: radix-one-short [wrong] -> pairs-merged
# The multiplier is the largest code, not the count.
def cross_categories(first, second):
    a, b = pd.factorize(first)[0], pd.factorize(second)[0]
    return a * b.max() + b


# %% polynomial_features: doubles-for-squares [wrong] -> squares-wrong
# Squares are stored as doubles of the column.
def polynomial_features(frame):
    names = list(frame.columns)
    terms = {f"{a}*{b}": frame[a] * frame[b] for i, a in enumerate(names) for b in names[:i]}
    return pd.DataFrame({**terms, **{f"{a}^2": frame[a] * 2 for a in names}})


# %% polynomial_features: slice-for-four [wrong] -> terms-missing
# Drops five leading columns, whatever the width.
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    return pd.DataFrame(PolynomialFeatures(2).fit_transform(frame)[:, 5:], index=frame.index)


# %% polynomial_features: index-lost [fragile] -> lost-index
# The frame gets a fresh index.
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    return pd.DataFrame(PolynomialFeatures((2, 2), include_bias=False).fit_transform(frame))


# %% outside_corridor: lower-edge-included [wrong] -> edge-included
# The lower edge counts as outside.
def outside_corridor(price, typical, factor=2.0):
    return (price <= typical / factor) | (price > typical * factor)


# %% outside_corridor: not-between [fragile] -> missing-is-outside
# Negating between makes missing rows true.
def outside_corridor(price, typical, factor=2.0):
    return ~price.between(typical / factor, typical * factor)


# %% outside_corridor: lower-half-fixed [wrong] -> factor-ignored
# The lower edge ignores the factor.
def outside_corridor(price, typical, factor=2.0):
    return (price < typical * 0.5) | (price > typical * factor)


# %% cross_categories: space-separator-3 [wrong] -> separator-in-values
# A space also occurs inside the labels.
def cross_categories(first, second):
    return first.astype(str) + " " + second.astype(str)


# %% cross_categories: no-separator-3 [wrong] -> no-separator
# 1 and 12 collide with 11 and 2.
def cross_categories(first, second):
    return [f"{a}{b}" for a, b in zip(first, second)]


# %% cross_categories: text-only-3 [wrong] -> text-and-number
# Raises on integer categories.
def cross_categories(first, second):
    return first + "_" + second


# %% polynomial_features: no-squares-3 [wrong] -> no-squares
# Only the pairwise products.
from itertools import combinations


def polynomial_features(frame):
    return pd.DataFrame({f"{a}*{b}": frame[a] * frame[b] for a, b in combinations(frame, 2)})


# %% polynomial_features: keeps-originals-3 [wrong] -> originals-kept
# The first-degree columns stay.
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    terms = PolynomialFeatures(2, include_bias=False).fit_transform(frame.to_numpy(float))
    return pd.DataFrame(terms, index=frame.index)


# %% polynomial_features: both-orders-3 [wrong] -> pairs-twice
# Holds both a*b and b*a.
def polynomial_features(frame):
    return pd.DataFrame({f"{a}*{b}": frame[a] * frame[b] for a in frame for b in frame})


# %% polynomial_features: sklearn-fresh-index [fragile] -> lost-index
# Loses the index.
from sklearn.preprocessing import PolynomialFeatures


def polynomial_features(frame):
    terms = PolynomialFeatures(2, include_bias=False).fit_transform(frame.to_numpy(float))
    return pd.DataFrame(terms[:, frame.shape[1] :])


# %% outside_corridor: no-brackets [zero] -> missing-brackets
# Joins the comparisons without brackets.
def outside_corridor(price, typical, factor=2.0):
    return price < typical / factor | price > typical * factor


# %% polynomial_features: grows-while-looping [wrong] -> extra-columns
# Adds the products to the frame that it is looping over.
def polynomial_features(frame):
    frame = frame.copy()
    for a in frame.columns:
        for b in frame.columns:
            frame[a + b] = frame[a] * frame[b]
    return frame


# %% outside_corridor: edges-by-difference [wrong] -> edges-by-difference
def outside_corridor(price, typical, factor=2.0):
    return (price - typical).abs() > factor * typical


# %% outside_corridor: log-against-factor [wrong] -> log-against-factor
def outside_corridor(price, typical, factor=2.0):
    return np.log(price / typical).abs() > factor


# %% outside_corridor: always-outside [wrong] -> always-outside
def outside_corridor(price, typical, factor=2.0):
    return (price > typical / factor) | (price < typical * factor)


# %% cross_categories: label-per-row [wrong] -> label-per-row
def cross_categories(first, second):
    return np.arange(len(first))


# %% polynomial_features: third-degree [wrong] -> third-degree
def polynomial_features(frame):
    from sklearn.preprocessing import PolynomialFeatures as P

    return pd.DataFrame(P((3, 3), include_bias=False).fit_transform(frame), index=frame.index)


# %% polynomial_features: no-products [wrong] -> no-products
def polynomial_features(frame):
    return pd.concat([frame, frame**2], axis=1)


# %% polynomial_features: numpy-triu-nonzero [wrong] -> terms-missing
# The upper triangle is picked by dropping all-zero columns, which loses real zero terms.
def polynomial_features(frame):
    x = frame.to_numpy(float)
    flat = np.triu(x[:, :, None] * x[:, None, :]).reshape(len(x), -1)
    return pd.DataFrame(flat[:, flat.any(axis=0)], index=frame.index)


# %% outside_corridor: quiet-rounded-ratio [wrong] -> edges-wrong
# Rounds the ratio to four decimals, so a price just outside an edge counts as inside.
def outside_corridor(price, typical, factor=2.0):
    ratio = (price / typical).round(4)
    return ((ratio < 1 / factor) | (ratio > factor)).fillna(False)


# %% cross_categories: quiet-hashcode [wrong] -> pairs-merged
# The label is the hash of the pair, and -1 and -2 have the same hash in Python.
def cross_categories(first, second):
    labels = []
    for a, b in zip(first, second):
        labels.append(str(hash((a, b))))
    return labels


# %% cross_categories: quiet-cantor [wrong] -> pairs-merged
# Cantor's pairing is used on raw integers, and it collides for negative ones.
def cross_categories(first, second):
    def numbers(s):
        if pd.api.types.is_integer_dtype(s):
            return s.tolist()
        return pd.factorize(s)[0].tolist()

    return [(a + b) * (a + b + 1) // 2 + b for a, b in zip(numbers(first), numbers(second))]


# %% polynomial_features: quiet-glued-names [wrong] -> terms-missing
# Glues names with no separator, so terms such as a*bc and ab*c overwrite each other.
def polynomial_features(frame):
    df, out = frame.astype(float), {}
    for i, a in enumerate(df.columns):
        for b in df.columns[i:]:
            out[f"{a}{b}"] = df[a] * df[b]
    return pd.DataFrame(out)


# %% cross_categories: own-counter-not-lookup [wrong] -> pair-split
# A pair seen before gets the newest number instead of its own.
def cross_categories(first, second):
    seen = []
    number = 0
    labels = []
    for a, b in zip(first, second):
        if [a, b] not in seen:
            seen.append([a, b])
            number = number + 1
        labels.append(number)
    return labels


# %% cross_categories: quiet-hundred-slots [wrong] -> pairs-merged
# The code leaves 100 slots for the second category, so pairs collide once it has more than 100
# values.
def cross_categories(first, second):
    return pd.factorize(first)[0] * 100 + pd.factorize(second)[0]


# %% outside_corridor: quiet-floored-edge [wrong] -> lower-edge-wrong
# It rounds the lower edge down with //.
def outside_corridor(price, typical, factor=2.0):
    low = typical // factor
    high = typical * factor
    return (price < low) | (price > high)


# %% cross_categories: own-prime-powers [wrong] -> pairs-merged
# Its labels 2^i * 3^j overflow to zero once the first input has more than 64 categories.
def cross_categories(first, second):
    u, i = np.unique(np.array(first), return_inverse=True)
    v, j = np.unique(np.array(second), return_inverse=True)
    return 2**i * 3**j


# %% polynomial_features: own-binomial-twos [wrong] -> products-wrong
# It doubles the mixed products, as in the expansion of a square.
def polynomial_features(frame):
    X = np.array(frame, dtype=float)
    i, j = np.triu_indices(X.shape[1])
    return pd.DataFrame(X[:, i] * X[:, j] * np.where(i == j, 1, 2), index=frame.index)


# %% outside_corridor: own-two-sd [wrong] -> unexplained
# It reads factor as a number of standard deviations around the typical price.
def outside_corridor(price, typical, factor=2.0):
    residual = price - typical
    return residual.abs() > factor * residual.std()


# %% outside_corridor: own-symmetric-tolerance [wrong] -> edges-by-difference
# It uses the lower margin on both sides, so the upper edge is too low.
def outside_corridor(price, typical, factor=2.0):
    p = np.array(price, dtype=float)
    t = np.array(typical, dtype=float)
    lo = t / factor
    hi = t + (t - lo)
    return np.logical_or(p < lo, p > hi)


# %% cross_categories: own-prime-weights [wrong] -> pairs-merged
# It assumes that weighting the codes by two primes makes each sum unique.
def cross_categories(first, second):
    u, i = np.unique(np.array(first), return_inverse=True)
    v, j = np.unique(np.array(second), return_inverse=True)
    return 31 * i + 37 * j


# %% cross_categories: own-str-of-series [wrong] -> one-column-only
# It turns the whole second Series into one string.
def cross_categories(first, second):
    return first.astype(str) + "_" + str(second)


# %% outside_corridor: own-three-db-per-octave [wrong] -> edges-wrong
# It counts 3 dB per doubling, slightly too little, so edge prices fall outside.
def outside_corridor(price, typical, factor=2.0):
    p, p0 = price.to_numpy(float), typical.to_numpy(float)
    gain_db = 10 * np.log10(p / p0)
    return np.abs(gain_db) > 3 * np.log2(factor)


# %% cross_categories: own-cumcount-for-ngroup [wrong] -> pair-split
# It numbers rows inside each pair instead of numbering the pairs.
def cross_categories(first, second):
    return pd.DataFrame({"a": first, "b": second}).groupby(["a", "b"]).cumcount()


# %% polynomial_features: own-reshape-for-transpose [wrong] -> cells-mixed
# It reshapes the stack of terms instead of transposing it, which mixes the rows.
def polynomial_features(frame):
    X = frame.to_numpy(dtype=float)
    n = X.shape[1]
    terms = np.array([X[:, i] * X[:, j] for i in range(n) for j in range(i, n)])
    return pd.DataFrame(terms.reshape(len(X), -1), index=frame.index)


# %% outside_corridor: own-flag-not-reset [wrong] -> rows-interfere
# It sets the flag once before the loop, so it stays true after the first hit.
def outside_corridor(price, typical, factor=2.0):
    result = []
    outside = False
    for _, row in pd.DataFrame({"p": price, "t": typical}).iterrows():
        if row["p"] < row["t"] / factor or row["p"] > row["t"] * factor:
            outside = True
        result.append(outside and not row.isna().any())
    return result


# %% outside_corridor: quiet-decibel-limit [wrong] -> factor-unused
# The limit is fixed at 6.03 dB, so factor is ignored.
def outside_corridor(price, typical, factor=2.0):
    p = np.array(price, dtype=float)
    t = np.array(typical, dtype=float)
    gain = 20 * np.log10(p / t)
    return np.abs(gain) > 6.03


# %% cross_categories: own-padded-code [wrong] -> pairs-merged
# It pads with zeros, so the texts "7" and "007" get the same label.
def cross_categories(first, second):
    return first.astype(str).str.zfill(8) + "/" + second.astype(str).str.zfill(8)


# %% outside_corridor: own-symmetric-margin [wrong] -> edges-by-difference
# It uses the upper margin in UAH on both sides, so the lower edge is wrong.
def outside_corridor(price, typical, factor=2.0):
    margin = typical * factor - typical
    return (price - typical).abs() > margin


# %% outside_corridor: margin-on-top [wrong] -> upper-edge-wrong
# It adds `factor` typical prices on top of the typical one.
def outside_corridor(price, typical, factor=2.0):
    return (price < typical / factor) | (price > typical + typical * factor)
