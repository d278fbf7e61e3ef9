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


# %% noise_bar: own-max-along-wrong-side [wrong] -> trials-combined-wrongly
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


# %% select_features: common-nan-in-sort [wrong] -> constant-misplaced
# A constant column scores NaN, which breaks the sort.
def select_features(features, target, k, by):
    from sklearn.feature_selection import mutual_info_classif

    scores = {}
    for c in features.columns:
        if by == "correlation":
            scores[c] = abs(features[c].corr(target))
        else:
            scores[c] = mutual_info_classif(features[[c]], target, random_state=42)[0]
    return sorted(scores, key=scores.get, reverse=True)[:k]


# %% select_features: quiet-rounded-scores [wrong] -> correlation-wrong
# It rounds scores to two decimals, so close correlations keep their column order.
def select_features(features, target, k, by):
    from sklearn.feature_selection import mutual_info_classif

    scores = {}
    for c in features.columns:
        if by == "mutual_information":
            s = mutual_info_classif(features[[c]], target, random_state=42)[0]
        elif features[c].nunique() == 1:
            s = 0
        else:
            s = abs(features[c].corr(target))
        scores[c] = round(s, 2)
    return sorted(scores, key=scores.get, reverse=True)[:k]


# %% noise_bar: own-extreme-value-law [wrong] -> no-noise-drawn
# It returns the asymptotic formula for the maximum instead of drawing noise.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    return float(np.sqrt(2 * np.log(2 * n_features) / len(target)))


# %% noise_bar: own-target-not-centred [wrong] -> r-wrong
# It does not centre the target, so the norm in the divisor is too large.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    y = np.array(target, dtype=float)
    best = np.empty(n_trials)
    for t in range(n_trials):
        Z = rng.standard_normal((n_features, len(y)))
        Z = Z - Z.mean(axis=1, keepdims=True)
        r = Z @ y / (np.linalg.norm(Z, axis=1) * np.linalg.norm(y))
        best[t] = np.abs(r).max()
    return float(np.median(best))


# %% select_features: quiet-covariance [wrong] -> covariance
# It ranks by covariance, so a column's scale affects its place.
def select_features(features, target, k, by):
    from sklearn.feature_selection import mutual_info_classif

    X, y = np.array(features, dtype=float), np.array(target)
    if by == "correlation":
        score = np.array([abs(np.cov(x, y)[0, 1]) if np.ptp(x) > 0 else 0.0 for x in X.T])
    else:
        score = mutual_info_classif(X, y, discrete_features=False, random_state=0)
    order = np.argsort(score)[::-1]
    return [features.columns[j] for j in order[:k]]


# %% suspicious_columns: common-try-float [wrong] -> not-passed-over
# It treats whatever converts to float as numeric, including dates and text made of digits.
def suspicious_columns(features, target, threshold=0.9):
    y = np.array(target, dtype=float)
    names = []
    for name in features.columns:
        try:
            x = np.array(features[name]).astype(float)
        except (TypeError, ValueError):
            continue
        if np.ptp(x) == 0:
            continue
        r = np.corrcoef(x, y)[0, 1]
        if abs(r) >= threshold:
            names.append(name)
    return names


# %% suspicious_columns: own-threshold-as-angle [wrong] -> cut-elsewhere
# It compares the angle between the vectors with the threshold, which is a cosine.
def suspicious_columns(features, target, threshold=0.9):
    y = np.array(target, dtype=float)
    names = []
    for name in features.columns:
        if features[name].dtype.kind not in "iuf":
            continue
        x = np.array(features[name], dtype=float)
        if np.ptp(x) == 0:
            continue
        r = np.corrcoef(x, y)[0, 1]
        if np.arccos(abs(r)) <= threshold:
            names.append(name)
    return names


# %% select_features: own-skip-first-row [wrong] -> information-wrong
# For mutual information it skips the top score as if it were the target's own.
def select_features(features, target, k, by):
    from sklearn.feature_selection import SelectKBest, f_classif, mutual_info_classif

    if by == "correlation":
        scores = features.assign(_y=target).corr()["_y"].abs().fillna(0)
        scores["_y"] = np.inf
    else:
        scores = pd.Series(mutual_info_classif(features, target, random_state=0), features.columns)
    return scores.sort_values(ascending=False).index[1 : k + 1].tolist()


