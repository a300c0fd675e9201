"""Lots drawn for the rows of someone else's table."""

import os

import numpy as np


class Lots:
    """Uniform numbers, new at every draw. A seed fixes the whole sequence, however it is cut into draws.

    Without one, a saved copy does not replay its lots. A build of the book sets FAIRBOOK_SEED in its place.
    """

    def __init__(self, seed: int | None) -> None:
        if seed is None and "FAIRBOOK_SEED" in os.environ:
            seed = int(os.environ["FAIRBOOK_SEED"])
        # The key keeps these numbers unrelated to those of default_rng(seed), which may have split the rows.
        self._seeded = (
            None if seed is None else np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[0x10775]))
        )

    def draw(self, shape: int | tuple[int, ...]) -> np.ndarray:
        return (self._seeded or np.random.default_rng()).random(shape)
