"""How sure a measurement is. Intervals are at 95%."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev

Z = NormalDist().inv_cdf(0.975)


def share_interval(wins: float, games: int) -> tuple[float, float]:
    """Wilson's interval, which stays honest near 0 and 1."""
    middle = (wins + Z**2 / 2) / (games + Z**2)
    margin = Z * math.sqrt(wins * (games - wins) / games + Z**2 / 4) / (games + Z**2)
    return max(0.0, middle - margin), min(1.0, middle + margin)


def mean_and_margin(values: Sequence[float]) -> tuple[float, float]:
    return fmean(values), Z * stdev(values) / math.sqrt(len(values)) if len(values) > 1 else math.nan
