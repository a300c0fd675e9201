"""Worlds for `coverage_decompose.py`. Each gives a table of two groups, and the nine true effects."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, ndtri
from scipy.stats import qmc

from fairbook.causal import StructuralModel
from fairbook.worlds import HiringWorld, promotion_world

LEVELS = np.random.default_rng(0).normal(size=1_000)


@dataclass(frozen=True)
class World:
    model: Callable[[float], StructuralModel]  # from the share of group 1
    confounders: tuple[str, ...] = ()
    mediators: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    smooth: Callable[[float], StructuralModel] | None = None  # with Y's chance for Y: the same effects

    @cache  # noqa: B019
    def truth(self, share: float) -> pd.Series:
        """By replaying two million people, whose noises are spread more evenly than chance would."""
        model = (self.smooth or self.model)(share)
        uniform = model.noise(100, seed=0).min() >= 0
        points = qmc.Sobol(len(uniform), rng=0).random_base2(21) + 2.0**-31
        noise = pd.DataFrame(np.where(uniform, points, ndtri(points)), columns=uniform.index)
        effects = model.effects(noise)
        if not self.confounders:  # these are zero, but for the noise of the simulation
            effects[["exp_se_0", "exp_se_1", "ctf_se"]] = 0
        return effects

    def sample(self, n: int, share: float, seed: int) -> pd.DataFrame:
        return self.model(share).sample(n, seed=seed).astype(dict.fromkeys(self.labels, str))


def _plain(outcome: Callable[..., Any], uniform: bool = True) -> World:
    drawn = ["A", "Y"] if uniform else ["A"]
    return World(lambda share: StructuralModel(A=lambda u: u < share, Y=outcome, uniform=drawn))


def _cells(rate: float) -> World:
    def model(share: float, draw: Callable[..., Any] = np.less) -> StructuralModel:
        return StructuralModel(
            Z=lambda u: u < 0.5,
            A=lambda Z, u: u < share * (0.8 + 0.4 * Z),
            W=lambda A, u: u < 0.6 - 0.25 * A,
            Y=lambda A, W, Z, u: draw(u, rate * (0.7 + 0.3 * A + 0.4 * W + 0.2 * Z)),
            uniform=["Z", "A", "W", "Y"],
        )

    return World(model, ("Z",), ("W",), smooth=lambda share: model(share, lambda _, chance: chance))


def _shifted(shift: float, outcome: Callable[..., Any], uniform: bool = False) -> World:
    def model(share: float) -> StructuralModel:
        drawn = ["A", "Y"] if uniform else ["A"]
        return StructuralModel(A=lambda u: u < share, W=lambda A, u: shift * A + u, Y=outcome, uniform=drawn)

    return World(model, mediators=("W",))


def _branches(count: int) -> World:
    def model(share: float) -> StructuralModel:
        return StructuralModel(
            Z=lambda u: (count * u).astype(int),
            A=lambda Z, u: u < 2 * share * expit(LEVELS[Z]),
            Y=lambda Z, u: LEVELS[Z] + 0.5 * u,
            uniform=["Z", "A"],
        )

    return World(model, confounders=("Z",), labels=("Z",))


def _alone(part: float) -> World:
    """Part of group 0 has a value that group 1 never has, and only there does the group matter."""

    def model(share: float) -> StructuralModel:
        return StructuralModel(
            A=lambda u: u < share,
            W=lambda A, u: np.where((A == 0) & (u < part), 2, u > 0.6),
            Y=lambda A, W, u: 10 * (W == 2) * (1 - A / 2) + u,
            uniform=["A", "W"],
        )

    return World(model, mediators=("W",), labels=("W",))


WORLDS = {
    "gap, common": _plain(lambda A, u: u < 0.3 + 0.2 * A),
    "gap, rare": _plain(lambda A, u: u < 0.01 + 0.01 * A),
    "gap, normal": _plain(lambda A, u: A + (1 + A) * u, uniform=False),
    "gap, skewed": _plain(lambda A, u: np.exp(0.3 * A + u), uniform=False),
    "cells, common": _cells(0.4),
    "cells, rare": _cells(0.01),
    "line": _shifted(1, lambda W, u: 2 * W + 0.3 * u),
    "curve": _shifted(1, lambda W, u: np.abs(W) + np.sin(2 * W) + 0.5 * u),
    "slope, common": _shifted(1, lambda A, W, u: u < expit(W + 0.5 * A - 1), uniform=True),
    "slope, rare": _shifted(1, lambda A, W, u: u < expit(0.7 * W - 5), uniform=True),
    "thin overlap": _shifted(2, lambda A, W, u: 0.3 * A + (0.4 + 0.25 * A) * W + u),
    "hiring": World(lambda _: HiringWorld(interaction=0.25).model, ("Z",), ("W",)),
    "promotion": World(lambda _: promotion_world(), ("age", "site"), ("training", "hours", "team")),
    "30 levels": _branches(30),
    "200 levels": _branches(200),
    "1,000 levels": _branches(1_000),
    "3% alone": _alone(0.03),
    "17% alone": _alone(0.17),
}
