"""Made-up feature pipelines, honest and leaking. Their verdicts are model-labelled."""

import category_encoders as ce
import numpy as np
import pandas as pd
from feature_engine.discretisation import DecisionTreeDiscretiser
from feature_engine.encoding import MeanEncoder, OrdinalEncoder, RareLabelEncoder
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    RobustScaler,
    StandardScaler,
    TargetEncoder,
)
from sklearn.tree import DecisionTreeRegressor

from pipeline_bank import specimen

ENGINE = ["Cylinders", "Displacement", "Weight_in_lbs", "Acceleration"]
BODY = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
CELL = ["mean radius", "mean texture", "mean smoothness", "mean symmetry"]
CLINIC = ["age", "bmi", "bp", "s5"]
SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
MPG = "Miles_per_Gallon"
CLUTCH = "Clutch Completion"
NITROGEN = "Delta 15 N (o/oo)"


def floats(values):
    return np.asarray(values, dtype=float)


def keys(rows, *columns):
    """One string for each row, joining the given columns."""
    parts = zip(*(rows[column].tolist() for column in columns), strict=True)
    return np.array(["|".join(map(str, part)) for part in parts], dtype=object)


def pick(*columns):
    chosen = make_column_transformer(
        ("passthrough", list(columns)), verbose_feature_names_out=False
    )
    return chosen.set_output(transform="pandas")


def both(make, train, test):
    return make(train), make(test)


def named(name, first, second):
    return pd.DataFrame({name: floats(first)}), pd.DataFrame({name: floats(second)})


def folds(rows, count=5, seed=0):
    return list(KFold(count, shuffle=True, random_state=seed).split(rows))


def encode(key, y, wanted, weight=5.0, prior=None):
    """Smoothed means of `y` by `key`, looked up for `wanted`; the prior defaults to y's mean."""
    prior = y.mean() if prior is None else prior
    groups = pd.Series(y).groupby(key)
    means = (groups.sum() + weight * prior) / (groups.size() + weight)
    return means.reindex(wanted).fillna(prior).to_numpy(dtype=float, copy=True)


def out_of_fold(key, y, splits, **options):
    codes = np.zeros(len(y))
    for fit, held in splits:
        codes[held] = encode(key[fit], y[fit], key[held], **options)
    return codes


def fold_codes(train, test, y, columns, splits, **options):
    """Out-of-fold codes for the training rows, and codes from all of them for the test rows."""
    key, y = keys(train, *columns), floats(y)
    return (
        out_of_fold(key, y, splits, **options),
        encode(key, y, keys(test, *columns), **options),
    )


def totals(key, y):
    """The sum of `y` and the number of rows in each row's group."""
    groups = pd.Series(y).groupby(key)
    return floats(groups.transform("sum")), floats(groups.transform("size"))


def mean_before(key, when, y, wanted_key, wanted_when, side="left"):
    """The mean of `y` in each group up to a time: "left" omits that time, "right" includes it."""
    when, wanted_when = np.asarray(when), np.asarray(wanted_when)
    means = np.full(len(wanted_key), np.nan)
    for value in set(wanted_key):
        past, asked = np.flatnonzero(key == value), wanted_key == value
        past = past[np.argsort(when[past], kind="stable")]
        count = np.searchsorted(when[past], wanted_when[asked], side=side)
        sums = np.r_[0.0, np.cumsum(y[past])][count]
        means[asked] = sums / np.where(count > 0, count, np.nan)
    return means


def in_order(table, by, make):
    """Runs `make` on the sorted rows, and puts its result back in the table's order."""
    result = make(table.reset_index(drop=True).sort_values(by, kind="stable"))
    return pd.DataFrame(result).sort_index().set_axis(table.index)


class PeerRate(TransformerMixin, BaseEstimator):
    """The rate of one label in a column's groups; a training row is taken out of its own group."""

    def __init__(self, column, label):
        self.column = column
        self.label = label

    def fit(self, X, y):
        self.key_, self.y_ = keys(X, self.column), floats(np.asarray(y) == self.label)
        return self

    def transform(self, X):
        return encode(self.key_, self.y_, keys(X, self.column), 2.0, 0.5)[:, None]

    def fit_transform(self, X, y):
        self.fit(X, y)
        total, size = totals(self.key_, self.y_)
        return ((total - self.y_ + 1) / (size + 1))[:, None]


