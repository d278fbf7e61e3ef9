"""`audit_pipeline`: its verdicts on the made-up pipelines, and its promises to the caller."""

import os
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from featurekit import assert_no_leaks, audit_pipeline
from pipeline_bank import misjudged, specimens
from public_tables import TABLES

pytestmark = pytest.mark.filterwarnings("ignore")


# benchmarks/auditor.py takes them all, under 20 seeds.
@pytest.mark.parametrize("specimen", specimens("hard_cases") + specimens("*_set")[::3], ids=str)
def test_a_pipeline_gets_its_verdict(specimen):
    report = specimen.audit()
    assert misjudged(specimen, report) is None
    for finding in report.findings:
        *_, before, after = finding.evidence.grids[0].columns
        assert before.cells != after.cells
        assert finding.column in finding.message and finding.proof and finding.cure


@pytest.fixture
def shops():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "shop": rng.choice([f"s{n}" for n in range(40)], 300),
            "spend": rng.lognormal(size=300),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 60, 300), "D"),
            "refund": rng.integers(0, 3, 300),
            "left": rng.integers(0, 2, 300),
        }
    )


def numbers(labels):
    return labels.astype(str).isin(["1", "True", "yes"]).astype(float)


def naive(train, test):
    codes = numbers(train["left"]).groupby(train["shop"].to_numpy()).mean()
    return [x["shop"].astype(object).map(codes).to_frame("code") for x in (train, test)]


def out_of_fold(train, test):
    codes = np.empty(len(train))
    for rest, fold in KFold(4, shuffle=True).split(train):
        codes[fold] = naive(train.iloc[rest], train.iloc[fold])[1]["code"]
    return codes, naive(train, test)[1].to_numpy()


def spend(train, test):
    return train[["spend"]], test[["spend"]]


def ids(findings):
    return [each.id for each in findings]


TABLE_FORMS = {
    "boolean target": lambda x: x.astype({"left": bool}),
    "text target": lambda x: x.assign(left=x["left"].map({0: "no", 1: "yes"})),
    "categoricals": lambda x: x.astype({"shop": "category", "left": "category"}),
    "nullable types": lambda x: x.convert_dtypes(),
    "unlabelled rows": lambda x: x.assign(left=x["left"].astype("Int64").mask(x.index % 7 == 0)),
    "gaps": lambda x: x.assign(**{c: x[c].mask(x.index % 9 == 0) for c in ("shop", "day")}),
    "repeated index": lambda x: x.set_axis(x.index % 5),
    "text index": lambda x: x.set_axis([f"row {n}" for n in x.index]),
    "two-level index": lambda x: x.set_index(["day", "refund"]),
    "time zones": lambda x: x.assign(day=x["day"].dt.tz_localize("Europe/Kyiv")),
    "lists and blanks": lambda x: x.assign(tags=[[n] for n in x.index], blank=None),
    "small integers": lambda x: x.assign(id=np.arange(300, dtype="int16"), n=np.int8(127)),
    "forty rows": lambda x: x.head(40),
}


@pytest.mark.parametrize("form", TABLE_FORMS)
def test_any_table_serves_and_is_left_as_it_was(form, shops):
    table = TABLE_FORMS[form](shops)
    original = table.copy()
    assert ids(audit_pipeline(naive, table, "left").findings) == ["own-label"]
    assert audit_pipeline(out_of_fold, table, "left").verdict == "clean"
    pd.testing.assert_frame_equal(table, original)


def test_code_that_changes_its_arguments_changes_neither_the_table_nor_the_verdict(shops):
    def untidy(train, test):
        train.pop("left")
        train.loc[:, "spend"] *= 2
        return spend(train, test)

    original = shops.copy()
    assert audit_pipeline(untidy, shops, "left").verdict == "clean"
    pd.testing.assert_frame_equal(shops, original)


def test_the_callers_random_streams_go_on_where_they_were(shops):
    def draws(audit):
        random.seed(1)
        np.random.seed(1)
        if audit:
            audit_pipeline(out_of_fold, shops, "left")
        return random.random(), np.random.random()

    assert draws(audit=True) == draws(audit=False)


@pytest.mark.parametrize(
    ("pipeline", "verdict"),
    [
        (spend, "clean"),
        (lambda table: table[["spend", "left"]], "clean"),
        (make_column_transformer((OneHotEncoder(), ["shop"])), "clean"),
        (lambda train, test: (train[["refund"]], test[["refund"]]), "leaks"),
        (lambda train, test: (train["spend"].rank(), test["spend"].rank()), "leaks"),
    ],
)
def test_a_pipeline_without_labels_takes_at_most_fifteen_calls(pipeline, verdict, shops):
    report = audit_pipeline(pipeline, shops.assign(note=1), "left", ["day", "note", "refund"])
    assert (report.verdict, report.calls <= 15) == (verdict, True)


def test_the_forbidden_column_at_fault_is_named(shops):
    report = audit_pipeline(lambda table: table[["refund"]] > 0, shops, "left", ["day", "refund"])
    assert "on `refund`, which" in report.findings[0].message


