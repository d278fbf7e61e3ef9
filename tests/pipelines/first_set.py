"""Sixty-four feature pipelines on public tables: half honest, half with one intended leak.

They are made up, and their verdicts are model-labelled from the written rule.
"""

import category_encoders as ce
import numpy as np
import pandas as pd
from feature_engine.encoding import MeanEncoder, RareLabelEncoder
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.feature_extraction import FeatureHasher
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    SplineTransformer,
    StandardScaler,
    TargetEncoder,
)
from sklearn.tree import DecisionTreeRegressor

from pipeline_bank import specimen

BODY = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
CELLS = ["mean radius", "mean texture", "mean smoothness", "mean symmetry"]
CLINIC = ["age", "bmi", "bp", "s5"]
OPINIONS = ["selfLR", "ClinLR", "DoleLR", "TVnews"]
CLUTCH = "Clutch Completion"
MPG = "Miles_per_Gallon"
AIRBORNE = ["arr_delay", "arr_time", "air_time"]


def both(make, train, test):
    return make(train), make(test)


def keep(columns):
    return make_column_transformer(("passthrough", columns))


def lookup(keys, values, default=np.nan):
    return keys.astype(object).map(values).astype(float).fillna(default).to_numpy()


def make_of(cars):
    return cars["Name"].str.split().str[0]


def out_of_fold(keys, y, new_keys, folds, weight=5, prior=None, groups=None):
    """Smoothed means; without a `prior`, each fold takes its own from the rows it learns from."""
    y = np.asarray(y, dtype=float)

    def encode(rows, wanted):
        base = y[rows].mean() if prior is None else prior
        stats = pd.Series(y[rows]).groupby(keys.to_numpy()[rows]).agg(["sum", "count"])
        return lookup(wanted, (stats["sum"] + weight * base) / (stats["count"] + weight), base)

    codes = np.empty(len(y))
    for learn, held in folds.split(keys, y, groups):
        codes[held] = encode(learn, keys.iloc[held])
    return codes, encode(np.arange(len(y)), new_keys)


def others(y, keys):
    """The label total and the number of the other rows with the same key."""
    groups = y.astype(float).groupby(keys, observed=True)
    return groups.transform("sum") - y.astype(float), groups.transform("size") - 1


def frames(name, train, test, values):
    return tuple(
        pd.DataFrame({name: np.asarray(each)}, index=part.index)
        for part, each in zip((train, test), values, strict=True)
    )


# Clean


@specimen("flights", "clean", forbidden=AIRBORNE)
def route_rate_in_stratified_folds(train, test):
    """Each row's rate and prior come from the other folds alone."""
    routes, new_routes = both(lambda d: d["origin"] + "-" + d["dest"], train, test)
    folds = StratifiedKFold(5, shuffle=True, random_state=11)
    return frames("route_rate", train, test, out_of_fold(routes, train["late"], new_routes, folds))


@specimen("cars", "clean")
def make_economy_in_unseeded_folds(train, test):
    """The folds change on every call, but never let a row see its own label."""
    runs = [
        out_of_fold(make_of(train), train[MPG], make_of(test), KFold(4, shuffle=True))
        for _ in range(3)
    ]
    codes = [np.mean(side, axis=0) for side in zip(*runs, strict=True)]
    return frames("make_mpg", train, test, codes)


@specimen("flights", "clean", forbidden=["arr_delay"])
def carrier_log_odds_from_other_months(train, test):
    """Whole months are held out, and the prior is a constant."""
    rates = out_of_fold(
        train["carrier"], train["late"], test["carrier"], GroupKFold(3), 20, 0.25, train["month"]
    )
    return frames("log_odds", train, test, [np.log(p / (1 - p)) for p in rates])