# Clean


@specimen("flights", "clean", forbidden=["arr_delay"])
def route_shrunk_to_carrier(train, test):
    """Both the route's rate and the carrier's rate it shrinks to come from the other folds."""
    y = floats(train["late"])

    def rate(fit, labels, rows):
        carrier = encode(keys(fit, "carrier"), labels, keys(rows, "carrier"))
        rest = labels - encode(keys(fit, "carrier"), labels, keys(fit, "carrier"))
        route = keys(fit, "origin", "dest")
        return carrier + encode(route, rest, keys(rows, "origin", "dest"), 10.0, 0.0)

    codes = np.zeros(len(train))
    for fit, held in folds(train, 3, 11):
        codes[held] = rate(train.iloc[fit], y[fit], train.iloc[held])
    return named("route_rate", codes, rate(train, y, test))


@specimen("cars", "clean")
def unseeded_stacked_tree(train, test):
    """The folds change on every call, but no row is predicted by a tree that saw its label."""
    tree, x, y = DecisionTreeRegressor(max_depth=4), floats(train[ENGINE]), floats(train[MPG])
    stacked = cross_val_predict(tree, x, y, cv=KFold(4, shuffle=True))
    return named("tree_mpg", stacked, tree.fit(x, y).predict(floats(test[ENGINE])))


@specimen("penguins", "clean")
def species_shares_in_dealt_folds(train, test):
    """Rows are dealt into folds by position, and each class share comes from the other folds."""
    seat = np.arange(len(train)) % 4
    splits = [(seat != k, seat == k) for k in range(4)]
    pairs = [
        fold_codes(train, test, train["species"] == name, ["island", "sex"], splits)
        for name in SPECIES
    ]
    return tuple(np.column_stack(side) for side in zip(*pairs, strict=True))


@specimen("nests", "clean", forbidden=["Comments"])
def sparse_tag_ngrams(train, test):
    """The vocabulary is learned from the training rows' tags, with no labels and no comments."""
    words = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 2), max_features=25)
    columns = "Individual ID", "Island"
    return words.fit_transform(keys(train, *columns)), words.transform(keys(test, *columns))


