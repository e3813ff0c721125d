"""Checking the numbers that callers pass in. Compiled code checks nothing, so these come first."""

import math
from numbers import Real
from typing import Any

from coursekit.core.errors import InputError


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """The value as Python's own `int`, whichever kind of number it came as."""
    if not (_is_number(value) and low <= value <= high and value == int(value)):
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r:.40}.")
    return int(value)


def finite_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    if not (_is_number(value) and low <= value <= high and abs(value) < math.inf):
        wanted = f"a number from {low:,g} to {high:,g}" if high < math.inf else "a finite number"
        raise InputError(f"{name} must be {wanted}, not {value!r:.40}.")
    return float(value)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Real)  # the first two only because they are quicker to recognise
