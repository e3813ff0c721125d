"""One game of the champion against itself, and the examples that its network can learn from it."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np

from coursekit.algorithms.neural import Array
from coursekit.games.football import rules
from coursekit.games.football.agents import best_first
from coursekit.games.football.agents.best_first import CERTAIN, ROOT, BestFirstSearch, Tree
from coursekit.games.football.agents.inputs import Rows, as_rows
from coursekit.games.football.rules import POSITION, PitchRecord
from coursekit.games.football.state import Pitch, State
from coursekit.kernels.jit import kernel
from coursekit.kernels.rng import Rng

Targets = Callable[[list[float], list[int], int, float], Sequence[float]]  # like `lambda_returns`

RANDOM_SEGMENTS, TEMPERATURE = 12, 0.03  # openings are random, and later choices noisy, for variety
LAMBDA = 0.86


def play_itself(searcher: BestFirstSearch, steps: int, rng: Random, blend: Targets) -> tuple[Rows, Array]:
    """The positions of one game, with a search of so many steps for each, and their targets."""
    pitch = searcher.pitch
    positions, values = np.empty(rules.MAX_SEGMENTS, POSITION), np.empty(rules.MAX_SEGMENTS, np.float32)
    searcher.forget()
    searcher.begin(_opening(pitch, rng), steps)
    count = _play(pitch.record, searcher.tree, steps, best_first.counter(rng), positions, values)
    guesses, movers = values[:count].clip(-1, 1).tolist(), positions["player"][:count].tolist()
    winner = movers[-1] if guesses[-1] > 0 else 1 - movers[-1]
    return as_rows(pitch, positions[:count]), np.array(blend(guesses, movers, winner, LAMBDA), np.float32)


def _opening(pitch: Pitch, rng: Random) -> State:
    state = pitch.kickoff()
    for _ in range(rng.randrange(RANDOM_SEGMENTS + 1)):
        if (following := state.after(rng.choice(state.moves))).sure_winner is None:
            state = following
    return state


@kernel
def _play(pitch: PitchRecord, tree: Tree, steps: int, rng: Rng, positions: Any, values: Any) -> int:
    """Play until the result is proved. Note each position and its value for the mover, and count them."""
    root, count = tree.nodes[ROOT], 0
    while True:
        while best_first.grow(pitch, tree, steps):
            pass
        rules.copy_position(pitch, tree.work.position, positions[count])
        values[count], count = root.sign * root.value, count + 1
        if abs(root.value) > CERTAIN:
            return count
        best_first.advance(pitch, tree, best_first.choose(tree.nodes, TEMPERATURE, rng), steps)
