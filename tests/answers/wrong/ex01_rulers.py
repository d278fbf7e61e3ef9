"""Wrong answers to ex01_rulers.py: each block is one answer with one mistake."""

# ruff: noqa: E402, F811
import numpy as np
import pandas as pd


# %% correlation: lecture-figure [zero] -> constant
# Returns the figure from the statement.
def correlation(feature, target):
    return -0.116


# %% correlation: absolute [wrong] -> sign-lost
# Drops the sign.
def correlation(feature, target):
    known = feature.notna()
    feature, target = feature[known], target[known]
    if feature.nunique() == 1:
        return 0.0
    return abs(feature.corr(target))


# %% correlation: spearman [wrong] -> rank-correlation
# Measures rank correlation instead of Pearson's r.
def correlation(feature, target):
    known = feature.notna()
    feature, target = feature[known], target[known]
    if feature.nunique() == 1:
        return 0.0
    return feature.corr(target, method="spearman")


# %% correlation: constant-unhandled [wrong] -> constant-feature
# A constant feature is not turned into 0.0.
def correlation(feature, target):
    return feature.corr(target)


# %% correlation: missing-as-zero [fragile] -> missing-rows-kept
# Fills missing values with 0 instead of leaving their rows out.
def correlation(feature, target):
    feature = feature.fillna(0)
    if feature.nunique() == 1:
        return 0.0
    return feature.corr(target)


# %% correlation: constant-before-dropping [fragile] -> constant-wrong
# Counts NaN as a value, so a constant feature with gaps gives NaN.
def correlation(feature, target):
    if len(feature.unique()) == 1:
        return 0.0
    return feature.corr(target)


# %% correlation: mixed-ddof [wrong] -> mixed-ddof
# Divides a sample covariance by population standard deviations.
def correlation(feature, target):
    known = feature.notna()
    feature, target = feature[known], target[known]
    if feature.nunique() == 1:
        return 0.0
    return feature.cov(target) / (feature.std(ddof=0) * target.std(ddof=0))


# %% separability: not-folded [wrong] -> auc-not-folded
# Returns the plain AUC, which can be below 0.5.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    known = feature.notna()
    auc = roc_auc_score(target[known], feature[known])
    return auc


# %% separability: always-flipped [wrong] -> auc-not-folded
# Returns 1 minus the AUC whichever way the feature points.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    known = feature.notna()
    auc = roc_auc_score(target[known], feature[known])
    return 1 - auc


# %% separability: ties-lose [wrong] -> ties-not-half
# A tie counts as a loss instead of half a win.
def separability(feature, target):
    known = feature.notna()
    frauds = feature[known & (target == 1)].to_numpy()
    honest = feature[known & (target == 0)].to_numpy()
    auc = (frauds[:, None] > honest).mean()
    return max(auc, 1 - auc)


# %% separability: missing-kept [fragile] -> missing-values
# Passes missing values to a function that refuses them.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    auc = roc_auc_score(target, feature)
    return max(auc, 1 - auc)


# %% separability: labels-by-index [fragile] -> index-dependent
# Picks the labels by index label, which multiplies repeated rows.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    known = feature.dropna()
    auc = roc_auc_score(target.loc[known.index], known)
    return max(auc, 1 - auc)


# %% separability: forgotten-return [zero] -> no-return
# Prints the result instead of returning it.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    known = feature.notna()
    auc = roc_auc_score(target[known], feature[known])
    print(max(auc, 1 - auc))


# %% mutual_information: fixed-seed [wrong] -> random-state-ignored
# Always uses seed 42, whatever random_state is.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    known = feature.notna()
    column = feature[known].to_frame("feature")
    scores = mutual_info_classif(column, target[known], random_state=42)
    return scores[0]


# %% mutual_information: regression-estimator [wrong] -> regression-estimate
# Treats the target as continuous.
from sklearn.feature_selection import mutual_info_regression


def mutual_information(feature, target, random_state=42):
    known = feature.notna()
    column = feature[known].to_frame("feature")
    scores = mutual_info_regression(column, target[known], random_state=random_state)
    return scores[0]


