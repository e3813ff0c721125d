"""Checking the numbers that callers pass in. Compiled code checks nothing, so these come first."""

import math
from numbers import Real
from typing import Any

from coursekit.core.errors import InputError


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """The value as Python's own `int`, whichever kind of number it came as."""
    if not is_whole(value, low, high):
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r:.40}.")
    return int(value)


def is_whole(value: Any, low: int, high: int) -> bool:
    return bool(is_number(value) and low <= value <= high and value == int(value))


def finite_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if not (is_number(value) and low <= value <= high and -math.inf < value < math.inf):
        bounds = f" from {low:,g}" * (low > -math.inf) + f" up to {high:,g}" * (high < math.inf)
        raise InputError(f"{name} must be a finite number{bounds}, not {value!r:.40}.")
    return float(value)


def limit(name: str, value: Any) -> None:
    """Infinity is no limit at all. NaN is refused, because nothing would ever reach it."""
    if not is_number(value) or value != value:
        raise InputError(f"{name} must be a number, not {value!r:.40}.")


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | Real)  # the first two only because they are quicker to recognise