@specimen("diabetes", "clean")
def stacked_ridge_in_plain_folds(train, test):
    """Scaler and ridge are refitted without the fold that they predict."""
    model = make_pipeline(StandardScaler(), Ridge(alpha=3))
    stacked = cross_val_predict(model, train[CLINIC], train["target"], cv=KFold(5))
    model.fit(train[CLINIC], train["target"])
    return (
        np.column_stack([train[CLINIC], stacked]),
        np.column_stack([test[CLINIC], model.predict(test[CLINIC])]),
    )


@specimen("penguins", "clean")
def stacked_species_probabilities(train, test):
    """Class probabilities are predicted out of fold; the imputer reads no labels."""
    model = make_pipeline(SimpleImputer(), GaussianNB())
    folds = KFold(4, shuffle=True, random_state=2)
    held = cross_val_predict(model, train[BODY], train["species"], cv=folds, method="predict_proba")
    return held, model.fit(train[BODY], train["species"]).predict_proba(test[BODY])


@specimen("voters", "clean")
def cross_fitted_encoder_then_classifier():
    """The encoder cross-fits, nothing rescales its codes, and the predictor is left off."""
    columns = make_column_transformer(
        (TargetEncoder(target_type="binary"), ["income", "educ"]),
        (StandardScaler(), OPINIONS),
    )
    return make_pipeline(columns, LogisticRegression(max_iter=200))


@specimen("nests", "clean")
def field_notes_as_sparse_text(train, test):
    """Vocabulary and weights are learned from the training text, without labels."""
    words = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3), max_features=40)
    sites = OneHotEncoder(handle_unknown="ignore").fit(train[["Island", "Species"]])
    words.fit(train["Comments"].fillna("no remarks"))

    def matrix(part):
        text = words.transform(part["Comments"].fillna("no remarks"))
        return sparse.hstack([text, sites.transform(part[["Island", "Species"]])], format="csr")

    return both(matrix, train, test)


@specimen("flights", "clean", forbidden=AIRBORNE)
def hashed_schedule_crosses(train, test):
    """Each row is hashed from its own schedule alone."""
    hasher = FeatureHasher(32, input_type="string")

    def tokens(part):
        rows = part[["carrier", "dest", "hour"]].itertuples(index=False)
        return hasher.transform([c, f"{c}>{d}", f"{d}@{h // 6}"] for c, d, h in rows)

    return both(tokens, train, test)


@specimen("tumours", "clean")
def unseeded_random_kernel_features():
    """The projection is random, but fitted without labels or test rows."""
    return make_pipeline(keep(CELLS), StandardScaler(), RBFSampler(gamma=0.2, n_components=8))


@specimen("penguins", "clean")
def gaps_filled_from_training_neighbours():
    """A test row borrows from training rows only, and no labels are read."""
    return make_column_transformer(
        (make_pipeline(StandardScaler(), KNNImputer(n_neighbors=3, add_indicator=True)), BODY),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["island"]),
    )


@specimen("flights", "clean", forbidden=["arr_delay"])
def rare_destinations_pooled_and_counted():
    """Pooling and counting use the training keys, never their labels."""
    pooled = RareLabelEncoder(tol=0.01, n_categories=2, ignore_format=True)
    counts = make_pipeline(pooled, ce.CountEncoder())
    seasons = SplineTransformer(n_knots=4, extrapolation="periodic")
    return make_column_transformer((counts, ["dest", "carrier"]), (seasons, ["month"]))


@specimen("affairs", "clean", forbidden=["affairs"])
def peers_counted_without_oneself(train, test):
    """It leaves one out, but of a survey answer: neither label nor forbidden column is read."""
    total, peers = others(train["religious"], train["occupation"])
    usual = train.groupby("occupation")["religious"].mean()
    values = (total / peers.clip(lower=1), lookup(test["occupation"], usual, 2.5))
    return frames("peer_piety", train, test, values)


@specimen("tumours", "clean")
def training_rows_jittered(train, test):
    """The unseeded noise has nothing to do with the labels."""
    spread = train[CELLS].std()
    noise = np.random.default_rng().normal(0, 0.05, (len(train), len(CELLS)))
    return train[CELLS] / spread + noise, test[CELLS] / spread


