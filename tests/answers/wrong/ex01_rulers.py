"""Wrong answers to ex01_rulers.py: each block is one answer with one mistake."""

# ruff: noqa: E402, F811
import math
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


# %% separability: own-threshold-sweep [wrong] -> origin-left-out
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


# %% separability: own-zip-pairs [wrong] -> paired-in-turn
# It pairs frauds and honest rows with zip instead of comparing all pairs.
def separability(feature, target):
    frauds = feature[target == 1].dropna()
    honest = feature[target == 0].dropna()
    results = []
    for f, h in zip(frauds, honest):
        if f > h:
            results.append(1)
        elif f == h:
            results.append(0.5)
        else:
            results.append(0)
    auc = sum(results) / len(results)
    return max(auc, 1 - auc)


# %% correlation: own-balanced-formula [wrong] -> classes-equal
# It uses the factor 1/2, which holds only for classes of equal size.
def correlation(feature, target):
    x, y = np.array(feature, dtype=float), np.array(target)
    ok = ~np.isnan(x)
    x, y = x[ok], y[ok]
    if np.ptp(x) == 0:
        return 0.0
    return (x[y == 1].mean() - x[y == 0].mean()) / x.std() / 2


# %% separability: own-gini-from-scorecards [wrong] -> distance-from-coin
# It returns the absolute Gini coefficient, from 0 to 1, instead of the folded AUC.
def separability(feature, target):
    from sklearn.metrics import roc_auc_score

    known = feature.notna()
    return abs(2 * roc_auc_score(target[known], feature[known]) - 1)


# %% separability: own-halved-ties [wrong] -> ties-wrong
# Integer division of the tie count drops the last half win.
def values_of_class(feature, target, wanted):
    values = []
    for value, label in zip(feature, target):
        if label == wanted and not pd.isna(value):
            values.append(value)
    return values


