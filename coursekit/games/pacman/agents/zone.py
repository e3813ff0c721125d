"""Her safe zone: the junctions that she can reach before any ghost, and the ways out that each ghost bars.

It is the territory of `flood`, worked out by junctions and not by nodes, so that a search can afford it.
"""

from typing import Any

import numpy as np

from coursekit.games.pacman import rules
from coursekit.games.pacman.rules import (
    CONTACT,
    DIRECTIONS,
    GHOSTS,
    NOTHING,
    MazeRecord,
    PositionRecord,
)
from coursekit.kernels.jit import inlined, int64, kernel

FAR = 250  # ticks. Nothing later is told apart
MAX_JUNCTIONS = 48  # in a zone. With so many she is in no danger
SHORT_LEAD, LONG_LEAD = 8, 32

THREAT = np.dtype(  # of one ghost
    [
        ("node", np.int64),  # its door, if it is in the lair
        ("heading", np.int64),
        ("delay", np.int64),  # the ticks that it will lose in the lair, or by being slow
        ("harmless", np.int64),  # the ticks until it can catch her
        ("mouth", np.int64),  # by which it entered its corridor
        ("inside", np.int64),  # the steps that it has made since
        ("bars", np.int64),  # how many of her ways out. It can close only one of them
        ("nearest_bar", np.int64),
    ]
)
TOTALS = ("junctions", "corridors", "depth", "short_leads", "long_leads", "best_lead", "refuges")
PLACES = ("nearest", "deepest", "safest")  # of its junctions
ZONE = np.dtype(
    [
        *((name, np.int64) for name in TOTALS + PLACES),  # the refuges are a set of power pills
        ("threats", THREAT, GHOSTS),
        ("queue", np.int16, MAX_JUNCTIONS + 1),
        ("is_queued", np.int8, rules.MAX_NODES),
    ]
)
Zone = Any


@kernel
def survey(maze: MazeRecord, position: PositionRecord, zone: Zone) -> None:
    """Breadth-first search from her, along each corridor whose far end she can reach first."""
    _place_threats(maze, position, zone)
    zone.junctions = zone.corridors = zone.depth = zone.refuges = 0
    zone.short_leads = zone.long_leads = zone.best_lead = 0
    zone.nearest = zone.deepest = zone.safest = position.pacman
    zone.queue[0], zone.is_queued[position.pacman], head = position.pacman, True, 0
    while head <= zone.junctions:
        here, head = int64(zone.queue[head]), head + 1
        for direction in range(DIRECTIONS):
            if rules.has(maze.nodes[here].exits, direction):
                _try_corridor(maze, position, zone, here, direction)
    for i in range(head):
        zone.is_queued[zone.queue[i]] = False


@inlined
def mouth_of(maze: MazeRecord, node: int, direction: int) -> int:
    """A number for the end of a corridor. It tells apart those that meet at one junction."""
    return DIRECTIONS * int64(maze.nodes[node].end[direction]) + int64(maze.nodes[node].arrival[direction])


@inlined
def arrival(maze: MazeRecord, threat: Any, node: int) -> int:
    """The soonest that a ghost can be dangerous at a node. Except at a landmark, this ignores its heading."""
    landmark = maze.nodes[node].landmark
    if landmark == NOTHING:
        steps = rules.distance(maze, node, threat.node)
    else:
        steps = int64(maze.ghost_to_landmark[threat.node, threat.heading, landmark])
    return int64(min(FAR, max(threat.harmless, threat.delay + steps)))


@inlined
def first_at(maze: MazeRecord, zone: Zone, node: int) -> tuple[int, int]:
    """The soonest `arrival` at a node, and whose it is."""
    first = GHOSTS * FAR
    for i in range(GHOSTS):
        first = min(first, GHOSTS * arrival(maze, zone.threats[i], node) + i)
    return first // GHOSTS, first % GHOSTS


@inlined
def _place_threats(maze: MazeRecord, position: PositionRecord, zone: Zone) -> None:
    for i in range(GHOSTS):
        ghost, threat = position.ghosts[i], zone.threats[i]
        threat.node = maze.door[i] if ghost.lair else ghost.node
        threat.heading, threat.mouth, threat.bars, threat.nearest_bar = ghost.heading, NOTHING, 0, FAR
        threat.delay = FAR if ghost.lair and i >= maze.ghosts else ghost.lair + ghost.edible // 2
        threat.harmless = ghost.edible
        if ghost.heading != rules.NONE:
            back = rules.OPPOSITE[ghost.heading]
            threat.mouth, threat.inside = mouth_of(maze, ghost.node, back), maze.corridor[ghost.node, back]


@inlined
def _try_corridor(maze: MazeRecord, position: PositionRecord, zone: Zone, here: int, direction: int) -> None:
    her, there = int64(position.pacman), int64(maze.nodes[here].end[direction])
    mouth, length = mouth_of(maze, here, direction), maze.corridor[here, direction]
    theirs, ghost = first_at(maze, zone, there)
    hers, meeting = rules.distance(maze, her, there), rules.UNREACHABLE
    for i in range(GHOSTS):
        threat = zone.threats[i]
        if threat.mouth == mouth and threat.inside < length:  # it is coming along this corridor
            gap = rules.distance(maze, her, threat.node)
            if 3 * threat.harmless <= 2 * gap:
                theirs, ghost, meeting = 0, i, min(meeting, gap)

    power = maze.nodes[here].power_ahead[direction]
    if rules.is_power_left(position, power):
        steps = rules.distance(maze, her, maze.power_node[power])
        if steps < meeting and steps <= first_at(maze, zone, maze.power_node[power])[0]:
            zone.refuges |= 1 << power

    lead = theirs - min(hers, FAR // 2) - CONTACT
    if lead <= 0:
        threat = zone.threats[ghost]
        threat.bars += 1
        threat.nearest_bar = min(threat.nearest_bar, rules.distance(maze, her, here))
        return
    zone.corridors += 1
    if not zone.is_queued[there] and zone.junctions < MAX_JUNCTIONS:
        zone.junctions += 1
        zone.queue[zone.junctions], zone.is_queued[there] = there, True
        if zone.junctions == 1 or hers < rules.distance(maze, her, zone.nearest):
            zone.nearest = there
        if hers > zone.depth:
            zone.deepest, zone.depth = there, hers
        if lead > zone.best_lead:
            zone.safest, zone.best_lead = there, lead
        zone.short_leads += min(lead, SHORT_LEAD)
        zone.long_leads += min(lead, LONG_LEAD)