# %% mutual_information: in-bits [wrong] -> in-bits
# Converts the estimate from nats to bits.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    known = feature.notna()
    column = feature[known].to_frame("feature")
    scores = mutual_info_classif(column, target[known], random_state=random_state)
    return scores[0] / np.log(2)


# %% mutual_information: integers-as-discrete [wrong] -> treated-as-discrete
# Treats a feature of integers as discrete.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    known = feature.notna()
    column = feature[known].to_frame("feature")
    discrete = pd.api.types.is_integer_dtype(feature)
    scores = mutual_info_classif(
        column, target[known], discrete_features=discrete, random_state=random_state
    )
    return scores[0]


# %% mutual_information: missing-as-median [fragile] -> missing-rows-kept
# Fills missing values with the median instead of leaving their rows out.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    column = feature.fillna(feature.median()).to_frame("feature")
    scores = mutual_info_classif(column, target, random_state=random_state)
    return scores[0]


# %% mutual_information: one-dimensional [zero] -> needs-two-dimensions
# Passes a Series where the estimator needs a table.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    known = feature.notna()
    column = feature[known]
    scores = mutual_info_classif(column, target[known], random_state=random_state)
    return scores[0]


# %% correlation: rank-method [wrong] -> rank-correlation
# Spearman's rank correlation is not Pearson's r.
def correlation(feature, target):
    return feature.corr(target, method="spearman") if feature.nunique() > 1 else 0.0


