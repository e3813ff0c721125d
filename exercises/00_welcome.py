"""Lesson 00: one step towards a gem."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from random import Random

from coursekit.core.palette import PINK
from coursekit.core.scene import Scene, arrow
from coursekit.games.gems import baselines
from coursekit.games.gems.rules import MOVES, Cell
from coursekit.games.gems.scene import coordinates
from coursekit.grading.exercise import (
    Answer,
    Case,
    Criterion,
    Exercise,
    Mistake,
    Wrong,
    each,
    malformed,
    prediction,
)

WIDTH, HEIGHT = 7, 4
STEPS = ("up", "down", "left", "right")

UPSIDE_DOWN = Mistake("y is upside down", 'Rows are numbered from the top, so a larger y is "down".')
MIRRORED = Mistake(
    "left and right are swapped", 'Columns are numbered from the left, so a larger x is "right".'
)
SIDEWAYS = Mistake(
    "steps along the wrong axis",
    "The robot is already level with the gem in that direction. A position is (x, y): x decides "
    "between left and right, y between up and down, and when one is equal the other has to decide.",
)
NOT_A_STEP = Mistake("not one of the four words", 'Return "up", "down", "left" or "right", in lower case.')


@dataclass(frozen=True)
class Errand(Case):
    me: Cell
    gem: Cell

    def describe(self) -> str:
        return f"We called `towards({self.me}, {self.gem})`."

    def scene(self) -> Scene:
        return coordinates(self.me, self.gem, WIDTH, HEIGHT)


def in_line(rng: Random) -> Iterator[Errand]:
    for gem in ((4, 1), (2, 1), (3, 2), (3, 0), (6, 1), (0, 1), (3, 3)):
        yield Errand((3, 1), gem)


def anywhere(rng: Random) -> Iterator[Errand]:
    cells = list(product(range(WIDTH), range(HEIGHT)))
    pairs = [(me, gem) for me in cells for gem in cells if me != gem]
    for me, gem in sorted(rng.sample(pairs, 120), key=lambda pair: baselines.steps_apart(*pair)):
        yield Errand(me, gem)


def gets_closer(answer: Answer, errand: Errand) -> None:
    step = answer(errand.me, errand.gem)
    if step not in STEPS:
        raise malformed(step, mistake=NOT_A_STEP)
    (x, y), (dx, dy) = errand.me, MOVES[step]
    gain = dx * (errand.gem[0] - x) + dy * (errand.gem[1] - y)
    if gain <= 0:
        pointer = arrow(
            (x + 0.5 + 0.4 * dx, y + 0.5 + 0.4 * dy), (x + 0.5 + 1.1 * dx, y + 0.5 + 1.1 * dy), PINK, 0.08
        )
        mistake = SIDEWAYS if gain == 0 else UPSIDE_DOWN if dy else MIRRORED
        raise Wrong(
            f"It returned {step!r}, which leads away from the gem.", mistake, errand.scene().plus(pointer)
        )


EXERCISES = [
    Exercise(
        "towards",
        "One step towards the gem",
        [
            Criterion("Heads for a gem in the same row or column", 1, each(in_line, gets_closer), basic=True),
            Criterion("Gets closer to a gem anywhere", 1, each(anywhere, gets_closer)),
        ],
        hints=[
            ("I don't know where to begin", 'When is `"right"` a good step? Compare `gem_x` with `x`.'),
            (
                "I'd like an outline",
                "Write one `if` for each of the four directions, and `return` its word. When two steps "
                "would both help, either will do.",
            ),
        ],
        library=baselines.towards,
    ),
    prediction(
        "in_the_garden",
        "Your prediction: hedges",
        "gets stuck",
        "When a hedge lies between it and the gem, it asks for the same step again and "
        "again, because nothing that it looks at has changed. Watch it happen below.",
        choices=("wins", "loses narrowly", "gets stuck"),
    ),
]
