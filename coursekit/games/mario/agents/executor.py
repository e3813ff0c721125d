"""The plan executor, compiled. It follows one strategy at a time: perceive, then act.

A plan is kept for as long as the world goes as he imagined it. Whatever the selector asks for, he falls back
on speed if there is no target, no safe way to it, or nothing to show for his trouble.
"""

import math
from typing import Any

import numpy as np

from coursekit.games.mario import layout, strategies
from coursekit.games.mario.agents.astar import ARRIVED, BANK, Tree, begin, earn, new_tree, pay, search
from coursekit.games.mario.agents.belief import BELIEF, Belief
from coursekit.games.mario.layout import ALIVE, CELL, DEAD, LEFT, MAX_COLUMNS, NOBODY, RIGHT, ROWS, RUN, VIEW
from coursekit.games.mario.rules import cell_of, copy, tick
from coursekit.games.mario.strategies import COIN, ENEMY, MAX_STRATEGIES, SPEED, Senses
from coursekit.kernels.jit import int64, kernel

WORK = 600  # simulations for each tick, by default. What is not used is saved
STRIDE = 2  # ticks for which a move is held, which halves the depth
MAX_NODES, MAX_TICKS = 10_000, 120  # in one search, and in one plan
SIGHT = CELL * VIEW // 2
FRESH_TICKS = 6  # a plan for speed is renewed this often, since its goal keeps moving away
DETOUR_NODES = 700  # if a target takes more than this to find, it is out of reach
REST_TICKS = 8  # for a strategy whose search has failed
PATIENCE = 60  # ticks with no coin, no kill and no new ground, after which he moves on
MAX_BANK = 4 * STRIDE * MAX_NODES  # enough for four of the longest searches
CAN_BE_STOMPED = layout.IS_WALKER & ~layout.IS_SPIKY

TARGET = np.dtype([("x", np.float64), ("y", np.float64), ("distance", np.float64), ("count", np.int64)])
PLAN = np.dtype(
    [
        *((name, np.int64) for name in ("strategy", "step", "length", "expiry")),
        ("is_reviewed", np.int64),  # whether the next two are up to date
        ("is_safe", np.int64),  # whether it still leaves him unhurt
        ("holds", np.int64),  # whether it is still going as imagined, and has not expired
        ("buttons", np.int64, MAX_TICKS),
        ("trail", np.float32, (MAX_TICKS, 2)),  # where they take him, for drawing
        ("end", layout.CORE),  # as he imagined it
    ]
)
EXECUTOR = np.dtype(
    [
        ("belief", BELIEF),
        ("spare", layout.STATE),
        ("plan", PLAN),
        ("bank", BANK),
        ("targets", TARGET, MAX_STRATEGIES),
        ("resting_until", np.int64, MAX_STRATEGIES),
        ("senses", np.float64, len(Senses._fields)),
        *((name, np.int64) for name in ("ticks", "searches", "tally", "last_gain")),
        ("farthest", np.float64),
        ("hurry_to", np.float64),  # he makes no detour before this x
    ]
)
Executor = Any

ticks_taken = kernel(strategies.ticks_taken)
is_past, ticks_to_pass = kernel(strategies.is_past), kernel(strategies.ticks_to_pass)
has_coin, ticks_to_touch = kernel(strategies.has_coin), kernel(strategies.ticks_to_touch)
has_kill, ticks_to_stomp = kernel(strategies.has_kill), kernel(strategies.ticks_to_stomp)


def new_executor(allowance: float = WORK) -> Executor:
    """He starts with some savings, and may overdraw them."""
    executor = np.zeros(1, EXECUTOR)[0]
    bank = executor["bank"]
    bank["allowance"], bank["balance"] = int(min(allowance, MAX_BANK)), int(min(20 * allowance, MAX_BANK))
    bank["least"], bank["most"] = -math.inf, MAX_BANK
    return executor


def strategy_tree() -> Tree:
    """The search, as every strategy uses it."""
    return new_tree(
        layout.with_jumps(RIGHT | RUN, 0, LEFT | RUN),
        stride=STRIDE,
        horizon=MAX_TICKS,
        aftermath=8,
        bias=1,
        hits=1000,
        gap=300,
        fallback=True,
        prunes_early=True,
    )


