"""Which pills the champion Pac-Man wants most: those that would be dangerous to come back for."""

import numpy as np
from numpy.typing import NDArray

from coursekit.games.pacman import rules
from coursekit.games.pacman.maps import Maze
from coursekit.games.pacman.state import State
from coursekit.games.pacman.tables import distances_of

NEIGHBOURHOOD = 16  # steps
LONELINESS, EXPOSURE = 0.5, 0.22  # exponents
SHORTEST = 8  # steps that are added to each corridor's length
GRAIN = 256  # nearness is in whole numbers, so that its sums are the same in any order


class Appetite:
    def __init__(self, maze: Maze) -> None:
        self.maze, pills = maze, np.array(maze.graph.pills, np.intp)
        steps = distances_of(maze.record)[np.ix_(pills, pills)]
        self.nearness = np.rint(GRAIN * np.exp(-steps / NEIGHBOURHOOD)).astype(np.float32)
        self.usual_company = self.nearness.sum(dtype=float) / max(1, len(pills))

        exits = maze.record["nodes"]["exits"][pills]
        ways = (exits[:, None] >> np.arange(rules.DIRECTIONS)) & 1
        lengths = SHORTEST + (maze.record["corridor"][pills] * ways).sum(axis=1) * (rules.COUNT[exits] <= 2)
        self.exposure = (lengths * len(pills) / max(1, lengths.sum())) ** EXPOSURE

    def worth(self, state: State) -> NDArray[np.float64]:
        """About 1 for each pill. It is more in a long corridor, and where few others are left."""
        bits = np.frombuffer(state.pill_bits, np.uint8)
        left = np.unpackbits(bits, count=len(self.exposure), bitorder="little")
        company = np.maximum(GRAIN, self.nearness @ left, dtype=float)
        return np.asarray(self.exposure * (self.usual_company / company) ** LONELINESS)