def separability(feature, target):
    frauds = values_of_class(feature, target, 1)
    honest = values_of_class(feature, target, 0)
    wins = 0
    ties = 0
    for f in frauds:
        for h in honest:
            if f > h:
                wins += 1
            elif f == h:
                ties += 1
    auc = (wins + ties // 2) / (len(frauds) * len(honest))
    return max(auc, 1 - auc)


# %% separability: common-direction-auto [wrong] -> side-wrong
# It picks the direction from the class medians, as pROC does, so it can fall below 0.5.
def separability(feature, target):
    from sklearn.metrics import roc_auc_score

    df = pd.DataFrame({"x": feature, "y": target}).dropna()
    if df.x[df.y == 1].median() >= df.x[df.y == 0].median():
        return float(roc_auc_score(df.y, df.x))
    return float(roc_auc_score(df.y, -df.x))


# %% correlation: own-point-biserial [wrong] -> target-spread-wrong
# The point-biserial formula lacks the square root over p * q.
def correlation(feature, target):
    x = np.array(feature, dtype=float)
    y = np.array(target, dtype=float)
    ok = ~np.isnan(x)
    x, y = x[ok], y[ok]
    if x.max() == x.min():
        return 0.0
    p = np.mean(y)
    q = 1 - p
    m1, m0 = np.mean(x[y == 1]), np.mean(x[y == 0])
    return (m1 - m0) / np.std(x) * p * q


# %% separability: common-threshold-sweep [wrong] -> spacing-matters
# The ROC curve is sampled at 100 evenly spaced thresholds instead of every value.
def separability(feature, target):
    x = np.array(feature, dtype=float)
    y = np.array(target)
    ok = ~np.isnan(x)
    x, y = x[ok], y[ok]
    T = np.append(np.inf, np.linspace(x.max(), x.min(), 100))
    tpr = np.array([np.mean(x[y == 1] >= t) for t in T])
    fpr = np.array([np.mean(x[y == 0] >= t) for t in T])
    A = np.sum(np.diff(fpr) * (tpr[1:] + tpr[:-1]) / 2)
    return max(A, 1 - A)


# %% mutual_information: common-histogram-formula [wrong] -> own-estimate
# It uses a ten-bin histogram instead of scikit-learn's neighbour estimate.
def mutual_information(feature, target, random_state=42):
    x = np.array(feature, dtype=float)
    y = np.array(target)
    ok = ~np.isnan(x)
    H = np.histogram2d(x[ok], y[ok], bins=[10, 2])[0]
    P = H / H.sum()
    Q = np.outer(P.sum(axis=1), P.sum(axis=0))
    return np.sum(P[P > 0] * np.log(P[P > 0] / Q[P > 0]))


# %% separability: own-tolerance-in-threshold [wrong] -> spacing-matters
# A fixed tolerance makes different values within 1e-6 count as tied.
def separability(feature, target):
    x, y = np.array(feature, float), np.array(target)
    ok = ~np.isnan(x)
    x, y = x[ok], y[ok]
    pos, neg = x[y == 1], x[y == 0]
    tpr, fpr = [0.0], [0.0]
    for level in np.unique(x)[::-1]:
        tpr.append(np.sum(pos >= level - 1e-6) / len(pos))
        fpr.append(np.sum(neg >= level - 1e-6) / len(neg))
    A = 0.0
    for i in range(1, len(tpr)):
        A += 0.5 * (tpr[i] + tpr[i - 1]) * (fpr[i] - fpr[i - 1])
    return max(A, 1 - A)


# %% separability: quiet-threshold-grid [wrong] -> spacing-matters
# It sweeps 1000 evenly spaced thresholds, which merges values that share a step.
def separability(feature, target):
    x, y = np.array(feature, float), np.array(target)
    ok = ~np.isnan(x)
    x, y = x[ok], y[ok]
    pos, neg = x[y == 1], x[y == 0]
    tpr, fpr = [0.0], [0.0]
    for level in np.linspace(x.max(), x.min(), 1000):
        tpr.append(np.sum(pos >= level) / len(pos))
        fpr.append(np.sum(neg >= level) / len(neg))
    A = 0.0
    for i in range(1, len(tpr)):
        A += 0.5 * (tpr[i] + tpr[i - 1]) * (fpr[i] - fpr[i - 1])
    return max(A, 1 - A)


# %% correlation: common-no-constant-check [wrong] -> division-by-zero
# It divides by zero when the feature is constant.
def pearson(xs, ys):
    import math

    mean_x = sum(xs) / len(xs)
    mean_y = sum(ys) / len(ys)
    top = 0
    sq_x = 0
    sq_y = 0
    for i in range(len(xs)):
        top += (xs[i] - mean_x) * (ys[i] - mean_y)
        sq_x += (xs[i] - mean_x) ** 2
        sq_y += (ys[i] - mean_y) ** 2
    return top / math.sqrt(sq_x * sq_y)


def correlation(feature, target):
    xs = []
    ys = []
    for x, y in zip(feature, target):
        if not math.isnan(x):
            xs.append(x)
            ys.append(y)
    return pearson(xs, ys)


# %% separability: own-fold-by-adding [wrong] -> fold-wrong
# It folds a low AUC by adding 0.5 instead of taking it from 1.
def separability(feature, target):
    import math

    frauds = []
    honest = []
    for value, label in zip(feature, target):
        if math.isnan(value):
            continue
        if label == 1:
            frauds.append(value)
        else:
            honest.append(value)
    wins = 0
    for f in frauds:
        for h in honest:
            if f > h:
                wins += 1
            elif f == h:
                wins += 0.5
    auc = wins / (len(frauds) * len(honest))
    if auc < 0.5:
        auc += 0.5
    return auc


# %% separability: quiet-break-at-tie [wrong] -> ties-wrong
# It stops at a fraud's first tie, so further equal honest values earn nothing.
def separability(feature, target):
    import math

    frauds = []
    honest = []
    for value, label in zip(feature, target):
        if math.isnan(value):
            continue
        if label == 1:
            frauds.append(value)
        else:
            honest.append(value)
    honest.sort()
    wins = 0
    for f in frauds:
        for h in honest:
            if f > h:
                wins += 1
            elif f == h:
                wins += 0.5
                break
    auc = wins / (len(frauds) * len(honest))
    return max(auc, 1 - auc)


# %% mutual_information: quiet-likert-is-discrete [wrong] -> unexplained
# It treats an integer feature with up to seven levels as discrete.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

    dat = pd.DataFrame({"iv": feature, "dv": target}).dropna()
    ordinal = bool(dat["iv"].nunique() <= 7 and (dat["iv"] % 1 == 0).all())
    mi = mutual_info_classif(
        dat[["iv"]], dat["dv"], discrete_features=ordinal, random_state=random_state
    )
    return mi[0]


# %% correlation: quiet-quasi-constant [wrong] -> taken-for-constant
# It treats a feature with one value in over 95% of rows as constant.
def correlation(feature, target):
    df = pd.DataFrame({"x": feature.values, "y": target.values}).dropna()
    if df.x.value_counts(normalize=True).iloc[0] > 0.95:
        return 0.0
    return df.x.corr(df.y)


# %% separability: own-ks-distance [wrong] -> best-threshold
# It rescales the Kolmogorov-Smirnov distance instead of computing the AUC.
def separability(feature, target):
    from scipy import stats

    x, y = np.array([feature, target], dtype=float)
    good = np.isfinite(x)
    D = stats.ks_2samp(x[good & (y == 1)], x[good & (y == 0)]).statistic
    return (1 + D) / 2


# %% mutual_information: quiet-two-decimals [wrong] -> unexplained
# It rounds the feature to two decimals, like money, before the estimate.
def mutual_information(feature, target, random_state=42):
    from sklearn.feature_selection import mutual_info_classif, mutual_info_regression

    sheet = pd.DataFrame({"x": feature.values, "y": target.values}).dropna().round(2)
    return mutual_info_classif(sheet[["x"]], sheet["y"], random_state=random_state)[0]


# %% correlation: own-point-biserial-pooled [wrong] -> size-wrong
# Its point-biserial formula divides by the within-class spread instead of the total spread.
def correlation(feature, target):
    x = np.asarray(feature, dtype=float)
    y = np.asarray(target, dtype=float)
    known = ~np.isnan(x)
    x, y = x[known], y[known]
    if np.ptp(x) == 0:
        return 0.0
    p = y.mean()
    a, b = x[y == 1], x[y == 0]
    sigma = np.sqrt(p * a.var() + (1 - p) * b.var())
    return float((a.mean() - b.mean()) / sigma * np.sqrt(p * (1 - p)))


# %% separability: quiet-value-map [wrong] -> repeats-wrong
# It stores labels in a map keyed by value, so equal values overwrite each other.
def known_rows(feature, target):
    values = feature.tolist()
    labels = target.tolist()
    xs = []
    ys = []
    for i in range(len(values)):
        if pd.isna(values[i]):
            continue
        xs.append(float(values[i]))
        ys.append(labels[i])
    return xs, ys


def count_wins(frauds, honest):
    wins = 0.0
    for f in frauds:
        for h in honest:
            if f > h:
                wins += 1
            elif f == h:
                wins += 0.5
    return wins


def separability(feature, target):
    xs, ys = known_rows(feature, target)
    label_of = {}
    for i in range(len(xs)):
        label_of[xs[i]] = ys[i]
    frauds = []
    honest = []
    for value, label in label_of.items():
        if label == 1:
            frauds.append(value)
        else:
            honest.append(value)
    auc = count_wins(frauds, honest) / (len(frauds) * len(honest))
    if auc < 0.5:
        return 1 - auc
    return auc


# %% separability: curve-without-origin [wrong] -> origin-left-out
# Its one mistake: curve without origin.
def separability(feature, target):
    k = feature.notna().to_numpy()
    x, y = feature.to_numpy(float)[k], target.to_numpy()[k]
    p, n = x[y == 1], x[y == 0]
    t = np.unique(x)[::-1]
    tpr = [(p >= c).mean() for c in t]
    fpr = [(n >= c).mean() for c in t]
    auc = np.trapezoid(tpr, fpr)
    return max(auc, 1 - auc)