# %% correlation: mixed-degrees-of-freedom [wrong] -> mixed-ddof
# Divides a mean over n by deviations over n - 1.
def correlation(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    if x.nunique() < 2:
        return 0.0
    return ((x - x.mean()) * (y - y.mean())).mean() / (x.std() * y.std())


# %% correlation: fills-with-mean [fragile] -> missing-rows-kept
# Missing values are filled instead of left out.
def correlation(feature, target):
    return feature.fillna(feature.mean()).corr(target) if feature.nunique() > 1 else 0.0


# %% correlation: tiny-spread-called-constant [wrong] -> units-matter
# Any feature on a small scale counts as constant.
def correlation(feature, target):
    return 0.0 if feature.std() < 0.01 else feature.corr(target)


# %% separability: first-ranks [wrong] -> ties-not-half
# Ties are broken by row order instead of counting half.
def separability(feature, target):
    keep = feature.notna().to_numpy()
    ranks, y = feature[keep].rank(method="first").to_numpy(), target.to_numpy()[keep]
    n = y.sum()
    auc = (ranks[y == 1].sum() - n * (n + 1) / 2) / (n * (len(y) - n))
    return max(auc, 1 - auc)


# %% separability: flips-by-correlation-sign [wrong] -> side-from-r
# The sign of r does not always tell the AUC's side.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    keep = feature.notna().to_numpy()
    auc = roc_auc_score(target[keep], feature[keep])
    return 1 - auc if feature.corr(target) < 0 else auc


# %% separability: selects-target-by-label [fragile] -> index-dependent
# Label lookup multiplies rows on a repeated index.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    known = feature.dropna()
    auc = roc_auc_score(target.loc[known.index], known)
    return max(auc, 1 - auc)


# %% separability: lecture-figure [zero] -> constant
# Returns the lecture's figure.
def separability(feature, target):
    return 0.990


# %% mutual_information: zero-seed-replaced [wrong] -> random-state-ignored
# `or 42` replaces a random_state of 0.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    keep = feature.notna().to_numpy()
    x = feature[keep].to_frame("x")
    return mutual_info_classif(x, target[keep], random_state=random_state or 42)[0]


# %% mutual_information: integers-as-discrete-2 [wrong] -> treated-as-discrete
# Integer columns are declared discrete.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    keep = feature.notna().to_numpy()
    x, discrete = feature[keep].to_frame("x"), feature.dtype.kind == "i"
    return mutual_info_classif(
        x, target[keep], discrete_features=discrete, random_state=random_state
    )[0]


# %% mutual_information: sorted-by-index [fragile] -> index-dependent
# Sorting by index changes the given row order.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    t = pd.DataFrame({"x": feature, "y": target}).dropna().sort_index()
    return mutual_info_classif(t[["x"]], t["y"], random_state=random_state)[0]


# %% correlation: drops-sign [wrong] -> sign-lost
# Returns the absolute value.
def correlation(feature, target):
    return abs(feature.corr(target)) if feature.nunique() > 1 else 0.0


# %% correlation: constant-gives-nan [wrong] -> constant-feature
# No guard for a constant feature.
def correlation(feature, target):
    return feature.corr(target)


# %% correlation: mixed-ddof-3 [wrong] -> mixed-ddof
# Population covariance over sample standard deviations.
def correlation(feature, target):
    x, y = feature[feature.notna()], target[feature.notna()]
    if x.nunique() == 1:
        return 0.0
    return ((x - x.mean()) * (y - y.mean())).mean() / (x.std() * y.std())


# %% correlation: fills-with-mean-3 [fragile] -> missing-rows-kept
# Missing values are imputed instead of left out.
def correlation(feature, target):
    if feature.nunique() == 1:
        return 0.0
    return np.corrcoef(feature.fillna(feature.mean()), target)[0, 1]


# %% correlation: lecture-figure-3 [zero] -> constant
# Returns the figure from the lecture.
def correlation(feature, target):
    return -0.116


# %% separability: not-folded-3 [wrong] -> auc-not-folded
# Plain AUC, never folded.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    ok = feature.notna()
    return roc_auc_score(target[ok], feature[ok])


# %% separability: ties-by-position [wrong] -> ties-not-half
# Double argsort breaks ties instead of counting them half.
def separability(feature, target):
    ok = feature.notna()
    x, y = feature[ok].to_numpy(), target[ok].to_numpy()
    ranks = x.argsort().argsort() + 1
    n1, n0 = y.sum(), (1 - y).sum()
    auc = (ranks[y == 1].sum() - n1 * (n1 + 1) / 2) / (n1 * n0)
    return max(auc, 1 - auc)


# %% separability: loc-after-dropna [fragile] -> index-dependent
# Looking the target up by label breaks on a repeated index.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    x = feature.dropna()
    auc = roc_auc_score(target.loc[x.index], x)
    return max(auc, 1 - auc)


# %% separability: three-digits [wrong] -> rounded
# Rounds as the lecture prints.
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    ok = feature.notna()
    auc = roc_auc_score(target[ok], feature[ok])
    return round(max(auc, 1 - auc), 3)


# %% mutual_information: seed-hard-coded [wrong] -> random-state-ignored
# Ignores the random_state argument.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    ok = feature.notna()
    return mutual_info_classif(feature[ok].to_frame(), target[ok], random_state=42)[0]


# %% mutual_information: regression-estimator-3 [wrong] -> regression-estimate
# Uses the estimator for a continuous target.
from sklearn.feature_selection import mutual_info_regression


def mutual_information(feature, target, random_state=42):
    ok = feature.notna()
    return mutual_info_regression(feature[ok].to_frame(), target[ok], random_state=random_state)[0]


# %% mutual_information: integers-as-discrete-3 [wrong] -> treated-as-discrete
# Treats an integer column as discrete.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    ok = feature.notna()
    return mutual_info_classif(
        feature[ok].to_frame(),
        target[ok],
        random_state=random_state,
        discrete_features=feature.dtype.kind == "i",
    )[0]


# %% mutual_information: flat-input [zero] -> needs-two-dimensions
# Passes a one-dimensional array, so it always raises.
from sklearn.feature_selection import mutual_info_classif


def mutual_information(feature, target, random_state=42):
    ok = feature.notna()
    return mutual_info_classif(feature[ok].values, target[ok], random_state=random_state)[0]


# %% correlation: with-itself [wrong] -> with-itself
def correlation(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    return np.corrcoef(x, y)[0, 0]


# %% correlation: p-value [wrong] -> p-value
def correlation(feature, target):
    from scipy.stats import pearsonr

    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    return pearsonr(x, y)[1] if x.nunique() > 1 else 0.0


# %% correlation: wrong-denominator [wrong] -> wrong-denominator
def correlation(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    return x.cov(y) / (x.var() * y.var()) if x.nunique() > 1 else 0.0


# %% correlation: not-centred [wrong] -> not-centred
def correlation(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    return (x * y).sum() / np.sqrt((x**2).sum() * (y**2).sum())


# %% correlation: zero-when-missing [wrong] -> zero-when-missing
def correlation(feature, target):
    r = np.corrcoef(feature, target)[0, 1]
    return 0.0 if np.isnan(r) else r


# %% correlation: labels-out-of-step [wrong] -> labels-out-of-step
def correlation(feature, target):
    x = feature.dropna()
    return np.corrcoef(x, target.iloc[: len(x)])[0, 1] if x.nunique() > 1 else 0.0


# %% separability: split-in-two [wrong] -> split-in-two
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    auc = roc_auc_score(y, x > x.median())
    return max(auc, 1 - auc)


# %% separability: feature-folded [wrong] -> feature-folded
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    auc = roc_auc_score(y, x.abs())
    return max(auc, 1 - auc)


# %% separability: constant-wrong [wrong] -> constant-wrong
from sklearn.metrics import roc_auc_score


def separability(feature, target):
    keep = feature.notna().to_numpy()
    x, y = feature[keep], target[keep]
    auc = roc_auc_score(y, x)
    return max(auc, 1 - auc) if x.nunique() > 1 else 0.0


# %% separability: swapped-arguments [wrong] -> labels-not-classes
# Passes the feature as y_true and the labels as the score.
def separability(feature, target):
    from sklearn.metrics import mutual_info_score, roc_auc_score

    m = feature.notna()
    auc = roc_auc_score(feature[m], target[m])
    return max(auc, 1 - auc)


# %% mutual_information: loop-truthy-filter [wrong] -> zeros-dropped
# The filter `if x and x == x` drops the rows whose feature is 0 along with the missing.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif

    rows, labels = [], []
    for x, y in zip(feature, target):
        if x and x == x:
            rows.append([x])
            labels.append(y)
    return mutual_info_classif(rows, labels, random_state=random_state)[0]


# %% mutual_information: numpy-scores-whole-matrix [wrong] -> unexplained
# The stacked matrix still holds the label column, whose score is averaged in.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif

    data = np.column_stack([feature, target]).astype(float)
    data = data[~np.isnan(data).any(axis=1)]
    scores = mutual_info_classif(data, data[:, 1].astype(int), random_state=random_state)
    return scores.mean()


# %% mutual_information: chain-drop-duplicates [wrong] -> repeated-rows-dropped
# A habitual drop_duplicates after dropna removes rows that repeat a value and label.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif

    return (
        pd.DataFrame({"x": feature.values, "y": target.values})
        .dropna()
        .drop_duplicates()
        .pipe(lambda d: mutual_info_classif(d[["x"]], d["y"], random_state=random_state))
        .item()
    )


# %% correlation: own-sheet-target-stats-all-rows [wrong] -> missing-rows-kept
# Takes the target's mean and spread from all rows, including those with no feature.
def correlation(feature, target):
    if feature.nunique() == 1:
        return 0.0
    sheet = pd.DataFrame({"x": feature.values, "y": target.values})
    sheet["dx"] = sheet["x"] - sheet["x"].mean()
    sheet["dy"] = sheet["y"] - sheet["y"].mean()
    top = (sheet["dx"] * sheet["dy"]).sum()
    return top / ((sheet["dx"] ** 2).sum() * (sheet["dy"] ** 2).sum()) ** 0.5


# %% separability: quiet-drop-by-label [wrong] -> index-dependent
# Drops missing rows by index label, which also drops known rows that share the label.
def separability(feature, target):
    from sklearn.metrics import roc_auc_score

    gaps = feature.index[feature.isna()]
    auc = roc_auc_score(target.drop(gaps), feature.drop(gaps))
    return max(auc, 1 - auc)


# %% correlation: quiet-allclose-constant [wrong] -> units-matter
# Tests for a constant with np.allclose, so large values with a small relative spread give 0.0.
def correlation(feature, target):
    from scipy import stats

    ok = feature.notna()
    x, y = feature[ok].to_numpy(dtype=float), target[ok].to_numpy(dtype=float)
    if np.allclose(x, x[0]):
        return 0.0
    return float(stats.pearsonr(x, y)[0])


# %% separability: quiet-float32 [wrong] -> units-matter
# Casts to float32 to save memory, which ties large values that are close together.
def separability(feature, target):
    from sklearn.metrics import roc_auc_score, roc_curve

    ok = feature.notna()
    auc = roc_auc_score(target[ok].astype("int8"), feature[ok].astype("float32"))
    return float(max(auc, 1 - auc))


# %% correlation: quiet-epsilon-variance [wrong] -> units-matter
# Any variance below 1e-9 counts as constant, so a varying feature on a tiny scale gets 0.0.
def correlation(feature, target):
    import statistics

    EPS = 1e-9
    xs, ys = [], []
    for x, y in zip(feature, target):
        if not pd.isna(x):
            xs.append(float(x))
            ys.append(float(y))
    if np.var(xs) < EPS:
        return 0.0
    return statistics.correlation(xs, ys)


# %% separability: quiet-isclose-ties [wrong] -> units-matter
# Ties are found with np.isclose, so distinct values that are relatively close, such as nearby
# timestamps, count as tied.
def separability(feature, target):
    x = feature.to_numpy(dtype=float)
    y = target.to_numpy()
    honest = x[(y == 0) & ~np.isnan(x)]
    scores = []
    for f in x[(y == 1) & ~np.isnan(x)]:
        equal = np.isclose(f, honest)
        scores.append(np.where(equal, 0.5, f > honest).mean())
    auc = sum(scores) / len(scores)
    return max(auc, 1 - auc)


# %% mutual_information: quiet-single-precision [wrong] -> unexplained
# Casts to float32, which merges close values of a large feature such as epoch seconds.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif

    x = feature.to_numpy(dtype=np.float32)
    ok = ~np.isnan(x)
    return mutual_info_classif(x[ok, None], target.values[ok], random_state=random_state)[0]


# %% mutual_information: quiet-dummy-as-discrete [wrong] -> unexplained
# Treats a feature with just two values as discrete instead of continuous.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

    known = feature.notna()
    x = feature[known].to_numpy().reshape(-1, 1)
    dummy = feature.nunique() == 2
    return mutual_info_classif(
        x, target[known], discrete_features=dummy, random_state=random_state
    )[0]


# %% separability: own-threshold-sweep [wrong] -> ties-not-half
# The hand-drawn ROC curve lacks the point (0, 0), so area is lost when both classes share the top
# value.
def separability(feature, target):
    frauds, honest = feature[target == 1].dropna(), feature[target == 0].dropna()
    point = lambda cut: ((honest.values >= cut).mean(), (frauds.values >= cut).mean())
    curve = [point(cut) for cut in sorted(set(feature.dropna()), reverse=True)]
    area = sum((x2 - x1) * (y1 + y2) / 2 for (x1, y1), (x2, y2) in zip(curve, curve[1:]))
    return max(area, 1 - area)


# %% mutual_information: own-groups-stacked [wrong] -> rows-moved
# The honest rows and the frauds are stacked one after the other, which reorders rows and changes
# how ties are broken.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif

    controls = feature[target == 0].dropna().tolist()
    cases = feature[target == 1].dropna().tolist()
    values = controls + cases
    labels = [0] * len(controls) + [1] * len(cases)
    rows = []
    for value in values:
        rows.append([value])
    result = mutual_info_classif(rows, labels, n_neighbors=3, random_state=random_state)
    return result[0]


# %% correlation: own-trendline-slope [wrong] -> wrong-denominator
# The slope of the trend line is rescaled by std(y) / std(x) instead of std(x) / std(y).
def correlation(feature, target):
    ok = feature.notna()
    x, y = feature[ok].values, target[ok].values
    if len(set(x)) < 2:
        return 0.0
    slope, intercept = np.polyfit(x - x.mean(), y, 1)
    return slope * y.std() / x.std()