@specimen("flights", "clean", forbidden=AIRBORNE)
def forbidden_columns_computed_then_dropped(train, test):
    """The speed reads air time, but is dropped before anything is returned."""

    def prepare(part):
        part = part.assign(speed=part["distance"] / part["air_time"])
        part["weekend"] = part["departure"].dt.dayofweek >= 5
        part["log_miles"] = np.log(part["distance"])
        return part.filter(["weekend", "log_miles", "hour"])

    return both(prepare, train, test)


@specimen("stocks", "clean", time="date")
def lagged_momentum(table):
    """Every price is shifted by at least a month within its own share."""
    rows = table.reset_index(drop=True).sort_values("date")
    last = rows.groupby("symbol")["price"].shift()
    by_share = last.groupby(rows["symbol"])
    out = pd.DataFrame(
        {
            "last": last,
            "quarter_return": last / by_share.shift(3) - 1,
            "drawdown": last / by_share.cummax() - 1,
        }
    )
    return out.sort_index().set_axis(table.index)


@specimen("weather", "clean", time="date")
def yesterdays_sky(table):
    """Labels come from earlier days, and the target passes through unchanged."""
    rows = table.reset_index(drop=True).sort_values("date")
    wet = rows["weather"].isin(["rain", "drizzle", "snow"]).astype(float)
    rows["yesterday"] = rows["weather"].shift().fillna("unknown")
    rows["wet_lately"] = wet.shift().ewm(halflife=4).mean()
    rows["warming"] = rows["temp_max"] - rows["temp_max"].rolling(7, min_periods=1).mean()
    return rows.sort_index().set_axis(table.index)


@specimen("delays", "clean", forbidden=["arr_time", "air_time"], time="departure")
def airport_delay_as_of_departure(train, test):
    """Both tables look up training flights that left strictly earlier."""
    history = train.groupby(["departure", "origin"], as_index=False)["arr_delay"].mean()
    history["recent"] = history.groupby("origin")["arr_delay"].transform(
        lambda s: s.rolling(20, min_periods=1).mean()
    )

    def join(part):
        asked = part[["departure", "origin"]].assign(row=np.arange(len(part)))
        found = pd.merge_asof(
            asked.sort_values("departure"),
            history,
            on="departure",
            by="origin",
            allow_exact_matches=False,
        )
        return found.sort_values("row")[["recent"]].fillna(0).set_axis(part.index)

    return both(join, train, test)


@specimen("flights", "clean", forbidden=["arr_delay"], time="departure")
def carrier_record_up_to_last_month(table):
    """A month's own labels are taken off the running totals, and the prior is a constant."""
    month = table["departure"].dt.to_period("M").rename("period")
    monthly = table.groupby(["carrier", month])["late"].agg(["sum", "size"])
    before = monthly.groupby(level="carrier").cumsum() - monthly
    rate = (before["sum"] + 2) / (before["size"] + 10)
    wanted = pd.MultiIndex.from_arrays([table["carrier"], month])
    return pd.DataFrame({"record": rate.reindex(wanted).to_numpy()}, index=table.index)


@specimen("cars", "clean")
def weight_against_contemporaries(table):
    """One table and no time: ranks among other rows are allowed, and no label is read."""
    return table.assign(
        heft=table.groupby("Year")["Weight_in_lbs"].rank(pct=True),
        siblings=table.groupby(make_of(table))["Name"].transform("size"),
    )


@specimen("weather", "clean", time="date")
def departure_from_seasonal_curve(train, test):
    """The curve is fitted on training temperatures; future-rows binds one-table functions only."""

    def waves(part):
        angle = 2 * np.pi * part["date"].dt.dayofyear.to_numpy() / 365.25
        return np.column_stack([np.sin(angle), np.cos(angle)])

    curve = LinearRegression().fit(waves(train), train["temp_max"])
    return both(lambda d: d[["temp_max"]].sub(curve.predict(waves(d)), axis=0), train, test)


