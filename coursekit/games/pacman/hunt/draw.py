"""What the ghost hunt looks like. The game's own picture shows only what she knows."""

import math
from collections.abc import Mapping, Sequence

from coursekit.core.cells import Cell
from coursekit.core.palette import NIGHT
from coursekit.core.scene import Circle, Legend, Point, Polygon, Scene, Shape, Stamp, scene_of
from coursekit.games.pacman import art
from coursekit.games.pacman.files import CELL
from coursekit.games.pacman.garden import empty
from coursekit.games.pacman.hunt.rules import Night, State
from coursekit.games.pacman.maps import maze_of
from coursekit.games.pacman.rules import NONE

NAMES = ("bat", "spider", "crab", "newt")
CORNERS = (0, 4, 3, 6)  # of each ghost's mark, so that marks differ in shape as well as in colour
CERTAIN, FAINTEST = 3.4, 0.002  # the radius of a chance of 1, and the least chance that is drawn
BELIEFS = "beliefs"


def _point(cell: Cell) -> Point:
    return CELL * cell[0], CELL * cell[1]


def alone(night: Night, her: Cell, heading: int = NONE) -> Scene:
    firefly = Stamp(
        art.firefly(heading, sum(her) % len(art.SWINGS), False), *_point(her), scale=0.8, key="her"
    )
    return empty(maze_of(night.text)).plus([firefly], alt=f"A hedge maze, with Pac-Man, a firefly, at {her}.")


@scene_of.register
def draw_night(night: Night) -> Scene:
    return alone(night, night.start)


def listening(night: Night, state: State) -> Scene:
    heard = ", ".join(
        f"the {name} at {sound}" for name, sound in zip(NAMES, state.sounds, strict=False) if sound
    )
    picture = alone(night, state.her, state.heading)
    return picture.plus(alt=f"{picture.alt} She hears {heard or 'nothing far away'}.")


def stats(state: State, score: int) -> tuple[tuple[str, str], ...]:
    sounds = ("caught" if sound is None else f"about {sound} away" for sound in state.sounds)
    return (("score", str(score)), *zip(NAMES, sounds, strict=False))


def revealed(ghosts: Sequence[Cell | None]) -> list[Shape]:
    """Where the ghosts really are."""
    return [
        Stamp(art.chaser(i, NONE, 0, "hunting"), *_point(cell), scale=0.62, key=f"ghost {i}")
        for i, cell in enumerate(ghosts)
        if cell
    ]


def belief_overlay(beliefs: Mapping[int, Mapping[Cell, float]]) -> list[Shape]:
    """A mark on each cell, whose area is the chance. The largest go underneath."""
    chances = [
        (p, ghost, cell) for ghost, belief in beliefs.items() for cell, p in belief.items() if p > FAINTEST
    ]
    marks = [_mark(ghost, cell, CERTAIN * p**0.5) for p, ghost, cell in sorted(chances, reverse=True)]
    shapes = ("discs", "diamonds", "triangles", "hexagons")
    return marks + [
        Legend(f"{shapes[i]}: where the {NAMES[i]} may be", fill=art.COLOURS[i], layer=BELIEFS)
        for i in beliefs
    ]


def _mark(ghost: int, cell: Cell, radius: float) -> Shape:
    (x, y), colour, radius = _point(cell), art.COLOURS[ghost], round(radius, 2)
    if not ghost:
        return Circle(x, y, radius, fill=colour, stroke=NIGHT, thickness=0.1, layer=BELIEFS)
    angles = (math.tau * i / CORNERS[ghost] for i in range(CORNERS[ghost]))
    reach = radius * math.sqrt(
        math.tau / CORNERS[ghost] / math.sin(math.tau / CORNERS[ghost])
    )  # as large as a disc
    points = tuple((round(x + reach * math.sin(a), 2), round(y - reach * math.cos(a), 2)) for a in angles)
    return Polygon(points, fill=colour, stroke=NIGHT, thickness=0.1, layer=BELIEFS)
