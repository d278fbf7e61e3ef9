"""Wrong answers to ex06_selection.py: each block is one answer with one mistake."""

# ruff: noqa: E402, F811
import numpy as np
import pandas as pd


# %% noise_bar: signed [wrong] -> signed-maximum
# Picks the largest r without dropping the sign.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(r_regression(noise, target).max())
    return np.median(best)


# %% noise_bar: mean-column [wrong] -> average-not-largest
# Averages the columns of a trial instead of taking the best.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(r_regression(noise, target)).mean())
    return np.median(best)


# %% noise_bar: high-percentile [wrong] -> high-percentile
# Returns the 95th percentile instead of a typical value.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(r_regression(noise, target)).max())
    return np.percentile(best, 95)


# %% noise_bar: reseeded-each-trial [wrong] -> trials-ignored
# Restarts the generator in every trial, so all trials are the same.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    best = []
    for _ in range(n_trials):
        rng = np.random.default_rng(random_state)
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(r_regression(noise, target)).max())
    return np.median(best)


# %% noise_bar: zero-seed-ignored [wrong] -> not-repeatable
# Takes a random_state of 0 for no seed, so the default is not repeatable.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state or None)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(r_regression(noise, target)).max())
    return np.median(best)


# %% noise_bar: fixed-seed [wrong] -> random-state-ignored
# Draws the same noise whatever random_state is.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(0)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(r_regression(noise, target)).max())
    return np.median(best)


# %% noise_bar: noise-misaligned [fragile] -> index-dependent
# Aligns noise that has a default index with the target's own index.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = []
    for _ in range(n_trials):
        noise = rng.normal(size=(len(target), n_features))
        best.append(np.abs(pd.DataFrame(noise).corrwith(target)).max())
    return np.median(best)


# %% noise_bar: lecture-figure [zero] -> constant
# Returns the figure from the lecture.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    return 0.053


# %% select_features: signed [wrong] -> signed-correlation
# Ranks by r with its sign.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).fillna(0)
    else:
        information = mutual_info_classif(features, target, random_state=0)
        scores = pd.Series(information, index=features.columns)
    return list(scores.nlargest(k).index)


# %% select_features: worst-first [wrong] -> not-best-first
# Returns the right columns with the best one last.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        information = mutual_info_classif(features, target, random_state=0)
        scores = pd.Series(information, index=features.columns)
    return list(scores.nlargest(k).index)[::-1]


# %% select_features: column-order [wrong] -> not-best-first
# Returns the right columns in the order of the table.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        information = mutual_info_classif(features, target, random_state=0)
        scores = pd.Series(information, index=features.columns)
    best = scores.nlargest(k).index
    return [name for name in features.columns if name in best]


# %% select_features: drops-constant [wrong] -> constant-dropped
# Loses a constant column when k asks for every column.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().dropna()
    else:
        information = mutual_info_classif(features, target, random_state=0)
        scores = pd.Series(information, index=features.columns)
    return list(scores.nlargest(k).index)


# %% select_features: ignores-by [wrong] -> by-ignored
# Always ranks by correlation.
def select_features(features, target, k, by):
    return list(features.corrwith(target).abs().fillna(0).nlargest(k).index)


# %% select_features: returns-scores [wrong] -> numbers-not-names
# Returns the scores instead of the names.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        information = mutual_info_classif(features, target, random_state=0)
        scores = pd.Series(information, index=features.columns)
    return list(scores.nlargest(k))


# %% suspicious_columns: signed [wrong] -> signed-correlation
# Misses a column with a strongly negative r.
def suspicious_columns(features, target, threshold=0.9):
    numeric = features.select_dtypes("number")
    numeric = numeric.loc[:, numeric.nunique() > 1]
    scores = numeric.corrwith(target)
    return list(scores.index[scores >= threshold])


