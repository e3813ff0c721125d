"""A Jupyter course on game AI. Importing this costs nothing: each part loads when it is used."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from coursekit.course.checker import Checker
    from coursekit.kernels.learner import Compiled

__all__ = ["compile", "lesson"]


def lesson(number: str | int) -> "Checker":
    """The checks of one lesson. Every notebook begins with `check = coursekit.lesson("01")`."""
    from coursekit.course.checker import Checker

    return Checker(number)


def compile(function: Callable[..., Any]) -> "Compiled":
    """Ready your own evaluation function, and the helpers that it calls, for a compiled search."""
    from coursekit.kernels.learner import Compiled

    return Compiled(function)
