"""The champion: a value network inside a best-first search, and the self-play by which it learns.

The search is the teacher, since it sees further than the network does. A round depends only on the network,
the seed and the number of games so far, so it gives the same result on any number of cores.
"""

import math
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import Any, Self, cast

import numpy as np

from coursekit.algorithms.neural import MAX_PARAMETERS, Array, Perceptron, fit, parameter_count
from coursekit.algorithms.rl import lambda_returns
from coursekit.core import parallel
from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.budget import Budget
from coursekit.core.chance import derive_seed
from coursekit.core.errors import InputError
from coursekit.core.learner import Figures, read, uninterrupted
from coursekit.core.scene import Shape
from coursekit.games.football.agents.alphabeta import minimax
from coursekit.games.football.agents.best_first import BestFirstSearch
from coursekit.games.football.agents.evaluation import MAX_UNITS
from coursekit.games.football.agents.examples import Targets, play_itself
from coursekit.games.football.agents.inputs import Rows, encode, input_count, mirrored
from coursekit.games.football.draw import VALUE_SCALE, line_overlay, value_overlay
from coursekit.games.football.learner import FootballLearner, Settings, stored_pitch
from coursekit.games.football.state import Pitch, State

WEIGHTS = Path(__file__).parents[1] / "champion.json"
USUAL_WORK = 8000  # leaves expanded below a position before a segment is chosen
MATCH_TEMPERATURE = 0.004  # enough to vary its games, by choosing among moves that it rates the same
SHOWN_SEGMENTS = 10

HIDDEN, SLIM = (128, 32), (64, 32)  # the second is for a pitch so large that the first could not be stored
ROUND, TASK = 500, 50  # games between updates, and games given to a worker at once
BATCHES, WARM_UP = 140, 10  # steps of Adam in a round, and steps before it is up to speed
SAMPLE_STEP = 23  # one position in this many gives the inputs' means

# Most games are quick, since their number matters most. Then the search grows, and the learning rate falls.
QUICK_GAMES, USUAL_GAMES = 200_000, 300_000
QUICK_WORK, CAREFUL_WORK = 16, 48
CURIOSITY = 0.25  # the search explores more in training than in a match
FIRST_RATE, LAST_RATE = 1e-3, 3e-5


