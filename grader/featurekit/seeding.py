"""Seed whatever other people's code leaves unseeded, so that a call can be repeated."""

import contextlib
import random
from collections.abc import Iterator
from typing import Any

import numpy as np


@contextlib.contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Covers `random`, `np.random` and their new generators, and puts all back afterwards."""
    bits, seed_generator, seed_module = (
        random.Random(seed).getrandbits,
        random.Random.seed,
        random.seed,
    )

    def given(a: Any) -> Any:
        return bits(128) if a is None else a

    # Where `default_rng()`, `Random()` and `seed()` would ask the system for entropy.
    stand_ins: list[tuple[object, str, object]] = [
        (np.random.bit_generator, "randbits", bits),
        (
            random.Random,
            "seed",
            lambda self, a=None, version=2: seed_generator(self, given(a), version),
        ),
        (random, "seed", lambda a=None, version=2: seed_module(given(a), version)),
    ]
    originals = [(owner, name, getattr(owner, name)) for owner, name, _ in stand_ins]
    states = random.getstate(), np.random.get_state()
    random.seed(seed)
    np.random.seed(seed)
    for stand_in in stand_ins:
        setattr(*stand_in)
    try:
        yield
    finally:
        for original in originals:
            setattr(*original)
        random.setstate(states[0])
        np.random.set_state(states[1])
