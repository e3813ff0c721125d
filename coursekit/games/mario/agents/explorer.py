"""A search with no heuristic, compiled, for ways that lead back or up before they lead on.

It keeps an archive of footholds, returns to one that has seldom been tried, and wanders from it at random.
The idea is Go-Explore, from Ecoffet and others, "First return, then explore".
"""

from typing import Any

import numpy as np

from coursekit.games.mario import layout
from coursekit.games.mario.agents.belief import Belief
from coursekit.games.mario.layout import CELL, DOWN, JUMP, LEFT, MAX_COLUMNS, NOBODY, RIGHT, ROWS, RUN
from coursekit.games.mario.rules import BOUNCE_TICKS, cell_of, copy, tick
from coursekit.kernels.hashing import EMPTY, scramble, slot_of
from coursekit.kernels.heap import ENTRY, pop, push
from coursekit.kernels.jit import int64, kernel

MAX_FOOTHOLDS, SLOTS = 20_000, 1 << 15
MAX_LEG = 64  # ticks from one foothold to the next
TOUCH = 5  # pixels from his middle to what he can stand on or lean against
STALE_TICKS = 8  # he stops wandering when he has found nothing new for this long
MIN_TICKS = 10  # in a route, so that he sees an enemy coming
SHORTCUT = 0.8  # a known foothold is kept again if it is reached in this share of the time
FOCUS = 4 * CELL  # a foothold that is this far behind the line is tried half as often
STEERING = np.array([RIGHT | RUN] * 3 + [LEFT | RUN] * 2 + [RUN, RIGHT, DOWN])
# A careful route ends at rest, unhurt, and touches only ground that he has seen. A bold one may take a hit,
# or drop to a floor that is below his view. A reckless one may end in mid-air.
CAREFUL, BOLD, RECKLESS = range(3)

FOOTHOLD = np.dtype(
    [
        *((name, np.int32) for name in ("parent", "slot", "ticks", "has_passed", "length")),
        ("buttons", np.int8, MAX_LEG),  # the first `length` of them lead here from the parent
        ("state", layout.STATE),
    ]
)
ARCHIVE = np.dtype(
    [
        ("line", np.float64),  # a route must pass this x, though it may come back
        ("horizon", np.float64),  # and must stop short of this one, beyond which he has seen nothing
        *((name, np.int64) for name in ("daring", "luck", "simulations", "count", "queue_size")),
        ("best", np.int64),  # the end of the route that ends farthest on, or NOBODY
        ("keys", np.int64, SLOTS),
        ("holders", np.int32, SLOTS),  # the quickest foothold that has each key
        ("queue", ENTRY, MAX_FOOTHOLDS),
        ("footholds", FOOTHOLD, MAX_FOOTHOLDS + 1),  # the one after the last is where he is wandering
    ]
)
Archive = Any


@kernel
def rehearse(belief: Belief, archive: Archive, steps: Any, fixed: int) -> bool:
    """Begin a new archive along these steps, and return whether they are a route.

    Any other route will share the first `fixed` of them.
    """
    for number in range(archive.count):
        archive.keys[archive.footholds[number].slot] = EMPTY
    root = archive.footholds[0]
    copy(belief.state, root.state)
    root.parent, root.ticks, root.has_passed, root.length = NOBODY, 0, False, 0
    archive.count, archive.queue_size, archive.simulations, archive.best = 0, 0, 0, NOBODY
    _keep(archive, fixed == 0)
    for i in range(min(max(len(steps), MIN_TICKS), MAX_FOOTHOLDS - 1)):
        if not _step(belief, archive, int64(steps[i].buttons) if i < len(steps) else int64(0)):
            return False
        here = archive.footholds[archive.count]
        is_route = _is_route(archive, here)
        archive.best = archive.count if is_route else archive.best
        _keep(archive, here.ticks == fixed or _has_footing(here.state.core))
    return bool(archive.best == archive.count - 1)


@kernel
def explore(belief: Belief, archive: Archive, far_enough: float, simulations: int) -> bool:
    """After `rehearse`, look for a route that ends at this x or beyond. Returns whether it could go on."""
    while archive.queue_size and archive.count < MAX_FOOTHOLDS and _best_x(archive) < far_enough:
        if archive.simulations >= simulations:
            return True
        tries, number = archive.queue[0].priority, int64(archive.queue[0].item)
        archive.queue_size = pop(archive.queue, archive.queue_size)
        if archive.holders[archive.footholds[number].slot] == number:
            _enqueue(archive, number, tries)
            _wander(belief, archive, number)
    return False


