"""How many people an audit needs."""

from bisect import bisect_left

import numpy as np
from scipy.stats import binom

from fairbook.criteria._rates import difference_interval, ratio_interval, wilson

MAX_PEOPLE = 2**27
COUNTS = 500  # beyond this many likely counts in a group, neighbouring ones are merged
MEASURES = {"difference": (difference_interval, 0.0), "ratio": (ratio_interval, 1.0)}


def power(
    n: int,
    *,
    rates: tuple[float, float],
    share: float = 0.5,
    measure: str = "difference",
    against: float | None = None,
) -> float:
    """The probability that the 95% interval of `audit` excludes the value `against`, by default parity.

    Of `n` people, the `share` given is in the compared group. `rates` holds the true rates of the reference
    group and of the compared one, and `measure` is "difference" or "ratio". The result is a sum over the
    binomial counts, so it holds for small groups too.

    >>> round(power(1000, rates=(0.3, 0.21)), 2)
    0.91
    """
    interval, parity = _checked(rates, share, measure)
    if not 2 <= n <= MAX_PEOPLE or n != int(n):
        raise ValueError(f"`n` must be a whole number from 2 to {MAX_PEOPLE:,}, not {n}.")
    value = parity if against is None else against
    compared = min(max(round(n * share), 1), n - 1)
    (k0, chance0), (k1, chance1) = _counts(n - compared, rates[0]), _counts(compared, rates[1])
    low, high = interval(wilson(k1[:, None], np.array(compared)), wilson(k0, np.array(n - compared)))
    return float(chance1 @ ((low > value) | (high < value)) @ chance0)


def sample_size(
    *,
    rates: tuple[float, float],
    share: float = 0.5,
    measure: str = "difference",
    against: float | None = None,
    target: float = 0.8,
) -> int:
    """The number of people, in both groups together, at which `power` reaches the `target`.

    Counts are whole, so power rises in a slight zigzag, and a size close to this one may do as well.

    >>> round(sample_size(rates=(0.3, 0.21)), -2)
    700
    """
    _, parity = _checked(rates, share, measure)
    if not 0.05 < target < 1:
        raise ValueError(f"`target` must lie strictly between 0.05 and 1, not {target}.")
    truth = rates[1] - rates[0] if measure == "difference" else rates[1] / rates[0]
    if np.isclose(truth, parity if against is None else against):
        raise ValueError(f"The true {measure} of these `rates` is the value tested, so no size is enough.")

    def enough(n: int) -> bool:
        return power(n, rates=rates, share=share, measure=measure, against=against) >= target

    n = 4
    while not enough(n):
        if (n := 2 * n) > MAX_PEOPLE:
            raise ValueError(f"These `rates` would need more than {MAX_PEOPLE:,} people.")
    return bisect_left(range(n), True, lo=n // 2, key=enough)


def _checked(rates: tuple[float, float], share: float, measure: str) -> tuple:
    if np.shape(rates) != (2,) or not all(0 < rate < 1 for rate in rates):
        raise ValueError(f"`rates` must be two numbers strictly between 0 and 1, not {rates}.")
    if not 0 < share < 1:
        raise ValueError(f"`share` must lie strictly between 0 and 1, not {share}.")
    if measure not in MEASURES:
        raise ValueError(f"Unknown `measure` {measure!r}. Choose from {list(MEASURES)}.")
    return MEASURES[measure]


def _counts(n: int, rate: float) -> tuple[np.ndarray, np.ndarray]:
    """The counts that a binomial distribution can plausibly give, and their probabilities."""
    first, last = binom.ppf([1e-9, 1 - 1e-9], n, rate)
    edges = np.unique(np.linspace(first - 1, last, COUNTS).round())
    return (edges[:-1] + 1 + edges[1:]) / 2, np.diff(binom.cdf(edges, n, rate))
