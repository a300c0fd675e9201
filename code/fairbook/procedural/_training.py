"""Train a network for accuracy, equalised odds and consistent reasons together."""

from collections.abc import Sequence

import numpy as np

from fairbook._core import roles
from fairbook._core.arrays import gather
from fairbook.procedural._loss import outcome_loss, reasons_loss
from fairbook.procedural._network import Network
from fairbook.procedural._people import People
from fairbook.procedural._twins import twins

BATCH = 256
PATH_STEPS = 8  # coarser than an audit's, for speed
PRIOR = 5.0  # weight decay, divided by the number of rows so that small tables are smoothed more


def train(
    people: People,
    *,
    odds: float = 0,
    reasons: float = 0,
    aware: bool = True,
    weight: np.ndarray | None = None,
    match_label: bool = True,
    hidden: Sequence[int] = (32, 16),
    updates: int = 600,
    seed: int = 0,
) -> Network:
    """Minimise cross-entropy + odds·(ΔTPR² + ΔFPR²) + reasons·mean(CEC²), by Adam with weight decay.

    A network that is not `aware` ignores the group, which is its last input. `weight` weights the rows'
    cross-entropy. Twins are found among these people, as by `twins`.
    """
    for name, value in (("odds", odds), ("reasons", reasons)):
        if not 0 <= value < np.inf:
            raise ValueError(f"`{name}` must be finite and at least 0, not {value}.")
    x, baseline, rng = (
        people.x.astype(np.float32),
        people.baseline.astype(np.float32),
        np.random.default_rng(seed),
    )
    weight = np.ones(len(x)) if weight is None else roles.numeric(gather(weight=weight), "weight")
    if weight.shape != people.y.shape or not (weight >= 0).all():
        raise ValueError("`weight` must hold a number of at least 0 for each person.")
    twin = (
        twins(people, match_label=match_label, seed=seed)["twin"].to_numpy()
        if reasons
        else np.full(len(x), -1)
    )
    network = Network.random([x.shape[1], *hidden], seed=seed, dtype=np.float32)
    network.weights[0][-1] *= aware
    means, squares = ([np.zeros_like(each) for each in network.parameters] for _ in range(2))

    for update in range(1, updates + 1):
        rows = rng.integers(len(x), size=BATCH)
        _, gradient = outcome_loss(network, x[rows], people.y[rows], weight[rows], odds)
        if len(rows := rows[twin[rows] >= 0]):
            _, more = reasons_loss(network, x[rows], x[twin[rows]], baseline[rows], PATH_STEPS)
            gradient = [first + reasons * second for first, second in zip(gradient, more, strict=True)]
        gradient[0][-1] *= aware
        rate = 0.02 * (1 - update / (updates + 1)) * (1 - 0.999**update) ** 0.5 / (1 - 0.9**update)
        for values, slope, mean, square in zip(network.parameters, gradient, means, squares, strict=True):
            slope += PRIOR / len(x) * values * (values.ndim == 2)
            mean += 0.1 * (slope - mean)
            square += 0.001 * (slope**2 - square)
            values -= rate * mean / (np.sqrt(square) + 1e-8)
    return network