# %% suspicious_columns: fixed-threshold [wrong] -> threshold-ignored
# Always uses a threshold of 0.9.
def suspicious_columns(features, target, threshold=0.9):
    numeric = features.select_dtypes("number")
    numeric = numeric.loc[:, numeric.nunique() > 1]
    scores = numeric.corrwith(target).abs()
    return list(scores.index[scores >= 0.9])


# %% suspicious_columns: floats-only [wrong] -> some-types-only
# Passes over the integer columns.
def suspicious_columns(features, target, threshold=0.9):
    numeric = features.select_dtypes("float")
    numeric = numeric.loc[:, numeric.nunique() > 1]
    scores = numeric.corrwith(target).abs()
    return list(scores.index[scores >= threshold])


# %% suspicious_columns: squared [wrong] -> r-squared
# Compares r squared with the threshold.
def suspicious_columns(features, target, threshold=0.9):
    numeric = features.select_dtypes("number")
    numeric = numeric.loc[:, numeric.nunique() > 1]
    scores = numeric.corrwith(target) ** 2
    return list(scores.index[scores >= threshold])


# %% suspicious_columns: none-for-empty [wrong] -> no-return
# Returns None when no column is suspicious.
def suspicious_columns(features, target, threshold=0.9):
    numeric = features.select_dtypes("number")
    numeric = numeric.loc[:, numeric.nunique() > 1]
    scores = numeric.corrwith(target).abs()
    return list(scores.index[scores >= threshold]) or None


# %% suspicious_columns: lecture-answer [zero] -> constant
# Returns the column named in the statement.
def suspicious_columns(features, target, threshold=0.9):
    return ["complaints"]


# %% noise_bar: abs-after-max [wrong] -> largest-wrong
# Takes the largest signed r, then its absolute value.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng, shape = np.random.default_rng(random_state), (len(target), n_features)
    return np.median(
        [abs(r_regression(rng.normal(size=shape), target).max()) for _ in range(n_trials)]
    )


# %% noise_bar: reseeded-each-trial-2 [wrong] -> trials-ignored
# Every trial draws the same noise.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    best = []
    for _ in range(n_trials):
        noise = np.random.default_rng(random_state).normal(size=(len(target), n_features))
        best.append(abs(r_regression(noise, target)).max())
    return np.median(best)


# %% noise_bar: zero-means-unseeded [wrong] -> not-repeatable
# A random_state of 0 is not repeatable.
from sklearn.feature_selection import r_regression


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng, shape = np.random.default_rng(random_state or None), (len(target), n_features)
    return np.median(
        [abs(r_regression(rng.normal(size=shape), target)).max() for _ in range(n_trials)]
    )


# %% select_features: table-order [wrong] -> not-best-first
# The chosen names are in table order, not best first.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=0), features.columns)
    return [name for name in features if name in scores.nlargest(k).index]


# %% select_features: constant-sorts-first [wrong] -> constant-ranked-first
# A constant column's NaN ends up first.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().to_numpy()
    else:
        scores = mutual_info_classif(features, target, random_state=0)
    return features.columns[np.argsort(scores)[::-1][:k]]


# %% select_features: zero-scores-dropped [wrong] -> constant-dropped
# Returns fewer than k names when some score 0.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=0), features.columns)
    return list(scores[scores > 0].nlargest(k).index)


# %% suspicious_columns: only-64-bit [wrong] -> some-types-only
# int32 and float32 columns are passed over.
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes(["int64", "float64"]).corrwith(target).abs()
    return list(r.index[r >= threshold])


# %% suspicious_columns: rounded-first [wrong] -> r-rounded
# Rounding lifts 0.896 to the threshold.
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target).abs().round(2)
    return list(r.index[r >= threshold])


# %% suspicious_columns: perfect-copy-skipped [wrong] -> columns-missed
# A column with |r| = 1 is taken for the target.
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target).abs()
    return list(r.index[(r >= threshold) & (r < 1 - 1e-9)])


