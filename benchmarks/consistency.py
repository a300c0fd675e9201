"""Time the gradient of the three-part loss over an epoch of 30,000 rows, by hand and by autograd.

.venv/bin/python benchmarks/consistency.py
"""

import time
from collections.abc import Callable
from typing import Any

import autograd
import autograd.numpy as anp
import numpy as np

from fairbook.procedural import Network
from fairbook.procedural._attribution import path
from fairbook.procedural._loss import outcome_loss, reasons_loss

ROWS, BATCH, STEPS = 30_000, 250, 16
NETWORK = Network.random([11, 64, 32], seed=0, dtype=np.float32)


def by_hand(x: np.ndarray, twin: np.ndarray, baseline: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    first, second = (
        outcome_loss(NETWORK, x, y, np.ones(BATCH), 1),
        reasons_loss(NETWORK, x, twin, baseline, STEPS),
    )
    return [a + b for a, b in zip(first[1], second[1], strict=True)]


def by_autograd(x: np.ndarray, twin: np.ndarray, baseline: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    def loss(w: list[Any]) -> Any:
        def logit(rows: Any) -> Any:
            return (anp.tanh(anp.tanh(rows @ w[0] + w[1]) @ w[2] + w[3]) @ w[4] + w[5])[:, 0]

        def unit(rows: np.ndarray) -> Any:
            slopes = autograd.elementwise_grad(logit)(path(rows, baseline, STEPS))
            phi = (rows - baseline) * anp.mean(slopes.reshape(STEPS, BATCH, -1), axis=0)
            return phi / anp.sqrt(anp.sum(phi**2, axis=1, keepdims=True))

        p = 1 / (1 + anp.exp(-logit(x)))
        rates = [[anp.mean(p[(y == label) & (x[:, -1] == a)]) for a in (0, 1)] for label in (0, 1)]
        entropy = -anp.mean(y * anp.log(p) + (1 - y) * anp.log(1 - p))
        return (
            entropy + sum((b - a) ** 2 for a, b in rates) + anp.sum((unit(x) - unit(twin)) ** 2) / (4 * BATCH)
        )

    return autograd.grad(loss)(NETWORK.parameters)


def epoch(gradient: Callable[..., list[np.ndarray]]) -> tuple[float, list[np.ndarray]]:
    rng = np.random.default_rng(0)
    x, twin, baseline = rng.normal(size=(3, ROWS, 11)).astype(np.float32)
    x[:, -1], y = rng.integers(2, size=(2, ROWS)).astype(np.float32)
    start = time.perf_counter()
    for i in range(0, ROWS, BATCH):
        last = gradient(*(each[i : i + BATCH] for each in (x, twin, baseline, y)))
    return time.perf_counter() - start, last


if __name__ == "__main__":
    runs = [(epoch(by_hand), epoch(by_autograd)) for _ in range(3)]
    ours, theirs = (min(run[side][0] for run in runs) for side in (0, 1))
    apart = max(np.abs(a - b).max() for a, b in zip(runs[0][0][1], runs[0][1][1], strict=True))
    print(f"by hand {ours:.2f} s, autograd {theirs:.2f} s, ratio {ours / theirs:.2f}")
    print(f"the gradients agree to {apart:.0e}")
