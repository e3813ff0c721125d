"""Learning from the stopwatch: back-propagation through time (Werbos), with the car as one more layer.

Finite differences say how each moment of a drive depends on the one before. The chain rule then works back
from the end, to how each of the network's answers changed the score: the metres gained, less the fines.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from coursekit.algorithms.neural import Adam, Array, Perceptron
from coursekit.games.racing.agents import champion
from coursekit.games.racing.agents.fleet import LOST, MOMENTS, SECONDS, Fleet, drive
from coursekit.games.racing.rules import TOP_SPEED
from coursekit.games.racing.track import Track

NUDGES = {"x": 0.02, "y": 0.02, "heading": 0.001, "speed": 0.02}  # for the numbers that make a car's state
STATE, ANSWER_NUDGE = len(NUDGES), 0.01
RACES = 4  # for each step of gradient descent
UNJUDGED = 25  # the last moments teach nothing, since a mistake there is never paid for
DISCOUNT = 0.99  # for each moment
STEEPEST = 4.0  # the most that a nudge may be worth, or a car that is out of control would drown out the rest
SHAKE = (0.02, 0.006)  # the noise in each turn and push, so that it learns to leave something in hand


class Moment(NamedTuple):
    """Each array has a row for each car. A slope is the change that comes of one nudge."""

    inputs: Array
    leads: Any  # the slopes of how far the car has come, for each number of its state
    fines: Any  # those of this moment's fine
    effects: Any  # and those of its next state, in nudges, for each number of this state and of the answer
    racing: Any  # it is not yet lost


def practise(
    network: Perceptron, tracks: Sequence[Track], rates: Sequence[float], rng: np.random.Generator
) -> float:
    """For each rate, a few short races and one step. Gives the share of top speed that the cars lacked."""
    optimiser, speeds = Adam(network.parameters, 0), []
    for rate in rates:
        fleet = Fleet([tracks[i] for i in rng.choice(len(tracks), RACES)], rng)
        start = fleet.cars["distance"].copy()
        moments = [drive_on(network, fleet, rng) for _ in range(MOMENTS)]
        optimiser.rate = rate
        optimiser.step(_gradient(network, moments))
        speeds.append((fleet.cars["distance"] - start) / (MOMENTS * SECONDS))
    return 1 - float(np.mean(speeds)) / TOP_SPEED


def drive_on(network: Perceptron, fleet: Fleet, rng: np.random.Generator) -> Moment:
    """One moment. Six copies drive beside each car, each with one number of its state or answer nudged."""
    copies, count = np.tile(fleet.cars, (1 + STATE, 1)), len(fleet.cars)
    for copy, (name, nudge) in zip(copies[1:], NUDGES.items(), strict=True):
        copy[name] += nudge
    view, heading = fleet.view(copies), fleet.cars["heading"]
    answers = champion.answers(network, view.inputs).reshape(-1, count, 2) + rng.normal(0, SHAKE, (count, 2))
    fines, leads = view.fines.reshape(-1, count).T, np.zeros((count, STATE))
    leads[:, 0], leads[:, 1] = NUDGES["x"] * np.cos(heading), NUDGES["y"] * np.sin(heading)

    rows = [*range(1 + STATE), 0, 0]  # the last two copies differ only in their answers
    copies, answers, limits = copies[rows], answers[rows], view.limits.reshape(-1, count)[rows]
    answers[-2:] += ANSWER_NUDGE * np.eye(2)[:, None]
    drive(copies.ravel(), answers.reshape(-1, 2), limits.ravel())
    fleet.cars = copies[0]
    ends = np.array([copies[name] / nudge for name, nudge in NUDGES.items()]).T
    return Moment(view.inputs[:count], leads, _changes(fines), _changes(ends), view.strays[:count] < LOST)


def _changes(values: Any) -> Any:
    """How each car's copies differ from it."""
    return values[:, 1:] - values[:, :1]


def answer_slopes(moments: Sequence[Moment]) -> Any:
    """For each moment and car, how fast the score rises with the turn and with the push."""
    racing = np.logical_and.accumulate([moment.racing for moment in moments])
    worth, slopes = moments[-1].leads, []  # what a nudge to the state is worth, from here to the end
    for moment, counts in zip(moments[::-1], racing[::-1], strict=True):
        later = DISCOUNT * np.einsum("cij,cj->ci", moment.effects, worth) * counts[:, None]
        slopes.append(later[:, STATE:] / ANSWER_NUDGE)
        # A lead earns a little at each moment that it is kept, which adds up to its length.
        worth = (1 - DISCOUNT) * moment.leads - moment.fines + later[:, :STATE]
        worth /= np.maximum(1, np.linalg.norm(worth, axis=1, keepdims=True) / STEEPEST)
    return np.array(slopes[::-1])


def _gradient(network: Perceptron, moments: Sequence[Moment]) -> Array:
    """To want each output moved along its slope is to want a higher score."""
    inputs = np.concatenate([moment.inputs for moment in moments[:-UNJUDGED]])
    inputs, slopes = champion.both_ways(inputs, answer_slopes(moments)[:-UNJUDGED].reshape(-1, 2))
    return network.gradient(inputs, network(inputs) + slopes)[1]