# %% noise_bar: no-abs [wrong] -> signed-maximum
# Largest signed r.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = [
        np.corrcoef(target, rng.normal(size=(n_features, len(target))))[0, 1:].max()
        for _ in range(n_trials)
    ]
    return np.median(best)


# %% noise_bar: unseeded [wrong] -> not-repeatable
# Not repeatable.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng()
    best = [
        abs(np.corrcoef(target, rng.normal(size=(n_features, len(target))))[0, 1:]).max()
        for _ in range(n_trials)
    ]
    return np.median(best)


# %% noise_bar: seed-inside-loop [wrong] -> trials-ignored
# Every trial draws the same noise.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    best = []
    for _ in range(n_trials):
        noise = np.random.default_rng(random_state).normal(size=(n_features, len(target)))
        best.append(abs(np.corrcoef(target, noise)[0, 1:]).max())
    return np.median(best)


# %% noise_bar: percentile-95 [wrong] -> high-percentile
# The 95th percentile is not the typical value.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    best = [
        abs(np.corrcoef(target, rng.normal(size=(n_features, len(target))))[0, 1:]).max()
        for _ in range(n_trials)
    ]
    return np.percentile(best, 95)


# %% select_features: signed-3 [wrong] -> signed-correlation
# Ranks by signed correlation.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=0), features.columns)
    return scores.nlargest(k).index


# %% select_features: column-order-3 [wrong] -> not-best-first
# SelectKBest returns the names in column order, not best first.
from sklearn.feature_selection import SelectKBest, f_classif, mutual_info_classif


def select_features(features, target, k, by):
    score = f_classif if by == "correlation" else mutual_info_classif
    return list(features.columns[SelectKBest(score, k=k).fit(features, target).get_support()])


# %% select_features: nan-ranks-first [wrong] -> constant-ranked-first
# A constant column scores NaN, which the reversed argsort puts first.
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().to_numpy()
    else:
        scores = mutual_info_classif(features, target, random_state=0)
    return features.columns[np.argsort(scores)[::-1][:k]]


# %% select_features: ignores-by-3 [wrong] -> by-ignored
# Always ranks by correlation.
def select_features(features, target, k, by):
    return features.corrwith(target).abs().fillna(0).nlargest(k).index.tolist()


# %% suspicious_columns: positive-only [wrong] -> signed-correlation
# Misses a negative correlation.
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target)
    return list(r.index[r >= threshold])


# %% suspicious_columns: fixed-threshold-3 [wrong] -> threshold-ignored
# Ignores the threshold.
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target).abs()
    return list(r.index[r >= 0.9])


# %% suspicious_columns: floats-only-3 [wrong] -> some-types-only
# Passes over integer columns.
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("float").corrwith(target).abs()
    return list(r.index[r >= threshold])


# %% noise_bar: smallest-not-largest [wrong] -> smallest-not-largest
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng, best = np.random.default_rng(random_state), []
    for _ in range(n_trials):
        r = np.corrcoef(target, rng.normal(size=(n_features, len(target))))[0, 1:]
        best.append(abs(r).min())
    return np.median(best)


# %% noise_bar: r-squared [wrong] -> r-squared
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng, best = np.random.default_rng(random_state), []
    for _ in range(n_trials):
        r = np.corrcoef(target, rng.normal(size=(n_features, len(target))))[0, 1:]
        best.append((r**2).max())
    return np.median(best)


# %% noise_bar: smallest-of-all-trials [wrong] -> smallest-of-all-trials
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng, best = np.random.default_rng(random_state), []
    for _ in range(n_trials):
        r = np.corrcoef(target, rng.normal(size=(n_features, len(target))))[0, 1:]
        best.append(abs(r).max())
    return min(best)


# %% noise_bar: trials-summed [wrong] -> trials-summed
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng, best = np.random.default_rng(random_state), []
    for _ in range(n_trials):
        r = np.corrcoef(target, rng.normal(size=(n_features, len(target))))[0, 1:]
        best.append(abs(r).max())
    return sum(best)


