"""What sellers ask: honest ones stay near a fair price, frauds go far below or above it."""

import numpy as np

from phoneboard.chance import Flags, Floats, Integers, Stage, choose, scaled
from phoneboard.phones import EXAMPLE_AGE, EXAMPLE_MODEL, MODELS, Phones

# The odd digits here are fitted to the lecture's figures: rounding them moves the board.
CHEAPEST_NEW_PRICE = 2156.0
DEAREST_NEW_PRICE = 20270.0
VALUE_KEPT_PER_YEAR = 0.8751
GAIN_PER_MEMORY_TIER = 0.0672
HONEST_SPREAD = 0.2202

# Sealed old phones are honest and very dear, so that price alone cannot convict.
COLLECTIBLES = 4
COLLECTIBLE_AGE = 6
COLLECTIBLE_MARKUP = 21.8

# A scam is a luxury or a bargain; a few are disguised by an ordinary price.
LUXURY_SHARE, LUXURY_MARKUP, LUXURY_SPREAD = 0.311, 2.956, 0.1699
BARGAIN_SHARE, BARGAIN_MARKUP, BARGAIN_SPREAD = 0.674, 0.3323, 0.2021
DISGUISED_SHARE = 0.015

EXAMPLE_MEDIAN = 6740
EXAMPLE_FRAUD_PRICE = 1310
PRICE_STEP = 10


def draw_prices(seed: int, phones: Phones, is_fraud: Flags) -> Integers:
    """Asking prices in UAH, in whole tens."""
    honest = _draw_honest_markups(seed, phones, is_fraud)
    scam = _draw_scam_markups(seed, disguise=honest)
    prices = _fair_prices(phones) * np.where(is_fraud, scam, honest)
    prices[phones.example_rows] = _as_in_the_lecture(prices[phones.example_rows])
    steps = np.maximum(1, np.round(prices / PRICE_STEP))
    return np.asarray(steps * PRICE_STEP, dtype=np.int64)


def _fair_prices(phones: Phones) -> Floats:
    # New prices climb geometrically up to the worked example's model, and again from it.
    anchor = EXAMPLE_MEDIAN / VALUE_KEPT_PER_YEAR**EXAMPLE_AGE
    cheaper = np.geomspace(CHEAPEST_NEW_PRICE, anchor, EXAMPLE_MODEL + 1)
    dearer = np.geomspace(anchor, DEAREST_NEW_PRICE, len(MODELS) - EXAMPLE_MODEL)
    when_new = np.concatenate([cheaper, dearer[1:]])[phones.model]
    wear = VALUE_KEPT_PER_YEAR**phones.age
    storage = (1 + GAIN_PER_MEMORY_TIER) ** (phones.memory_tier - 1.0)
    return np.asarray(when_new * wear * storage, dtype=np.float64)


def _draw_honest_markups(seed: int, phones: Phones, is_fraud: Flags) -> Floats:
    rng = Stage.HONEST_PRICES.stream(seed)
    rows = len(is_fraud)
    markups = np.exp(HONEST_SPREAD * rng.standard_normal(rows))
    old_and_honest = np.flatnonzero((phones.age >= COLLECTIBLE_AGE) & ~is_fraud)
    collectibles = rng.permutation(old_and_honest)[: scaled(COLLECTIBLES, rows)]
    markups[collectibles] *= COLLECTIBLE_MARKUP
    return markups


def _draw_scam_markups(seed: int, disguise: Floats) -> Floats:
    rng = Stage.SCAM_PRICES.stream(seed)
    scheme = choose(rng.random(len(disguise)), [LUXURY_SHARE, BARGAIN_SHARE, DISGUISED_SHARE])
    wobble = rng.standard_normal(len(disguise))
    luxury = LUXURY_MARKUP * np.exp(LUXURY_SPREAD * wobble)
    bargain = BARGAIN_MARKUP * np.exp(BARGAIN_SPREAD * wobble)
    return np.asarray(np.choose(scheme, [luxury, bargain, disguise]), dtype=np.float64)


def _as_in_the_lecture(prices: Floats) -> Floats:
    """Rescale the worked example to the lecture's median, and give its fraud the quoted price."""
    others = prices[1:]
    # The fraud will end up below the median, whatever it asked before.
    middle = np.median(np.append(0, others))
    return np.append(EXAMPLE_FRAUD_PRICE, others * (EXAMPLE_MEDIAN / middle))