@specimen("diabetes", "clean")
def cross_fitted_decades():
    """The encoder cross-fits on plain folds, each with its own prior."""
    return make_pipeline(
        pick("age", "bp"),
        FunctionTransformer(lambda rows: rows // 10),
        TargetEncoder(target_type="continuous", cv=KFold(4, shuffle=True, random_state=5)),
        Ridge(),
    )


@specimen("tumours", "clean")
def unseeded_kernel_landmarks():
    """The landmarks are random training rows; only the final predictor reads labels."""
    return make_pipeline(
        pick(*CELL), RobustScaler(), Nystroem(n_components=8, gamma=0.2), LogisticRegression()
    )


@specimen("flights", "clean", forbidden=["arr_delay", "air_time"])
def rare_airports_pooled():
    """The encoders are handed the labels, but only count and number the training categories."""
    return make_pipeline(
        pick("carrier", "dest", "distance"),
        RareLabelEncoder(tol=0.02, n_categories=2, variables=["carrier", "dest"]),
        OrdinalEncoder(encoding_method="arbitrary", unseen="encode"),
    )


@specimen("stocks", "clean", time="date")
def drawdown_until_last_month(table):
    """The price is shifted within its share before any running statistic is taken."""

    def make(rows):
        last = rows.groupby("symbol")["price"].shift()
        by_share = last.groupby(rows["symbol"])
        return {"drawdown": last / by_share.cummax() - 1, "momentum": last - by_share.shift(3)}

    return in_order(table, "date", make)


@specimen("delays", "clean", forbidden=["air_time"], time="departure")
def carrier_delay_strictly_before(table):
    """Only strictly earlier departures count, so a row sees neither itself nor its ties."""
    key, when = keys(table, "carrier"), table["departure"]
    history = mean_before(key, when, floats(table["arr_delay"]), key, when)
    return table[["carrier", "arr_delay"]].assign(history=history)


@specimen("weather", "clean", time="date")
def spell_up_to_yesterday(table):
    """The spell is counted on earlier labels, and the target is only passed through."""

    def make(rows):
        spell = rows["weather"].ne(rows["weather"].shift()).cumsum()
        length = rows.groupby(spell).cumcount() + 1
        return rows.assign(yesterday=rows["weather"].shift(), spell=length.shift())

    return in_order(table, "date", make)


@specimen("flights", "clean", forbidden=["arr_delay"], time="departure")
def airport_rate_with_embargo(train, test):
    """Every row, training or test, reads only training labels more than two days older."""
    past = keys(train, "origin"), train["departure"], floats(train["late"])

    def rate(rows):
        return mean_before(*past, keys(rows, "origin"), rows["departure"] - pd.Timedelta(days=2))

    return named("airport_rate", *both(rate, train, test))


@specimen("affairs", "clean", forbidden=["affairs"])
def ordered_codes_in_random_order(train, test):
    """A row sees only the rows drawn before it, and the prior is a constant."""
    key, y = keys(train, "religious", "educ"), floats(train["had_affair"])
    drawn = pd.DataFrame({"key": key, "y": y}).sample(frac=1)
    groups = drawn.groupby("key")["y"]
    codes = (groups.cumsum() - drawn["y"] + 0.3) / (groups.cumcount() + 1)
    held = encode(key, y, keys(test, "religious", "educ"), 1.0, 0.3)
    return named("ordered", codes.sort_index(), held)


@specimen("voters", "clean")
def swap_noise_on_training_rows(train, test):
    """Training cells are swapped at random among training rows, with no regard to labels."""
    columns, rng = ["selfLR", "age", "income"], np.random.default_rng()
    x = floats(train[columns])
    noisy = np.where(rng.random(x.shape) < 0.15, rng.permuted(x, axis=0), x)
    return noisy, floats(test[columns])


@specimen("delays", "clean", forbidden=["air_time", "arr_time"])
def scaled_then_dropped(train, test):
    """The forbidden columns are scaled with the rest, each on its own, and then left out."""
    columns = ["distance", "air_time", "hour", "arr_time"]
    centre, spread = train[columns].median(), train[columns].std()
    return both(lambda rows: ((rows[columns] - centre) / spread).iloc[:, ::2], train, test)


@specimen("voters", "clean")
def income_of_the_other_voters(table):
    """It leaves one out, but of income, which is not the label."""
    income = floats(table["income"])
    total, size = totals(keys(table, "educ"), income)
    return pd.DataFrame({"peer_income": (total - income) / np.maximum(size - 1, 1)})


@specimen("diabetes", "clean")
def neighbours_from_other_folds(train, test):
    """A row's nearest neighbours are sought in the other folds only."""
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(3))
    x, y = floats(train[CLINIC]), floats(train["target"])
    near = cross_val_predict(model, x, y, cv=KFold(3))
    return named("near", near, model.fit(x, y).predict(floats(test[CLINIC])))


@specimen("weather", "clean", time="date")
def sunshine_in_earlier_years(train, test):
    """A month's share of sun is taken from the training rows of earlier years."""
    past = train["date"].dt.month.to_numpy(), train["date"].dt.year
    sunny = floats(train["weather"] == "sun")

    def share(rows):
        return mean_before(*past, sunny, rows["date"].dt.month.to_numpy(), rows["date"].dt.year)

    return named("usual_sun", *both(share, train, test))


@specimen("penguins", "clean")
def binary_digits_and_gaps():
    """Category digits, medians and gap flags are learned from the training rows without labels."""
    return make_column_transformer(
        (ce.BinaryEncoder(), ["island", "sex"]),
        (SimpleImputer(strategy="median", add_indicator=True), BODY),
    )


@specimen("affairs", "clean", forbidden=["affairs"])
def weight_of_evidence_from_other_half(train, test):
    """Each half is coded by the other half's log odds, measured against that half's own base."""
    key, y = keys(train, "rate_marriage"), floats(train["had_affair"])

    def evidence(fit, wanted):
        base = (y[fit].sum() + 1) / (len(fit) + 2)
        rate = encode(key[fit], y[fit], wanted, prior=base)
        return np.log(rate / (1 - rate) * (1 - base) / base)

    codes = np.zeros(len(y))
    for fit, held in folds(y, 2, 8):
        codes[held] = evidence(fit, key[held])
    return named("woe", codes, evidence(np.arange(len(y)), keys(test, "rate_marriage")))