# %% noise_bar: n-features-ignored [wrong] -> n-features-ignored
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng, best = np.random.default_rng(random_state), []
    for _ in range(n_trials):
        r = np.corrcoef(target, rng.normal(size=(10, len(target))))[0, 1:]
        best.append(abs(r).max())
    return np.median(best)


# %% select_features: k-off-by-one [wrong] -> k-off-by-one
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return list(scores.nlargest(k + 1).index)


# %% select_features: not-sorted [wrong] -> not-sorted
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return list(scores.index[:k])


# %% select_features: sorted-by-name [wrong] -> sorted-by-name
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return sorted(scores.index)[:k]


# %% select_features: by-swapped [wrong] -> by-swapped
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "mutual_information":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return list(scores.nlargest(k).index)


# %% select_features: rank-correlation [wrong] -> rank-correlation
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target, method="spearman").abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return list(scores.nlargest(k).index)


# %% select_features: not-a-feature [wrong] -> not-a-feature
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.assign(target=target).corr()["target"].abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return list(scores.nlargest(k).index)


# %% select_features: best-skipped [wrong] -> best-skipped
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return list(scores.sort_values(ascending=False).index[k:])


# %% select_features: best-only [wrong] -> best-only
from sklearn.feature_selection import mutual_info_classif


def select_features(features, target, k, by):
    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=42), features.columns)
    return [scores.idxmax()]


# %% suspicious_columns: text-columns-kept [wrong] -> text-columns
def suspicious_columns(features, target, threshold=0.9):
    r = features.corrwith(target).abs()
    return list(r.index[r >= threshold])


# %% suspicious_columns: below-threshold [wrong] -> below-threshold
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target).abs()
    return list(r.index[r < threshold])


# %% suspicious_columns: one-name-only [wrong] -> one-name-only
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target).abs()
    return list(r.index[r >= threshold])[:1]


# %% suspicious_columns: columns-extra [wrong] -> columns-extra
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target).abs()
    return list((r >= threshold).index)


# %% suspicious_columns: not-a-feature [wrong] -> not-a-feature
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").assign(target=target).corr()["target"].abs()
    return list(r.index[r >= threshold])


# %% suspicious_columns: rank-correlation [wrong] -> rank-correlation
def suspicious_columns(features, target, threshold=0.9):
    r = features.select_dtypes("number").corrwith(target, method="spearman").abs()
    return list(r.index[r >= threshold])


# %% select_features: loop-dict-keyed-by-score [wrong] -> wrong-count
# Names are stored under their score, so columns with equal scores overwrite each other.
def select_features(features, target, k, by):
    from sklearn.feature_selection import SelectKBest, f_classif, mutual_info_classif

    names = {}
    for name in features.columns:
        if by == "mutual_information":
            score = mutual_info_classif(features[[name]], target, random_state=0)[0]
        elif len(set(features[name])) == 1:
            score = 0.0
        else:
            score = abs(np.corrcoef(features[name], target)[0, 1])
        names[score] = name
    return [names[score] for score in sorted(names, reverse=True)[:k]]


# %% select_features: sql-rank-at-most-k [wrong] -> wrong-count
# WHERE rank <= k keeps every column tied at the cut, so more than k names come back.
def select_features(features, target, k, by):
    from sklearn.feature_selection import SelectKBest, f_classif, mutual_info_classif

    table = pd.DataFrame({"name": features.columns})
    if by == "correlation":
        scores = features.reset_index(drop=True).corrwith(target.reset_index(drop=True))
        table["score"] = scores.abs().fillna(0).values
    else:
        table["score"] = mutual_info_classif(features, target, random_state=0)
    table["rank"] = table["score"].rank(method="min", ascending=False)
    return table[table["rank"] <= k].sort_values("rank")["name"].tolist()


