"""Made-up pipelines aimed at weak points of the auditor's method. Verdicts are model-labelled."""

import category_encoders as ce
import feature_engine.encoding as fe
import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import QuantileTransformer, StandardScaler, TargetEncoder

from pipeline_bank import specimen

SHARED_RNG = np.random.default_rng(3)
OPINIONS = ["selfLR", "ClinLR", "age"]


def rates(known, key, rows, target="late", weight=5, prior=None):
    prior = known[target].mean() if prior is None else prior
    groups = known.groupby(key)[target]
    codes = (groups.sum() + weight * prior) / (groups.size() + weight)
    return rows[key].map(codes).fillna(prior).to_numpy(float, copy=True)


def out_of_fold(train, key, target="late", folds=None, **options):
    codes = np.empty(len(train))
    for rest, fold in (folds or KFold(5, shuffle=True, random_state=0)).split(train, train[target]):
        codes[fold] = rates(train.iloc[rest], key, train.iloc[fold], target, **options)
    return codes


def others_late(train, key):
    groups = train.groupby(key)["late"]
    return groups.transform("sum") - train["late"], groups.transform("size") - 1


def only(encoder, *columns):
    return make_column_transformer((encoder, list(columns)))


@specimen("flights", "own-label")
def naive_on_three_groups_then_scaled():
    return make_pipeline(only(ce.TargetEncoder(), "origin"), StandardScaler())


@specimen("diabetes", "own-label")
def naive_on_two_groups(train, test):
    return tuple(rates(train, "sex", rows, "target") for rows in (train, test))


@specimen("flights", "own-label")
def naive_on_three_groups_smoothed_heavily(train, test):
    return tuple(rates(train, "origin", rows, weight=2000) for rows in (train, test))


@specimen("flights", "own-label")
def naive_then_ranked():
    return only(fe.OrdinalEncoder(), "carrier")


@specimen("flights", "own-label")
def naive_mixed_by_pca():
    columns = make_column_transformer((ce.TargetEncoder(), ["carrier"]), ("passthrough", ["hour"]))
    return make_pipeline(columns, StandardScaler(), PCA(2))


@specimen("flights", "own-label")
def weight_of_evidence_that_refuses_rare_labels():
    return only(fe.WoEEncoder(), "origin")


@specimen("flights", "own-label")
def flag_on_large_groups(train, test):
    return tuple(rates(train, "origin", rows) > 0.24 for rows in (train, test))


@specimen("flights", "own-label")
def band_as_text(train, test):
    def band(rows):
        return np.select([(x := rates(train, "dest", rows)) < 0.2, x < 0.3], ["low", "mid"], "high")

    return band(train), band(test)


@specimen("flights", "own-label")
def spread_of_labels(train, test):
    spread = train.groupby("carrier")["late"].std()
    return tuple(rows["carrier"].map(spread) for rows in (train, test))


@specimen("flights", "own-label")
def count_of_labels_in_large_groups(train, test):
    return tuple(x["origin"].map(train.groupby("origin")["late"].sum()) for x in (train, test))