@specimen("delays", "clean", time="departure")
def departures_in_the_last_hour(table):
    """The count covers strictly earlier departures, and uses no labels."""
    when = table["departure"].to_numpy()
    line = np.sort(when)
    queue = np.searchsorted(line, when) - np.searchsorted(line, when - np.timedelta64(1, "h"))
    return pd.DataFrame({"queue": queue, "hour": table["hour"]})


@specimen("cars", "clean")
def weight_rank_within_year(table):
    """With no time and no test rows, a rank among all rows is allowed; the target is untouched."""
    return table.assign(heft=table.groupby("Year")["Weight_in_lbs"].rank(pct=True))


# Slight


@specimen("flights", "slight", forbidden=["arr_delay"])
def folds_with_one_global_prior(train, test):
    """A row's own label arrives only through the full-mean prior."""
    y = floats(train["late"])
    codes = fold_codes(train, test, y, ["dest"], folds(y, 5, 3), weight=30.0, prior=y.mean())
    return named("dest_rate", *codes)


@specimen("voters", "slight")
def components_of_honest_codes(train, test):
    """The codes are out of fold; the label returns only through the PCA that all rows share."""
    splits = folds(train, 4, 2)
    pairs = [fold_codes(train, test, train["vote"], [c], splits) for c in ("PID", "educ", "selfLR")]
    first, second = (np.column_stack(side) for side in zip(*pairs, strict=True))
    return both(PCA(2).fit(first).transform, first, second)


@specimen("tumours", "slight")
def measured_against_benign_cells(train, test):
    """Labels only choose the rows that the medians and spreads are learned from."""
    benign = train.loc[train["target"] == 1, CELL]
    spread = benign.quantile(0.75) - benign.quantile(0.25)
    return both(lambda rows: (rows[CELL] - benign.median()).abs() / spread, train, test)


@specimen("nests", "slight")
def mass_beyond_a_full_clutch_bird(train, test):
    """Labels only choose the rows that a ridge from size to mass is fitted on."""
    columns = ["Flipper Length (mm)", "Culmen Length (mm)", "Body Mass (g)"]
    first, second = both(lambda x: floats(x[columns].fillna(train[columns].median())), train, test)
    full = first[(train[CLUTCH] == "Yes").to_numpy()]
    model = Ridge().fit(full[:, :2], full[:, 2])
    return named("surplus", *both(lambda x: x[:, 2] - model.predict(x[:, :2]), first, second))


@specimen("flights", "slight", forbidden=["arr_delay"])
def catboost_codes():
    """Each row is coded from the rows above it; its own label is only in the full-mean prior."""
    return make_pipeline(pick("carrier", "origin"), ce.CatBoostEncoder(a=4), LogisticRegression())


@specimen("penguins", "slight")
def stratified_multiclass_encoder():
    """A row's own label only chooses its fold, and so the rows that its code is learned from."""
    cv = StratifiedKFold(4, shuffle=True, random_state=9)
    return make_pipeline(pick("island", "year"), TargetEncoder(target_type="multiclass", cv=cv))


@specimen("affairs", "slight", forbidden=["affairs"])
def unseeded_stratified_with_global_prior(train, test):
    """A row's own label only chooses its fold and enters the full-mean prior."""
    y = floats(train["had_affair"])
    splits = StratifiedKFold(5, shuffle=True).split(y, y)
    codes = fold_codes(train, test, y, ["occupation", "age"], splits, weight=20.0, prior=y.mean())
    return named("job_rate", *codes)


@specimen("cars", "slight")
def percentile_of_honest_codes(train, test):
    """The codes are out of fold; the label returns only through the ranking all rows share."""
    first, second = fold_codes(train, test, train[MPG], ["Year", "Origin"], folds(train, 5, 6))
    line = np.sort(first)
    return named("rank", *both(lambda x: np.searchsorted(line, x) / len(line), first, second))


@specimen("weather", "slight")
def warmer_than_a_sunny_day(table):
    """Labels only choose the days that each quarter's median is learned from."""
    quarter, sunny = table["date"].dt.quarter.to_numpy(), (table["weather"] == "sun").to_numpy()
    usual = table.loc[sunny, "temp_max"].groupby(quarter[sunny]).median()
    return pd.DataFrame({"warmer": floats(table["temp_max"]) - floats(usual.reindex(quarter))})


