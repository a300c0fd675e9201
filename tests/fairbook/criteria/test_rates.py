import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq

from fairbook.criteria._rates import difference_interval, ratio_interval, wilson


def estimate(k, n):
    return wilson(np.asarray(k), np.asarray(n))


@pytest.mark.parametrize(("k", "n"), [(0, 1), (0, 20), (1, 29), (81, 263), (7, 7)])
def test_wilson_agrees_with_scipy(k, n):
    assert estimate(k, n)[1:] == pytest.approx(tuple(stats.binomtest(k, n).proportion_ci(method="wilson")))


@pytest.mark.parametrize(
    ("first", "second", "limits"),
    [
        ((56, 70), (48, 80), (0.0524, 0.3339)),
        ((9, 10), (3, 10), (0.1705, 0.8090)),
        ((5, 56), (0, 29), (-0.0381, 0.1926)),
        ((0, 10), (0, 20), (-0.1611, 0.2775)),
        ((10, 10), (0, 20), (0.6791, 1.0)),
    ],
)
def test_difference_matches_the_examples_of_newcombe_1998(first, second, limits):
    assert difference_interval(estimate(*first), estimate(*second)) == pytest.approx(limits, abs=5e-5)


@pytest.mark.parametrize(("first", "second"), [((56, 70), (48, 80)), ((3, 40), (1, 9)), ((5, 5), (4, 4))])
def test_ratio_limits_solve_their_defining_equation(first, second):
    a, b = estimate(*first), estimate(*second)
    ratio = a.value / b.value
    low = brentq(
        lambda r: a.value - r * b.value - np.hypot(a.value - a.low, r * (b.high - b.value)), 0, ratio
    )
    high = brentq(
        lambda r: a.value - r * b.value + np.hypot(a.high - a.value, r * (b.value - b.low)), ratio, 1e4
    )
    assert ratio_interval(a, b) == pytest.approx((low, high))


def test_exact_coverage_averages_95_percent():
    k1, k2 = np.meshgrid(np.arange(31), np.arange(61), indexing="ij")
    a, b = estimate(k1, 30), estimate(k2, 60)
    difference, ratio = difference_interval(a, b), ratio_interval(a, b)
    coverage = []
    for p in np.linspace(0.1, 0.9, 9):
        for q in np.linspace(0.15, 0.85, 8):
            chance = stats.binom.pmf(k1, 30, p) * stats.binom.pmf(k2, 60, q)
            truths = zip((p, p - q, p / q), (a[1:], difference, ratio), strict=True)
            coverage.append([chance[(low <= truth) & (truth <= high)].sum() for truth, (low, high) in truths])
    assert np.mean(coverage, axis=0) == pytest.approx(0.95, abs=0.01)
