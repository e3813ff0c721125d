"""What thin ice looks like, and the values and the policy over it."""

from collections.abc import Mapping
from functools import lru_cache

from coursekit.core.cells import Cell, centre
from coursekit.core.scene import Drawing, Legend, Polygon, Rect, Scale, Scene, Shape, Stamp, Text, scene_of
from coursekit.games.ice import art
from coursekit.games.ice.rules import HOLE, MOVES, PRIZES, ROCK, START, Rink, State

BORDER, WIDEST = 0.25, 1.7  # the snow round the rink, and the least ratio of a picture's width to its height
HEAT = ("#e08214", "#f5ad57", "#fde0b6", "#f7f7f7", "#c6e0f2", "#8fc1e3", "#56a0d3")  # from bad to good
LAYER = "values and policy"


@lru_cache(maxsize=32)
def _ground(rows: tuple[str, ...]) -> Drawing:
    shapes: list[Shape] = []
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            shapes.append(Rect(x + 0.02, y + 0.02, 0.96, 0.96, 0.08, fill=art.FROST))
            if tile in (ROCK, *PRIZES):
                figure = art.ROCK if tile == ROCK else art.HOLE if tile == HOLE else art.bucket(tile)
                shapes.append(Stamp(figure, *centre((x, y))))
    return Drawing(shapes)


def empty(rink: Rink) -> Scene:
    across, height = len(rink.rows[0]), len(rink.rows) + 2 * BORDER
    width = max(across + 2 * BORDER, WIDEST * height)  # so that a small rink is not drawn huge
    corner = (across - width) / 2, -BORDER
    shapes = [Rect(*corner, width, height, 0.2, fill=art.CRACK), Stamp(_ground(rink.rows), 0, 0)]
    ends = ", ".join(f"{PRIZES[tile]:+} at {cell}" for cell, tile in rink.tiles.items() if tile in PRIZES)
    return Scene(width, height, shapes, camera=corner, alt=f"Ice, {across} by {len(rink.rows)}, with {ends}.")


def skating(rink: Rink, state: State) -> Scene:
    picture, (x, y) = empty(rink), centre(state.cell)
    has_fallen = rink.tiles[state.cell] == HOLE
    figures = [Stamp(art.PENGUIN, x, y, scale=0.6 if has_fallen else 1, key="penguin")]
    return picture.plus(
        figures + [Stamp(art.SPLASH, x, y)] * has_fallen,
        stats=(("score", f"{state.score:.1f}"),),
        alt=f"{picture.alt} The penguin is at {state.cell}.",
    )


@scene_of.register
def draw_rink(rink: Rink) -> Scene:
    return skating(rink, State(rink.start)).plus(stats=())


def overlay(rink: Rink, values: Mapping[Cell, float], policy: Mapping[Cell, str]) -> list[Shape]:
    """Each value as a number and a colour, and each action as an arrowhead on that side of its cell."""
    shown = {cell: values[cell] for cell in rink.states if rink.actions(cell) and cell in values}
    top = max([1.0, *map(abs, shown.values())])
    shapes: list[Shape] = [Scale("value", f"−{top:.1f}", f"{top:.1f}", HEAT, layer=LAYER)] * bool(shown)
    for cell, value in shown.items():
        colour = HEAT[round((len(HEAT) - 1) * (1 + value / top) / 2)]
        shapes.append(Rect(cell[0] + 0.02, cell[1] + 0.02, 0.96, 0.96, 0.08, fill=colour, layer=LAYER))
        text = f"{round(value, 1) + 0.0:.1f}".replace("-", "−")
        shapes.append(Text(*centre(cell), text, 0.24, fill=art.INK, bold=True, layer=LAYER))
    if policy:
        shapes.append(
            Legend("▲ the action that it takes", "square", fill=art.INK, ground=art.FROST, layer=LAYER)
        )
    return shapes + [_arrowhead(cell, action) for cell, action in policy.items()]


def _arrowhead(cell: Cell, action: str) -> Shape:
    (x, y), (dx, dy) = centre(cell), MOVES[action]
    corners = ((0.48, 0), (0.34, 0.13), (0.34, -0.13))  # along the move, and across it
    return Polygon(
        tuple((x + a * dx + b * dy, y + a * dy + b * dx) for a, b in corners), fill=art.INK, layer=LAYER
    )


def chart(rink: Rink, values: Mapping[Cell, float], policy: Mapping[Cell, str], caption: str = "") -> Scene:
    """With no penguin, so that no number is hidden. An S marks the start."""
    picture, (x, y) = empty(rink), rink.start
    worth = f" The start is worth {values[rink.start]:.2f}." if rink.start in values else ""
    marks = [*overlay(rink, values, policy), Text(x + 0.17, y + 0.18, START, 0.24, fill=art.WATER, bold=True)]
    return picture.plus(marks, caption=caption, alt=picture.alt + worth)
