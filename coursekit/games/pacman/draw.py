"""Pac-Man's scenes, and the overlays that show what an agent thinks."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from coursekit.core.cells import steps_apart
from coursekit.core.palette import NIGHT, WHITE, YELLOW
from coursekit.core.scene import (
    Circle,
    Curve,
    Drawing,
    Legend,
    Line,
    Scale,
    Scene,
    Shape,
    Stamp,
    Text,
    scene_of,
)
from coursekit.games.pacman import art
from coursekit.games.pacman.files import CELL, STEPS, Point
from coursekit.games.pacman.garden import MARGIN, Run, empty, strokes
from coursekit.games.pacman.maps import Maze, Node
from coursekit.games.pacman.rules import CAUGHT, NONE, NOTHING
from coursekit.games.pacman.state import Ghost, Position, State

FADING = 30  # the last ticks of being edible
BATCH = 4  # bytes of pills in one drawing, so that eating one redraws only a few
STEPS_PER_POSE = 2
SMALL_MAZE = 90  # steps across. In a larger one the figures are drawn larger, so that their faces still show
HEAT = ("#fde7a9", "#f6b26b", "#e07b67", "#a85585", "#64468c", "#33397a")  # from soon to late
TINTED_PATH = "#629c8f"  # how the territory's see-through colour looks on the ground
TERRITORY, EXPECTED, VALUES = "territory", "expected line", "values"


@scene_of.register
def draw_state(state: State) -> Scene:
    maze, bits = state.maze, state.pill_bits
    pills = [
        _pills(maze, i, bits[i : i + BATCH]) for i in range(0, len(bits), BATCH) if any(bits[i : i + BATCH])
    ]
    stats = ("score", f"{state.score:,}"), ("lives", str(state.lives)), ("level", str(state.level + 1))
    caught, life = state.event == CAUGHT and not state.lives, f"{state.level} {state.lives or 1}"
    return _scene(state.position, caught, life).overlaid(pills).plus(stats=stats)


@scene_of.register
def draw_position(position: Position) -> Scene:
    """In a still, nothing moves to show which way the ghosts are going, so each has an arrowhead."""
    pointers = [
        Stamp(art.pointer(colour), *position.maze.points[ghost.node], turn=ghost.heading * math.pi / 2)
        for ghost, colour in zip(position.ghosts, art.COLOURS, strict=True)
        if not ghost.lair and ghost.heading != NONE
    ]
    return _scene(position, position.caught).overlaid(pointers)


def _scene(position: Position, caught: bool, life: str = "") -> Scene:
    """Keys differ from one `life` to the next, so that nobody glides back to the start."""
    maze, ghosts = position.maze, position.ghosts
    shapes = [
        Stamp(art.POWER_PILL, *maze.points[node], key=f"power {node} {life}") for node in position.power_pills
    ]
    for i, ghost in enumerate(ghosts):
        x, y = maze.points[ghost.node]
        if not ghost.lair:
            figure = art.chaser(i, ghost.heading, _pose(x, y), _mood(ghost))
            shapes.append(_actor(maze, ghost.node, figure, f"ghost {i} {life}"))
        elif x != NOTHING and i < len(maze.graph.doors):
            shapes.append(
                Stamp(art.chaser(i, 0, 0, "asleep"), x + 3.5 * (i - 1.5), y + i % 2 - 0.3, scale=0.85)
            )
    her = art.firefly(position.heading, _pose(*maze.points[position.pacman]), caught)
    shapes.append(_actor(maze, position.pacman, her, f"her {life}"))
    return empty(maze).plus(shapes, alt=_alt(position, ghosts))


def _alt(position: Position, ghosts: Sequence[Ghost]) -> str:
    def place(node: Node) -> str:
        x, y = position.maze.points[node]
        return f"({x / CELL:g}, {y / CELL:g})"

    out = [place(ghost.node) + " (edible)" * (ghost.edible > 0) for ghost in ghosts if not ghost.lair]
    others = f"{'ghosts' if out[1:] else 'a ghost'} at {', '.join(out)}" if out else "no ghost out"
    return f"A hedge maze, with Pac-Man, a firefly, at {place(position.pacman)} and {others}."


def _pose(x: int, y: int) -> int:
    """Limbs keep time with the ground, so a figure that stops also stands still."""
    return (x + y) // STEPS_PER_POSE % len(art.SWINGS)


def _mood(ghost: Ghost) -> art.Mood:
    return "frightened" if ghost.edible > FADING else "recovering" if ghost.edible else "hunting"


def _actor(maze: Maze, node: Node, drawing: Drawing, name: str) -> Stamp:
    """Its key differs in each quarter of the maze, so that it does not glide back from a tunnel."""
    (x, y), frame = maze.points[node], empty(maze)
    key = f"{name} {2 * x > frame.width} {2 * y > frame.height}"
    return Stamp(drawing, x, y, scale=1.3 if frame.width > SMALL_MAZE else 0.9, key=key)


@lru_cache(maxsize=4096)
def _pills(maze: Maze, first_byte: int, bits: bytes) -> Stamp:
    left, nodes = int.from_bytes(bits, "little"), maze.graph.pills[8 * first_byte :][: 8 * BATCH]
    pills = (
        Circle(*maze.points[node], 0.62, fill=art.CREAM, stroke=art.INK, thickness=0.2)
        for i, node in enumerate(nodes)
        if (left >> i) & 1
    )
    return Stamp(Drawing(pills), 0, 0, key=f"pills {first_byte}")  # with a key, they lie over any overlay


def territory_overlay(maze: Maze, nodes: Iterable[Node], label: str = "her territory") -> list[Shape]:
    ground = strokes(_stretches({maze.points[node] for node in nodes}))
    tint = [Curve(ground, stroke=art.MINT, thickness=3.8, alpha=0.55, layer=TERRITORY)] if ground else []
    return [*tint, Legend(label, "square", fill=TINTED_PATH, layer=TERRITORY)]


def _stretches(points: set[Point]) -> Iterable[Run]:
    """The straight runs that these points make."""
    for dx, dy in ((1, 0), (0, 1)):
        for x, y in sorted(point for point in points if (point[0] - dx, point[1] - dy) not in points):
            length = 0
            while (x + (length + 1) * dx, y + (length + 1) * dy) in points:
                length += 1
            if length:
                yield (x, y), (x + length * dx, y + length * dy)


def with_times(scene: Scene, position: Position, times: Mapping[Node, int]) -> Scene:
    """A heat map under the figures, and over them a number on each cell where nobody stands."""
    maze, latest = position.maze, max(times.values())
    bands = [set[Point]() for _ in HEAT]
    for node, tick in times.items():
        band = bands[int(len(HEAT) * max(0, tick) / (max(0, latest) + 1))]
        band.update(maze.points[near] for near in (node, *maze.exits(node).values()))
    heat = [
        Curve(path, stroke=colour, thickness=3.6)
        for band, colour in reversed(list(zip(bands, HEAT, strict=True)))
        if (path := strokes(_stretches(band)))
    ]
    taken = {position.pacman, *(ghost.node for ghost in position.ghosts)}
    gap = 3 * CELL if scene.width > SMALL_MAZE else CELL  # so that the numbers have room
    numbers = [
        Text(x, y, str(times[node]), 1.6, bold=True, fill=WHITE, stroke=NIGHT, thickness=0.45)
        for node in sorted(times.keys() - taken)
        for x, y in [maze.points[node]]
        if x % CELL == y % CELL == (x + y) % gap == 0
    ]
    return scene.overlaid(heat).plus(
        [*numbers, Scale("ticks until a ghost can be here", "0", str(latest), HEAT)]
    )


def line_overlay(line: Sequence[Position]) -> list[Shape]:
    """Where everyone goes in the expected line of play."""
    maze = line[0].maze
    tracks = [
        (colour, [p.ghosts[i].node for p in line if not p.ghosts[i].lair])
        for i, colour in enumerate(art.COLOURS)
    ]
    tracks.append((YELLOW, [position.pacman for position in line]))
    pieces = [
        (colour, piece) for colour, nodes in tracks for piece in _pieces([maze.points[n] for n in nodes])
    ]
    return [
        *(Line(piece, stroke=NIGHT, thickness=1.5, layer=EXPECTED) for _, piece in pieces),
        *(
            Line(piece, colour == YELLOW, stroke=colour, thickness=0.8, layer=EXPECTED)
            for colour, piece in pieces
        ),
        Legend("where she is expected to go", "dashes", fill=YELLOW, layer=EXPECTED),
        Legend("each ghost's way, in its colour", "line", fill=art.COLOURS[0], layer=EXPECTED),
    ]


def _pieces(points: list[Point]) -> list[tuple[Point, ...]]:
    """A path's corners, broken wherever it jumps."""
    pieces = [points[:1]]
    for a, b in pairwise(points):
        if steps_apart(a, b) > CELL:
            pieces.append([])
        elif len(pieces[-1]) > 1 and _is_straight(pieces[-1][-2], a, b):
            pieces[-1].pop()
        pieces[-1].append(b)
    return [tuple(piece) for piece in pieces if len(piece) > 1]


