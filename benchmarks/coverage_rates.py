"""How often the library's intervals and bounds hold the truth. `coverage_decompose.py` does `decompose`.

.venv/bin/python benchmarks/coverage_rates.py
"""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd

from fairbook import audit, bias, criteria, uncertainty

SIZES = [1, 2, 5, 10, 25, 100, 1_000, 10_000]
RATES = {"rare": (0.01, 0.02), "tenth": (0.1, 0.1), "common": (0.3, 0.5)}


def counted(n: int, rates: tuple[float, float], seed: int) -> pd.DataFrame:
    k = np.random.default_rng(seed).binomial(n, rates)
    return pd.DataFrame({"g": [0, 1, 0, 1], "d": [1, 1, 0, 0], "n": [*k, *(n - k)], "r": 0.5})


def of_rates(n: int, rates: tuple[float, float], seed: int) -> dict[str, float]:
    table = counted(n, rates, seed)
    report = audit(table, group="g", decision="d", weight="n", reference=0)
    rate, gap = report.by_group.iloc[0], report.gaps.iloc[1]
    level = criteria.calibration(table, group="g", score="r", outcome="d", weight="n").iloc[0]
    ratio = gap.ratio_low <= rates[1] / rates[0] <= gap.ratio_high
    return {
        "audit, rate": rate.selection_rate_low <= rates[0] <= rate.selection_rate_high,
        "audit, difference": gap.difference_low <= rates[1] - rates[0] <= gap.difference_high,
        "audit, ratio": np.nan if np.isnan(gap.ratio) else ratio,  # an undefined ratio has no interval
        "calibration": level.low <= rates[0] <= level.high,
    }


def of_bootstrap(n: int, rates: tuple[float, float], seed: int) -> dict[str, float]:
    def gap(rows: pd.DataFrame) -> float:
        return rows.d.to_numpy() @ (2 * rows.g.to_numpy() - 1) / n

    table = counted(n, rates, seed)[["g", "d", "n"]]
    low, high = np.quantile(
        uncertainty.bootstrap(table, gap, group="g", weight="n", draws=200), [0.025, 0.975]
    )
    return {"bootstrap": low - 1e-9 <= rates[1] - rates[0] <= high + 1e-9}


def of_bounds(n: int, rates: tuple[float, float], seed: int) -> dict[str, float]:
    """Bounds are about the people in the table. The worst cases are those where the truth is at an end."""
    rng, found = np.random.default_rng(seed), {}
    p = rng.beta(2, 2, 2 * n)
    a = rng.random(2 * n) < p
    drawn = rng.random(2 * n) < np.where(a, rates[1], rates[0])
    for name, d in {"": drawn, ", group 1 alone": drawn & a, ", by the proxy": p > 1 - rates[1]}.items():
        low, high = bias.guessed_gaps(pd.DataFrame({"d": d, "p": p}), decision="d", probability="p")[-2:]
        found[f"guessed_gaps{name}"] = (
            low <= d[a].mean() - d[~a].mean() <= high if 0 < a.mean() < 1 else np.nan
        )
    table = pd.DataFrame({"g": 0, "d": a, "y": np.where(a, drawn, np.nan)})
    bounds = bias.rate_bounds(table, group="g", decision="d", outcome="y").droplevel("g")
    low, high = bounds.low["base_rate"], bounds.high["base_rate"]
    return found | {"rate_bounds": low <= drawn.mean() <= high}


def study(one: Callable[..., dict[str, float]], samples: int, sizes: list[int]) -> pd.DataFrame:
    held = {
        (name, n): pd.DataFrame([one(n, RATES[name], seed) for seed in range(samples)], dtype=float).mean()
        for name, n in product(RATES, sizes)
    }
    return pd.concat(held).unstack(1).swaplevel().sort_index()


if __name__ == "__main__":
    print("Coverage in percent, by the number of people in each group")
    for one, samples, sizes in [
        (of_rates, 500, SIZES),
        (of_bounds, 300, SIZES),
        (of_bootstrap, 300, [5, 25, 100, 1_000]),
    ]:
        print((100 * study(one, samples, sizes)).round(1).to_string(), flush=True)
