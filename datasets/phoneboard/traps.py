"""Columns that look useful and are not, and the split that helps to expose them."""

import numpy as np

from phoneboard.chance import Flags, Integers, Stage, scaled

# An exposed fraud always has two complaints, and each of four more victims may add one.
SURE_COMPLAINTS = 2
FURTHER_VICTIMS = 4
VICTIM_COMPLAINT_RATE = 0.4
HONEST_COMPLAINT_RATE = 0.03

# On the lecture's board.
REGIONS = 500
TEST_ROWS = 330


def draw_complaints(seed: int, is_fraud: Flags) -> Integers:
    """The leak: complaints follow from the label, and are unknown when a listing goes up."""
    rng = Stage.COMPLAINTS.stream(seed)
    fraud = SURE_COMPLAINTS + rng.binomial(FURTHER_VICTIMS, VICTIM_COMPLAINT_RATE, len(is_fraud))
    honest = rng.random(len(is_fraud)) < HONEST_COMPLAINT_RATE
    return np.where(is_fraud, fraud, honest)


def draw_regions(seed: int, rows: int) -> Integers:
    """Meaningless labels, in groups so small that a naive target code memorises them."""
    return Stage.REGIONS.stream(seed).integers(0, scaled(REGIONS, rows), rows)


def draw_test_rows(seed: int, is_fraud: Flags) -> Flags:
    """Hold out 30% of the rows, with their fair share of the frauds."""
    rows = len(is_fraud)
    queue = Stage.SPLIT.stream(seed).permutation(rows)
    frauds, honest = queue[is_fraud[queue]], queue[~is_fraud[queue]]
    held_out = scaled(TEST_ROWS, rows)
    held_out_frauds = round(len(frauds) * held_out / rows)
    is_test = np.zeros(rows, dtype=bool)
    is_test[frauds[:held_out_frauds]] = True
    is_test[honest[: held_out - held_out_frauds]] = True
    return is_test
