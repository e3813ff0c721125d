"""A Jupyter course on game AI. Importing this costs nothing: each part loads when it is used."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from coursekit.course.checker import Checker

__all__ = ["lesson"]


def lesson(number: str | int) -> "Checker":
    """The checks of one lesson. Every notebook begins with `check = coursekit.lesson("01")`."""
    from coursekit.course.checker import Checker

    return Checker(number)
