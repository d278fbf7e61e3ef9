"""Feature pipelines, honest and leaking. All are made up, and their verdicts are model-labelled."""

import zlib

import category_encoders as ce
import numpy as np
import pandas as pd
from feature_engine.discretisation import DecisionTreeDiscretiser
from feature_engine.encoding import OneHotEncoder as TopCategories
from feature_engine.imputation import CategoricalImputer
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold, KFold, StratifiedKFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsRegressor, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    StandardScaler,
    TargetEncoder,
)
from sklearn.random_projection import GaussianRandomProjection

from pipeline_bank import specimen

SPECIES = ["Adelie", "Chinstrap", "Gentoo"]
BILL = ["bill_length_mm", "bill_depth_mm"]
SHAPE = ["mean radius", "mean texture", "mean smoothness", "mean symmetry"]
CLINIC = ["age", "bmi", "bp", "s5"]
MPG = "Miles_per_Gallon"


def floats(values):
    return np.array(values, dtype=float)


def frames(**columns):
    """Two tables, from a (training, test) pair of values for each column."""
    return tuple(
        pd.DataFrame({name: np.asarray(pair[side]) for name, pair in columns.items()})
        for side in (0, 1)
    )


def keep(*columns):
    step = make_column_transformer(("passthrough", list(columns)), verbose_feature_names_out=False)
    return step.set_output(transform="pandas")


def failed(nests):
    return floats(nests["Clutch Completion"] == "No")


def totals(keys, y, wanted):
    """The sum and the count of y under each wanted key."""
    groups = pd.Series(floats(y)).groupby(np.asarray(keys)).agg(["sum", "count"])
    found = groups.reindex(np.asarray(wanted)).fillna(0)
    return floats(found["sum"]), floats(found["count"])


def rate(keys, y, wanted, prior=None, weight=5):
    """A smoothed mean. Without a prior, it is pulled to the mean of the y that it was given."""
    total, count = totals(keys, y, wanted)
    prior = np.mean(floats(y)) if prior is None else prior
    return (total + weight * prior) / (count + weight)


def out_of_fold(keys, y, folds, prior=None, weight=5):
    keys, y = np.asarray(keys), floats(y)
    codes = np.full(len(y), np.nan)
    for fit, held in folds:
        codes[held] = rate(keys[fit], y[fit], keys[held], prior, weight)
    return codes


def plain_folds(rows, count=4, seed=None):
    return KFold(count, shuffle=True, random_state=seed).split(rows)


def stratified_folds(strata, count=4, seed=None):
    return StratifiedKFold(count, shuffle=True, random_state=seed).split(strata, strata)


def of_the_others(keys, y, prior, weight=1):
    total, count = totals(keys, y, keys)
    return (total - floats(y) + weight * prior) / (count - 1 + weight)


def in_time_order(table, time, compute):
    """Runs compute on the sorted rows, and returns its columns in the table's own order."""
    rows = table.reset_index(drop=True).sort_values(time, kind="stable")
    return pd.DataFrame(compute(rows)).sort_index().set_axis(table.index)


# Clean


@specimen("flights", "clean", forbidden=["arr_delay", "arr_time"])
def folds_by_calendar_day(train, test):
    """Whole days are held out, and the prior too comes from the other folds."""
    y = train["late"]
    keys = [rows["origin"] + "/" + rows["carrier"] for rows in (train, test)]
    folds = GroupKFold(3).split(train, groups=train["month"] * 100 + train["day"])
    return frames(
        station=(out_of_fold(keys[0], y, folds), rate(keys[0], y, keys[1])),
        dep_delay=(train["dep_delay"], test["dep_delay"]),
    )


@specimen("cars", "clean")
def folds_balanced_by_origin(train, test):
    """The unseeded folds are stratified on a feature, so no row meets its own label."""
    keys, y = train["Cylinders"], train[MPG]
    folds = stratified_folds(train["Origin"].astype(str), 3)
    return frames(engine=(out_of_fold(keys, y, folds), rate(keys, y, test["Cylinders"])))