@kernel
def _wander(belief: Belief, archive: Archive, start: int) -> None:
    """Press random buttons, and keep each foothold that is new."""
    _set_out(archive, start)
    steering = STEERING[_roll(archive, len(STEERING))]
    while archive.count < MAX_FOOTHOLDS:
        here = archive.footholds[archive.count]
        core = here.state.core
        if _roll(archive, int64(8)) == 0:
            steering = STEERING[_roll(archive, len(STEERING))]
        jumps = _roll(archive, int64(8)) < (7 if core.jump > 0 else 2 if core.may_jump else 0)
        if here.length == MAX_LEG or not _step(belief, archive, steering | JUMP * jumps):
            return
        is_new = _has_footing(core) and _is_new(archive, here)
        is_best = _is_route(archive, here) and core.mario.x > _best_x(archive)
        if is_new or is_best:
            archive.best = archive.count if is_best else archive.best
            _keep(archive, is_new)
        elif _has_footing(core) and here.length >= STALE_TICKS:
            return


@kernel
def _roll(archive: Archive, sides: int) -> int:
    """A die that falls the same way in every game."""
    archive.luck += 1
    return scramble(archive.luck) % sides


@kernel
def _set_out(archive: Archive, start: int) -> None:
    parent, here = archive.footholds[start], archive.footholds[archive.count]
    copy(parent.state, here.state)
    here.parent, here.ticks, here.has_passed, here.length = start, parent.ticks, parent.has_passed, 0


@kernel
def _step(belief: Belief, archive: Archive, buttons: int) -> bool:
    """Imagine one more tick. Returns whether he dares it."""
    here = archive.footholds[archive.count]
    core, mario = here.state.core, here.state.core.mario
    tick(belief.level, here.state, buttons)
    here.buttons[here.length] = buttons
    here.length, here.ticks, archive.simulations = here.length + 1, here.ticks + 1, archive.simulations + 1
    here.has_passed |= mario.x >= archive.line
    if core.status == layout.DEAD or mario.x >= archive.horizon:
        return False
    is_on_a_guess = _has_footing(core) and not _has_seen(belief, mario)
    return bool(archive.daring >= BOLD or not (is_on_a_guess or core.hits > belief.state.core.hits))


@kernel
def _has_seen(belief: Belief, mario: Any) -> bool:
    """Whether he knows the cells on both sides of his feet, since one toe is enough to hold him."""
    left, right = max(0, cell_of(mario.x - TOUCH)), min(cell_of(mario.x + TOUCH), MAX_COLUMNS - 1)
    row = max(0, min(cell_of(mario.y + 1), ROWS - 1))
    return bool(belief.seen[min(left, right), row] and belief.seen[right, row])


@kernel
def _has_footing(core: Any) -> bool:
    """Whether he has something to jump from: the ground, a wall or an enemy."""
    return bool(core.mario.grounded or core.sliding or core.jump == BOUNCE_TICKS)


@kernel
def _is_route(archive: Archive, end: Any) -> bool:
    mario = end.state.core.mario
    is_at_rest = mario.grounded and abs(mario.vx) < 0.5  # which the rules round to 0
    return bool(end.has_passed and end.ticks >= MIN_TICKS and (is_at_rest or archive.daring == RECKLESS))


@kernel
def _best_x(archive: Archive) -> float:
    return -np.inf if archive.best == NOBODY else float(archive.footholds[archive.best].state.core.mario.x)


@kernel
def _key(foothold: Any) -> int:
    """Footholds are the same if these agree. His speed is among them, and so he finds a run-up."""
    core, mario, key = foothold.state.core, foothold.state.core.mario, int64(foothold.has_passed)
    for part in (int64(mario.x / 8), int64(mario.y / 8), int64(mario.vx / 2), int64(core.mode)):
        key = key * 8191 + part
    return scramble(2 * key + mario.grounded)


@kernel
def _is_new(archive: Archive, foothold: Any) -> bool:
    slot = slot_of(archive.keys, _key(foothold))
    is_known = archive.keys[slot] != EMPTY
    return bool(not is_known or foothold.ticks < SHORTCUT * archive.footholds[archive.holders[slot]].ticks)


@kernel
def _keep(archive: Archive, is_start: bool) -> None:
    """Add the place where he is to the archive, perhaps as a start for later, and go on from there."""
    number, archive.count = int64(archive.count), archive.count + 1
    if is_start:
        foothold = archive.footholds[number]
        key = _key(foothold)
        foothold.slot = slot = slot_of(archive.keys, key)
        archive.keys[slot], archive.holders[slot] = key, number
        _enqueue(archive, number, 0.0)
    _set_out(archive, number)


@kernel
def _enqueue(archive: Archive, number: int, tries: float) -> None:
    behind = max(0.0, archive.line - archive.footholds[number].state.core.mario.x)
    archive.queue_size = push(archive.queue, archive.queue_size, tries + 1 + behind / FOCUS, number)


@kernel
def trace_route(archive: Archive, route: Any) -> int:
    """Write the best route as a `planner.STEP` for each tick, and return its length."""
    number = archive.best
    while number != NOBODY:
        foothold = archive.footholds[number]
        for back in range(max(1, foothold.length)):
            step, mario = route[foothold.ticks - back], foothold.state.core.mario
            step.x, step.y, step.buttons = mario.x, mario.y, foothold.buttons[foothold.length - 1 - back]
        number = foothold.parent
    return int64(archive.footholds[archive.best].ticks + 1)