@kernel
def perceive(executor: Executor) -> None:
    """Take stock, once the belief has been updated."""
    executor.plan.is_reviewed = False
    _review_progress(executor)
    _find_targets(executor)
    _sense(executor)


@kernel
def _review_plan(executor: Executor) -> None:
    """Rehearse what is left of it."""
    plan, then, now = executor.plan, executor.plan.end, executor.spare.core
    copy(executor.belief.state, executor.spare)
    for step in range(plan.step, plan.length):
        tick(executor.belief.level, executor.spare, plan.buttons[step])
    plan.is_reviewed = True
    unhurt = now.status != DEAD and now.hits == executor.belief.state.core.hits
    plan.is_safe = plan.is_safe and plan.step < plan.length and unhurt
    as_imagined = (now.mario.x, now.mario.y) == (then.mario.x, then.mario.y)
    as_imagined &= (now.coins, now.kills, now.hits) == (then.coins, then.kills, then.hits)
    plan.holds = as_imagined and plan.step < min(plan.length, plan.expiry)


@kernel
def _review_progress(executor: Executor) -> None:
    core = executor.belief.state.core
    if core.mario.x > executor.farthest or core.coins + core.kills > executor.tally:
        executor.farthest, executor.tally = max(executor.farthest, core.mario.x), core.coins + core.kills
        executor.last_gain = executor.ticks
    elif executor.ticks > executor.last_gain + PATIENCE:
        executor.hurry_to = executor.farthest + SIGHT / 2


@kernel
def _find_targets(executor: Executor) -> None:
    level, state, targets = executor.belief.level, executor.belief.state, executor.targets
    mario = state.core.mario
    for strategy in range(MAX_STRATEGIES):
        targets[strategy].distance, targets[strategy].count = np.inf, 0
    left = cell_of(mario.x) - VIEW // 2
    for column in range(max(0, left), min(left + VIEW, MAX_COLUMNS)):
        for row in range(ROWS):
            if level.sites[column, row].tile in (layout.COIN, layout.COIN_BLOCK):
                offer(executor, int64(COIN), CELL * (column + 0.5), CELL * (row + 0.5))
    for i in range(state.core.count):
        body = state.bodies[i]
        if CAN_BE_STOMPED[body.kind] and body.fate == ALIVE and abs(body.x - mario.x) < SIGHT:
            offer(executor, int64(ENEMY), np.float64(body.x), np.float64(body.y))


@kernel
def offer(executor: Executor, strategy: int, x: float, y: float) -> None:
    """Count a target for a strategy, which keeps the nearest."""
    target, mario = executor.targets[strategy], executor.belief.state.core.mario
    distance = math.hypot(x - mario.x, y - mario.y)
    target.count += 1
    if distance < target.distance:
        target.x, target.y, target.distance = x, y, distance


@kernel
def _sense(executor: Executor) -> None:
    core, coin, enemy = executor.belief.state.core, executor.targets[COIN], executor.targets[ENEMY]
    senses = Senses(
        x=np.float64(core.mario.x),  # of one type, so that a loop can copy them
        vx=np.float64(core.mario.vx),
        ticks=np.float64(executor.ticks),
        coin_distance=coin.distance,
        coins=np.float64(coin.count),
        enemy_distance=enemy.distance,
        enemies=np.float64(enemy.count),
        mode=np.float64(core.mode),
    )
    for i in range(len(senses)):
        executor.senses[i] = senses[i]


@kernel
def act(executor: Executor, tree: Tree, choice: int) -> int:
    """The buttons for this tick. `plan.strategy` then tells which strategy is really in force."""
    belief, plan = executor.belief, executor.plan
    if begin_detour(executor, tree, choice):
        _search(belief, tree, choice, detour_nodes(executor))
        end_detour(executor, tree, choice)
    is_wanted = plan.strategy == SPEED or (plan.strategy == choice and _is_free(executor))
    if not (plan.holds and is_wanted):
        _plan_for_speed(executor, tree)
    belief.pressed = plan.buttons[plan.step] if plan.step < plan.length else 0
    plan.step, executor.ticks = plan.step + 1, executor.ticks + 1
    earn(executor.bank)
    return int64(belief.pressed)