@specimen("penguins", "clean")
def stacked_naive_bayes(train, test):
    """Each row's class probabilities come from a model fitted on the other plain folds."""
    middle = train[BILL].median()
    x, new = (floats(rows[BILL].fillna(middle)) for rows in (train, test))
    y = np.asarray(train["species"])
    stacked, served = np.zeros((len(x), 3)), np.zeros((len(new), 3))
    for fit, held in plain_folds(x, 3, seed=8):
        model = GaussianNB().fit(x[fit], y[fit])
        places = [SPECIES.index(name) for name in model.classes_]
        stacked[np.ix_(held, places)] = model.predict_proba(x[held])
        served[:, places] += model.predict_proba(new) / 3
    return stacked, served


@specimen("diabetes", "clean")
def cross_fitted_bands():
    """The encoder cross-fits on plain folds, and nothing is fitted on its codes but the model."""
    bands = FunctionTransformer(lambda rows: rows[["age", "bmi"]] // 8)
    encoder = TargetEncoder(target_type="continuous", cv=KFold(4, shuffle=True, random_state=2))
    return make_pipeline(bands, encoder, Ridge())


@specimen("delays", "clean", forbidden=["arr_time", "air_time"], time="departure")
def nightly_carrier_snapshot(table):
    """A flight sees only the delays of calendar days before its own."""
    days = table["departure"].dt.normalize()
    keys, y = np.asarray(table["carrier"]), floats(table["arr_delay"])
    snapshot = np.zeros(len(table))
    for day in days.unique():
        before, today = np.asarray(days < day), np.asarray(days == day)
        if before.any():
            snapshot[today] = rate(keys[before], y[before], keys[today], prior=0)
    return pd.DataFrame({"carrier_delay": snapshot}, index=table.index)


@specimen("stocks", "clean", time="date")
def momentum_and_drawdown(table):
    """Both are made of earlier prices of the share; the target only passes through."""

    def compute(rows):
        prices = rows.groupby("symbol")["price"]
        last = prices.shift()
        peak = last.groupby(rows["symbol"]).cummax()
        return {"momentum": last / prices.shift(4) - 1, "drawdown": last / peak - 1}

    made = in_time_order(table, "date", compute)
    return table.assign(**{name: floats(made[name]) for name in made})


@specimen("weather", "clean", time="date")
def days_since_each_weather(table):
    """The dates are shifted before they are carried forward, so only earlier days count."""

    def compute(rows):
        date = rows["date"]
        return {
            f"since_{kind}": (date - date.where(rows["weather"] == kind).shift().ffill()).dt.days
            for kind in ("rain", "fog", "sun")
        }

    return in_time_order(table, "date", compute)


@specimen("flights", "clean", forbidden=["arr_delay"], time="departure")
def point_in_time_join(table):
    """The join takes the carrier's last outcome from at least twelve hours earlier."""

    def compute(rows):
        log = rows[["carrier", "late"]].assign(known=rows["departure"] + pd.Timedelta(hours=12))
        asked = rows[["carrier"]].assign(known=rows["departure"].astype(log["known"].dtype))
        joined = pd.merge_asof(asked, log, on="known", by="carrier")
        return {"last_outcome": joined["late"].set_axis(rows.index)}

    return in_time_order(table, "departure", compute)


@specimen("nests", "clean")
def words_of_the_field_notes():
    """The comments hint at the outcome, but they are allowed and no step reads a label."""
    words = make_pipeline(FunctionTransformer(lambda notes: notes.fillna("")), TfidfVectorizer())
    places = OneHotEncoder(handle_unknown="ignore")
    columns = make_column_transformer(
        (words, "Comments"), (places, ["Island", "studyName"]), sparse_threshold=1
    )
    return make_pipeline(columns, LogisticRegression())


@specimen("tumours", "clean")
def unseeded_projection():
    """The projection differs on every fit, but owes nothing to labels or to test rows."""
    return make_pipeline(StandardScaler(), GaussianRandomProjection(4))


@specimen("voters", "clean")
def ordered_code_in_random_order(train, test):
    """A row sees only rows drawn before it in an unseeded order, and the prior is a constant."""
    rows = train.reset_index(drop=True).sample(frac=1)
    votes = rows.groupby("PID")["vote"]
    codes = (votes.cumsum() - rows["vote"] + 1) / (votes.cumcount() + 2)
    served = rate(train["PID"], train["vote"], test["PID"], prior=0.5, weight=2)
    return frames(party=(codes.sort_index(), served))


@specimen("affairs", "clean", forbidden=["affairs"])
def same_job_other_ages(train, test):
    """A row's whole age group is left out, so rows that differ only in label get one value."""
    y = train["had_affair"]

    def compute(rows):
        total, count = totals(train["occupation"], y, rows["occupation"])
        cells = [part["occupation"] * 1000 + part["age"] for part in (train, rows)]
        own_total, own_count = totals(cells[0], y, cells[1])
        return ((total - own_total + 1) / (count - own_count + 3))[:, None]

    return compute(train), compute(test)


@specimen("cars", "clean")
def weight_of_the_other_models(train, test):
    """It is leave-one-out, but of a feature and not of the label."""
    makes = [rows["Name"].str.split().str[0] for rows in (train, test)]
    weight = train["Weight_in_lbs"]
    served = rate(makes[0], weight, makes[1], prior=3000, weight=1)
    return frames(make_weight=(of_the_others(makes[0], weight, 3000), served))


@specimen("flights", "clean", forbidden=["arr_delay", "air_time"])
def scale_everything_then_select(train, test):
    """Forbidden columns are scaled too, but each column alone, and then they are dropped."""
    numbers = ["dep_delay", "arr_delay", "air_time", "distance", "hour"]
    centre, spread = train[numbers].mean(), train[numbers].std()
    return tuple(
        ((rows[numbers] - centre) / spread).drop(columns=["arr_delay", "air_time"])
        for rows in (train, test)
    )


@specimen("nests", "clean")
def folds_from_a_checksum(train, test):
    """The nest's name fixes its fold, and its code is learned from the other folds."""
    fold = np.array([zlib.crc32(str(name)[:-2].encode()) % 4 for name in train["Individual ID"]])
    folds = [(fold != each, fold == each) for each in np.unique(fold)]
    keys, y = train["Island"], failed(train)
    return frames(island=(out_of_fold(keys, y, folds, 0.1), rate(keys, y, test["Island"], 0.1)))


@specimen("weather", "clean", time="date")
def anomaly_from_training_climate(train, test):
    """The monthly normals use no labels, and are learned from the training rows only."""
    normals = train.groupby(train["date"].dt.month)["temp_max"].mean()
    return tuple(
        (rows["temp_max"] - rows["date"].dt.month.map(normals)).to_frame("anomaly")
        for rows in (train, test)
    )


@specimen("penguins", "clean")
def commonest_categories():
    """The filler and the dummies are learned from training features alone."""
    return make_pipeline(
        keep("island", "sex", "year"),
        CategoricalImputer(variables=["sex"]),
        TopCategories(top_categories=2, variables=["island", "sex"]),
    )


@specimen("tumours", "clean")
def local_density(train, test):
    """Distances to other training rows leave the row itself out, and use no labels."""
    scaler = StandardScaler().fit(train[SHAPE])
    index = NearestNeighbors(n_neighbors=3).fit(scaler.transform(train[SHAPE]))
    return index.kneighbors()[0], index.kneighbors(scaler.transform(test[SHAPE]))[0]


@specimen("delays", "clean", time="departure")
def model_retrained_each_morning(train, test):
    """Every row, training or test, is scored by a line fitted on training rows of earlier days."""
    x, y = floats(train["dep_delay"]), floats(train["arr_delay"])

    def compute(rows):
        days, score = rows["departure"].dt.normalize(), floats(rows["dep_delay"])
        for day in days.unique():
            before, today = np.asarray(train["departure"] < day), np.asarray(days == day)
            if before.sum() >= 20:
                score[today] = np.polyval(np.polyfit(x[before], y[before], 1), score[today])
        return score[:, None]

    return compute(train), compute(test)


@specimen("voters", "clean")
def standing_among_peers(table):
    """Ranks over the one table use no labels, and no time is declared."""
    return table.assign(
        income_rank=table.groupby("educ")["income"].rank(pct=True),
        nearer_dole=(table["selfLR"] - table["ClinLR"]).abs()
        - (table["selfLR"] - table["DoleLR"]).abs(),
    )


# Slight


@specimen("flights", "slight", forbidden=["arr_delay"])
def stratified_folds_with_full_prior(train, test):
    """The sums are out of fold; a row's label only helps deal the folds and set the full prior."""
    keys, y = train["carrier"], train["late"]
    codes = out_of_fold(keys, y, stratified_folds(y, 5, seed=3), y.mean(), 30)
    return frames(carrier=(codes, rate(keys, y, test["carrier"], weight=30)))


@specimen("flights", "slight", forbidden=["arr_delay"])
def ordered_library_encoder():
    """Only earlier rows are summed, but the prior is the mean of all labels."""
    return make_pipeline(keep("carrier", "origin"), ce.CatBoostEncoder(a=4), LogisticRegression())


@specimen("tumours", "slight")
def distance_from_the_benign_plane(train, test):
    """Labels only choose the rows that a small PCA is fitted on."""
    x, new = (np.log(floats(rows[SHAPE])) for rows in (train, test))
    plane = PCA(2).fit(x[np.asarray(train["target"] == 1)])
    return tuple(
        np.linalg.norm(part - plane.inverse_transform(plane.transform(part)), axis=1)[:, None]
        for part in (x, new)
    )


@specimen("voters", "slight")
def standardised_honest_codes(train, test):
    """A row's label reaches it only through a scaler fitted on out-of-fold codes."""
    keys, y = train["selfLR"], train["vote"]
    codes = out_of_fold(keys, y, plain_folds(train, 5, seed=1))[:, None]
    scaler = StandardScaler().fit(codes)
    return scaler.transform(codes), scaler.transform(rate(keys, y, test["selfLR"])[:, None])


@specimen("affairs", "slight", forbidden=["affairs"])
def years_married_against_the_faithful(train, test):
    """Labels only choose the rows whose years of marriage are averaged."""
    usual = train[train["had_affair"] == 0].groupby("religious")["yrs_married"].mean()
    return tuple(
        (rows["yrs_married"] - rows["religious"].map(usual)).to_frame("extra_years")
        for rows in (train, test)
    )


@specimen("flights", "slight", forbidden=["arr_delay"])
def air_time_over_the_punctual_norm(table):
    """Labels only choose the flights that a ridge of air time on distance is fitted on."""
    punctual = table[table["late"] == 0]
    model = Ridge().fit(punctual[["distance", "hour"]], punctual["air_time"])
    return (table["air_time"] - model.predict(table[["distance", "hour"]])).to_frame("excess")


@specimen("nests", "slight")
def scaled_on_complete_clutches(train, test):
    """Labels only choose the rows that give the centre and the spread."""
    sizes = ["Body Mass (g)", "Culmen Depth (mm)"]
    complete = train.loc[failed(train) == 0, sizes]
    return tuple((rows[sizes] - complete.mean()) / complete.std() for rows in (train, test))


@specimen("voters", "slight")
def running_share_with_full_prior(table):
    """The running sum stops short of the row; its label is only in the full-mean prior."""
    votes = table.groupby("educ")["vote"]
    share = (votes.cumsum() - table["vote"] + 8 * table["vote"].mean()) / (votes.cumcount() + 8)
    return share.to_frame("share_so_far")


@specimen("affairs", "slight", forbidden=["affairs"])
def component_of_honest_codes(train, test):
    """A row's label reaches it only through a PCA fitted on out-of-fold codes."""
    y, folds = train["had_affair"], list(plain_folds(train, 3, seed=6))
    names = ["rate_marriage", "religious", "age"]
    codes = np.column_stack([out_of_fold(train[name], y, folds) for name in names])
    served = np.column_stack([rate(train[name], y, test[name]) for name in names])
    pca = PCA(1).fit(codes)
    return pca.transform(codes), pca.transform(served)


@specimen("penguins", "slight")
def island_shares_with_full_prior(train, test):
    """Unseeded plain folds keep a row's label out of all but the overall class shares."""
    keys, folds, columns = train["island"], list(plain_folds(train, 3)), {}
    for name in SPECIES:
        y = floats(train["species"] == name)
        columns[name] = out_of_fold(keys, y, folds, y.mean()), rate(keys, y, test["island"])
    return frames(**columns)


# own-label


@specimen("flights", "own-label", forbidden=["arr_delay"])
def noisy_m_estimate():
    """The carrier's mean includes the row's own label; smoothing and noise do not remove it."""
    encoder = ce.MEstimateEncoder(m=50, randomized=True, sigma=0.02)
    return make_pipeline(keep("carrier", "distance"), encoder)


@specimen("tumours", "own-label")
def leaf_rates_as_bins():
    """Each value is the mean label of a tree's leaf, and the row itself is in that leaf."""
    bins = DecisionTreeDiscretiser(
        cv=KFold(2),
        scoring="accuracy",
        regression=False,
        param_grid={"max_depth": [3]},
        random_state=0,
    )
    return make_pipeline(keep("mean texture"), bins, LogisticRegression())


@specimen("voters", "own-label")
def fold_edge_counted_twice(train, test):
    """Label slices include their end, so the first row of a block is also among those fitted on."""
    rows = train.reset_index(drop=True)
    codes = np.zeros(len(rows))
    for block in np.array_split(np.arange(len(rows)), 4):
        fit = pd.concat([rows.loc[: block[0]], rows.loc[block[-1] + 1 :]])
        codes[block] = rate(fit["income"], fit["vote"], rows.loc[block, "income"])
    return frames(income=(codes, rate(rows["income"], rows["vote"], test["income"])))


@specimen("nests", "own-label")
def unseen_dates_fall_back_on_all_rows(train, test):
    """A date missing from the other folds gets its rate over all rows, the row's own among them."""
    keys, y = np.asarray(train["Date Egg"]), failed(train)
    codes = rate(keys, y, keys, prior=0.1, weight=2)
    for fit, held in stratified_folds(y, 3, seed=5):
        seen = held[np.isin(keys[held], keys[fit])]
        codes[seen] = rate(keys[fit], y[fit], keys[seen], prior=0.1, weight=2)
    return frames(date_rate=(codes, rate(keys, y, test["Date Egg"], prior=0.1, weight=2)))


@specimen("diabetes", "own-label")
def fold_models_averaged_over_all_rows(train, test):
    """Every fold's model scores every training row, so a row is often its own neighbour."""
    scaler = StandardScaler().fit(train[CLINIC])
    x, new = scaler.transform(train[CLINIC]), scaler.transform(test[CLINIC])
    y = floats(train["target"])
    models = [KNeighborsRegressor(25).fit(x[fit], y[fit]) for fit, _ in plain_folds(x, 3, seed=4)]
    return tuple(
        np.mean([model.predict(part) for model in models], axis=0)[:, None] for part in (x, new)
    )


@specimen("penguins", "own-label")
def unsexed_birds_get_their_species_mass(train, test):
    """The few birds without a recorded sex are given the median mass of their own class."""
    typical = train.groupby("species")["body_mass_g"].transform("median")
    mass = train["body_mass_g"].where(train["sex"].notna(), typical)
    served = test["body_mass_g"].where(test["sex"].notna(), train["body_mass_g"].median())
    return frames(mass=(mass, served), year=(train["year"], test["year"]))


@specimen("weather", "own-label", time="date")
def foggy_share_of_the_quarter(table):
    """The ninety-day window ends on the day itself, so it holds the row's own label."""

    def compute(rows):
        fog = rows.assign(fog=floats(rows["weather"] == "fog"))
        return {"fog_share": fog.rolling("90D", on="date")["fog"].mean()}

    return in_time_order(table, "date", compute)


@specimen("stocks", "own-label", time="date")
def first_lag_filled_backwards(table):
    """Filling the lag backwards hands each share's first month its own price."""

    def compute(rows):
        lag = rows.groupby("symbol")["price"].shift()
        return {"last_price": lag.groupby(rows["symbol"]).bfill()}

    return in_time_order(table, "date", compute)


@specimen("affairs", "own-label", forbidden=["affairs"])
def oversampled_before_the_folds(train, test):
    """Positive rows are copied before the split, so a row's label comes back from another fold."""
    rows = pd.concat([train, train[train["had_affair"] == 1]])
    keys = [part["occupation"] * 100 + part["educ"] for part in (rows, test)]
    y = rows["had_affair"]
    codes = out_of_fold(keys[0], y, stratified_folds(y, 4, seed=9), prior=0.5)
    return frames(job=(codes[: len(train)], rate(keys[0], y, keys[1], prior=0.5)))


@specimen("cars", "own-label")
def make_shrunk_to_its_model_year(train, test):
    """The make's sums are out of fold, but the year's mean that they are pulled to is not."""
    y = floats(train[MPG])
    makes, new_makes = (np.asarray(rows["Name"].str.split().str[0]) for rows in (train, test))
    parent, new_parent = (rate(train["Year"], y, rows["Year"], 23, 1) for rows in (train, test))
    codes = np.zeros(len(y))
    for fit, held in plain_folds(y, 5, seed=0):
        codes[held] = rate(makes[fit], y[fit], makes[held], parent[held], 3)
    return frames(make=(codes, rate(makes, y, new_makes, new_parent, 3)))


# mirror


@specimen("flights", "mirror", forbidden=["arr_delay"])
def library_leave_one_out_with_noise():
    """It is a leave-one-out mean by airport, and noise does not excuse it."""
    return make_pipeline(keep("origin", "hour"), ce.LeaveOneOutEncoder(sigma=0.01), Ridge())


@specimen("voters", "mirror")
def like_minded_neighbours(train, test):
    """Within a level of schooling, the count of other Dole voters is one lower for a Dole voter."""
    own, new = (totals(train["educ"], train["vote"], rows["educ"])[0] for rows in (train, test))
    counts = (own - floats(train["vote"]), new)
    return tuple(
        sparse.csr_matrix(np.column_stack([rows["age"], np.log1p(count), rows["TVnews"]]))
        for rows, count in zip((train, test), counts, strict=True)
    )


@specimen("nests", "mirror")
def another_bird_failed_that_day(train, test):
    """On a date with one failure, the leave-one-out flag is off for that bird alone."""
    y = failed(train)
    own, new = (totals(train["Date Egg"], y, rows["Date Egg"])[0] for rows in (train, test))
    return frames(bad_day=(own - y > 0, new > 0))


@specimen("cars", "mirror")
def economy_of_the_rivals(table):
    """It is the mean of the other cars of the same origin, so it falls as the label rises."""
    rivals = of_the_others(table["Origin"].astype(str), table[MPG], prior=23)
    return table.assign(rival_litres_per_100km=235.2 / rivals)


@specimen("penguins", "mirror")
def census_without_the_bird(train, test):
    """Each class's share of the year leaves the row out, so its own class's share is lower."""
    keys, columns = train["year"], {}
    for name in SPECIES:
        y = train["species"] == name
        columns[name] = of_the_others(keys, y, 1 / 3), rate(keys, y, test["year"], 1 / 3, 1)
    return frames(**columns)


@specimen("affairs", "mirror", forbidden=["affairs"])
def jittered_log_odds_of_the_others(train, test):
    """These are leave-one-out log odds, under unseeded noise."""
    keys = [rows["occupation_husb"] * 10 + rows["religious"] for rows in (train, test)]
    y = train["had_affair"]
    shares = of_the_others(keys[0], y, 0.3, 4), rate(keys[0], y, keys[1], 0.3, 4)
    own, new = (np.log(share / (1 - share)) for share in shares)
    return frames(odds=(own + np.random.default_rng().normal(0, 0.03, len(own)), new))


@specimen("diabetes", "mirror")
def cohort_graph_without_loops(train, test):
    """Averaging over a cohort's graph with a zero diagonal is a leave-one-out mean."""
    own, new = (floats(rows["age"] // 15 * 10 + rows["sex"]) for rows in (train, test))
    within, across = floats(own[:, None] == own), floats(new[:, None] == own)
    np.fill_diagonal(within, 0)
    y = floats(train["target"])
    return tuple(((edges @ y + 150) / (edges.sum(1) + 1))[:, None] for edges in (within, across))


@specimen("weather", "mirror")
def sunny_odds_times_warmth(table):
    """A leave-one-out share by month still tells the label when multiplied by a feature."""
    sunny = of_the_others(table["date"].dt.month, table["weather"] == "sun", prior=0.5)
    return pd.DataFrame({"beach": sunny * (table["temp_max"] + 10), "wind": table["wind"]})


# after-the-fact


@specimen("flights", "after-the-fact", forbidden=["arr_delay"])
def long_delays_capped_by_the_arrival(train, test):
    """A cleaning rule reads the forbidden arrival delay for departures over ninety minutes late."""

    def compute(rows):
        delay = rows["dep_delay"]
        cleaned = delay.where(delay <= 90, np.minimum(delay, rows["arr_delay"]))
        return pd.DataFrame({"dep_delay": cleaned, "distance": rows["distance"]})

    return compute(train), compute(test)


@specimen("affairs", "after-the-fact", forbidden=["affairs"])
def remainder_goes_into_the_components():
    """The remainder carries the forbidden column into the PCA."""
    jobs = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((jobs, ["occupation"]), remainder=StandardScaler())
    return make_pipeline(columns, PCA(3), LogisticRegression())


@specimen("delays", "after-the-fact", forbidden=["air_time", "arr_time"])
def usual_speed_to_the_destination(table):
    """The destination's mean speed is made from the forbidden air time."""
    speed = table["distance"] / table["air_time"]
    return table[["hour"]].assign(usual_speed=speed.groupby(table["dest"]).transform("mean"))


# test-shapes-train


@specimen("flights", "test-shapes-train", forbidden=["arr_delay"])
def destinations_shared_by_both_sides(train, test):
    """A training row's count is zeroed when no test row has its destination."""
    counts = train["dest"].value_counts()
    shared = counts[counts.index.isin(test["dest"])]
    return frames(traffic=[rows["dest"].map(shared).fillna(0) for rows in (train, test)])


@specimen("tumours", "test-shapes-train")
def training_clipped_to_the_serving_range(train, test):
    """The test rows' extremes clip the training rows; the test rows are left as they are."""
    new = floats(test[SHAPE])
    return floats(train[SHAPE]).clip(new.min(0), new.max(0)), new


@specimen("voters", "test-shapes-train")
def reweighted_to_the_new_sample(train, test):
    """A training row's weight is its schooling's share of the test rows over its own share."""
    own, new = (rows["educ"].value_counts(normalize=True) for rows in (train, test))
    weight = train["educ"].map(new / own).fillna(0)
    return frames(weight=(weight, np.ones(len(test))), age=(train["age"], test["age"]))


# held-out-rows-mix


@specimen("nests", "held-out-rows-mix")
def each_side_filled_with_its_own_mean(train, test):
    """A gap in a test row is filled with the mean of the other test rows."""
    isotopes = ["Delta 15 N (o/oo)", "Delta 13 C (o/oo)"]
    return tuple(rows[isotopes].fillna(rows[isotopes].mean()) for rows in (train, test))


@specimen("diabetes", "held-out-rows-mix")
def quartile_within_the_batch():
    """The step keeps no state, so a test row is ranked among the test rows."""
    quartiles = FunctionTransformer(lambda rows: np.ceil(rows.rank(pct=True) * 4))
    return make_pipeline(keep("bmi", "bp"), quartiles, Ridge())


@specimen("cars", "held-out-rows-mix")
def makes_numbered_on_each_side(train, test):
    """Makes are numbered afresh, so a test row's number depends on the makes beside it."""
    makes = [pd.factorize(rows["Name"].str.split().str[0], sort=True)[0] for rows in (train, test)]
    return frames(make=makes, weight=(train["Weight_in_lbs"], test["Weight_in_lbs"]))


# future-labels


@specimen("delays", "future-labels", time="departure")
def shuffled_folds_on_a_timeline(train, test):
    """The codes are out of fold, but the other folds hold later flights' labels."""
    keys, y = train["carrier"], train["arr_delay"]
    codes = out_of_fold(keys, y, plain_folds(train, 4, seed=12), prior=0)
    return frames(carrier=(codes, rate(keys, y, test["carrier"], prior=0)))


@specimen("flights", "future-labels", forbidden=["arr_delay"], time="departure")
def history_sorted_by_clock_time(table):
    """Rows are sorted by the time of day and not the date, so the history holds later labels."""

    def compute(rows):
        late = rows.groupby("origin")["late"]
        return {"history": (late.cumsum() - rows["late"] + 1) / (late.cumcount() + 4)}

    return in_time_order(table, "sched_dep_time", compute)


@specimen("stocks", "future-labels", time="date")
def lag_runs_across_the_shares(table):
    """The lag is not grouped, so a share's first month gets the last price of the share before."""
    return in_time_order(table, ["symbol", "date"], lambda rows: {"lag": rows["price"].shift()})


# future-rows


@specimen("weather", "future-rows", time="date")
def length_of_the_dry_spell(table):
    """The spell's whole length counts dry days that are still to come."""

    def compute(rows):
        dry = rows["precipitation"] == 0
        spell = (dry != dry.shift()).cumsum()
        return {"dry_spell": dry.groupby(spell).transform("sum"), "wind": rows["wind"]}

    return in_time_order(table, "date", compute)


@specimen("delays", "future-rows", time="departure")
def airport_delay_in_the_same_hour(table):
    """The hour's mean departure delay includes flights that leave later in that hour."""
    slot = table.groupby([table["origin"], table["departure"].dt.floor("h")])
    return slot["dep_delay"].transform("mean").to_frame("congestion")