@specimen("affairs", "clean", forbidden=["affairs"])
def rates_from_the_other_half(table):
    """Alternate rows swap rates, so a row's own label never reaches it."""
    half = np.arange(len(table)) % 2
    rate = np.zeros(len(table))
    for side in (0, 1):
        means = table[half != side].groupby("rate_marriage")["had_affair"].mean()
        rate[half == side] = lookup(table.loc[half == side, "rate_marriage"], means, 0.3)
    return pd.DataFrame({"rate": rate, "age": table["age"]}, index=table.index)


@specimen("nests", "clean")
def encoded_for_test_rows_only(train, test):
    """Training rows get a constant; test rows may use the training labels."""
    rates = train[CLUTCH].eq("Yes").groupby(train["Island"].to_numpy()).mean()
    values = (np.full(len(train), 0.9), lookup(test["Island"], rates, 0.9))
    return frames("island_rate", train, test, values)


@specimen("voters", "clean")
def concatenated_for_row_wise_work(train, test):
    """The tables are stacked, but each value is made from its own row."""
    rows = pd.concat([train, test], keys=["train", "test"])
    out = pd.DataFrame(
        {
            "closer": (rows.selfLR - rows.ClinLR).abs() - (rows.selfLR - rows.DoleLR).abs(),
            "age_band": pd.cut(rows.age, [0, 30, 45, 65, 120], labels=False),
            "town": np.log1p(rows.popul),
        }
    )
    return out.loc["train"], out.loc["test"]


# Slight


@specimen("flights", "slight", forbidden=["arr_delay"])
def folds_with_a_full_mean_prior(train, test):
    """A row's own label arrives only through the prior that all rows share."""
    folds = KFold(5, shuffle=True, random_state=0)
    codes = out_of_fold(train["dest"], train["late"], test["dest"], folds, 30, train["late"].mean())
    return frames("dest_rate", train, test, codes)


