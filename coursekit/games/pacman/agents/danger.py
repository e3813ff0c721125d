"""The champions' network, which says how soon the ghosts can force a capture."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from coursekit.algorithms.neural import Perceptron, parameter_count
from coursekit.core.files import read_json
from coursekit.games.pacman.agents.features import FEATURES, OUTLOOK, describe, forget_powers
from coursekit.games.pacman.rules import MazeRecord, PositionRecord
from coursekit.kernels.jit import inlined, kernel
from coursekit.kernels.perceptron import forward

WEIGHTS = Path(__file__).parents[1] / "champion.json"
SIZES = np.array([FEATURES, 64, 32, 1])
FADE = 0.993  # a capture that is n ticks off is a danger of FADE ** n

NETWORK = np.dtype(
    [
        ("parameters", np.float32, parameter_count(SIZES.tolist())),
        ("outlook", OUTLOOK),  # of the latest position
        ("units", np.float32, int(SIZES[1:].sum())),  # this and the rest are room to work in
        ("rows", np.int32, FEATURES),
        ("levels", np.float32, FEATURES),
    ],
    align=True,
)
Network = Any


@cache
def shipped_network() -> Perceptron:
    return Perceptron.unpacked(read_json(WEIGHTS, 1), FEATURES, 1)


@kernel
def danger(maze: MazeRecord, position: PositionRecord, network: Network) -> float:
    """From 0, when she is safe, to 1, when she is caught."""
    describe(maze, position, network.outlook)
    return _ask(network)


@kernel
def danger_without_powers(network: Network) -> float:
    """Of the latest position, if she would not eat a power pill to save herself."""
    forget_powers(network.outlook)
    return _ask(network)


@inlined
def _ask(network: Network) -> float:
    features = network.outlook.features
    output = forward(SIZES, network.parameters, features, network.units, network.rows, network.levels)
    return max(0.0, float(network.units[output]))