def test_a_forbidden_column_with_one_value_is_still_changed(shops):
    report = audit_pipeline(lambda x: x[["refund"]], shops.assign(refund=0), "left", "refund")
    assert ids(report.findings) == ["after-the-fact"]


def test_the_harm_shows_a_gap_only_for_the_leak(shops):
    table = shops.assign(shop=[f"s{n // 2}" for n in shops.index])
    leaking, honest = (audit_pipeline(x, table, "left").harm for x in (naive, out_of_fold))
    assert leaking.train > leaking.held_out + 0.2
    assert abs(honest.train - honest.held_out) < 0.2


def test_a_slight_dependence_past_the_bar_is_a_leak_only_on_the_whole_table():
    def deviation(train, test):
        usual = train[train["late"] == 0].groupby("flight")["dep_delay"].median()
        return [x["dep_delay"].eq(x["flight"].map(usual)) for x in (train, test)]

    flights = TABLES["flights"]().rows
    assert audit_pipeline(deviation, flights.head(600), "late").verdict == "leaks"
    assert ids(audit_pipeline(deviation, flights, "late").notes) == ["slight"]


def only_these_labels(table):
    def build(train, test):
        if not train["left"].equals(
            table.set_index("spend")["left"][train["spend"]].set_axis(train.index)
        ):
            raise ValueError("the labels were changed")
        return naive(train, test)

    return build


def no_copies(train, test):
    if train["spend"].round(5).duplicated().sum() > 5:
        raise ValueError("repeated rows")
    return out_of_fold(train, test)


UNCHECKABLE = {
    "raises": (lambda _: lambda train, test: 1 / 0, "ZeroDivisionError"),
    "exits": (lambda _: lambda train, test: exit(3), "SystemExit"),
    "drops rows": (lambda _: lambda table: table.head(5), "5 rows"),
    "returns nothing": (lambda _: lambda train, test: None, "not a pair"),
    "refuses other labels": (only_these_labels, "the labels were changed"),
    "refuses copies": (lambda _: no_copies, "repeated rows"),
    "cannot be seeded": (lambda _: lambda x: np.frombuffer(os.urandom(len(x)), "u1"), "fixed seed"),
    "sorts its rows": (
        lambda _: lambda train, test: [np.sort(x["spend"]) for x in (train, test)],
        "another order",
    ),
}


@pytest.mark.parametrize("name", UNCHECKABLE)
def test_what_could_not_be_checked_is_never_clean(name, shops):
    make, reason = UNCHECKABLE[name]
    report = audit_pipeline(make(shops), shops, "left")
    assert (report.verdict, report.findings) == ("inconclusive", [])
    assert any(reason in note.message for note in report.notes)


def test_a_table_too_small_or_with_one_label_is_inconclusive(shops):
    for table in (shops.head(10), shops.assign(left=1), shops.head(0)):
        assert audit_pipeline(naive, table, "left").verdict == "inconclusive"


def test_rare_labels_in_a_large_table_are_found(shops):
    table = shops.sample(200_000, replace=True, random_state=0)
    table["left"] = (np.arange(len(table)) % 20_000 == 0).astype(int)
    assert audit_pipeline(naive, table, "left").verdict == "leaks"


@pytest.mark.parametrize("style", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y"])
def test_a_time_may_be_text(style, shops):
    def lag(step):
        def features(table):
            days = pd.to_datetime(table["day"], format=style)
            return days.map(table["spend"].groupby(days).mean().shift(step))

        return features

    table = shops.assign(day=shops["day"].dt.strftime(style))
    assert audit_pipeline(lag(1), table, "left", time="day").verdict == "clean"
    assert ids(audit_pipeline(lag(-1), table, "left", time="day").findings) == ["future-rows"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"target": "Lfet"}, "Try: left"),
        ({"forbidden": ["refunds"]}, "Try: refund"),
        ({"forbidden": ["left"]}, "is the target"),
        ({"time": "shop"}, "must be dates"),
        ({"time": "either"}, "day first or month first"),
        ({"pipeline": make_pipeline(LogisticRegression())}, "no step that makes features"),
        ({"pipeline": OneHotEncoder}, "give an instance"),
        ({"pipeline": lambda a, b, c: None}, "a pipeline is"),
    ],
)
def test_a_wrong_call_names_its_cause(change, cause, shops):
    table = shops.assign(either=["01/02/2024", "02/01/2024"] * 150)
    with pytest.raises(ValueError, match=cause):
        audit_pipeline(**{"pipeline": spend, "table": table, "target": "left"} | change)


def test_the_assertion_passes_only_a_clean_pipeline(shops):
    assert assert_no_leaks(out_of_fold, shops, "left").verdict == "clean"
    with pytest.raises(AssertionError, match="own-label: `code`"):
        assert_no_leaks(naive, shops, "left")
    with pytest.raises(AssertionError, match="Inconclusive"):
        assert_no_leaks(no_copies, shops, "left")
