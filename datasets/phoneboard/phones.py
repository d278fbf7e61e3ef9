"""What is for sale. A phone says nothing about fraud; only its price does."""

from dataclasses import dataclass

import numpy as np

from phoneboard.chance import Flags, Integers, Stage, choose, scaled

# From the cheapest to the dearest.
MODELS = ("Alfa A5", "Alfa A7", "Beta 12", "Beta 12 Pro", "Gamma X", "Gamma X Ultra")
MODEL_SHARES = (0.22, 0.20, 0.17, 0.15, 0.14, 0.12)
# From this year's phones to those seven years old.
AGE_SHARES = (0.05, 0.08, 0.11, 0.15, 0.18, 0.17, 0.14, 0.12)

MEMORY_GB = np.array([64, 128, 256, 512])
MEAN_MEMORY_TIER = 1.2
MEMORY_TIERS_PER_MODEL = 0.274
MEMORY_TIER_SPREAD = 0.574

# The lecture works through Beta 12 of 2022: a middle listing, with eight on either side.
EXAMPLE_MODEL = MODELS.index("Beta 12")
EXAMPLE_AGE = 2
EXAMPLE_SIDE = 8


@dataclass(frozen=True)
class Phones:
    model: Integers  # position in MODELS
    age: Integers  # years since release
    memory_tier: Integers  # position in MEMORY_GB
    example_rows: Integers  # the worked example's listings, its fraud first


def draw_phones(seed: int, is_fraud: Flags) -> Phones:
    rng = Stage.PHONES.stream(seed)
    shares = np.outer(MODEL_SHARES, AGE_SHARES)
    # The worked example has a set size, so no phone may join it by chance.
    shares[EXAMPLE_MODEL, EXAMPLE_AGE] = 0
    model, age = np.divmod(choose(rng.random(len(is_fraud)), shares.ravel()), len(AGE_SHARES))

    example_rows = _draw_example_rows(rng, is_fraud)
    model[example_rows] = EXAMPLE_MODEL
    age[example_rows] = EXAMPLE_AGE
    return Phones(model, age, _draw_memory_tiers(seed, model), example_rows)


def _draw_example_rows(rng: np.random.Generator, is_fraud: Flags) -> Integers:
    """One fraud and some random listings: an odd number, so that the median is a real price."""
    queue = rng.permutation(len(is_fraud))
    first_fraud = np.argmax(is_fraud[queue])
    side = max(2, scaled(EXAMPLE_SIDE, len(is_fraud)))
    return np.append(queue[first_fraud], np.delete(queue, first_fraud)[: 2 * side])


def _draw_memory_tiers(seed: int, model: Integers) -> Integers:
    """The dearer the model, the more storage it tends to have."""
    usual = MEAN_MEMORY_TIER + MEMORY_TIERS_PER_MODEL * (model - (len(MODELS) - 1) / 2)
    tier = usual + MEMORY_TIER_SPREAD * Stage.MEMORY.stream(seed).standard_normal(len(model))
    return np.asarray(tier.round().clip(0, len(MEMORY_GB) - 1), dtype=np.int64)