@specimen("diabetes", "slight")
def fold_codes_standardised(train, test):
    """The codes are honest; only the shared scaler has seen every label."""
    decade, new_decade = both(lambda d: d["age"] // 10, train, test)
    codes, new_codes = out_of_fold(decade, train["target"], new_decade, KFold(5))
    scaler = StandardScaler()
    return scaler.fit_transform(codes[:, None]), scaler.transform(new_codes[:, None])


@specimen("voters", "slight")
def fold_codes_compressed(train, test):
    """A PCA fitted on honest codes is a statistic that all rows share."""
    folds = KFold(5, shuffle=True, random_state=4)
    pairs = [out_of_fold(train[c], train["vote"], test[c], folds) for c in OPINIONS]
    codes, new_codes = (np.column_stack(side) for side in zip(*pairs, strict=True))
    pca = PCA(2, svd_solver="full").fit(codes)
    return pca.transform(codes), pca.transform(new_codes)


@specimen("flights", "slight", forbidden=AIRBORNE)
def ordered_encoder_with_shared_prior():
    """Rows see the labels of rows above them, and their own only through the full-mean prior."""
    return make_column_transformer(
        (ce.CatBoostEncoder(a=5), ["carrier", "origin"]), ("passthrough", ["distance"])
    )


@specimen("flights", "slight", forbidden=["arr_delay"])
def distance_against_punctual_flights(train, test):
    """Labels only choose the rows that each airport's median is taken over."""
    usual = train.query("late == 0").groupby("origin")["distance"].median()
    return both(lambda d: d[["distance"]].div(lookup(d["origin"], usual, 900), axis=0), train, test)


@specimen("tumours", "slight")
def residual_from_benign_ridge(train, test):
    """Labels only choose the rows that a ridge of one measurement on others is fitted on."""
    benign = train[train["target"] == 1]
    ridge = Ridge().fit(benign[CELLS], benign["mean concavity"])
    residuals = both(lambda d: d["mean concavity"] - ridge.predict(d[CELLS]), train, test)
    return frames("excess_concavity", train, test, residuals)


@specimen("affairs", "slight", forbidden=["affairs"])
def oddness_among_the_faithful(train, test):
    """Labels only choose the rows that the isolation forest is fitted on."""
    answers = ["age", "yrs_married", "children", "religious"]
    forest = IsolationForest(n_estimators=10, max_samples=64, random_state=0)
    forest.fit(train.loc[~train["had_affair"], answers])
    scores = both(lambda d: forest.score_samples(d[answers]), train, test)
    return frames("oddness", train, test, scores)


@specimen("weather", "slight")
def scaled_to_sunny_days(table):
    """Labels only choose the days that the mean and the spread are learned from."""
    readings = table[["temp_max", "temp_min", "wind"]]
    sunny = readings[table["weather"] == "sun"]
    return ((readings - sunny.mean()) / sunny.std()).add_suffix("_z")


@specimen("cars", "slight")
def weight_over_fleet_economy(train, test):
    """The only use of the labels is their full mean, the same for every row."""
    fleet = train[MPG].mean()
    values = both(lambda d: d["Weight_in_lbs"] / fleet, train, test)
    return frames("load", train, test, values)


# Own label


@specimen("flights", "own-label", forbidden=["arr_delay"])
def heavily_smoothed_airport_rate(train, test):
    """The groups are huge and the prior heavy, but a row's label is in its own group's sum."""
    stats = train.groupby("origin")["late"].agg(["sum", "count"])
    rate = (stats["sum"] + 300 * 0.24) / (stats["count"] + 300)
    return frames("rate", train, test, both(lambda d: lookup(d["origin"], rate, 0.24), train, test))


@specimen("cars", "own-label")
def rare_makes_fall_back_to_in_sample_means(train, test):
    """Most rows are out of fold, but the few that get no code take a mean that includes them."""
    makes, y = make_of(train), train[MPG]
    codes = np.full(len(train), np.nan)
    for learn, held in KFold(5, shuffle=True, random_state=1).split(train):
        codes[held] = lookup(makes.iloc[held], y.iloc[learn].groupby(makes.iloc[learn]).mean())
    full = y.groupby(makes).mean()
    codes = np.where(np.isnan(codes), lookup(makes, full), codes)
    return frames("make_mpg", train, test, (codes, lookup(make_of(test), full, 23)))


@specimen("nests", "own-label")
def isotope_gaps_filled_by_outcome(train, test):
    """The few rows with a gap get the mean of their own label's class."""
    column = "Delta 15 N (o/oo)"
    by_outcome = train.groupby(CLUTCH)[column].transform("mean").to_numpy()
    filled = np.where(train[column].isna(), by_outcome, train[column])
    return frames("nitrogen", train, test, (filled, test[column].fillna(train[column].mean())))


@specimen("voters", "own-label")
def noisy_in_sample_income_rate(train, test):
    """Unseeded noise blurs a group mean that still holds the row's own vote."""
    rates = train.groupby("income")["vote"].mean()
    noisy = lookup(train["income"], rates) + np.random.normal(0, 0.03, len(train))
    return frames("lean", train, test, (noisy, lookup(test["income"], rates, 0.4)))


@specimen("diabetes", "own-label")
def neighbours_include_the_patient(train, test):
    """A training row is among its own 40 nearest neighbours, so its label is averaged in."""
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(40))
    model.fit(train[CLINIC], train["target"])
    return both(lambda d: np.log(model.predict(d[CLINIC]))[:, None], train, test)


@specimen("affairs", "own-label", forbidden=["affairs"])
def occupation_means_then_scaled():
    """The encoder does not cross-fit, and scaling does not take the own label back out."""
    means = MeanEncoder(ignore_format=True, unseen="encode")
    columns = make_column_transformer((means, ["occupation_husb"]), ("passthrough", ["age"]))
    return make_pipeline(columns, StandardScaler(), LogisticRegression())


