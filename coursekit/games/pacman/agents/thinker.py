"""The champions' search as Python uses it."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from coursekit.algorithms.deepening import iterative_deepening
from coursekit.core.agent import Decision
from coursekit.core.budget import Meter
from coursekit.games.pacman import rules
from coursekit.games.pacman.agents import lines, lookahead
from coursekit.games.pacman.agents.alphabeta import DEATH
from coursekit.games.pacman.agents.danger import shipped_network
from coursekit.games.pacman.agents.moves import HER_SHIFT, TEAM_MASK
from coursekit.games.pacman.agents.searcher import Verdict, decision, sliced
from coursekit.games.pacman.agents.stakes import Stakes
from coursekit.games.pacman.maps import Direction, Maze
from coursekit.games.pacman.rules import CAUGHT, POSITION, StateRecord
from coursekit.games.pacman.state import TEAM_OF_CODE, Position, State

DEPTHS, REVERSAL_DEPTH = range(8, lookahead.MAX_DEPTH + 1, 8), 4
SLACK = 30


class Thinker:
    """One side's search."""

    def __init__(self, she: bool, stakes: Stakes) -> None:
        self.she, self.mind = she, lookahead.new_mind(she, shipped_network(), stakes, SLACK)

    def has_choice(self, state: State) -> bool:
        """Whether she is anywhere but in a clear corridor."""
        return lines.has_choice(state.maze.record, state.record(), self.mind["frames"][0]["line"])

    def decisions(self, state: State, meter: Meter, bonuses: Mapping[Direction, float]) -> Iterator[Decision]:
        """Ever better ones. `bonuses` are added to the values of her moves."""
        self.mind["bonus"] = [bonuses.get(move, 0) for move in range(rules.HEADINGS)]
        return iterative_deepening(partial(self._decide, state, meter), DEPTHS, meter)

    def value_if_reversed(self, state: State, move: Direction, meter: Meter) -> float:
        """Her value, should chance turn the ghosts round while she makes this move."""
        record, stakes = state.record(), self.mind["stakes"]
        rules.advance_reversed(state.maze.record, record["position"], move)
        if record["position"]["event"] == CAUGHT:
            return float(-stakes["life"] * (1 + stakes["certainty"]))
        self.mind["bonus"] = 0
        return self._search(state.maze, record, meter, REVERSAL_DEPTH)

    def _search(self, maze: Maze, record: StateRecord, meter: Meter, depth: int) -> float:
        mind = self.mind
        mind["first"] = maze.record["nodes"]["exits"][record["position"]["pacman"]]

        def attempt(allowed: int) -> tuple[float, int]:
            mind["left"] = allowed
            return lookahead.search_from(maze.record, record, mind, depth), int(mind["left"])

        return sliced(attempt, meter)

    def _decide(self, state: State, meter: Meter, depth: int) -> Decision:
        maze, record = state.maze, state.record()
        value, best = self._search(maze, record, meter, depth), int(self.mind["best"])
        line = np.empty(depth + 1, POSITION)
        line = line[: lookahead.principal_variation(maze.record, record, self.mind, line)]
        value = DEATH if line["event"][-1] == CAUGHT else max(value, DEATH + 1)
        verdict = Verdict(value, depth, best >> HER_SHIFT, TEAM_OF_CODE[best & TEAM_MASK])
        positions = partial(_positions, maze, line)
        return decision(self.she, state.position, verdict, positions)


def _positions(maze: Maze, line: np.ndarray) -> list[Position]:
    return [Position(maze, record.tobytes()) for record in line]
