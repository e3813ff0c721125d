"""Random mazes, so that the champions learn the game and not four maps."""

from itertools import accumulate, pairwise, product
from random import Random

from coursekit.games.pacman.files import Point

Street = tuple[Point, Point]  # between two neighbouring crossings


def random_maze(rng: Random, columns: int = 5, rows: int = 10) -> str:
    """A grid with no dead end. It is a lattice with streets taken out, and then its mirror image."""
    xs, ys = (list(accumulate(rng.choices((2, 3, 3, 3, 4), k=n - 1), initial=1)) for n in (columns, rows))
    middle = xs[-1] + rng.choice((1, 2))
    streets = [((a, y), (b, y)) for y in ys for a, b in pairwise([*xs, middle])]
    streets += [((x, a), (x, b)) for x in xs for a, b in pairwise(ys)]
    door, start = (middle, ys[(rows - 1) * 2 // 5]), (middle, ys[rows * 3 // 4])
    for street in rng.sample(streets, int(len(streets) * rng.uniform(0.3, 0.75))):
        rest = [other for other in streets if other != street]
        if street[1] not in (door, start) and _is_sound(rest, middle):
            streets = rest

    cells: dict[Point, str] = {}
    for (x1, y1), (x2, y2) in streets:
        is_bare = (abs(y1 - door[1]) < 6 and x1 > xs[1]) or rng.random() < 0.05
        cells |= dict.fromkeys(product(range(x1, x2 + 1), range(y1, y2 + 1)), " " if is_bare else ".")
    for y in (ys[0] + rng.randint(1, 3), ys[-1] - rng.randint(1, 3)):
        cells[min(cells, key=lambda cell: cell[0] + abs(cell[1] - y))] = "o"
    for y in rng.sample(ys, rng.randint(1, 2)):
        if (1, y) in cells:
            cells[0, y] = "="
    cells |= {door: "D", start: "P"}
    halves = ("".join(cells.get((x, y), "%") for x in range(middle + 1)) for y in range(ys[-1] + 2))
    return "\n".join(half + half[-2::-1] for half in halves)


def _is_sound(streets: list[Street], middle: int) -> bool:
    """Whether all the streets are joined up, and none ends blindly. Those at the middle carry on."""
    neighbours: dict[Point, list[Point]] = {}
    for a, b in streets:
        neighbours.setdefault(a, []).append(b)
        neighbours.setdefault(b, []).append(a)
    reached = [streets[0][0]]
    for crossing in reached:
        reached += [other for other in neighbours[crossing] if other not in reached]
    has_dead_end = any(len(others) < 2 and x != middle for (x, _), others in neighbours.items())
    return len(reached) == len(neighbours) and not has_dead_end
