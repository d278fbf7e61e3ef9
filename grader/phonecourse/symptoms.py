"""Tell which part of an answer is wrong, when its result matches no known mistake."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from featurekit import Case
from featurekit.probes import Attempt, Symptom, Trial
from featurekit.shapes import Floats, close

from .groups import by_key, keys_of

LARGE_TABLE = 100
Keys = Callable[[Case], Sequence[Hashable]]


def whenever_wrong(test: Callable[[Case, Any, Any], object], on_the_board: bool = False) -> Symptom:
    """A test of (case, result, right result) that every wrong result passes.

    A small table passes some tests by chance, so those need a wrong result `on_the_board`.
    """

    def symptom(trial: Trial, smallest: Attempt) -> Attempt | None:
        wrong = trial.wrong_with_default_index()
        if not wrong or (on_the_board and wrong[-1].case.rows < LARGE_TABLE):
            return None
        first, *others = (test(x.case, x.got, trial.reference(x)) for x in [smallest, *wrong])
        return None if not all(others) else smallest if first else wrong[0]

    return symptom


def everywhere(trial: Trial) -> list[Attempt]:
    """What is said to be the only fault must be so on the tables that marking did not reach."""
    return [*trial.attempts.values(), *trial.further]


def only_rows(chosen: Callable[[Case], Any]) -> Symptom:
    def symptom(trial: Trial, smallest: Attempt) -> Attempt | None:
        wrong = (x for x in everywhere(trial) if not x.right)
        are_chosen = ((close(x.got, trial.reference(x)) | chosen(x.case)).all() for x in wrong)
        return smallest if all(are_chosen) else None

    return symptom


def only_tables(has_trait: Callable[[Case], object]) -> Symptom:
    """Every table without this trait came out right, and there were such tables."""

    def symptom(trial: Trial, smallest: Attempt) -> Attempt | None:
        if not has_trait(smallest.case):
            return None
        others = [x.right for x in everywhere(trial) if not has_trait(x.case)]
        return smallest if others and all(others) else None

    return symptom


def right_after(change: Callable[[Case], Case | None]) -> Symptom:
    """The first few wrong tables all come out right once they are changed so."""

    def symptom(trial: Trial, smallest: Attempt) -> Attempt | None:
        changed = [change(x.case) for x in [smallest, *trial.wrong_with_default_index()[:3]]]
        cases = [x for x in changed if x and trial.exercise.valid(x)]
        is_cured = len(cases) == len(changed) and all(x.right for x in trial.attempt(cases))
        return smallest if is_cured else None

    return symptom


def ignoring(case: Callable[[], Case], **other: object) -> Symptom:
    """On this case, in either order of its rows, these arguments do not change the result."""

    def symptom(trial: Trial, smallest: Attempt) -> Attempt | None:
        backwards = case().keep_rows(case().present(())[0], range(case().rows)[::-1])
        pairs = (trial.attempt([x, x.but(**other)]) for x in (case(), backwards))
        return (
            smallest if all(x.got.any() and close(x.got, y.got).all() for x, y in pairs) else None
        )

    return symptom


def of_groups(keys: Keys) -> dict[str, Symptom]:
    """One of three is wrong: spreading a group's value, computing it, or keeping groups apart."""

    def split(_: Trial, smallest: Attempt) -> Attempt | None:
        def varies(values: list[float]) -> bool:
            return not close(np.array(values), values[0]).all()

        return smallest if any(by_key(keys(smallest.case), smallest.got, varies).values()) else None

    def wrong_alone(_: Trial, smallest: Attempt) -> Attempt | None:
        return smallest if len(set(keys(smallest.case))) == 1 else None

    def mixed(trial: Trial, smallest: Attempt) -> Attempt | None:
        case, (block,) = smallest.case, smallest.case.present(())
        rows = pd.Series(range(case.rows)).groupby(pd.Series(keys(case))).agg(list)
        alone = trial.attempt([case.keep_rows(block, x) for x in rows[:LARGE_TABLE]])
        return smallest if len(alone) == len(rows) and all(x.right for x in alone) else None

    return {"group-split": split, "statistic-wrong": wrong_alone, "groups-mixed": mixed}


def of_board_groups(*columns: str) -> dict[str, Symptom]:
    return of_groups(lambda case: keys_of(case["board"], columns))


def _is_whole(values: Floats) -> Any:
    return abs(values - values.round()) < 1e-5 * (1 + abs(values))


def of_fraction(parts: Callable[[Case], tuple[Any, Any]]) -> dict[str, Symptom]:
    """For codes that are a sum over a count. `parts` gives both; a fallback's count is 0."""

    def sums_wrong(case: Case, got: Floats, sums: Floats, counts: Floats) -> bool:
        return bool(_is_whole(got * counts)[counts > 0].all())

    def counts_wrong(case: Case, got: Floats, sums: Floats, counts: Floats) -> bool:
        return bool(np.where(sums > 0, _is_whole(sums / got), got == 0)[counts > 0].all())

    def formula_wrong(case: Case, got: Floats, sums: Floats, counts: Floats) -> bool:
        own = case.arguments.get("target", [0] * len(got))
        rows = pd.DataFrame([*zip(sums, counts, own, got)], columns=["s", "n", "own", "code"])
        codes = rows[rows["n"] > 0].groupby(["s", "n", "own"])["code"]
        return bool(close(codes.min(), codes.max()).all())

    def where_it_differs(test: Callable[[Case, Floats, Floats, Floats], bool]) -> Symptom:
        def is_shown(case: Case, got: Floats, right: Floats) -> bool:
            sums, counts = map(np.array, parts(case))
            wrong = ~close(got, right) & (counts > 0)
            # A whole number is a fraction of any count, and a few values fit any form.
            varied = min(len(set(x[wrong])) for x in (got, sums, counts)) > 2
            is_telling = (varied and (got[wrong] % 1).any()) or case.rows < LARGE_TABLE
            return bool(wrong.any() and is_telling) and test(case, got, sums, counts)

        return whenever_wrong(is_shown, on_the_board=True)

    return {
        "sums-wrong": where_it_differs(sums_wrong),
        "counts-wrong": where_it_differs(counts_wrong),
        "formula-wrong": where_it_differs(formula_wrong),
    }