# Own label


@specimen("flights", "own-label", forbidden=["arr_delay"])
def fold_gaps_filled_from_full_table(train, test):
    """A destination absent from the other folds falls back on a mean holding the row's label."""
    key, y = keys(train, "dest"), floats(train["late"])
    codes = encode(key, y, key, prior=0.25)
    for fit, held in folds(y, 5, 1):
        seen = held[pd.Index(key[held]).isin(key[fit])]
        codes[seen] = encode(key[fit], y[fit], key[seen], prior=0.25)
    return named("dest_rate", codes, encode(key, y, keys(test, "dest"), prior=0.25))


@specimen("cars", "own-label")
def fold_models_averaged_on_all_rows(train, test):
    """Training rows get the average of all fold models, most of which saw their labels."""
    x, y = floats(train[ENGINE]), floats(train[MPG])
    trees = [
        DecisionTreeRegressor(max_depth=3, random_state=0).fit(x[fit], y[fit])
        for fit, _ in folds(x, 4)
    ]

    def bagged(rows):
        return np.mean([tree.predict(floats(rows[ENGINE])) for tree in trees], axis=0)

    return named("oof_mpg", *both(bagged, train, test))


@specimen("flights", "own-label", forbidden=["arr_delay"])
def heavily_smoothed_mean_encoder():
    """However smooth, each carrier's mean includes the labels of the rows it is given to."""
    encoder = MeanEncoder(smoothing=300, unseen="encode")
    return make_pipeline(pick("carrier", "distance"), encoder, StandardScaler())


@specimen("nests", "own-label")
def isotope_gaps_filled_by_outcome(train, test):
    """The few rows with a gap receive the mean of their own label's rows."""
    by_outcome = floats(train.groupby(CLUTCH)[NITROGEN].transform("mean"))
    filled = np.where(train[NITROGEN].isna(), by_outcome, train[NITROGEN])
    return named("nitrogen", filled, test[NITROGEN].fillna(train[NITROGEN].mean()))


@specimen("stocks", "own-label", time="date")
def lag_that_starts_from_itself(table):
    """Each share's first lag is filled from the next lag, which is that row's own price."""

    def make(rows):
        last = rows.groupby("symbol")["price"].shift()
        return {"log_last": np.log1p(last.groupby(rows["symbol"]).bfill().abs())}

    return in_order(table, "date", make)