# %% select_features: own-skip-redundant [wrong] -> later-picks-wrong
# Moves a column to the end when it correlates above 0.95 with one already chosen.
def select_features(features, target, k, by):
    from sklearn.feature_selection import SelectKBest, f_classif, mutual_info_classif

    if by == "correlation":
        scores = features.corrwith(target).abs().fillna(0)
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=0), features.columns)
    links = features.corr().abs()
    chosen, spare = [], []
    for name in scores.sort_values(ascending=False).index:
        twin = any(links.loc[name, other] > 0.95 for other in chosen)
        (spare if twin else chosen).append(name)
    return (chosen + spare)[:k]


# %% noise_bar: quiet-middle-fixed [wrong] -> other-argument
# The median is read at position 100, which is the middle only for about 200 trials.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    y = (target.to_numpy() - target.mean()) / target.std(ddof=0)
    best = []
    for trial in range(n_trials):
        x = rng.normal(size=(n_features, len(y)))
        best.append(max(abs(x @ y / len(y) / x.std(axis=1))))
    best.sort()
    return (best[99] + best[100]) / 2


# %% noise_bar: own-tensor-axis [wrong] -> largest-of-all-trials
# Takes the maximum over trials and the median over features instead of the reverse.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    y = target.to_numpy(float) - target.mean()
    X = rng.standard_normal((n_trials, n_features, len(y)))
    r = np.abs(X @ y) / (X.std(axis=2) * y.std() * len(y))
    return np.median(r.max(axis=0))


# %% suspicious_columns: quiet-merge-on-index [wrong] -> index-dependent
# Merges the target in by label, so repeated labels pair every way and dilute r.
def suspicious_columns(features, target, threshold=0.9):
    numeric = features.select_dtypes("number")
    df = numeric.merge(target.rename("_y"), left_index=True, right_index=True)
    return [c for c in numeric if df[c].nunique() > 1 and abs(df[c].corr(df["_y"])) >= threshold]


# %% noise_bar: own-max-along-wrong-side [wrong] -> largest-of-all-trials
# Fills a trials-by-features sheet and takes each feature's maximum over trials instead of each
# trial's over features.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    y = target.to_numpy() - target.mean()
    rows = []
    for _ in range(n_trials):
        x = rng.random((len(y), n_features))
        x = x - x.mean(axis=0)
        rows.append(y @ x / np.sqrt((x**2).sum(axis=0) * (y**2).sum()))
    return pd.DataFrame(rows).abs().max().median()


# %% select_features: own-pop-the-winner [wrong] -> later-picks-wrong
# The winner is removed from the scores but not from the names, so later positions point at the
# wrong names.
def select_features(features, target, k, by):
    from sklearn.feature_selection import mutual_info_classif

    names = list(features.columns)
    scores = []
    for name in names:
        if by == "mutual_information":
            score = mutual_info_classif(features[[name]], target, random_state=42)[0]
        elif features[name].nunique() == 1:
            score = 0
        else:
            score = abs(np.corrcoef(features[name], target)[0, 1])
        scores.append(score)
    chosen = []
    for turn in range(k):
        place = scores.index(max(scores))
        chosen.append(names[place])
        scores.pop(place)
    return chosen


# %% select_features: own-ranks-as-positions [wrong] -> ranks-as-positions
# The rank of each column is used as a position in the column list, which applies the inverse
# permutation.
def select_features(features, target, k, by):
    from sklearn.feature_selection import mutual_info_classif

    if by == "correlation":
        scores = np.nan_to_num([abs(np.corrcoef(features[c], target)[0, 1]) for c in features])
    else:
        scores = [mutual_info_classif(features[[c]], target, random_state=42)[0] for c in features]
    ranks = pd.Series(scores).rank(ascending=False, method="first").astype(int) - 1
    return [features.columns[i] for i in ranks][:k]
