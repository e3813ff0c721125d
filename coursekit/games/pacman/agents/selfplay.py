"""How the champions' network learns: fitted value iteration, on positions from games against itself.

A short search sees further than the network that values its leaves. So its result is a better guess at the
danger than the network's own, and becomes the target. Only captures are known for sure, and knowledge of them
spreads backwards by one search's depth in each round.
"""

from collections import deque
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from coursekit.algorithms.neural import Perceptron, fit
from coursekit.games.pacman import files, rules
from coursekit.games.pacman.agents import lookahead, samples
from coursekit.games.pacman.agents.danger import SIZES
from coursekit.games.pacman.agents.features import FEATURES, describe
from coursekit.games.pacman.agents.lookahead import Mind
from coursekit.games.pacman.agents.moves import HER_SHIFT, TEAM_MASK
from coursekit.games.pacman.agents.stakes import Stakes
from coursekit.games.pacman.generator import random_maze
from coursekit.games.pacman.maps import World
from coursekit.games.pacman.rules import COUNT, MazeRecord, StateRecord
from coursekit.games.pacman.state import State
from coursekit.kernels.jit import int64, kernel
from coursekit.kernels.rng import Rng, below, fraction

ROUNDS, GAMES, EXAMPLES = 60, 100, 300  # games in a round, and examples from each
LARGE_MAZES, SMALL_MAZES = 40, 4  # random ones
MEMORY = 6  # rounds whose examples are kept
FIRST_RATE, LAST_RATE = 3e-3, 5e-4
FIRST_DEPTH, LAST_DEPTH = 16, 22
GLANCE = 6  # with no choice to make, a search still runs once in so many ticks
ENDLESS = 1 << 60


def train(rounds: int, seed: int = 0) -> Iterator[Perceptron]:
    """The network after each round."""
    rng, shuffler = Random(seed), np.random.default_rng(seed)
    grids = [random_maze(rng, rng.choice((4, 5, 5)), rng.randint(9, 11)) for _ in range(LARGE_MAZES)]
    grids += [random_maze(rng, 3, rng.randint(4, 6)) for _ in range(SMALL_MAZES)]
    worlds = [World(text) for text in (*grids, *files.FULL_SIZE, *files.TEACHING)]
    network, memory = Perceptron.random(SIZES.tolist(), shuffler), deque[Any](maxlen=MEMORY)
    mind = lookahead.new_mind(True, network, Stakes(life=1))
    for done in np.linspace(0, 1, rounds):
        mind["network"]["parameters"], mind["table"]["key"] = network.parameters, 0
        depth = round(FIRST_DEPTH + (LAST_DEPTH - FIRST_DEPTH) * done**2)
        memory.append([_examples(rng.choice(worlds), mind, depth, rng) for _ in range(GAMES)])
        inputs, targets = map(np.concatenate, zip(*(game for games in memory for game in games), strict=True))
        rate = FIRST_RATE * (LAST_RATE / FIRST_RATE) ** done
        fit(network, (inputs, targets), shuffler, rate=rate, batch_size=256, schedule=_up_and_down)
        yield network


def _up_and_down(step: int, steps: int) -> float:
    return min((step + 1) / 20, 1 - step / steps)


def _examples(world: World, mind: Mind, depth: int, rng: Random) -> tuple[Any, Any]:
    """From one game, with its own level, power pills and players, since a search meets all sorts."""
    maze, state = world.mazes[0].record, State.start(world).record()
    state["lives"], state["position"]["level"] = EXAMPLES, rng.choice((0, 1, rng.randrange(rules.LEVELS)))
    state["position"]["powers"] &= rng.choice((0, rng.getrandbits(4), rng.getrandbits(4)))
    inputs, targets = np.empty((EXAMPLES, FEATURES), np.float32), np.empty((EXAMPLES, 1), np.float32)
    boldness, slips = rng.uniform(0.1, 0.8), rng.choice((0.02, 0.1, 0.3, 0.6))
    _play(maze, state, mind, depth, boldness, slips, samples.compiled_rng(rng), inputs, targets)
    return inputs, targets


@kernel
def _play(
    maze: MazeRecord,
    state: StateRecord,
    mind: Mind,
    depth: int,
    boldness: float,
    slips: float,
    rng: Rng,
    inputs: Any,
    targets: Any,
) -> None:
    """She eats until the danger passes her `boldness`. The ghosts make a share of `slips`."""
    position, row = state.position, 0
    while row < len(targets):
        mind.first = maze.nodes[position.pacman].exits
        hers = int64(rules.LOWEST[maze.nodes[position.pacman].options[position.heading]])
        theirs = samples.ghost_requests(maze, position, int64(samples.RANDOM), rng)
        if COUNT[mind.first] > 2 or _ghosts_choose(maze, state) or below(rng, int64(GLANCE)) == 0:
            mind.left = ENDLESS
            danger = -lookahead.search_from(maze, state, mind, depth)
            if COUNT[mind.first] > 2 or not _ghosts_choose(maze, state) or fraction(rng) < 0.5:
                describe(maze, position, mind.network.outlook)
                for i in range(FEATURES):
                    inputs[row, i] = mind.network.outlook.features[i]
                targets[row, 0], row = danger, row + 1
            hers = mind.best >> HER_SHIFT
            if danger < boldness or fraction(rng) < slips / 4:
                hers = samples.pacman_request(maze, state, int64(samples.NEAREST_PILL), rng)
            if fraction(rng) > slips:
                theirs = mind.best & TEAM_MASK
        rules.tick(maze, maze, state, hers, theirs, below(rng, int64(ENDLESS)))
        position.level, state.level_tick = min(position.level, rules.LEVELS - 2), 2  # the game never ends


@kernel
def _ghosts_choose(maze: MazeRecord, state: StateRecord) -> bool:
    most = 0
    for i in range(rules.GHOSTS):
        most = max(most, COUNT[rules.options_of(maze, state.position.ghosts[i])])
    return most > 1
