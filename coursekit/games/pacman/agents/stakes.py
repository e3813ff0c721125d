"""What a line of play is worth to her: the points won along it, plus those in prospect, less the danger."""

from typing import Any, NamedTuple

import numpy as np

from coursekit.games.pacman import rules
from coursekit.games.pacman.agents import lines, samples
from coursekit.games.pacman.agents.danger import Network, danger, danger_without_powers
from coursekit.games.pacman.agents.features import Outlook
from coursekit.games.pacman.agents.lines import Line
from coursekit.games.pacman.rules import CAUGHT, GHOSTS, MazeRecord, PositionRecord, StateRecord
from coursekit.kernels.jit import inlined, int64, kernel

OUT_OF_MIND = 120  # a ghost that is further off counts as this far
HEAD_START = 10  # ticks, in a hunt


class Stakes(NamedTuple):
    """What a side takes the game to be about. Prices are in her points."""

    life: float  # the price of a danger of 1
    exponent: float = 1  # of the danger. Above 1, small dangers count for little
    certainty: float = 0  # the share of a life that is added once the search sees the capture itself
    point: float = 0  # for ghosts and power pills. With 0, those in prospect do not count either
    pill: float = 0
    discount: float = 1  # of a pill, for each tick
    hunger: float = 0  # for each tick until her next pill
    power: float = 0  # for each power pill that she still has
    thrift: float = 0  # the share that counts of a danger that only a power pill would save her from
    last_pill: float = 0  # lost if only power pills are left, since the last would end the level with no hunt
    level: float = 0  # for clearing it
    distance: float = 0  # for each step between her and a ghost
    prey: float = 0  # the share that counts of the haul from edible ghosts,
    bait: float = 0  # and of the haul that a power pill would bring
    reach: float = 100  # the distance from that pill at which its haul counts half
    chase: float = 1.6  # the ticks that she needs for each step to a fleeing ghost
    margin: float = 70  # the ticks to spare that make her sure of it


STAKES = np.dtype([(name, np.float64) for name in Stakes._fields])
StakesRecord = Any


@inlined
def value_of(maze: MazeRecord, line: Line, stakes: StakesRecord, network: Network) -> float:
    position, value = line.state.position, _winnings(maze, line, stakes)
    if position.event == CAUGHT:
        return float(value - stakes.life * (line.fade**stakes.exponent + stakes.certainty))
    if lines.is_over(line):
        return float(value + stakes.level * line.fade)
    risk = _price(danger(maze, position, network), line, stakes)
    value -= risk
    if stakes.hunger and not line.pills:
        value -= stakes.hunger * _steps_to_food(maze, line.state, stakes)
    if stakes.point:
        value += _prospects(maze, position, network.outlook, stakes)
    if stakes.point and position.powers:
        value += _power_prospects(maze, line, network, stakes, risk)
    return float(value)


@inlined
def _price(danger: float, line: Line, stakes: StakesRecord) -> float:
    return float(stakes.life * (line.fade * danger) ** stakes.exponent)


@inlined
def _winnings(maze: MazeRecord, line: Line, stakes: StakesRecord) -> float:
    powers = line.state.position.powers
    value = stakes.point * line.points + stakes.pill * line.pills - stakes.hunger * line.hunger
    for power in range(maze.powers):
        value += stakes.power * rules.has(powers, power)
    return float(value - stakes.last_pill if powers and not line.state.pills_left else value)


@inlined
def _steps_to_food(maze: MazeRecord, state: StateRecord, stakes: StakesRecord) -> int:
    kept = int(stakes.last_pill > 0)
    food = samples.nearest_power(maze, state.position) if state.pills_left <= kept else rules.NOTHING
    if food == rules.NOTHING:
        food = samples.nearest_pill(maze, state, rules.NO)
    return 0 if food == rules.NOTHING else rules.distance(maze, state.position.pacman, food)


@inlined
def _prospects(maze: MazeRecord, position: PositionRecord, outlook: Outlook, stakes: StakesRecord) -> float:
    value = stakes.prey * _haul(maze, position, outlook, stakes, int64(position.pacman), int64(0))
    for rank in range(GHOSTS):
        steps, ghost = outlook.order[rank] // GHOSTS, position.ghosts[outlook.order[rank] % GHOSTS]
        value += stakes.distance * max(ghost.edible, min(OUT_OF_MIND, steps))
    return float(value)


@inlined
def _power_prospects(
    maze: MazeRecord, line: Line, network: Network, stakes: StakesRecord, risk: float
) -> float:
    """Ghosts near her power pill are a prize. But if only that pill keeps her safe, she may waste it."""
    position, outlook = line.state.position, network.outlook
    haul = _haul(maze, position, outlook, stakes, outlook.refuge, rules.EDIBLE_TICKS[position.level])
    share = stakes.reach / (stakes.reach + rules.distance(maze, position.pacman, outlook.refuge))
    value = stakes.bait * share * haul if outlook.zone.refuges else 0.0
    if stakes.thrift and haul < stakes.power:
        need = max(0.0, _price(danger_without_powers(network), line, stakes) - risk)
        value -= min(stakes.thrift * need, stakes.power - haul)
    return float(value)


@kernel
def _haul(
    maze: MazeRecord, position: PositionRecord, outlook: Outlook, stakes: StakesRecord, here: int, ticks: int
) -> float:
    """A guess at her points for chasing the ghosts, the nearest first. With `ticks`, it is for a new hunt."""
    points, steps, worth = 0.0, 0, rules.GHOST_POINTS << (0 if ticks else position.eaten)
    for rank in range(GHOSTS):
        ghost = position.ghosts[outlook.order[rank] % GHOSTS]
        if not ghost.lair and (time := ticks or int64(ghost.edible)):
            steps, here = steps + rules.distance(maze, here, ghost.node), int64(ghost.node)
            points += worth * min(max((time + HEAD_START - stakes.chase * steps) / stakes.margin, 0.0), 1.0)
            worth *= 2
    return points
