"""How often the 95% intervals of `decompose`, with its defaults, hold the truth. It takes two hours.

.venv/bin/python benchmarks/coverage_decompose.py [WORLD ...]
"""

import sys

import pandas as pd
from coverage_worlds import WORLDS

from fairbook import decompose

COUNTED = [(4, 0.5), (10, 0.5), (50, 0.5), (200, 0.5), (2_000, 0.5), (20_000, 0.5), (10_000, 0.01)]
# For each world, the number of people and the share in group 1. Learners need 25 people a group.
SIZES = {
    **dict.fromkeys(["gap, common", "gap, rare", "gap, normal", "gap, skewed"], COUNTED),
    **dict.fromkeys(["cells, common", "cells, rare"], COUNTED[2:]),
    "line": [(56, 0.5), (1_000, 0.04)],
    "curve": [(56, 0.5), (400, 0.5), (5_000, 0.5)],
    "slope, common": [(56, 0.5), (400, 0.5)],
    "slope, rare": [(56, 0.5), (10_000, 0.01)],
    "thin overlap": [(56, 0.5), (400, 0.5), (20_000, 0.5)],
    "hiring": [(56, 0.5)],
    "promotion": [(20_000, 0.5), (56, 0.5)],
    "30 levels": [(200, 0.5)],
    "200 levels": [(5_000, 0.5)],
    "1,000 levels": [(10_000, 0.5)],
    "3% alone": [(400, 0.5)],
    "17% alone": [(80, 0.5), (5_000, 0.5)],
}


def study(name: str, n: int, share: float) -> str:
    """Draw until enough samples are answered. The width is that of Ctf-DE, over what its spread calls for."""
    world, found, tried = WORLDS[name], list[pd.DataFrame](), 0
    samples = 1_000 if name.startswith(("gap", "cells")) else 300
    while len(found) < samples and tried < 10 * samples:
        people, tried = world.sample(n, share, seed=tried), tried + 1
        try:
            result = decompose(
                people,
                protected="A",
                reference=0,
                outcome="Y",
                confounders=world.confounders,
                mediators=world.mediators,
            )
        except ValueError:
            continue
        found.append(result.effects)
    start = f"{name:14} {n:6,} people, {share:3.0%} in group 1: {len(found) / tried:4.0%} answered"
    if not found:
        return start
    truth, direct = world.truth(share), pd.concat(found).loc[["ctf_de"]]
    held = pd.DataFrame(truth.between(each.low - 1e-9, each.high + 1e-9) for each in found).mean()
    width = (direct.high - direct.low).median() / (2 * 1.96 * direct.estimate.std())
    return f"{start}, Ctf-DE {held.ctf_de:.1%}, worst {held.min():.1%} ({held.idxmin()}), width {width:.1f}"


if __name__ == "__main__":
    for name in sys.argv[1:] or SIZES:
        for n, share in SIZES[name]:
            print(study(name, n, share), flush=True)
