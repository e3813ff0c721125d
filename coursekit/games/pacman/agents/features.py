"""What the champions' network sees of a position. No feature names a place, so it serves in any maze."""

from typing import Any

import numpy as np

from coursekit.games.pacman import rules
from coursekit.games.pacman.agents.zone import FAR, ZONE, Zone, arrival, first_at, survey
from coursekit.games.pacman.rules import GHOSTS, NOTHING, MazeRecord, PositionRecord
from coursekit.kernels.jit import inlined, int64, kernel

# Where each group begins. The ghosts come in order of distance, the nearest first.
OF_ZONE, OF_POWERS, OF_GHOSTS, PER_GHOST = 0, 10, 20, 13
EDIBLE_TIME = 7  # its place among the features of the power pills
FEATURES = OF_GHOSTS + GHOSTS * PER_GHOST

OUTLOOK = np.dtype(
    [
        ("features", np.float32, FEATURES),
        ("order", np.int64, GHOSTS),  # GHOSTS * distance + ghost
        ("zone", ZONE),
        ("refuge", np.int64),  # a node
    ],
    align=True,
)
Outlook = Any
Floats = Any


@kernel
def describe(maze: MazeRecord, position: PositionRecord, outlook: Outlook) -> None:
    """Fill the outlook. Each feature is mostly between 0 and 1."""
    zone, out = outlook.zone, outlook.features
    survey(maze, position, zone)
    _sort_ghosts(maze, position, outlook)
    _describe_zone(maze, position, zone, out[OF_ZONE:])
    outlook.refuge = _describe_powers(maze, position, zone, out[OF_POWERS:])
    for rank in range(GHOSTS):
        _describe_ghost(maze, position, outlook, rank, out[OF_GHOSTS + rank * PER_GHOST :])


@inlined
def forget_powers(outlook: Outlook) -> None:
    """Make the features those of the same position with no power pill left."""
    for i in range(OF_POWERS, OF_GHOSTS):
        outlook.features[i] *= i == OF_POWERS + EDIBLE_TIME


@inlined
def _near(steps: int) -> float:
    """From 1 down to 0. It changes most where a step matters most."""
    return 16 / (16 + steps)


@inlined
def _share(amount: float, most: float) -> float:
    return min(max(amount * (1 / most), 0.0), 1.0)


@inlined
def _sort_ghosts(maze: MazeRecord, position: PositionRecord, outlook: Outlook) -> None:
    order = outlook.order
    for i in range(GHOSTS):
        threat = outlook.zone.threats[i]
        wait = threat.delay if position.ghosts[i].lair else 0
        order[i] = GHOSTS * min(FAR, wait + rules.distance(maze, position.pacman, threat.node)) + i
        for j in range(i, 0, -1):
            order[j - 1], order[j] = min(order[j - 1], order[j]), max(order[j - 1], order[j])


@kernel
def _describe_zone(maze: MazeRecord, position: PositionRecord, zone: Zone, out: Floats) -> None:
    bars = barring = 0
    for i in range(GHOSTS):
        bars, barring = bars + zone.threats[i].bars, barring + (zone.threats[i].bars > 0)
    out[0], out[1] = zone.junctions / 20, 1 / (1 + zone.junctions)
    out[2] = _share(zone.corridors / 2 - zone.junctions, 6)  # loops, round which she can run
    out[3], out[4] = _share(zone.depth, 120), _share(zone.best_lead, 80)
    out[5], out[6] = np.sqrt(zone.short_leads / 160), np.sqrt(zone.long_leads / 500)
    out[7], out[8] = _share(bars - barring, 6), bars == barring  # whether each way out has a ghost of its own
    to_junction, node = FAR, maze.nodes[position.pacman]
    for direction in range(rules.DIRECTIONS):
        if rules.has(node.exits, direction):
            to_junction = min(to_junction, maze.corridor[position.pacman, direction])
    out[9] = 0 if rules.COUNT[node.exits] > 2 else _share(to_junction, 30)


@kernel
def _describe_powers(maze: MazeRecord, position: PositionRecord, zone: Zone, out: Floats) -> int:
    """Returns her refuge: the node of the nearest power pill that she is sure of, or else of the nearest."""
    left, safe, best, least, second = 0, 0, NOTHING, 2 * FAR, 2 * FAR
    for power in range(maze.powers):
        if rules.has(position.powers, power):
            is_safe = rules.has(zone.refuges, power)
            steps = min(FAR - 1, rules.distance(maze, position.pacman, maze.power_node[power]))
            rank = steps if is_safe else FAR + steps
            left, safe, second = left + 1, safe + is_safe, min(second, max(least, rank))
            if rank < least:
                best, least = power, rank
    out[0], out[1], out[2], out[3] = _share(left, 4), left > 0, safe > 0, safe > 1
    out[EDIBLE_TIME], out[8] = rules.EDIBLE_TICKS[position.level] / 200, 1 - _share(second, 2 * FAR)
    out[9] = out[EDIBLE_TIME] * (safe > 0)
    if best == NOTHING:
        out[4] = out[5] = out[6] = 0
        return int64(position.pacman)
    refuge, steps = int64(maze.power_node[best]), least % FAR
    out[4], out[5] = _near(steps), 1 - _share(steps, 150)
    out[6] = _share(first_at(maze, zone, refuge)[0] - steps + 40, 120)
    return refuge


@kernel
def _describe_ghost(
    maze: MazeRecord, position: PositionRecord, outlook: Outlook, rank: int, out: Floats
) -> None:
    steps, number = outlook.order[rank] // GHOSTS, outlook.order[rank] % GHOSTS
    ghost, threat, her = position.ghosts[number], outlook.zone.threats[number], int64(position.pacman)
    node, mate = maze.nodes[threat.node], FAR
    for i in range(GHOSTS):
        if i != number:
            mate = min(mate, rules.distance(maze, threat.node, outlook.zone.threats[i].node))
    back = node.next[rules.OPPOSITE[threat.heading]]
    approach = rules.distance(maze, her, back) - rules.distance(maze, her, threat.node)
    onward = node.options[threat.heading]
    committed = maze.corridor[threat.node, rules.LOWEST[onward]] if rules.COUNT[onward] == 1 else 0
    out[0], out[1] = (0 if ghost.edible else _near(steps)), _share(steps, 160)
    out[2], out[3] = approach / 2, approach * _share(committed, 40)
    out[4], out[5] = _share(threat.bars, 4), _near(threat.nearest_bar)
    out[6], out[7] = _near(mate), _share(threat.delay, 60) if ghost.lair else 0
    out[8], out[9] = _share(ghost.edible, 200), _share(ghost.edible, 40)
    zone = outlook.zone
    for i, place in enumerate((zone.nearest, zone.deepest, zone.safest)):
        out[10 + i] = _near(max(0, arrival(maze, threat, place) - rules.distance(maze, her, place)))
