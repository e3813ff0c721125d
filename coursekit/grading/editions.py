"""A lesson's exercises as they were released, before some were added or replaced.

Work on that edition is marked out of what it could earn then.
"""

import re
from collections.abc import Mapping, Sequence

from coursekit.grading.cells import CHECK_CALL, Cell
from coursekit.grading.exercise import Exercise

Exercises = Mapping[str, Exercise]


def points_of(exercises: Exercises) -> dict[str, float]:
    return {name: exercise.points for name, exercise in exercises.items()}


def earlier_edition(today: Exercises) -> dict[str, Exercise]:
    kept = (exercise.replaces or exercise for exercise in today.values() if not exercise.is_added)
    return {exercise.name: exercise for exercise in kept}


def both_editions(today: Exercises) -> dict[str, Exercise]:
    return dict(today) | earlier_edition(today)


def edition_of(cells: Sequence[Cell], today: Exercises) -> Exercises:
    """The earlier one, for a notebook that checks most of its exercises and names none of the newer."""
    earlier, code = earlier_edition(today), "\n".join(cell.source for cell in cells)
    is_whole = 2 * len({name for name, _ in CHECK_CALL.findall(code)} & earlier.keys()) > len(earlier)
    is_newer = (today.keys() - earlier.keys()) & set(re.findall(r"\w+", code))
    return earlier if is_whole and not is_newer else today


def counterparts(today: Exercises) -> dict[str, str]:
    """For a replaced exercise and for its successor, the other's name."""
    pairs = [(name, exercise.replaces.name) for name, exercise in today.items() if exercise.replaces]
    return dict(pairs) | {old: new for new, old in pairs}