def _is_straight(a: Point, b: Point, c: Point) -> bool:
    return math.dist(a, c) == math.dist(a, b) + math.dist(b, c)


def value_overlay(position: Position, values: Sequence[float]) -> list[Shape]:
    """A number on each side that is open. The highest is yellow."""
    (x, y), ways = position.maze.points[position.pacman], position.maze.exits(position.pacman)
    shapes: list[Shape] = [
        Legend("the value of going that way, in yellow if best", fill=YELLOW, layer=VALUES)
    ]
    for way in ways:
        ink, (dx, dy) = YELLOW if values[way] == max(values[w] for w in ways) else WHITE, STEPS[way]
        text = f"{values[way]:.2f}"
        shapes.append(
            Text(
                x + 6.5 * dx,
                y + 4.6 * dy,
                text,
                1.9,
                bold=True,
                fill=ink,
                stroke=NIGHT,
                thickness=0.6,
                layer=VALUES,
            )
        )
    return shapes


def spot(maze: Maze, node: Node) -> list[Shape]:
    rings = (Circle(*maze.points[node], 1.6, stroke=c, thickness=t) for c, t in ((NIGHT, 0.8), (WHITE, 0.4)))
    return [*rings, Legend(f"node {node}", "ring", fill=WHITE)]


def note(maze: Maze, text: str) -> Shape:
    """A few words on the bottom hedge."""
    frame = empty(maze)
    size = min(3.5, frame.width / 32)
    x, y = frame.camera[0] + frame.width / 2, frame.camera[1] + frame.height - 0.3 * MARGIN
    return Text(x, y, text, size, bold=True, fill=WHITE, stroke=NIGHT, thickness=size / 4)