class ValueNetwork(FootballLearner):
    """The champion's network, by self-play. It says how good a position is for the player to move."""

    names, measures, usual_games = ("network",), ("error",), USUAL_GAMES

    def __init__(self, pitch: Pitch, network: Perceptron, games: int = 0) -> None:
        self.pitch, self.network, self.games = pitch, network, games

    @classmethod
    def untrained(cls, pitch: Pitch, seed: int = 0) -> Self:
        rng = np.random.default_rng(derive_seed(seed, "network"))
        fits = parameter_count((input_count(pitch), *HIDDEN, 1)) <= MAX_PARAMETERS
        return cls(pitch, Perceptron.random((input_count(pitch), *(HIDDEN if fits else SLIM), 1), rng))

    @classmethod
    def new(cls, name: str, settings: Settings) -> Self:
        return cls.untrained(settings.pitch, settings.seed)

    def prepare(self, settings: Settings) -> int:
        if settings.logs:
            raise InputError("The network learns only by self-play. Logs are for the tables.")
        return super().prepare(settings)

    def round(self, settings: Settings, left: int, jobs: int) -> Figures:
        return {"error": self.practise(min(ROUND, left), settings.seed, jobs)}

    def practise(self, games: int, seed: int = 0, jobs: int = 1, blend: Targets = lambda_returns) -> float:
        """Play one round against itself and learn from it. Returns the mean squared error."""
        seeds = [derive_seed(seed, "game", self.games + i) for i in range(games)]
        tasks = (partial(_examples, self, seeds[i : i + TASK], blend) for i in range(0, games, TASK))
        rows, targets = map(np.concatenate, zip(*parallel.in_order(tasks, jobs), strict=True))
        rows[::2] = mirrored(self.pitch, rows[::2])
        with uninterrupted():
            error = self._learn(rows, targets, np.random.default_rng(seeds[0]))
            self.games += games
        return error

    def _learn(self, rows: Rows, targets: Array, rng: np.random.Generator) -> float:
        """One pass through the examples, with each input's mean taken away.

        Otherwise the many inputs that are nearly always on all push a unit the same way, and about half of
        the units go off for good. The biases make up for the means, so the network's values do not change.
        """
        means = encode(self.pitch, rows[::SAMPLE_STEP]).column_means()
        weights, biases = next(self.network.layers())
        biases += np.einsum("i,ij", means, weights)  # `@` might use threads, which add up in any order
        error = fit(
            self.network,
            (rows, targets[:, None]),
            rng,
            rate=float(np.interp(self.games, (QUICK_GAMES, USUAL_GAMES), (FIRST_RATE, LAST_RATE))),
            batch_size=math.ceil(len(rows) / BATCHES),
            schedule=_ramp,
            encode=lambda batch: cast(Array, encode(self.pitch, batch).less(means)),
        )
        biases -= np.einsum("i,ij", means, weights)
        return error

    @property
    def agent(self) -> PerGame:
        return best_first_agent(self)

    def stored(self) -> dict[str, Any]:
        return self.framed(self.network.packed())

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Self:
        pitch = stored_pitch(fields)
        network = Perceptron.unpacked(fields["knowledge"], input_count(pitch), 1)
        if sum(network.sizes[1:]) > MAX_UNITS:
            raise ValueError("the network has too many units")
        return cls(pitch, network, fields["games"])


def _ramp(step: int, steps: int) -> float:
    """Adam starts each round knowing nothing, so it starts gently. It ends gently too, to settle."""
    return min((step + 1) / WARM_UP, 1 - step / steps)


def _examples(learner: ValueNetwork, seeds: list[int], blend: Targets) -> tuple[Rows, Array]:
    """The positions from one game for each seed, and their targets."""
    searcher = BestFirstSearch(learner.pitch, learner.network, CURIOSITY)
    work = QUICK_WORK if learner.games < QUICK_GAMES else CAREFUL_WORK
    rows, targets = zip(*(play_itself(searcher, work, Random(seed), blend) for seed in seeds), strict=True)
    return np.concatenate(rows), np.concatenate(targets)


@cache
def trained() -> ValueNetwork:
    learner: ValueNetwork = read(WEIGHTS, ValueNetwork)
    return learner


def best_first_agent(learner: ValueNetwork | None = None, work: int = USUAL_WORK) -> PerGame:
    """The champion, with another network or default budget. Off its network's pitch it plays as `minimax`."""

    def make(rng: Random, budget: Budget) -> Agent:
        own, allowance = learner or trained(), budget.or_work(work)
        searcher, stand_in = BestFirstSearch(own.pitch, own.network), cache(lambda: minimax.make(rng, budget))

        def agent(state: State) -> Any:
            if state.pitch != own.pitch:
                return stand_in()(state)
            if state.can_score:
                return Decision(int(state.shot()[0]), lambda: line_overlay(state, state.shot()))
            return state.moves[0] if len(state.moves) == 1 else _decide(searcher, state, allowance, rng)

        return agent

    return PerGame(make)


def _decide(searcher: BestFirstSearch, state: State, budget: Budget, rng: Random) -> Decision:
    options = searcher.search(state, budget)
    move = searcher.choice(MATCH_TEMPERATURE, rng)

    def sketch() -> list[Shape]:
        values = value_overlay(state.ball, {option.move: option.value for option in options})
        line = line_overlay(state, searcher.expected_line(move)[:SHOWN_SEGMENTS])
        return [VALUE_SCALE, *line, *values]  # the values are on at first, and lie on top

    return Decision(move, sketch)


champion = best_first_agent()
