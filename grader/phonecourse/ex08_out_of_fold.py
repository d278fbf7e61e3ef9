"""The honest encoder."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from featurekit import Case, Exercise, Figure, Satisfying, Tables
from featurekit.probes import Attempt, Trial
from featurekit.shapes import EitherPerRow, close

from .codes import (
    MISREADINGS,
    PARTS,
    Formula,
    Recipe,
    alphabets,
    both_classes,
    labelled_rows,
    right_where_known,
    smoothings,
    with_any_prior,
)
from .encoder import (
    BLOCKS,
    CLONE,
    EARLIER_FIT,
    FIT,
    FIT_TRANSFORM,
    LARGE,
    MEDIUM,
    NOISE_R,
    NUMBERED,
    SMALL,
    TRANSFORM,
    LastStep,
    encoder,
    encoder_tables,
    wrong_only_after,
)
from .encoder_mistakes import (
    from_earlier_blocks,
    from_earlier_rows,
    from_one_fold,
    one_fold_filled,
    remainder_unfilled,
    rounded,
    training_codes,
    whole_numbers,
)
from .encoder_probes import training_codes_leak
from .fold_search import FoldSearch, all_folds, other_folds
from .given_folds import is_cut, labels_of_own_fold
from .groups import NAN, Definition, mean
from .held_out import rows_shape_each_other
from .listings import fraud, lecture_feature
from .metrics import pearson
from .symptoms import of_fraction, only_tables


def from_other_folds(recipe: Recipe, prior: float | None = None) -> Definition:
    def definition(categories: pd.Series, target: pd.Series, folds: pd.Series, m: float) -> Any:
        rows = list(zip(categories.tolist(), target.tolist(), folds.tolist()))
        codes = {}
        for fold in set(folds.tolist()):
            others = [(x, label) for x, label, place in rows if place != fold]
            inside = [x for x, _, place in rows if place == fold]
            codes[fold] = iter(recipe.codes(others, inside, m, prior))
        return [next(codes[fold]) for _, _, fold in rows]

    return definition


def with_either_prior(recipe: Recipe) -> Definition:
    return lambda *given: EitherPerRow(
        *(from_other_folds(recipe, prior)(*given) for prior in (None, mean(given[1].tolist())))
    )


def in_fold_order(by_number: bool) -> Definition:
    def definition(categories: pd.Series, target: pd.Series, folds: pd.Series, m: float) -> Any:
        order = pd.factorize(folds, sort=by_number)[0].argsort(kind="stable")
        return with_either_prior(Recipe())(*(x.take(order) for x in (categories, target, folds)), m)

    return definition


def from_folds(source: Callable[[int, list[int]], list[int]]) -> Definition:
    """`source` picks the folds that give a fold its codes, from all in order of appearance."""

    def definition(categories: pd.Series, target: pd.Series, folds: pd.Series, m: float) -> Any:
        codes, names = np.full((2, len(folds)), NAN), folds.unique().tolist()
        for fold in names:
            inside, used = (folds == fold).to_numpy(), folds.isin(source(fold, names))
            rows = list(zip(categories[used], target[used]))
            for at, prior in enumerate((None, target.mean()) if rows else ()):
                codes[at, inside] = Recipe().codes(rows, categories[inside], m, prior)
        return Satisfying(lambda got: (close(got, codes) | np.isnan(codes)).any(axis=0).all())

    return definition


def right_only_in(chosen: Callable[[pd.Series], Iterable[int]]) -> Definition:
    """The rows of the other folds keep what the result was first filled with."""

    def definition(
        categories: pd.Series, target: pd.Series, folds: pd.Series, m: float
    ) -> Satisfying:
        done = folds.isin(list(chosen(folds))).to_numpy()
        right = with_either_prior(Recipe())(categories, target, folds, m)
        return Satisfying(
            lambda got: (
                close(got, right.nearest(got))[done].all() and len(np.unique(got[~done])) <= 1
            )
        )

    return definition


def with_sizes_of_all_rows(
    categories: pd.Series, target: pd.Series, folds: pd.Series, m: float
) -> Satisfying:
    def of_other_folds(formula: Formula) -> Any:
        return np.array(from_other_folds(Recipe(formula, NAN))(categories, target, folds, m))

    sizes = categories.map(categories.value_counts()).to_numpy()
    return right_where_known(of_other_folds(lambda s, _, m, prior: s + m * prior) / (sizes + m))


def folded(rows: Sequence[tuple[Hashable, int]], folds: Sequence[int], **options: float) -> Case:
    """The folds repeat for as long as there are rows."""
    return Case.of(
        categories=[category for category, _ in rows],
        target=[label for _, label in rows],
        folds=[folds[row % len(folds)] for row in range(len(rows))],
        **options,
    )


@st.composite
def folded_cases(draw: st.DrawFn) -> Case:
    rows = draw(labelled_rows(draw(alphabets)))
    names = draw(st.sampled_from([(0, 1), (2, 1, 0), (1, 2, 3), (30, -1, 7, 10)]))
    folds = [*names[:2], *(draw(st.sampled_from(names)) for _ in rows[2:])]
    return folded(rows, folds, smoothing=draw(smoothings))


def fold_tables() -> Tables:
    def on_board(column: str, **options: float) -> Case:
        labelled = list(zip(lecture_feature(column), lecture_feature("is_fraud")))
        return folded(labelled, range(5), **options)

    regions = on_board("region_code")
    return Tables(
        ordinary=[folded(SMALL, [0, 1, 2, 1, 0, 0, 1, 2, 2, 0, 2]), regions],
        simple=[
            folded(list(zip("aabbaabb", [1, 0, 0, 0, 1, 1, 1, 0])), [0, 1]),
            folded(list(zip("xxxyyy", [1, 0, 0, 1, 1, 0])), [0, 1, 2]),
        ],
        edges=[
            folded(SMALL, [0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 2], smoothing=2.5),
            # Equal numbers above 256 are not one object, which `is` would need.
            folded(MEDIUM, [260, -1, 3, 3, 260, 3, 3], smoothing=0.5),
            folded(NUMBERED, [1, 2, 3], smoothing=10.0),
            folded(SMALL[:5], [0, 1, 1, 1, 2]),
            folded(LARGE, range(7), smoothing=1.0),
            on_board("model", smoothing=10.0),
        ],
        drawn=folded_cases(),
        draws=6,
        reindexed=[folded(MEDIUM, [0, 1, 1, 0, 2], smoothing=2.5)],
        figures=[
            Figure(regions, "r", -0.016, lambda got: pearson(got, fraud()), tolerance=NOISE_R)
        ],
    )


def parts_in_other_folds(case: Case) -> tuple[list[float], list[float]]:
    given = case["categories"], case["target"], case["folds"], 0
    sums, counts = (from_other_folds(Recipe(x, unseen=0))(*given) for x in PARTS)
    return sums, counts


def leaves_a_fold_unused(trial: Trial, smallest: Attempt) -> Attempt | None:
    """Some fold's codes are wrong, and stay as they are when another fold's labels are flipped."""
    first = trial.wrong_with_default_index()[0]
    case, folds = first.case, first.case["folds"].to_numpy()
    for flipped, encoded in permutations(np.unique(folds)[:3], 2):
        (other,) = trial.attempt([case.but(target=case["target"] ^ (folds == flipped))])
        rows = folds == encoded
        got, right = (
            [x[rows] for x in pair]
            for pair in [(first.got, other.got), map(trial.exercise.expected, (case, other.case))]
        )
        if np.ptp(got[0]) and close(*got).all() and not close(*right).all():
            return first
    return None


out_of_fold_encode = Exercise(
    "out_of_fold_encode(categories: pd.Series, target: pd.Series, folds: pd.Series,"
    " smoothing: float = 0.0) -> pd.Series",
    points=8,
    tables=fold_tables,
    definition=from_other_folds(Recipe()),
    valid=lambda each: len(set(each["folds"].tolist())) > 1 and both_classes("target")(each),
    minor_leak=("full-mean-prior", with_either_prior(Recipe())),
    probes=[labels_of_own_fold],
    vague=["unseen-wrong", "prior-wrong"],
    symptoms={"fold-unused": leaves_a_fold_unused, **of_fraction(parts_in_other_folds)},
    mistakes={
        **{name: tuple(map(with_either_prior, recipes)) for name, recipes in MISREADINGS.items()},
        "unseen-wrong": lambda *given: right_where_known(
            from_other_folds(Recipe(unseen=NAN))(*given)
        ),
        "prior-wrong": lambda *given: with_any_prior(
            lambda prior: from_other_folds(Recipe(), prior)(*given), maps=given[2]
        ),
        "fold-order": (in_fold_order(by_number=True), in_fold_order(by_number=False)),
        "folds-from-zero": (
            right_only_in(lambda folds: range(folds.nunique())),
            right_only_in(lambda folds: range(folds.max() + 1)),
        ),
        "one-fold-only": (
            right_only_in(lambda folds: [folds.iloc[0]]),
            right_only_in(lambda folds: [folds.min()]),
            right_only_in(lambda folds: [folds.max()]),
        ),
        "folds-skipped": (
            right_only_in(lambda folds: range(1, folds.max() + 1)),
            right_only_in(lambda folds: range(folds.max())),
            right_only_in(lambda folds: range(5)),
            right_only_in(lambda folds: folds.unique()[:-1]),
            right_only_in(lambda folds: folds.unique()[1:]),
        ),
        # Each turn of the loop overwrites all the other folds, so the last other fold's map stays.
        "masks-swapped": (
            from_folds(lambda own, names: [x for x in names if x != own][-1:]),
            from_folds(lambda own, names: [max(x for x in names if x != own)]),
        ),
        "earlier-folds-only": from_folds(lambda own, names: [x for x in names if x < own]),
        "sizes-from-all-rows": with_sizes_of_all_rows,
        "rounded": lambda *given: Satisfying(
            lambda got: is_cut(got, with_either_prior(Recipe())(*given), (np.round,))
        ),
    },
)


def either_prior(search: FoldSearch) -> FoldSearch:
    return replace(search, priors=(other_folds, all_folds))


def right_in_the_folds(search: FoldSearch) -> FoldSearch:
    return either_prior(replace(search, recipe=Recipe()))


def misread(recipe: Recipe) -> list[Definition]:
    """In `transform` alone, in `fit_transform` alone, or in both."""
    if recipe.prior_of_groups or recipe in MISREADINGS["zero-taken-for-unseen"]:
        return [encoder(recipe, right_in_the_folds, naming=True)]
    return [
        encoder(recipe, either_prior, naming=True),
        encoder(recipe, right_in_the_folds, naming=True),
        encoder(dealt=lambda search: either_prior(replace(search, recipe=recipe)), naming=True),
    ]


def in_so_many_folds(count: Callable[[int], int]) -> Definition:
    return encoder(dealt=lambda x: either_prior(replace(x, folds=count(x.folds))), naming=True)


def enough_of_each_class(each: Case) -> bool:
    folds = each.arguments.get("n_splits", 5)
    return all(both_classes(y, folds)(each) for y in ("y", "y_old") if y in each.arguments)


def in_uneven_folds(*given: Any) -> Any:
    """A fold that is drawn row by row may also stay empty."""

    def with_empty(empty: int) -> Any:
        def dealt(search: FoldSearch) -> FoldSearch:
            return either_prior(replace(search, folds=max(2, search.folds - empty), size_gap=12))

        return encoder(dealt=dealt, naming=True)(*given)

    if not isinstance(first := with_empty(0), Satisfying):
        return first
    return Satisfying(lambda got: any(with_empty(x).accepts(got) for x in range(3)))


def transform_is_wrong(trial: Trial, _: Attempt) -> Attempt | None:
    wrong = trial.wrong_with_default_index()
    return next((x for x in wrong if x.case.script == (FIT, TRANSFORM)), None)


OutOfFoldEncoder = Exercise(
    "OutOfFoldEncoder(n_splits: int = 5, smoothing: float = 10.0, random_state: int | None = None)",
    methods=[
        'fit(self, X: pd.DataFrame, y: pd.Series) -> "OutOfFoldEncoder"',
        "transform(self, X: pd.DataFrame) -> np.ndarray",
        "fit_transform(self, X: pd.DataFrame, y: pd.Series) -> np.ndarray",
    ],
    points=8,
    tables=encoder_tables,
    definition=encoder(),
    shape=LastStep(),
    blocks=BLOCKS,
    valid=enough_of_each_class,
    minor_leak=("full-mean-prior", encoder(dealt=either_prior)),
    probes=[training_codes_leak, rows_shape_each_other("X_new")],
    symptoms={
        "training-codes-wrong": only_tables(lambda case: case.script[-1] == FIT_TRANSFORM),
        "transform-wrong": only_tables(lambda case: case.script[-1] != FIT_TRANSFORM),
        "map-wrong": transform_is_wrong,
    },
    mistakes={
        **{
            name: tuple(definition for recipe in recipes for definition in misread(recipe))
            for name, recipes in MISREADINGS.items()
        },
        "n-splits-ignored": tuple(
            map(
                in_so_many_folds,
                (lambda _: 5, lambda _: 3, lambda n: n + 1, lambda n: max(2, n - 1)),
            )
        ),
        "uneven-folds": in_uneven_folds,
        "state-after-fit-transform": wrong_only_after(FIT_TRANSFORM),
        "clone-differs": wrong_only_after(CLONE),
        "second-fit": wrong_only_after(EARLIER_FIT),
        "whole-numbers": training_codes(whole_numbers),
        "one-fold-only": training_codes(one_fold_filled),
        "remainder-left-out": training_codes(remainder_unfilled),
        "codes-rounded": training_codes(rounded),
        "split-swapped": training_codes(from_one_fold),
        "earlier-rows-only": tuple(map(training_codes, (from_earlier_rows, from_earlier_blocks))),
    },
)
