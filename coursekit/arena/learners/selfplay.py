"""AlphaZero as a learner, for any game of two players who take turns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from coursekit import games
from coursekit.algorithms.adapters import as_tree
from coursekit.algorithms.alphazero import GAMES, alphazero_round, search_agent
from coursekit.algorithms.brain import Board, Brain
from coursekit.algorithms.network import Network
from coursekit.arena.envs.encoding import encoding_of
from coursekit.arena.learners import networked
from coursekit.arena.learners.networked import NetworkLearner
from coursekit.core import arrays
from coursekit.core.agent import PerGame
from coursekit.core.chance import Chance
from coursekit.core.errors import InputError
from coursekit.core.game import Game
from coursekit.core.learner import Figures, setting

LATEST = 500  # the examples on which the errors are measured
MAX_NUMBERS = 50_000_000  # in a stored buffer


@dataclass(frozen=True)
class Settings(networked.Settings):
    games: int = setting("Train until it has played this many in all.", 1000, low=0)


@lru_cache(maxsize=8)
def board_of(game: type[Game[Any]], map: str) -> Board:
    """The game's own, or else its encoding for the mover, with the mover's number."""
    spec, rules = games.spec(game), game(map)
    tree = as_tree(rules)  # which refuses an unsuitable game
    if spec.drill.board:
        own: Board = spec.drill.board
        return own
    sides = [encoding_of(spec)(rules, player, features=True) for player in (0, 1)]
    places = [{side.action(slot): slot for slot in side.choices()} for side in sides]
    return Board(
        inputs=lambda at: np.append(sides[at.player].observation(at.state), np.float32(at.player)),
        slots=lambda at: {move: places[at.player][move] for move in at.moves},
        sizes=(sides[0].observation_space.shape[0] + 1, len(places[0])),
        position=lambda state: tree.at(state),
    )


class AlphaZero(NetworkLearner):
    """A network and a search that teach each other, by self-play."""

    names, unit, measures = ("alphazero",), "games", ("value error", "policy error")
    called, usual_loop, Settings = "an AlphaZero", alphazero_round, Settings

    def new_parts(self, seed: int) -> dict[str, Any]:
        return {"brain": Brain(board_of(self.spec.game, self.maps[0]), seed=seed), "buffer": []}

    @property
    def brain(self) -> Brain:
        brain: Brain = self.parts["brain"]
        return brain

    def practise(self, loop: Callable[..., None], parts: dict[str, Any], seed: int) -> tuple[int, Figures]:
        rng, position = Random(seed), self.brain.board.position
        boards = (self.spec.game(rng.choice(self.maps)) for _ in range(GAMES))
        starts = [position(game.start(Chance.seeded(rng.getrandbits(64)))) for game in boards]
        loop(parts["brain"], parts["buffer"], starts, rng)
        if not parts["buffer"]:
            raise InputError("The loop left the replay buffer empty.")
        return GAMES, dict(zip(self.measures, parts["brain"].errors(parts["buffer"][-LATEST:]), strict=True))

    @property
    def agent(self) -> PerGame:
        return search_agent(self.brain)

    def packed_parts(self) -> dict[str, Any]:
        buffer = self.parts["buffer"]
        return {
            "brain": self.brain.network.packed(),
            "rows": len(buffer),
            "buffer": arrays.pack(buffer, "<f4"),
        }

    def unpack_parts(self, packed: dict[str, Any]) -> None:
        brain, rows = self.brain, int(packed["rows"])
        if not 0 <= rows * brain.row_length <= MAX_NUMBERS:
            raise ValueError("the size of its buffer is impossible")
        brain.network = Network.unpacked(packed["brain"], brain.network.sizes[0], brain.network.sizes[-1])
        numbers = arrays.unpack(packed["buffer"], "<f4", rows * brain.row_length)
        self.parts["buffer"] = list(numbers.reshape(rows, brain.row_length))
