"""What a course.toml says of a lesson's marks: what is dropped, and what is worth other points."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import accumulate, pairwise
from random import Random
from typing import Any

from coursekit.core.errors import InputError
from coursekit.grading.editions import Exercises
from coursekit.grading.exercise import Answer, Credit, Criterion, Exercise, Judge

MAX_POINTS = 1000


@dataclass(frozen=True)
class Scheme:
    drop: tuple[str, ...] = ()
    points: Mapping[str, float] = field(default_factory=dict, hash=False)

    @classmethod
    def read(cls, entry: Mapping[str, Any]) -> "Scheme":
        """From one [[lesson]]."""
        drop, points = entry.get("drop", []), entry.get("points", {})
        if not isinstance(drop, list) or not all(isinstance(name, str) for name in drop):
            raise InputError('list what is dropped by name, as in drop = ["astar"]')
        if not isinstance(points, dict) or not all(map(are_points, points.values())):
            raise InputError(f"give points above 0 and up to {MAX_POINTS}, as in points = {{ astar = 10 }}")
        return cls(tuple(drop), points)

    @property
    def names(self) -> list[str]:
        return [*self.drop, *self.points]

    def only(self, exercises: Collection[str]) -> "Scheme":
        points = {name: worth for name, worth in self.points.items() if name in exercises}
        return Scheme(tuple(name for name in self.drop if name in exercises), points)

    def applied(self, exercises: Exercises) -> dict[str, Exercise]:
        kept = {name: exercise for name, exercise in exercises.items() if name not in self.drop}
        return kept | {name: _worth(kept[name], self.points[name]) for name in kept if name in self.points}


def are_points(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 < value <= MAX_POINTS


def _worth(exercise: Exercise, points: float) -> Exercise:
    """Each criterion keeps its share, rounded so that the shares still add up."""
    sums = accumulate((criterion.points for criterion in exercise.criteria), initial=0)
    marks = [round(total * points / (exercise.points or math.inf), 2) for total in sums]
    criteria = [
        _rescaled(c, round(b - a, 2)) for c, (a, b) in zip(exercise.criteria, pairwise(marks), strict=True)
    ]
    return replace(
        exercise, criteria=criteria, replaces=exercise.replaces and _worth(exercise.replaces, points)
    )


def _rescaled(criterion: Criterion, points: float) -> Criterion:
    factor = points / (criterion.points or math.inf)
    return replace(criterion, points=points, judge=partial(_scaled_credit, criterion.judge, factor))


def _scaled_credit(judge: Judge, factor: float, answer: Answer, rng: Random) -> Credit | None:
    if (credit := judge(answer, rng)) is None:
        return None
    return replace(
        credit, points=round(credit.points * factor, 2), confirms=round(credit.confirms * factor, 2)
    )
