from ._guessing import guessed_gaps
from ._proxies import proxy_strength, rank_proxies
from ._selective import rate_bounds, weighted_rates

__all__ = ["guessed_gaps", "proxy_strength", "rank_proxies", "rate_bounds", "weighted_rates"]