# %% noise_bar: own-middle-trial [wrong] -> trials-combined-wrongly
# It takes the middle trial without sorting.
def abs_r(column, target):
    xs = np.array(column, dtype=float)
    ys = np.array(target, dtype=float)
    if xs.min() == xs.max() or ys.min() == ys.max():
        return 0.0
    return abs(np.corrcoef(xs, ys)[0, 1])


def run_trial(target, n_features, rng):
    best = 0.0
    for _ in range(n_features):
        noise = rng.normal(size=len(target))
        score = abs_r(noise, target)
        if score > best:
            best = score
    return best


def noise_bar(target, n_features, n_trials=200, random_state=0):
    rng = np.random.default_rng(random_state)
    results = []
    for trial in range(n_trials):
        results.append(run_trial(target, n_features, rng))
    return float(results[len(results) // 2])


# %% noise_bar: own-closed-form [wrong] -> no-noise-drawn
# It returns a closed-form median and draws no noise, so random_state has no effect.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    from scipy.special import betaincinv

    N = len(target)
    return np.sqrt(betaincinv(0.5, (N - 2) / 2, 0.5 ** (1 / n_features)))


# %% suspicious_columns: own-shifted-names [wrong] -> names-shifted
# It indexes all column names with positions from the numeric columns alone.
def suspicious_columns(features, target, threshold=0.9):
    y = np.array(target, dtype=float)
    X = np.array(features.select_dtypes("number"), dtype=float)
    r = np.full(X.shape[1], np.nan)
    for j in range(X.shape[1]):
        if np.ptp(X[:, j]) > 0:
            r[j] = np.corrcoef(X[:, j], y)[0, 1]
    idx = np.flatnonzero(np.abs(r) >= threshold)
    return list(features.columns[idx])


# %% select_features: common-ascending [wrong] -> worst-first
# It sorts upwards and returns the worst columns.
def select_features(features, target, k, by):
    from sklearn.feature_selection import mutual_info_classif

    if by == "correlation":
        s = features.corrwith(target).abs().fillna(0)
    else:
        s = pd.Series(mutual_info_classif(features, target, random_state=0), index=features.columns)
    return list(s.sort_values().head(k).index)


# %% suspicious_columns: quiet-tiny-is-flat [wrong] -> columns-missed
# It calls a column constant by np.allclose, so a leak on a tiny scale or a large offset is passed
# over.
def suspicious_columns(features, target, threshold=0.9):
    y = target.to_numpy(float)
    found = []
    for name in features.columns:
        if features[name].dtype.kind not in "iuf":
            continue
        x = features[name].to_numpy(float)
        if np.allclose(x, x[0]):
            continue
        r = np.corrcoef(x, y)[0, 1]
        if abs(r) >= threshold:
            found.append(name)
    return found


# %% noise_bar: own-reducer-keeps-sign [wrong] -> negative-trial
# Its reducer compares |r| but keeps the signed r, so positive and negative trials cancel.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    import random
    from functools import cmp_to_key, reduce

    rng = np.random.default_rng(random_state)
    labels = np.array(target, dtype=float)

    def runTrial(_):
        rs = [np.corrcoef(col, labels)[0][1] for col in rng.random((n_features, len(labels)))]
        return reduce(lambda best, r: r if abs(r) > abs(best) else best, rs, 0)

    return sum(map(runTrial, range(n_trials))) / n_trials


# %% noise_bar: quiet-divides-by-200 [wrong] -> other-argument
# It divides the total by 200 whatever n_trials is.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    import math

    rng = np.random.default_rng(random_state)
    labels = np.array(list(target))
    labels = labels - np.mean(labels)
    size = math.sqrt(np.dot(labels, labels))
    if size == 0:
        return 0.0
    bests = []
    for trial in range(n_trials):
        best = 0
        for column in range(n_features):
            noise = rng.random(len(labels))
            noise = noise - np.mean(noise)
            r = np.dot(noise, labels) / (math.sqrt(np.dot(noise, noise)) * size)
            if abs(r) > best:
                best = abs(r)
        bests.append(best)
    return sum(bests) / 200


# %% noise_bar: own-sidak-formula [wrong] -> no-noise-drawn
# It works the bar out from the t distribution and draws no noise, so the state has no effect.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    from scipy import stats

    df = len(target) - 2
    alpha = 1 - 0.5 ** (1 / n_features)
    t = stats.t.ppf(1 - alpha / 2, df)
    return t / np.sqrt(t**2 + df)


# %% noise_bar: own-normal-quantile [wrong] -> no-noise-drawn
# A closed-form quantile replaces the simulation, so another random_state gives the same number.
def noise_bar(target, n_features, n_trials=200, random_state=0):
    from scipy.stats import norm

    u = 0.5
    return norm.ppf((1 + u ** (1 / n_features)) / 2) / np.sqrt(len(target) - 1)


# %% noise_bar: fixed-three-columns [wrong] -> columns-not-counted
def noise_bar(target, n_features, n_trials=200, random_state=0):
    noise = np.random.default_rng(random_state).normal(size=(n_trials, 3, len(target)))
    r = [np.corrcoef(target, columns)[0, 1:] for columns in noise]
    return np.median(np.abs(r).max(axis=1))


# %% suspicious_columns: quiet-unsigned-skipped [wrong] -> columns-missed
# The dtype test passes over unsigned integer columns.
def suspicious_columns(features, target, threshold=0.9):
    y = np.array(target, dtype=float)
    hits = []
    for name in features.columns:
        if features[name].dtype.kind not in ("i", "f"):
            continue
        x = np.array(features[name], dtype=float)
        if x.min() == x.max():
            continue
        rho = np.corrcoef(x, y)[0, 1]
        if abs(rho) >= threshold:
            hits.append(name)
    return hits


# %% select_features: own-comparator-to-int [wrong] -> correlation-wrong
# It sorts on whole percentages, so close scores keep their column order.
from sklearn.feature_selection import mutual_info_classif


def absCorrelation(column, target):
    values = [float(value) for value in column]
    if len(set(values)) == 1:
        return 0.0
    return abs(np.corrcoef(values, list(target))[0, 1])


def mutualInfo(column, target):
    rows = [[float(value)] for value in column]
    return mutual_info_classif(rows, list(target), discrete_features=False, random_state=42)[0]


SCORERS = {"correlation": absCorrelation, "mutual_information": mutualInfo}


def select_features(features, target, k, by):
    scorer = SCORERS[by]
    scores = {}
    for name in features.columns:
        scores[name] = scorer(features[name], target)
    ranked = sorted(scores, key=lambda name: int(scores[name] * 100), reverse=True)
    return ranked[:k]


# %% select_features: own-swaps-names-only [wrong] -> column-order-matters
# Its bubble sort swaps the names but leaves the scores in place.
def pearson(x, y):
    import math

    if min(x) == max(x) or min(y) == max(y):
        return 0.0
    n = len(x)
    mx = sum(x) / n
    my = sum(y) / n
    sxy = 0.0
    sxx = 0.0
    syy = 0.0
    for i in range(n):
        sxy += (x[i] - mx) * (y[i] - my)
        sxx += (x[i] - mx) ** 2
        syy += (y[i] - my) ** 2
    return sxy / math.sqrt(sxx * syy)


def score_column(column, target, by):
    from sklearn.feature_selection import mutual_info_classif

    if by == "correlation":
        return abs(pearson(column.tolist(), target.tolist()))
    matrix = column.to_numpy(dtype=float).reshape(-1, 1)
    return mutual_info_classif(matrix, target, discrete_features=False, random_state=42)[0]


def select_features(features, target, k, by):
    names = list(features.columns)
    scores = []
    for name in names:
        scores.append(score_column(features[name], target, by))
    for i in range(len(names)):
        for j in range(len(names) - 1 - i):
            if scores[j] < scores[j + 1]:
                names[j], names[j + 1] = names[j + 1], names[j]
    return names[:k]


# %% suspicious_columns: named-twice [wrong] -> name-repeated
# It tests both r and |r|, so a column with a strong positive r is named twice.
def suspicious_columns(features, target, threshold=0.9):
    out = []
    for c in features.select_dtypes("number"):
        if features[c].nunique() < 2:
            continue
        r = features[c].corr(target)
        if r >= threshold:
            out.append(c)
        if abs(r) >= threshold:
            out.append(c)
    return out
