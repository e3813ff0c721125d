"""The one best-first search, compiled. It takes a goal, a cost and a heuristic.

A node is a whole imagined world, and costs are in ticks. `SETTINGS` makes it Luigi's search, the champion's
or a strategy's.
"""

import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from coursekit.games.mario import layout
from coursekit.games.mario.agents.belief import Belief, is_in_gap
from coursekit.games.mario.layout import ALIVE, CELL, DEAD, JUMP, LEFT, NOBODY, RIGHT, RUN
from coursekit.games.mario.rules import State, copy, tick
from coursekit.games.mario.strategies import Node
from coursekit.kernels.hashing import scramble
from coursekit.kernels.heap import ENTRY, pop, push
from coursekit.kernels.jit import float32, inlined, int64, kernel, template

MAX_MOVES, MAX_WORLDS = 16, 40_000
MAX_NODES = 6 * MAX_WORLDS  # most nodes of a lazy search never get a world
CELL_BUCKETS, NEARBY_BUCKETS = 1 << 16, 1 << 12  # of the closed set, for its two ways of comparing nodes
HEAD_START, ORDER = 200, 10_000  # past the goal: the lead in the frontier, and births that weigh one tick
VX_DELTA, VY_DELTA = 0.7, 2  # for a search by velocity, in pixels a tick
BLUR_WORLDS, MAX_BLUR = 2000, 4  # its deltas grow after each so many worlds, up to this factor
SEARCHING, ARRIVED, EXHAUSTED = range(3)

SETTINGS = np.dtype(
    [
        # As in `planner.Settings`.
        *((name, np.float64) for name in ("bias", "space", "time", "revisit", "gap", "leap", "air")),
        *((name, np.int64) for name in ("delayed", "by_velocity", "fallback", "move_count")),
        ("hits", np.float64, 3),
        ("moves", np.int64, MAX_MOVES),
        ("stride", np.int64),  # ticks for which a move is held
        ("horizon", np.int64),  # no path is this many ticks long
        ("aftermath", np.int64),  # if not 0, he must be on the ground this many ticks after the goal or more
        (
            "prunes_early",
            np.int64,
        ),  # drop twins and dead ends when they are made, and not when they are taken
    ]
)
NODE = np.dtype(
    [
        *((name, np.float64 if kind is float else np.int32) for name, kind in Node.__annotations__.items()),
        ("next_closed", np.int32),  # in the same bucket
        ("penalty", np.float32),  # for all the harm along its path
        ("tie_break", np.float32),  # small costs that choose among equally fast paths
        *((name, np.float64) for name in ("g", "f", "priority")),  # f is g + h + penalty
        ("key", np.int64),  # if it is closed. Its bucket is `key % CELL_BUCKETS`
        ("parent", np.int32),
        ("world", np.int32),  # its place among the worlds, or NOBODY while its x and vx are only guesses
        ("goal_tick", np.int32),  # when its path reached the goal, or NOBODY
        ("buttons", np.int16),
        ("revisited", np.int8),
        (
            "strategy",
            np.int8,
        ),  # for a goal and a heuristic that serve several. Children take it from the root
    ]
)
TREE = np.dtype(
    [
        ("settings", SETTINGS),
        *((name, np.int64) for name in ("node_count", "world_count", "frontier_size", "outcome")),
        ("best", np.int64),  # the end of the path to follow
        ("target_moves", np.int64),  # whether the target is a body
        ("salt", np.int64),  # for hashing, so that two nodes which collide do so in one search only
        *((name, np.float64) for name in ("max_f", "max_penalty")),  # worse paths are not followed
        ("closed", np.int32, CELL_BUCKETS),
        ("nodes", NODE, MAX_NODES),
        ("frontier", ENTRY, MAX_NODES),
        ("worlds", layout.STATE, MAX_WORLDS + 2 * MAX_MOVES),  # the last expansion may overshoot
    ]
)
# Simulations are earned in each tick and spent on searches. The balance stays between `least` and `most`.
BANK = np.dtype([(name, np.float64) for name in ("balance", "allowance", "least", "most", "spent")])
Tree = Any
Bank = Any

# The memory of trees that are gone, for the next ones. Fresh memory can cost as much time as a short game.
_unused: list[Any] = []


def new_tree(moves: tuple[int, ...], **settings: Any) -> Tree:
    """Room for one search at a time. Settings that are left out are 0."""
    memory = _unused.pop() if _unused else np.empty(1, TREE)
    tree = memory.view()[0]
    weakref.finalize(tree.base, _unused.append, memory)
    tree["settings"], tree["node_count"], tree["closed"], tree["salt"] = 0, 0, NOBODY, 0
    tree["settings"]["moves"][: len(moves)], tree["settings"]["move_count"] = moves, len(moves)
    for name, value in settings.items():
        tree["settings"][name] = value
    return tree