@specimen("flights", "own-label")
def one_row_in_no_fold(train, test):
    codes = out_of_fold(train, "origin")
    codes[len(codes) // 3] = rates(train, "origin", train)[len(codes) // 3]
    return codes, rates(train, "origin", test)


@specimen("flights", "own-label")
def tenth_of_a_naive_code(train, test):
    blend = 0.9 * out_of_fold(train, "dest") + 0.1 * rates(train, "dest", train)
    return blend, rates(train, "dest", test)


@specimen("flights", "own-label")
def one_stratified_fold_left_naive(train, test):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    codes, last = (
        out_of_fold(train, "dest", folds=folds),
        [*folds.split(train, train["late"])][-1][1],
    )
    codes[last] = rates(train, "dest", train)[last]
    return codes, rates(train, "dest", test)


@specimen("flights", "own-label")
def naive_under_a_shared_generator(train, test):
    noise = SHARED_RNG.normal(0, 3, len(train))
    return rates(train, "carrier", train) + noise, rates(train, "carrier", test)


@specimen("voters", "own-label")
def in_sample_logistic_score(train, test):
    model = LogisticRegression().fit(train[OPINIONS], train["vote"])
    return tuple(model.decision_function(rows[OPINIONS]) for rows in (train, test))


@specimen("penguins", "own-label")
def gaps_filled_by_class(train, test):
    mass = train["body_mass_g"]
    by_class = mass.groupby(train["species"]).transform("mean")
    return mass.fillna(by_class), test["body_mass_g"].fillna(mass.mean())


@specimen("flights", "own-label")
def rolling_mean_of_thirty(table):
    return table["late"].rolling(30, min_periods=1).mean().rename("recent")


@specimen("flights", "mirror")
def leave_one_out_thresholded(train, test):
    late, others = others_late(train, "carrier")
    return late / others.clip(1) > 0.3, rates(train, "carrier", test) > 0.3


@specimen("flights", "mirror")
def leave_one_out_under_heavy_noise(train, test):
    late, others = others_late(train, "origin")
    return late / others + np.random.normal(0, 10, len(train)), rates(train, "origin", test)


@specimen("flights", "mirror")
def leave_one_out_by_decile(train, test):
    bins = pd.qcut(train["sched_dep_time"], 10, labels=False)
    return others_late(train.assign(bin=bins), "bin")[0], np.zeros(len(test))


@specimen("flights", "mirror")
def leave_one_out_for_one_airport(train, test):
    late, others = others_late(train, "dest")
    codes = np.where(train["origin"] == "LGA", late / others.clip(1), out_of_fold(train, "dest"))
    return codes, rates(train, "dest", test)


@specimen("flights", "slight")
def honest_codes_on_three_groups_then_scaled(train, test):
    codes = out_of_fold(train, "origin", folds=KFold(2))
    return tuple((x - codes.mean()) / codes.std() for x in (codes, rates(train, "origin", test)))


@specimen("diabetes", "slight")
def honest_codes_on_two_groups_then_scaled():
    return make_pipeline(only(TargetEncoder(target_type="continuous"), "sex"), StandardScaler())


@specimen("cars", "slight")
def honest_codes_then_ranked():
    codes = only(TargetEncoder(target_type="continuous"), "Origin", "Cylinders")
    return make_pipeline(codes, QuantileTransformer(n_quantiles=200))


@specimen("delays", "slight")
def honest_codes_then_pca():
    codes = only(TargetEncoder(target_type="continuous"), "origin", "carrier", "hour")
    return make_pipeline(codes, StandardScaler(), PCA(2))


@specimen("flights", "slight")
def prior_is_the_mean_of_the_groups(train, test):
    prior = train.groupby("dest")["late"].mean().mean()
    return out_of_fold(train, "dest", prior=prior), rates(train, "dest", test, prior=prior)


@specimen("flights", "slight")
def honest_code_times_distance_from_punctual_flights(train, test):
    usual = train[train["late"] == 0].groupby("origin")["distance"].mean()
    far = [abs(rows["distance"] - rows["origin"].map(usual)) for rows in (train, test)]
    return far[0] * out_of_fold(train, "dest"), far[1] * rates(train, "dest", test)


@specimen("flights", "slight")
def extremes_of_punctual_flights(train, test):
    known = train[train["late"] == 0].groupby("carrier")["air_time"].agg(["max", "std"])
    return tuple(
        rows[["carrier"]].join(known, on="carrier")[["max", "std"]] for rows in (train, test)
    )


@specimen("flights", "slight")
def punctual_mean_over_the_mean_of_all(train, test):
    means = [x.groupby("carrier")["air_time"].mean() for x in (train[train["late"] == 0], train)]
    return tuple(rows["carrier"].map(means[0] / means[1]) for rows in (train, test))


@specimen("flights", "clean")
def folds_repeated_three_times(train, test):
    runs = [
        out_of_fold(train, "dest", folds=KFold(5, shuffle=True, random_state=n)) for n in range(3)
    ]
    return np.mean(runs, axis=0), rates(train, "dest", test)


@specimen("flights", "slight")
def median_of_late_flights(train, test):
    usual = train[train["late"] == 1].groupby("origin")["air_time"].median()
    return tuple(rows["air_time"] / rows["origin"].map(usual) for rows in (train, test))


@specimen("tumours", "slight")
def distance_to_forty_benign_rows(train, test):
    inputs = ["mean radius", "mean texture"]
    scaler = StandardScaler().fit(train[inputs])
    near = NearestNeighbors(n_neighbors=min(40, (train["target"] == 1).sum()))
    near.fit(scaler.transform(train.loc[train["target"] == 1, inputs]))
    return tuple(near.kneighbors(scaler.transform(x[inputs]))[0].mean(1) for x in (train, test))


@specimen("voters", "slight")
def ridge_on_one_class(train, test):
    known = train[train["vote"] == 0]
    model = Ridge().fit(known[OPINIONS], known["income"])
    return tuple(abs(rows["income"] - model.predict(rows[OPINIONS])) for rows in (train, test))


@specimen("tumours", "slight")
def best_columns_by_label():
    return make_pipeline(StandardScaler(), SelectKBest(k=4))


@specimen("tumours", "clean")
def best_columns_without_names(train, test):
    inputs = train.drop(columns="target")
    chosen = SelectKBest(k=3).fit(inputs, train["target"])
    return chosen.transform(inputs), chosen.transform(test)


@specimen("weather", "clean")
def codes_looked_up_by_date(train, test):
    train, test = (x.assign(month=x["date"].dt.month) for x in (train, test))
    train["wet"] = train["weather"] == "rain"
    by_date = dict(zip(train["date"], out_of_fold(train, "month", "wet")))
    return train["date"].map(by_date), rates(train, "month", test, "wet")


@specimen("stocks", "clean", time="date")
def last_price_from_a_pivot(table):
    wide = table.pivot(index="date", columns="symbol", values="price").shift()
    keys = pd.MultiIndex.from_frame(table[["date", "symbol"]])
    return wide.stack(future_stack=True).reindex(keys).to_numpy()


@specimen("flights", "slight", time="departure")
def past_rate_with_the_mean_of_all(table):
    rows = table.sort_values("departure")
    groups = rows.groupby("carrier")["late"]
    late = groups.cumsum() - rows["late"] + 10 * table["late"].mean()
    return (late / (groups.cumcount() + 10)).rename("rate")


@specimen("flights", "clean", time="departure")
def sorted_and_numbered_anew(table):
    rows = table.sort_values("departure").reset_index(drop=True)
    return rows.assign(previous=rows.groupby("origin")["late"].shift())


@specimen("flights", "future-labels", time="departure")
def late_flights_still_to_come(table):
    rows = table.sort_values("departure", ascending=False)
    return (rows["late"].cumsum() - rows["late"]).rename("to_come")


@specimen("flights", "future-rows", time="departure")
def share_of_the_year_gone(table):
    return (table["departure"].rank(method="min") / len(table)).rename("share")


@specimen("flights", "clean")
def seeded_noise_drawn_for_the_test_rows_first(train, test):
    rng = np.random.default_rng(0)
    later, first = (x[["hour", "distance"]] + rng.normal(size=(len(x), 2)) for x in (test, train))
    return first, later


@specimen("flights", "slight", time="departure")
def past_rate_filled_with_the_mean_of_all(table):
    rows = table.sort_values("departure")
    groups = rows.groupby("carrier")["late"]
    rate = (groups.cumsum() - rows["late"]) / groups.cumcount().replace(0, np.nan)
    return rate.fillna(table["late"].mean()).rename("rate")


@specimen("flights", "future-rows", time="departure")
def mean_of_all_times_the_share_of_the_year_gone(table):
    share = table["departure"].rank(method="min") / len(table)
    return (share * table["late"].mean()).rename("share")


def _needs_both_classes(table):
    if table["late"].nunique() < 2:
        raise ValueError("only one class")
    return table


@specimen("flights", "slight", time="departure")
def past_rate_with_a_shared_prior_that_needs_both_classes(table):
    return past_rate_filled_with_the_mean_of_all(_needs_both_classes(table))


@specimen("flights", "future-rows", time="departure")
def share_of_the_year_gone_that_needs_both_classes(table):
    return mean_of_all_times_the_share_of_the_year_gone(_needs_both_classes(table))