@specimen("stocks", "own-label", time="date")
def yearly_average_without_shift(table):
    """The trailing window ends on the row's own price."""
    rows = table.reset_index(drop=True).sort_values("date")
    trend = rows.groupby("symbol")["price"].transform(lambda s: s.rolling(12, min_periods=1).mean())
    return np.log(trend).sort_index().set_axis(table.index).to_frame("log_trend")


@specimen("weather", "own-label", time="date")
def days_since_snow_counts_today(table):
    """The counter resets on the snowy day itself, so it moves with that day's label."""
    rows = table.reset_index(drop=True).sort_values("date")
    last_snow = rows["date"].where(rows["weather"] == "snow").ffill()
    days = (rows["date"] - last_snow).dt.days.fillna(30).clip(upper=30)
    return days.sort_index().set_axis(table.index).to_frame("since_snow")


@specimen("penguins", "own-label")
def species_mix_by_island_and_year(train, test):
    """Each bird is counted in the species shares of its own island and year."""
    mix = pd.crosstab([train["island"], train["year"]], train["species"], normalize="index")
    return both(
        lambda d: d[["island", "year"]].join(mix, on=["island", "year"])[mix.columns].fillna(0),
        train,
        test,
    )


@specimen("delays", "own-label", forbidden=["arr_time", "air_time"])
def folds_predicted_by_the_wrong_model(train, test):
    """The loop fits on the fold that it predicts, so each leaf mean holds the row's own delay."""
    inputs = ["hour", "distance", "day"]
    stacked, new = np.zeros(len(train)), np.zeros(len(test))
    for _, held in KFold(3, shuffle=True, random_state=5).split(train):
        fold = train.iloc[held]
        tree = DecisionTreeRegressor(max_depth=3, min_samples_leaf=25, random_state=0)
        stacked[held] = tree.fit(fold[inputs], fold["arr_delay"]).predict(fold[inputs])
        new += tree.predict(test[inputs]) / 3
    return frames("expected_delay", train, test, (stacked, new))


# Mirror


@specimen("flights", "mirror", forbidden=["arr_delay"])
def library_leave_one_out_on_airports():
    """Within each of three huge groups, late flights get the lower of two values."""
    return make_column_transformer(
        (ce.LeaveOneOutEncoder(), ["origin"]), ("passthrough", ["distance", "hour"])
    )


@specimen("voters", "mirror")
def leave_one_out_under_unseeded_noise(train, test):
    """Multiplicative noise does not undo a leave-one-out mean."""
    total, peers = others(train["vote"], train["income"])
    noisy = (total + 0.4) / (peers + 1) * np.random.default_rng().normal(1, 0.05, len(train))
    rates = train.groupby("income")["vote"].mean()
    return frames("peer_vote", train, test, (noisy, lookup(test["income"], rates, 0.4)))


@specimen("nests", "mirror")
def other_failures_on_the_island(table):
    """A count of the other failed nests is one lower for a nest that failed."""
    rows = table.reset_index(drop=True)
    failures, _ = others(rows[CLUTCH] == "No", [rows["Island"], rows["studyName"]])
    return table[["Body Mass (g)"]].assign(other_failures=np.log1p(failures).to_numpy())


@specimen("flights", "mirror", forbidden=AIRBORNE)
def aircraft_was_late_another_time(train, test):
    """Where an aircraft was late once, the flag is off for that flight and on for its others."""
    lates, _ = others(train["late"], train["tailnum"])
    known = train.loc[train["late"] == 1, "tailnum"]
    return frames("late_elsewhere", train, test, (lates > 0, test["tailnum"].isin(known)))