@kernel
def earn(bank: Bank) -> None:
    bank.balance = min(bank.balance + bank.allowance, bank.most)


@kernel
def pay(bank: Bank, simulations: int) -> None:
    bank.balance, bank.spent = max(bank.balance - simulations, bank.least), bank.spent + simulations


@template
def search(
    belief: Belief,
    tree: Tree,
    goal: Callable[[Any], bool],
    cost: Callable[[Any, Any], float],
    heuristic: Callable[[Any], float],
    worlds: int,
) -> None:
    """After `begin`, go on until there is an outcome, or about this many worlds. It can be called again.

    For a strategy in plain Python, this same loop runs uncompiled.
    """
    nodes = tree["nodes"]
    while True:
        number = take_next(tree, worlds)
        if number == NOBODY:
            break
        node, first_child = nodes[number], tree["node_count"]
        if node["world"] == NOBODY:
            promised = node["priority"]
            simulate(belief, tree, number)
            evaluate(tree, number, goal(node), cost(nodes[node["parent"]], node), heuristic(node))
            if node["priority"] > promised + 1e-3:  # worse than it looked, so it waits its turn
                enqueue(tree, number)
                continue
        visit(belief, tree, number)
        for born in range(first_child, tree["node_count"]):
            child = nodes[born]
            evaluate(tree, born, goal(child), cost(node, child), heuristic(child))
            enqueue(tree, born)


@kernel
def begin(belief: Belief, tree: Tree, x: float, y: float, max_f: float, max_penalty: float) -> None:
    """Start from the world as he imagines it now, with a target at (x, y)."""
    _forget_closed(tree)
    copy(belief.state, tree.worlds[0])
    root = tree.nodes[0]
    root.g = root.f = root.priority = root.penalty = root.tie_break = 0
    root.ticks = root.world = root.key = root.buttons = root.revisited = 0
    root.parent = root.goal_tick = NOBODY
    tree.node_count = tree.world_count = 1
    tree.frontier_size = push(tree.frontier, int64(0), 0.0, int64(0))
    tree.best, tree.outcome, tree.max_f, tree.max_penalty = 0, SEARCHING, max_f, max_penalty
    tree.target_moves = False
    for i in range(belief.state.core.count):
        tree.target_moves |= belief.state.bodies[i].x == x and belief.state.bodies[i].y == y
    _describe(tree, root, x, y)


# ----------------------------------------------------------------------------------- the frontier


@kernel
def take_next(tree: Tree, worlds: int) -> int:
    """The most promising node, or NOBODY if the search is to stop."""
    is_full = tree.world_count >= worlds or tree.node_count + MAX_MOVES > MAX_NODES
    if tree.outcome != SEARCHING or is_full:
        return NOBODY
    if not tree.frontier_size:
        tree.outcome = EXHAUSTED
        return NOBODY
    number = int64(tree.frontier[0].item)
    tree.frontier_size = pop(tree.frontier, tree.frontier_size)
    return number


@inlined
def evaluate(tree: Tree, number: int, is_goal: bool, step_cost: float, estimate: float) -> None:
    """Work out a node's priority from what the goal, the cost and the heuristic say of it."""
    node, settings = tree.nodes[number], tree.settings
    parent = tree.nodes[node.parent]
    node.g = parent.g + step_cost
    node.f = node.g + estimate + node.penalty
    node.priority = node.f - (1 - settings.bias) * node.ticks + node.tie_break
    if is_goal and node.goal_tick == NOBODY and node.world != NOBODY:
        node.goal_tick = node.ticks
    if settings.aftermath and node.goal_tick != NOBODY:
        # Any way to survive will do, so go deep, and try the moves in order.
        node.priority = node.goal_tick - node.ticks - HEAD_START + number / ORDER + node.penalty


@kernel
def enqueue(tree: Tree, number: int) -> None:
    node = tree.nodes[number]
    if node.f > tree.max_f or node.penalty > tree.max_penalty or node.ticks >= tree.settings.horizon:
        return
    if not tree.settings.prunes_early or _close_cell(tree, number):
        tree.frontier_size = push(tree.frontier, tree.frontier_size, node.priority, number)


