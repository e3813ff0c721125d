"""The tables that are worked out once for each maze, for compiled code to look things up in."""

import math
import mmap
import sys
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from coursekit.games.pacman import rules
from coursekit.games.pacman.files import Graph
from coursekit.games.pacman.rules import DIRECTIONS, HEADINGS, MAZE, NONE, NOTHING, UNREACHABLE, MazeRecord
from coursekit.kernels.jit import int64, kernel

NO_RESERVE = 0x4000  # Linux's MAP_NORESERVE, without which it refuses room for more than all its memory


def records_of(cycles: list[list[Graph]]) -> tuple[Any, Any]:
    """An array of MAZE, and the place in it for each cycle of mazes and each level, with one level to spare.

    The same mazes in another order share the array.
    """
    distinct = tuple(sorted({graph for cycle in cycles for graph in cycle}))
    places = [np.resize([distinct.index(graph) for graph in cycle], rules.LEVELS + 1) for cycle in cycles]
    return _records(distinct), np.array(places)


def distances_of(record: MazeRecord) -> Any:
    """The record's own table, by two nodes."""
    size = record["size"]
    return record["distances"][: size * size].reshape(size, size)


@lru_cache(maxsize=8)
def _records(graphs: tuple[Graph, ...]) -> Any:
    records = _blank_records(len(graphs))
    for graph, record in zip(graphs, records, strict=True):
        _fill_nodes(graph, record["nodes"][: len(graph.points)])
        _fill_places(graph, record)
        _fill_distances(graph, record)
        _fill_sights(graph, record)
    return records


def _blank_records(count: int) -> Any:
    """Memory that costs nothing until it is written to, page by page.

    On Linux, numpy would ask for huge pages, and each of those holds 2 MB of a table that is mostly unused.
    """
    if sys.platform != "linux":
        return np.zeros(count, MAZE)
    pages = mmap.mmap(-1, count * MAZE.itemsize, mmap.MAP_PRIVATE | NO_RESERVE)
    with suppress(OSError):  # some systems have no huge pages
        pages.madvise(mmap.MADV_NOHUGEPAGE)
    return np.frombuffer(pages, MAZE)


def _fill_nodes(graph: Graph, nodes: Any) -> None:
    around = np.column_stack([graph.neighbours, np.full(len(nodes), NOTHING)])  # by heading
    nodes["next"] = np.where(around == NOTHING, np.arange(len(nodes))[:, None], around)
    nodes["exits"] = exits = (around != NOTHING) @ (1 << np.arange(HEADINGS))
    onward = exits[:, None] & ~(1 << rules.OPPOSITE)
    nodes["options"] = np.where(onward, onward, exits[:, None])
    nodes["x"], nodes["y"] = np.transpose(graph.points)
    nodes["pill"] = nodes["power"] = nodes["landmark"] = NOTHING
    nodes["pill"][list(graph.pills)] = range(len(graph.pills))
    nodes["power"][list(graph.powers)] = range(len(graph.powers))
    nodes["by_power"] = nodes["power"][nodes["next"]].max(axis=1)


def _fill_places(graph: Graph, record: MazeRecord) -> None:
    junctions = np.flatnonzero(rules.COUNT[record["nodes"]["exits"][: len(graph.points)]] > 2)
    stride = math.ceil(len(junctions) / (rules.LANDMARKS - len(graph.powers)))
    for count, field, values in (
        ("ghosts", "door", graph.doors),
        ("pills", "pill_node", graph.pills),
        ("powers", "power_node", graph.powers),
        ("landmarks", "landmark", (*graph.powers, *junctions[:: stride or 1])),
    ):
        record[count], record[field][: len(values)] = len(values), values
    record["size"], record["start"], record["lair"] = len(graph.points), graph.start, graph.lair


def _fill_distances(graph: Graph, record: MazeRecord) -> None:
    size, landmarks = len(graph.points), record["landmark"][: record["landmarks"]]
    distances_of(record)[:] = record["ghost_to_landmark"][:size, :, : len(landmarks)] = UNREACHABLE
    record["nodes"]["landmark"][landmarks] = range(len(landmarks))
    record["ghost_to_landmark"][landmarks, :, range(len(landmarks))] = 0
    _explore(record, np.empty(HEADINGS * size + DIRECTIONS, np.int64))
    record["to_landmark"][:size, : len(landmarks)] = distances_of(record)[:, landmarks]


def _fill_sights(graph: Graph, record: MazeRecord) -> None:
    size = len(graph.points)
    steps = distances_of(record)[:, list(graph.pills)]  # by node and pill
    ways = np.zeros(steps.shape, np.int8)
    for direction in range(DIRECTIONS):
        ways |= (steps[record["nodes"]["next"][:size, direction]] < steps).view(np.int8) << direction
    sights = record["sights"][: steps.size].reshape(steps.shape)
    sights["pill"] = order = np.argsort(steps, kind="stable")
    sights["distance"], sights["ways"] = (np.take_along_axis(table, order, 1) for table in (steps, ways))


@kernel
def _explore(maze: MazeRecord, queue: Any) -> None:
    """`queue` needs room for each node with each heading."""
    for node in range(maze.size):
        _measure_distances(maze, node, queue)
        for direction in range(DIRECTIONS):
            _follow_corridor(maze, node, direction)
    for landmark in range(maze.landmarks):
        _measure_ghost_times(maze, landmark, queue)


@kernel
def _measure_distances(maze: MazeRecord, source: int, queue: Any) -> None:
    distances, row = maze.distances, source * maze.size
    distances[row + source], queue[0], head, tail = 0, source, 0, 1
    while head < tail:
        here, head = queue[head], head + 1
        for direction in range(DIRECTIONS):
            there = maze.nodes[here].next[direction]
            if distances[row + there] == UNREACHABLE:
                distances[row + there], queue[tail], tail = distances[row + here] + 1, there, tail + 1


@kernel
def _follow_corridor(maze: MazeRecord, start: int, direction: int) -> None:
    here, heading, power = start, direction, NOTHING
    for length in range(1, maze.size + 1):  # a ring has no end
        maze.corridor[start, direction] = length
        here = int64(maze.nodes[here].next[heading])
        power = max(power, int64(maze.nodes[here].power))
        if rules.COUNT[maze.nodes[here].exits] != 2 or here == start:
            break
        heading = rules.LOWEST[maze.nodes[here].options[heading]]
    node = maze.nodes[start]
    node.end[direction], node.arrival[direction], node.power_ahead[direction] = here, heading, power


@kernel
def _measure_ghost_times(maze: MazeRecord, landmark: int, queue: Any) -> None:
    """Breadth-first search backwards from the landmark, over pairs of a node and a heading."""
    times, target = maze.ghost_to_landmark, maze.landmark[landmark]
    for heading in range(DIRECTIONS):
        queue[heading] = HEADINGS * target + heading
    head, tail = 0, DIRECTIONS
    while head < tail:
        (here, move), head = divmod(queue[head], HEADINGS), head + 1
        before = maze.nodes[here].next[rules.OPPOSITE[move]]
        for heading in range(HEADINGS):
            can = before != here and rules.has(int64(maze.nodes[before].options[heading]), move)
            if can and times[before, heading, landmark] == UNREACHABLE:
                times[before, heading, landmark] = times[here, move, landmark] + 1
                if heading != NONE:
                    queue[tail], tail = HEADINGS * before + heading, tail + 1