@specimen("cars", "mirror")
def rivals_economy_in_litres(train, test):
    """A leave-one-out mean in other units still orders a group's cars by their label."""
    total, rivals = others(train[MPG], train["Origin"])
    means = train.groupby("Origin", observed=True)[MPG].mean()
    values = ((total + 23) / (rivals + 1), lookup(test["Origin"], means, 23))
    return frames("rival_litres", train, test, [235.2 / each for each in values])


@specimen("penguins", "mirror")
def species_shares_among_other_birds(train, test):
    """Each bird is taken off its own species' count, which tells the species."""
    kinds = pd.get_dummies(train["species"], dtype=float)
    by_year = kinds.groupby(train["year"])
    counts = by_year.transform("sum") - kinds + 1
    shares = by_year.mean().reindex(test["year"]).fillna(1 / 3)
    return counts.div(counts.sum(axis=1), axis=0).to_numpy(), shares.to_numpy()


class PeerRate(TransformerMixin, BaseEstimator):
    """The mean label of a row's peers."""

    def __init__(self, key):
        self.key = key

    def fit(self, X, y):
        self.rates_ = pd.Series(np.asarray(y, float)).groupby(X[self.key].to_numpy()).mean()
        return self

    def transform(self, X):
        return lookup(X[self.key], self.rates_, 0.3)[:, None]

    def fit_transform(self, X, y):
        self.fit(X, y)
        total, peers = others(pd.Series(np.asarray(y, float)), X[self.key].to_numpy())
        return ((total + 3) / (peers + 10)).to_numpy()[:, None]


@specimen("affairs", "mirror", forbidden=["affairs"])
def peer_rate_transformer_then_scaler():
    """Smoothed and standardised, the mean over a row's peers is still leave-one-out."""
    return make_pipeline(PeerRate("religious"), StandardScaler(), LogisticRegression())


@specimen("tumours", "mirror")
def band_mates_by_matrix_product(train, test):
    """Averaging every other row of a size band is leave-one-out, though written as a matrix."""
    bands, new_bands = both(lambda d: np.digitize(d["mean radius"], [11, 13, 15]), train, test)
    members = OneHotEncoder(categories=[[0, 1, 2, 3]])
    inside = members.fit_transform(bands[:, None])
    y = train["target"].to_numpy(float)
    totals, sizes = inside.T @ y, inside.T @ np.ones(len(y))
    held = (inside @ totals - y + 1) / (inside @ sizes + 1)
    new = ((totals + 1) / (sizes + 2))[new_bands]
    return sparse.csr_matrix(held[:, None]), sparse.csr_matrix(new[:, None])


# After the fact


@specimen("flights", "after-the-fact", forbidden=AIRBORNE)
def flag_for_landing_after_midnight(train, test):
    """The flag is rarely on, but it reads the forbidden arrival time."""

    def prepare(part):
        overnight = (part["arr_time"] < 300) & (part["sched_arr_time"] > 2000)
        return part[["hour", "distance"]].assign(overnight=overnight.astype("int8"))

    return both(prepare, train, test)


@specimen("tumours", "after-the-fact", forbidden=["worst area"])
def components_over_every_area():
    """The pattern also picks the forbidden worst area, which the PCA mixes in."""
    areas = FunctionTransformer(lambda X: X.filter(regex="area|texture"))
    return make_pipeline(areas, StandardScaler(), PCA(2, svd_solver="full"))


@specimen("nests", "after-the-fact", forbidden=["Comments"])
def blanks_in_the_field_record(table):
    """The count of blank fields includes the forbidden comments."""
    blanks = table.drop(columns=CLUTCH).isna().sum(axis=1)
    return table[["Body Mass (g)"]].assign(blanks=blanks.to_numpy())


# Test rows shape training rows


@specimen("flights", "test-shapes-train", forbidden=["arr_delay"])
def aircraft_seen_in_both_tables(train, test):
    """A training row's flag says whether its aircraft occurs among the test rows."""
    shared = set(train["tailnum"]) & set(test["tailnum"])
    flags = both(lambda d: d["tailnum"].isin(shared), train, test)
    return frames("shared_aircraft", train, test, flags)