@kernel
def visit(belief: Belief, tree: Tree, number: int) -> None:
    """Stop at a node that has been taken, or expand it, or drop it."""
    node, settings = tree.nodes[number], tree.settings
    if tree.worlds[node.world].core.status == DEAD:
        return
    if _has_arrived(node, settings):
        tree.best, tree.outcome = number, ARRIVED
    elif settings.prunes_early or node.revisited or _close_taken(tree, number):
        _note_progress(tree, number)
        _expand(belief, tree, number)
    elif settings.revisit:
        node.revisited, node.priority = True, node.priority + settings.revisit
        enqueue(tree, number)


@kernel
def _has_arrived(node: Any, settings: Any) -> bool:
    """The aftermath is what stops him from following a coin into a pit."""
    has_landed = node.on_ground != 0 and node.ticks >= node.goal_tick + settings.aftermath
    return bool(node.goal_tick != NOBODY and (has_landed or settings.aftermath == 0))


@kernel
def _note_progress(tree: Tree, number: int) -> None:
    """Keep the farthest node of those that are safest, in case the work runs out."""
    node, best, must_land = tree.nodes[number], tree.nodes[tree.best], tree.settings.aftermath > 0
    merit = -node.penalty, must_land * node.on_ground, node.x
    to_beat = -best.penalty, must_land * best.on_ground, best.x
    if tree.settings.fallback and (not tree.best or merit > to_beat):
        tree.best = number


# ------------------------------------------------------------------------------------- successors


@kernel
def _expand(belief: Belief, tree: Tree, number: int) -> None:
    """The root has short moves too, since a jump from a pit's edge may be possible only in the next tick."""
    settings, core = tree.settings, tree.worlds[tree.nodes[number].world].core
    for stride in range(settings.stride if number else 1, settings.stride + 1):
        for i in range(settings.move_count):
            buttons = settings.moves[i]
            if not (buttons & JUMP) or core.may_jump or core.jump > 0:
                child = add_child(tree, number, buttons, stride)
                if settings.delayed:
                    _guess(tree.nodes[child])
                elif not simulate(belief, tree, child) and settings.prunes_early:
                    tree.node_count, tree.world_count = tree.node_count - 1, tree.world_count - 1


@inlined
def add_child(tree: Tree, parent: int, buttons: int, stride: int) -> int:
    """It begins as a copy of its parent."""
    number, tree.node_count = int64(tree.node_count), tree.node_count + 1
    tree.nodes[number] = tree.nodes[parent]
    child = tree.nodes[number]
    leaps = (buttons & JUMP) != 0 and tree.worlds[child.world].core.may_jump != 0
    child.tie_break = child.tie_break + tree.settings.leap * leaps + tree.settings.air * (not child.on_ground)
    child.parent, child.buttons, child.ticks = parent, buttons, child.ticks + stride
    child.world, child.revisited = NOBODY, False
    return number


@inlined
def _guess(node: Any) -> None:
    """Move a child on by one tick, as if nothing were in the way."""
    way = int64((node.buttons & RIGHT) != 0) - int64((node.buttons & LEFT) != 0)
    step = node.vx + way * (layout.RUN_PUSH if node.buttons & RUN else layout.WALK_PUSH)
    node.x, node.vx, node.dx = float32(node.x + step), float32(step * layout.FRICTION), node.dx - step


@kernel
def simulate(belief: Belief, tree: Tree, number: int) -> bool:
    """Give a node its world. Returns whether he is alive in it."""
    node, settings = tree.nodes[number], tree.settings
    node.world, tree.world_count = tree.world_count, tree.world_count + 1
    parent = tree.nodes[node.parent]
    before, after = tree.worlds[parent.world], tree.worlds[node.world]
    copy(before, after)
    for _ in range(node.ticks - parent.ticks):
        tick(belief.level, after, int64(node.buttons))
    _describe(tree, node, parent.x + parent.dx, parent.y + parent.dy)
    if after.core.hits > before.core.hits:
        node.penalty += settings.hits[before.core.mode]
    if _is_in_danger(belief, after, settings) and not (
        parent.ticks and _is_in_danger(belief, before, settings)
    ):
        node.penalty += settings.gap
    return bool(after.core.status != DEAD)


@kernel
def _is_in_danger(belief: Belief, state: State, settings: Any) -> bool:
    """One who must land keeps out of gaps altogether. Others mind only falling into one."""
    return is_in_gap(belief, state) and (settings.aftermath > 0 or state.core.mario.vy > 0)


