"""Grid search, side by side with networkx and tcod under the same movement rules.

    python run.py --group benchmarks python benchmarks/search.py [MAP ...]

Each MAP needs a MAP.scen beside it. The default is the two large maps in the reference folder.
"""

import math
import os
import sys
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import networkx
import numpy as np
import tcod.path

from coursekit.algorithms.search import astar
from coursekit.games.routes.fast.finder import PathFinder, warm_up, warm_up_batches
from coursekit.games.routes.files import Query, read_map, read_scenarios
from coursekit.games.routes.grid import DIRECTIONS, Cell, Grid, GridProblem, octile

Solver = Callable[[Cell, Cell], Any]  # returns the (x, y) of every cell on the path

SAMPLE, PASSES = 20, 3
TCOD_STRAIGHT, TCOD_DIAGONAL = 2378, 3363  # tcod needs whole costs; this ratio is √2 to 7 digits


def with_networkx(grid: Grid) -> Solver:
    graph = networkx.Graph()
    graph.add_weighted_edges_from(
        (a, b, cost) for a in grid.open_cells() for _, b, cost in grid.successors(a)
    )
    return lambda start, goal: networkx.astar_path(graph, start, goal, octile)


def with_tcod(grid: Grid) -> Solver:
    shape = grid.height, grid.width
    legal_moves = np.frombuffer(grid.legal_moves, np.uint8).reshape(shape)
    graph, cost = tcod.path.CustomGraph(shape), np.ones(shape, np.int8)
    for i, (dx, dy) in enumerate(DIRECTIONS):
        step = TCOD_DIAGONAL if dx and dy else TCOD_STRAIGHT
        graph.add_edge((dy, dx), step, cost=cost, condition=legal_moves >> i & 1)
    graph.set_heuristic(cardinal=TCOD_STRAIGHT, diagonal=TCOD_DIAGONAL)
    finder = tcod.path.Pathfinder(graph)

    def solve(start: Cell, goal: Cell) -> Any:
        finder.clear()
        finder.add_root(start[::-1])
        return finder.path_to(goal[::-1])[:, ::-1]

    return solve


def with_plain_astar(grid: Grid) -> Solver:
    grid.successors((0, 0))  # makes the table of legal moves, which is set-up
    return lambda start, goal: astar(GridProblem(grid, start, goal), lambda cell: octile(cell, goal))


def with_compiled(method: str) -> Callable[[Grid], Solver]:
    def prepare(grid: Grid) -> Solver:
        finder = PathFinder(grid, method)
        return lambda start, goal: finder.find(start, goal).cells

    return prepare


# name: (set-up, the peer that it is compared with)
SOLVERS = {
    "networkx": (with_networkx, "networkx"),
    "plain A*": (with_plain_astar, "networkx"),
    "tcod": (with_tcod, "tcod"),
    "compiled A*": (with_compiled("astar"), "tcod"),
    "jump points": (with_compiled("jps"), "tcod"),
}


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    began = time.process_time()
    return function(*arguments), 1000 * (time.process_time() - began)


def verify(grid: Grid, query: Query, path: Sequence[Cell]) -> None:
    cells = [(int(x), int(y)) for x, y in path]
    length = sum({b: cost for _, b, cost in grid.successors(a)}[b] for a, b in pairwise(cells))
    assert (cells[0], cells[-1]) == (query.start, query.goal), query
    assert math.isclose(length, query.length, rel_tol=1e-5), (query, length)


def measure(prepare: Callable[[Grid], Solver], grid: Grid, queries: list[Query]) -> tuple[float, float]:
    """CPU milliseconds for the set-up, and per query in the best pass."""
    solve, set_up = timed(prepare, Grid(grid.rows))
    passes = [timed(lambda: [solve(q.start, q.goal) for q in queries]) for _ in range(PASSES)]
    for query, path in zip(queries, passes[0][0], strict=True):
        verify(grid, query, path)
    return set_up, min(ms for _, ms in passes) / len(queries)


def whole_file(file: Path) -> str:
    """A table row: all the queries in one call, and again when the map is already prepared."""
    grid = read_map(file)
    queries = read_scenarios(f"{file}.scen", grid)
    ends = np.array([(query.start, query.goal) for query in queries])

    def prepare_and_answer(fresh: Grid) -> PathFinder:
        finder = PathFinder(fresh)
        finder.lengths(ends)
        return finder

    firsts = [timed(prepare_and_answer, Grid(grid.rows)) for _ in range(PASSES)]
    seconds = [timed(finder.lengths, ends) for finder, _ in firsts]
    assert np.allclose(seconds[0][0], [query.length for query in queries], rtol=1e-5), file
    total, again = (min(ms for _, ms in passes) for passes in (firsts, seconds))
    return f"| {file.stem} | {len(queries):,} | {total:.2f} | {again:.2f} |"


def main() -> None:
    reference = Path(os.environ.get("COURSEKIT_REFERENCE", "../shared/reference")) / "search" / "movingai"
    files = [Path(name) for name in sys.argv[1:]] or [
        reference / "Aftershock.map",
        reference / "maze512-8-0.map",
    ]
    if missing := [str(file) for file in files if not file.exists()]:
        sys.exit(f"Skipped: {', '.join(missing)} not found. Name a map, or set COURSEKIT_REFERENCE.")
    warm_up()
    warm_up_batches("jps")
    print("| Map | Queries | Whole file with set-up, ms | Asked again, ms |\n|---|--:|--:|--:|")
    print(*map(whole_file, files), "", sep="\n")
    print("| Map | Solver | Set-up, ms | ms per query | Speed |\n|---|---|--:|--:|---|")
    for file in files:
        grid = read_map(file)
        queries = read_scenarios(f"{file}.scen", grid)
        sample = [queries[(2 * k + 1) * len(queries) // (2 * SAMPLE)] for k in range(SAMPLE)]
        per_query = {}
        for name, (prepare, peer) in SOLVERS.items():
            set_up, per_query[name] = measure(prepare, grid, sample)
            speed = "" if name == peer else f"{per_query[peer] / per_query[name]:.2f} × {peer}"
            print(f"| {file.stem} | {name} | {set_up:.1f} | {per_query[name]:.3f} | {speed} |", flush=True)


if __name__ == "__main__":
    main()
