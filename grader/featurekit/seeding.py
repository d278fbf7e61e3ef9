"""Seed whatever other people's code leaves unseeded, so that a call can be repeated."""

import contextlib
import random
from collections.abc import Iterator

import numpy as np


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Covers `random`, `np.random` and `default_rng()`, and puts their states back afterwards."""
    entropy = np.random.bit_generator.randbits  # type: ignore[attr-defined]
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    # NumPy asks this for the seed of `default_rng()`.
    np.random.bit_generator.randbits = random.Random(seed).getrandbits  # type: ignore[attr-defined]
    try:
        yield
    finally:
        np.random.bit_generator.randbits = entropy  # type: ignore[attr-defined]
        random.setstate(states[0])
        np.random.set_state(states[1])
