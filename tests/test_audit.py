import category_encoders as ce
import feature_engine.encoding as fe
import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.preprocessing import TargetEncoder

import featurekit

pytestmark = pytest.mark.filterwarnings("ignore")


def ids(encode):
    return [finding.id for finding in featurekit.audit(encode)]


def fit_transform(make):
    return lambda categories, target: make().fit_transform(
        categories.astype(object).to_frame(), target
    )


def fit_then_transform(make):
    def encode(categories, target):
        table = categories.astype(object).to_frame()
        return make().fit(table, target).transform(table)

    return encode


def out_of_fold(splitter, smoothing=0.0, full_prior=False, leaky_fold=None, lone_own=False):
    def encode(categories, target):
        codes = np.empty(len(target))
        for number, (others, fold) in enumerate(splitter.split(categories, target)):
            others = np.arange(len(target)) if number == leaky_fold else others
            prior = (target if full_prior else target.iloc[others]).mean()
            groups = target.iloc[others].groupby(categories.iloc[others])
            known = (groups.sum() + smoothing * prior) / (groups.size() + smoothing)
            fallback = target.iloc[fold] if lone_own else prior
            codes[fold] = categories.iloc[fold].map(known).fillna(fallback)
        return codes

    return encode


CLEAN = {
    "scikit-learn": fit_transform(TargetEncoder),
    "scikit-learn unsmoothed": fit_transform(lambda: TargetEncoder(smooth=0.0)),
    "scikit-learn, 2 folds": fit_transform(lambda: TargetEncoder(cv=2, smooth=10.0)),
    "count": fit_transform(ce.CountEncoder),
    "ordinal": fit_transform(ce.OrdinalEncoder),
    "frequency": fit_transform(fe.CountFrequencyEncoder),
    "arbitrary ordinal": fit_transform(lambda: fe.OrdinalEncoder(encoding_method="arbitrary")),
    "unshuffled": out_of_fold(KFold(5)),
    "unseeded, 20 folds": out_of_fold(KFold(20, shuffle=True), 10),
    "stratified": out_of_fold(StratifiedKFold(10, shuffle=True), 1),
}
LEAKING = {
    "scikit-learn, fit then transform": (fit_then_transform(TargetEncoder), "own-label"),
    **{
        f"category_encoders.{make.__name__}": (fit_transform(make), "own-label")
        for make in (
            ce.TargetEncoder,
            ce.MEstimateEncoder,
            ce.JamesSteinEncoder,
            ce.WOEEncoder,
            ce.QuantileEncoder,
        )
    },
    "leave-one-out": (fit_transform(ce.LeaveOneOutEncoder), "mirror"),
    "noisy leave-one-out": (fit_transform(lambda: ce.LeaveOneOutEncoder(sigma=0.05)), "mirror"),
    "leave-one-out, fit then transform": (fit_then_transform(ce.LeaveOneOutEncoder), "own-label"),
    "CatBoost": (fit_transform(ce.CatBoostEncoder), "full-mean-prior"),
    "CatBoost, fit then transform": (fit_then_transform(ce.CatBoostEncoder), "own-label"),
    "feature_engine.MeanEncoder": (fit_transform(fe.MeanEncoder), "own-label"),
    "feature_engine.WoEEncoder": (fit_transform(fe.WoEEncoder), "own-label"),
    "feature_engine.OrdinalEncoder": (fit_transform(fe.OrdinalEncoder), "own-label"),
    "feature_engine.DecisionTreeEncoder": (
        fit_transform(lambda: fe.DecisionTreeEncoder(regression=False, scoring="roc_auc")),
        "own-label",
    ),
    "one fold of ten": (out_of_fold(KFold(10), 10, leaky_fold=3), "own-label"),
    "unseen categories": (out_of_fold(KFold(5), lone_own=True), "own-label"),
    "full prior": (out_of_fold(KFold(5, shuffle=True), 10, full_prior=True), "full-mean-prior"),
}


@pytest.mark.parametrize("name", CLEAN)
def test_an_honest_encoder_is_clean(name):
    assert ids(CLEAN[name]) == []


@pytest.mark.parametrize("name", LEAKING)
def test_a_leak_is_named(name):
    encode, leak = LEAKING[name]
    assert ids(encode) == [leak]


def test_a_finding_explains_itself():
    (finding,) = featurekit.audit(lambda categories, target: target)
    assert finding.kind == "leakage"
    assert "own label" in finding.message


@pytest.mark.parametrize(
    ("encode", "cause"),
    [
        (lambda categories, target: target.groupby(categories).mean(), "one per row"),
        (lambda categories, target: pd.Series(np.nan, target.index), "only missing"),
        (lambda categories, target: categories, "could not convert"),
    ],
)
def test_an_encoder_that_gives_no_codes_is_not_called_clean(encode, cause):
    with pytest.raises(ValueError, match=cause):
        featurekit.audit(encode)