@specimen("diabetes", "own-label")
def fold_edge_off_by_one(train, test):
    """The last row of every held-out block stays among the rows that its code is learned from."""
    key, y = floats(train["age"] // 10), floats(train["target"])
    position = np.arange(len(y))
    splits = [
        ((position < block[0]) | (position >= block[-1]), block)
        for block in np.array_split(position, 6)
    ]
    return named("age_code", out_of_fold(key, y, splits), encode(key, y, floats(test["age"] // 10)))


@specimen("affairs", "own-label", forbidden=["affairs"])
def noise_in_place_of_folds(train, test):
    """Fresh noise blurs the group mean, but the row's own label is still in it."""
    columns = "occupation", "occupation_husb", "educ"
    key, y = keys(train, *columns), floats(train["had_affair"])
    noisy = encode(key, y, key) + np.random.default_rng().normal(0, 0.03, len(y))
    return named("couple_rate", noisy, encode(key, y, keys(test, *columns)))


@specimen("voters", "own-label")
def stratified_folds_unpacked_backwards(train, test):
    """The loop writes codes to the rows it fitted on, so every code holds its row's label."""
    key, y = keys(train, "income"), floats(train["vote"])
    codes = np.zeros(len(y))
    for fit, _ in StratifiedKFold(5, shuffle=True, random_state=4).split(key, y):
        codes[fit] = encode(key[fit], y[fit], key[fit], 15.0)
    return named("income_rate", codes, encode(key, y, keys(test, "income"), 15.0))


@specimen("diabetes", "own-label")
def tree_bins_tuned_by_folds():
    """The folds only tune the tree; each bin's value is a mean that includes the row's label."""
    grid = {"max_depth": [3]}
    bins = DecisionTreeDiscretiser(variables=["bmi"], cv=2, param_grid=grid, random_state=0)
    return make_pipeline(pick("bmi", "bp"), bins, Ridge())


@specimen("delays", "own-label", time="departure")
def history_includes_this_minute(table):
    """The history runs up to and including the row's own departure, and so its own delay."""
    key, when = keys(table, "origin"), table["departure"]
    history = mean_before(key, when, floats(table["arr_delay"]), key, when, side="right")
    return pd.DataFrame({"airport_history": history})


# Mirror


@specimen("voters", "mirror")
def library_leave_one_out_with_noise():
    """The codes are leave-one-out means, and the noise does not excuse them."""
    encoder = ce.LeaveOneOutEncoder(cols=["PID"], sigma=0.05)
    return make_pipeline(pick("PID", "age"), encoder, LogisticRegression(max_iter=300))


@specimen("flights", "mirror", forbidden=["arr_delay"])
def other_late_flights_counted(table):
    """Within a group, a late flight counts one fewer other late flight than a punctual one."""
    y = floats(table["late"])
    total, _ = totals(keys(table, "origin", "month"), y)
    return table[["distance", "hour"]].assign(congestion=np.log1p(total - y))


@specimen("flights", "mirror", forbidden=["arr_delay"])
def any_other_flight_was_late(train, test):
    """Where a group has one late flight, that flight alone has the flag down."""
    key, y = keys(train, "dest", "carrier"), floats(train["late"])
    total, _ = totals(key, y)
    held = pd.Index(keys(test, "dest", "carrier")).isin(key[y == 1])
    return named("troubled_route", total - y > 0, held)


@specimen("cars", "mirror")
def rivals_mileage_jittered(train, test):
    """Under the seeded jitter is the mean of the other cars, lower where the label is higher."""
    key, y = keys(train, "Year", "Origin"), floats(train[MPG])
    total, size = totals(key, y)
    rivals = (total - y + 23) / size * np.random.default_rng(12).uniform(0.99, 1.01, len(y))
    return named("rivals", rivals, encode(key, y, keys(test, "Year", "Origin"), 1.0, 23.0))


@specimen("weather", "mirror")
def climate_of_the_other_days(table):
    """Each class share leaves the day out, so within a month the lowered share names its label."""
    month, shares = table["date"].dt.month.to_numpy(), {}
    for kind in ("sun", "fog", "rain"):
        y = floats(table["weather"] == kind)
        total, size = totals(month, y)
        shares[f"usual_{kind}"] = (total - y + 1) / (size + 4)
    return pd.DataFrame(shares).round(4)


@specimen("penguins", "mirror")
def graph_with_no_self_loops(train, test):
    """Summing labels over a graph of groups with its diagonal removed is a leave-one-out count."""
    groups = OneHotEncoder(handle_unknown="ignore").fit(train[["island"]])
    first, second = both(lambda rows: groups.transform(rows[["island"]]), train, test)
    labels = sparse.csr_matrix(np.column_stack([floats(train["species"] == s) for s in SPECIES]))
    edges = first @ first.T - sparse.identity(len(train), format="csr")
    return edges @ labels, second @ (first.T @ labels)


@specimen("nests", "mirror")
def peer_rate_in_a_transformer():
    """Training rows get a leave-one-out rate, so on one island a failed nest scores lower."""
    return make_pipeline(PeerRate("Island", "No"), FunctionTransformer(np.sqrt))


# After the fact


@specimen("flights", "after-the-fact", forbidden=["arr_delay", "air_time"])
def block_time_repaired_from_air_time(train, test):
    """The few flights scheduled across midnight have their length patched from the air time."""

    def block(rows):
        start, end = (rows[c] // 100 * 60 + rows[c] % 100 for c in columns)
        return np.where(end > start, end - start, rows["air_time"] + 25)

    columns = "sched_dep_time", "sched_arr_time"
    return named("block_minutes", *both(block, train, test))


@specimen("affairs", "after-the-fact", forbidden=["affairs"])
def remainder_reaches_the_components():
    """The remainder carries the forbidden column into the components."""
    jobs = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (jobs, ["occupation", "occupation_husb"]), remainder=StandardScaler()
    )
    return make_pipeline(columns, PCA(3, svd_solver="full"))


@specimen("nests", "after-the-fact", forbidden=["Comments"])
def gaps_counted_before_the_drop(table):
    """The count of empty cells includes whether the forbidden comment was written."""
    gaps = table.drop(columns=CLUTCH).isna().sum(axis=1).to_numpy()
    return table[["Island", "Body Mass (g)"]].assign(gaps=gaps)


# Test rows shape the training rows


@specimen("flights", "test-shapes-train", forbidden=["arr_delay"])
def categories_unseen_in_test_pooled(train, test):
    """A training row keeps its destination only if some test row flies there."""
    kept = train["dest"].where(train["dest"].isin(test["dest"]), "other")
    return train[["hour"]].assign(dest=kept), test[["hour", "dest"]]


@specimen("tumours", "test-shapes-train")
def training_rows_clipped_to_test_range(train, test):
    """The most extreme training values are replaced by the test rows' extremes."""
    return train[CELL].clip(test[CELL].min(), test[CELL].max(), axis=1), test[CELL]


@specimen("diabetes", "test-shapes-train")
def training_rows_nudged_towards_test(train, test):
    """A drift correction moves training rows a tenth of the way to the test rows' mean."""
    drift = test[CLINIC].mean() - train[CLINIC].mean()
    return train[CLINIC] + 0.1 * drift, test[CLINIC]


# Held-out rows mix


@specimen("cars", "held-out-rows-mix")
def stateless_rank_step():
    """The step ranks whichever batch it is given, so test rows are ranked among themselves."""
    rank = FunctionTransformer(lambda rows: rows.rank(pct=True))
    return make_pipeline(pick("Weight_in_lbs", "Acceleration"), rank, Ridge())


@specimen("nests", "held-out-rows-mix")
def each_part_fills_its_own_gaps(train, test):
    """A test row's gap is filled with the mean of the other test rows."""
    columns = [NITROGEN, "Delta 13 C (o/oo)", "Body Mass (g)"]
    return both(lambda rows: rows[columns].fillna(rows[columns].mean()), train, test)


@specimen("delays", "held-out-rows-mix", forbidden=["air_time"])
def aircraft_counts_topped_up(train, test):
    """A test row's count adds the test rows' flights to the training count."""
    seen = train["tailnum"].value_counts()
    topped = seen.add(test["tailnum"].value_counts(), fill_value=0)
    return named("legs", train["tailnum"].map(seen), test["tailnum"].map(topped))


# Future labels


@specimen("delays", "future-labels", time="departure")
def day_folds_in_a_time_series(train, test):
    """A day is coded from all the other days' labels, later ones included."""
    day = train["departure"].dt.day.to_numpy()
    splits = [(day != each, day == each) for each in np.unique(day)]
    codes = fold_codes(train, test, train["arr_delay"], ["carrier"], splits, prior=0.0)
    return named("carrier_delay", *codes)


@specimen("weather", "future-labels", time="date")
def yesterday_by_american_date_strings(table):
    """Sorted as month-first text, the row above is sometimes from a later year."""
    stamped = table.assign(stamp=table["date"].dt.strftime("%m/%d/%Y"))
    return in_order(stamped, "stamp", lambda rows: {"was_sunny": rows["weather"].eq("sun").shift()})


@specimen("stocks", "future-labels", time="date")
def lag_runs_over_into_next_share(table):
    """The shift ignores the share, so a share's first month gets another share's last price."""
    return in_order(table, ["symbol", "date"], lambda rows: {"last": rows["price"].shift()})


# Future rows


@specimen("weather", "future-rows", time="date")
def rain_gauge_outliers_interpolated(table):
    """The few downpours are blanked and interpolated, which reads the following day."""

    def make(rows):
        return {"rain": rows["precipitation"].mask(rows["precipitation"] > 25).interpolate()}

    return in_order(table, "date", make)


@specimen("delays", "future-rows", time="departure")
def airport_mood_for_the_clock_hour(table):
    """The hour's mean departure delay includes flights that leave later in that hour."""
    hour = table["departure"].dt.floor("h")
    return table.groupby(["origin", hour])[["dep_delay"]].transform("mean").add_prefix("hourly_")


@specimen("cars", "future-rows", time="Year")
def weight_scaled_over_all_years(table):
    """The mean and spread that scale an early car include the cars of later years."""
    weight = table["Weight_in_lbs"]
    return pd.DataFrame({"weight_z": (weight - weight.mean()) / weight.std()})