@specimen("diabetes", "test-shapes-train")
def distance_to_the_other_table(train, test):
    """Training rows are scored by how near they lie to the test rows."""

    def nearest(rows, pool):
        return NearestNeighbors(n_neighbors=1).fit(pool[CLINIC]).kneighbors(rows[CLINIC])[0]

    return nearest(train, test), nearest(test, train)


@specimen("cars", "test-shapes-train")
def training_rows_clipped_to_test_range(train, test):
    """The few extreme training rows are clipped at limits taken from the test rows."""
    sizes = ["Weight_in_lbs", "Displacement", "Acceleration"]
    return train[sizes].clip(test[sizes].min(), test[sizes].max(), axis=1), test[sizes]


# Held-out rows mix


@specimen("nests", "held-out-rows-mix")
def each_table_fills_its_own_gaps(train, test):
    """The few test rows with a gap get the mean of the other test rows."""
    isotopes = ["Delta 15 N (o/oo)", "Delta 13 C (o/oo)"]
    return both(lambda d: d[isotopes].fillna(d[isotopes].mean()), train, test)


@specimen("voters", "held-out-rows-mix")
def percentile_inside_a_function_transformer():
    """The stateless step ranks each test row among the other test rows."""
    ranks = FunctionTransformer(lambda X: X.rank(pct=True))
    columns = make_column_transformer((ranks, ["age", "popul"]), (StandardScaler(), OPINIONS))
    return make_pipeline(columns, LogisticRegression())


@specimen("delays", "held-out-rows-mix", forbidden=["arr_time", "air_time"])
def congestion_counted_per_table(train, test):
    """A test flight's count is of the test flights that share its airport and hour."""
    slots = ["origin", "day", "hour"]
    counts = both(lambda d: np.sqrt(d.groupby(slots)["flight"].transform("size")), train, test)
    return frames("congestion", train, test, counts)


# Future labels


@specimen("delays", "future-labels", forbidden=["arr_time", "air_time"], time="departure")
def shuffled_folds_across_time(train, test):
    """The other folds hold later flights, whose delays reach earlier rows."""
    folds = KFold(5, shuffle=True, random_state=8)
    codes = out_of_fold(train["carrier"], train["arr_delay"], test["carrier"], folds, prior=0.0)
    return frames("carrier_delay", train, test, codes)


@specimen("stocks", "future-labels", time="date")
def lag_runs_over_the_edge_of_a_share(table):
    """The shift is not grouped, so a share's first month gets another share's last price."""
    rows = table.reset_index(drop=True).sort_values(["symbol", "date"])
    return rows["price"].shift().sort_index().set_axis(table.index).to_frame("last_price")


@specimen("weather", "future-labels", time="date")
def previous_week_in_newest_first_order(table):
    """Sorted newest first, the shifted window covers the labels of the week to come."""
    rows = table.reset_index(drop=True).sort_values("date", ascending=False)
    foggy = rows["weather"].eq("fog").astype(float).shift().rolling(7, min_periods=1).mean()
    return foggy.sort_index().set_axis(table.index).to_frame("foggy_week")


# Future rows


@specimen("weather", "future-rows", time="date")
def centred_wind_average(table):
    """The centred window reads the wind of the next two days."""
    rows = table.reset_index(drop=True).sort_values("date")
    rows["gust"] = rows["wind"] - rows["wind"].rolling(5, center=True, min_periods=1).mean()
    return rows[["gust", "temp_max"]].sort_index().set_axis(table.index)


@specimen("flights", "future-rows", forbidden=["arr_delay"], time="departure")
def share_of_the_aircrafts_yearly_miles(table):
    """The aircraft's total includes the distances of its later flights."""
    yearly = table.groupby("tailnum")["distance"].transform("sum")
    return table[["hour", "late"]].assign(mile_share=table["distance"] / yearly)