@inlined
def _describe(tree: Tree, node: Any, x: float, y: float) -> None:
    """Fill in what a strategy may ask about. The target was last at (x, y)."""
    state, start = tree.worlds[node.world], tree.worlds[0].core
    core, mario = state.core, state.core.mario
    node.x, node.y, node.vx, node.vy, node.on_ground = mario.x, mario.y, mario.vx, mario.vy, mario.grounded
    node.mode, node.coins, node.kills = core.mode, core.coins - start.coins, core.kills - start.kills
    node.dx, node.dy, least = x - node.x, y - node.y, 2.0 * CELL
    for i in range(core.count if tree.target_moves else 0):
        body = state.bodies[i]
        moved = abs(body.x - x) + abs(body.y - y)
        if body.fate == ALIVE and moved < least:
            node.dx, node.dy, least = body.x - node.x, body.y - node.y, moved


# --------------------------------------------------------------------------------- the closed set


@kernel
def _forget_closed(tree: Tree) -> None:
    """Empty the buckets that the last search can have used."""
    if tree.settings.prunes_early or tree.settings.by_velocity:
        for number in range(tree.node_count):
            tree.closed[tree.nodes[number].key % CELL_BUCKETS] = NOBODY
    else:
        for bucket in range(NEARBY_BUCKETS):
            tree.closed[bucket] = NOBODY


@kernel
def _close(tree: Tree, number: int, key: int) -> None:
    node, bucket = tree.nodes[number], key % CELL_BUCKETS
    node.key, node.next_closed, tree.closed[bucket] = key, tree.closed[bucket], number


@kernel
def _close_cell(tree: Tree, number: int) -> bool:
    """For the strategies, whose nodes are the same at any tick before the goal."""
    node = tree.nodes[number]
    core = tree.worlds[node.world].core
    since_goal = 0 if node.goal_tick == NOBODY else 1 + node.ticks - node.goal_tick
    motion = int64(node.x / 4), int64(node.y / 4), int64(node.vx / 2), int64(node.vy / 4)
    rest = int64(core.jump), int64(core.may_jump), int64(core.fireballs), int64(node.penalty), since_goal
    return _close_exactly(tree, number, motion + rest)


@kernel
def _close_taken(tree: Tree, number: int) -> bool:
    return _close_by_velocity(tree, number) if tree.settings.by_velocity else _close_nearby(tree, number)


@kernel
def _close_by_velocity(tree: Tree, number: int) -> bool:
    """Round ever more coarsely, so that an easy search is nearly exact and a hard one still ends."""
    node, settings = tree.nodes[number], tree.settings
    core, blur = tree.worlds[node.world].core, min(1 + tree.world_count // BLUR_WORLDS, MAX_BLUR)
    space, time = blur * settings.space, blur * max(1.0, settings.time)
    place = int64(node.x / space), int64(node.y / space), int64(node.ticks / time)
    velocity = (
        int64(node.vx // (VX_DELTA * blur)),
        0 if node.on_ground else int64(node.vy // (VY_DELTA * blur)),
    )
    rest = int64(core.jump), int64(core.may_jump), int64(core.ducking), int64(node.penalty), blur
    return _close_exactly(tree, number, place + velocity + rest)


@kernel
def _close_exactly(tree: Tree, number: int, parts: tuple[int, ...]) -> bool:
    """Close the node, unless the latest in its bucket has the same parts."""
    key = tree.salt
    for part in parts:
        key = key * 8191 + part
    key = scramble(key)
    latest = tree.closed[key % CELL_BUCKETS]
    if latest != NOBODY and tree.nodes[latest].key == key:
        return False
    _close(tree, number, key)
    return True


@kernel
def _close_nearby(tree: Tree, number: int) -> bool:
    """Close the node, unless it has a twin in its own square of the grid, or in one of the eight around."""
    node, settings = tree.nodes[number], tree.settings
    column, row = int64(node.x // settings.space), int64(node.y // settings.space)
    for dx in range(-1, 2):
        for dy in range(-1, 2):
            other = tree.closed[_square(column + dx, row + dy)]
            while other != NOBODY:
                if _is_twin(tree.nodes[other], node, settings):
                    return False
                other = tree.nodes[other].next_closed
    _close(tree, number, _square(column, row))
    return True


@kernel
def _is_twin(closed: Any, node: Any, settings: Any) -> bool:
    """Whether it is within the deltas, and was reached at no greater cost."""
    is_near = max(abs(closed.x - node.x), abs(closed.y - node.y)) < settings.space
    return bool(is_near and 0 <= node.ticks - closed.ticks < settings.time and closed.penalty <= node.penalty)


@kernel
def _square(column: int, row: int) -> int:
    return scramble((column * 4096 + row) * 1_000_003) & (NEARBY_BUCKETS - 1)