@kernel
def _search(belief: Belief, tree: Tree, strategy: int, nodes: int) -> None:
    """The three strategies share one copy of the search, since each copy takes time to compile."""
    tree.nodes[0].strategy = strategy
    search(belief, tree, _is_goal, ticks_taken, _estimate, nodes)


@kernel
def _is_goal(node: Any) -> bool:
    if node.strategy == SPEED:
        return is_past(node)
    return has_coin(node) if node.strategy == COIN else has_kill(node)


@kernel
def _estimate(node: Any) -> float:
    if node.strategy == SPEED:
        return ticks_to_pass(node)
    return ticks_to_touch(node) if node.strategy == COIN else ticks_to_stomp(node)


@kernel
def _is_free(executor: Executor) -> bool:
    return bool(executor.belief.state.core.mario.x >= executor.hurry_to)


@kernel
def begin_detour(executor: Executor, tree: Tree, choice: int) -> bool:
    """Begin a search for the chosen strategy's target, if one is needed and worth making."""
    plan, target = executor.plan, executor.targets[choice]
    if not plan.is_reviewed:
        _review_plan(executor)
    is_planned = plan.holds and plan.strategy == choice
    if (
        is_planned
        or not target.count
        or executor.ticks < executor.resting_until[choice]
        or not _is_free(executor)
    ):
        return False
    _begin(executor, tree, target.x, target.y, 0.0)
    return True


@kernel
def detour_nodes(executor: Executor) -> int:
    """Most of the bank is kept for emergencies."""
    return min(DETOUR_NODES, int64(executor.bank.balance) // (4 * STRIDE))


@kernel
def end_detour(executor: Executor, tree: Tree, choice: int) -> None:
    pay(executor.bank, STRIDE * (tree.world_count - 1))
    if tree.outcome == ARRIVED:
        _adopt(executor, tree, choice, int64(tree.nodes[tree.best].goal_tick))
    else:
        executor.resting_until[choice] = executor.ticks + REST_TICKS


@kernel
def _plan_for_speed(executor: Executor, tree: Tree) -> None:
    plan, mario = executor.plan, executor.belief.state.core.mario
    _begin(executor, tree, np.float64(mario.x) + SIGHT, np.float64(mario.y), np.inf)
    nodes = min(MAX_NODES, int64(executor.bank.balance) // STRIDE)
    _search(executor.belief, tree, int64(SPEED), nodes)
    pay(executor.bank, STRIDE * (tree.world_count - 1))
    if _found_safe_way(tree) or not plan.is_safe:
        _adopt(executor, tree, int64(SPEED), int64(FRESH_TICKS))
    else:  # stay with what is known to work, and try again soon
        plan.strategy, plan.expiry = SPEED, plan.step + STRIDE


@kernel
def _begin(executor: Executor, tree: Tree, x: float, y: float, max_penalty: float) -> None:
    tree.salt = executor.searches = executor.searches + 1
    begin(executor.belief, tree, x, y, np.inf, max_penalty)


@kernel
def _found_safe_way(tree: Tree) -> bool:
    return bool(tree.outcome == ARRIVED and not tree.nodes[tree.best].penalty)


@kernel
def _adopt(executor: Executor, tree: Tree, strategy: int, expiry: int) -> None:
    plan, node = executor.plan, tree.nodes[tree.best]
    plan.strategy, plan.step, plan.length, plan.expiry, plan.holds = strategy, 0, node.ticks, expiry, True
    plan.end, plan.is_safe = tree.worlds[node.world].core, _found_safe_way(tree)
    while node.parent != NOBODY:
        for step in range(tree.nodes[node.parent].ticks, node.ticks):
            plan.buttons[step], plan.trail[step, 0], plan.trail[step, 1] = node.buttons, node.x, node.y
        node = tree.nodes[node.parent]
