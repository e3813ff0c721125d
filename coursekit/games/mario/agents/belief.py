"""His belief state, compiled: an imagined level and state, kept in step with what is observed.

The agent runs the real rules on its own copy, so it knows Mario's velocity and the cannons' phase by having
counted. Whatever it could not have foreseen, it mends from the next observation.
"""

from typing import Any

import numpy as np

from coursekit.games.mario import layout
from coursekit.games.mario.layout import CELL, MAX_COLUMNS, MUSHROOM, PIRANHA, ROWS, SHELL, VIEW
from coursekit.games.mario.rules import (
    AIR_DRAG,
    FRICTION,
    GRAVITY,
    PROTECTED_TICKS,
    WING_DRAG,
    Body,
    State,
    cell_of,
    copy,
    create,
    hatch_piranha,
    settle,
    tick,
)
from coursekit.games.mario.sight import Sight
from coursekit.kernels.jit import float32, int64, kernel

GUESSED_COLUMNS, WIDEST_GAP, HIGHEST_FLOOR = 24, 3, ROWS - 4
EXACT, PREDICTABLE, NEARBY = range(3)  # the passes of matching
SLIP_X, SLIP_Y, NEARBY_PIXELS = 4, 12, 32

TILE_OF = np.full(256, layout.SOLID, np.int8)
TILE_OF[[0, layout.LOOK_SCENERY]] = layout.AIR
TILE_OF[[layout.LOOK_COIN, layout.LOOK_PLATFORM]] = layout.COIN, layout.PLATFORM
TILE_OF[[layout.LOOK_MUZZLE, layout.LOOK_BRICK]] = layout.MUZZLE, layout.BRICK
TILE_OF[layout.LOOK_QUESTION] = layout.COIN_BLOCK

BELIEF = np.dtype(
    [
        ("pressed", np.int64),  # the buttons of the tick that has just passed
        ("level", layout.LEVEL),
        ("state", layout.STATE),
        ("before", layout.STATE),  # as it was a tick ago
        ("seen", np.uint8, (MAX_COLUMNS, ROWS + 1)),
        ("rim", np.int16, MAX_COLUMNS),  # over a gap, the y below which he is falling into it. Elsewhere 0
        ("matched", np.uint8, (2, layout.MAX_BODIES)),
    ]
)
Belief = Any


@kernel
def update_belief(belief: Belief, sight: Sight) -> None:
    """Imagine the tick that has just passed, and then mend the result. A new belief is all zeros.

    From Python, call its `py_func`. That uses the compiled `tick`, and spares compiling another copy of it.
    """
    if remember(belief, sight):
        tick(belief["level"], belief["state"], belief["pressed"])
    mend(belief, sight)


@kernel
def remember(belief: Belief, sight: Sight) -> bool:
    """Keep the state as it is. Returns whether a tick has passed, which is so unless the game is new."""
    is_new = belief.level.width == 0
    if is_new:
        _start(belief, sight)
    copy(belief.state, belief.before)
    return not is_new


@kernel
def mend(belief: Belief, sight: Sight) -> None:
    x, y = np.float64(sight.x), np.float64(sight.y)
    map_tiles(belief, x, y, sight.tiles)
    mend_mario(belief, x, y, int64(sight.mode), sight.on_ground, sight.may_jump)
    match_enemies(belief, sight)


@kernel
def _start(belief: Belief, sight: Sight) -> None:
    """Mario as he is after the idle first tick, in a level with no end."""
    core, mario = belief.state.core, belief.state.core.mario
    belief.level.width, belief.level.exit_x = MAX_COLUMNS, CELL * MAX_COLUMNS
    mario.x, mario.y, mario.vy, mario.facing = sight.x, sight.y, GRAVITY, 1
    core.mode, core.world_tick = sight.mode, 1


@kernel
def map_tiles(belief: Belief, x: float, y: float, looks: Any) -> None:
    """Paste the grid into the map, and guess that level ground lies beyond it."""
    left, top, level = cell_of(x) - VIEW // 2, cell_of(y) - VIEW // 2, belief.level
    for i in range(len(belief.state.core.changed)):
        belief.state.core.changed[i] = 0
    floor, gap = ROWS - 1, 0
    for column in range(max(0, left), min(left + VIEW + GUESSED_COLUMNS, MAX_COLUMNS)):
        level.lively[column] = False
        for row in range(ROWS):
            site = level.sites[column, row]
            site.change = (column * (ROWS + 1) + row) % layout.MAX_CHANGEABLE
            if column < left + VIEW and top <= row < top + VIEW:
                site.look, belief.seen[column, row] = looks[row - top, column - left], True
            elif not belief.seen[column, row]:
                site.look = layout.LOOK_GROUND if row >= floor and not 0 < gap < WIDEST_GAP else 0
            site.tile = TILE_OF[site.look & 0xFF]
            level.lively[column] |= site.tile == layout.MUZZLE
        gap = gap + 1 if level.sites[column, ROWS - 1].tile < layout.PLATFORM else 0
        floor = floor if gap else _floor_of(level, column)
        belief.rim[column] = CELL * floor if gap else 0


@kernel
def _floor_of(level: Any, column: int) -> int:
    row = ROWS - 1
    while row > HIGHEST_FLOOR and level.sites[column, row - 1].look == layout.LOOK_GROUND:
        row -= 1
    return row


@kernel
def mend_mario(belief: Belief, x: float, y: float, mode: int, grounded: bool, may_jump: bool) -> None:
    core, mario, was = belief.state.core, belief.state.core.mario, belief.before.core.mario
    if mario.x != x:
        mario.vx = (x - was.x) * FRICTION
    if mario.y != y:
        mario.vy = (y - was.y) * AIR_DRAG + GRAVITY
    if core.mode != mode or core.status != layout.RUNNING:
        core.frozen = mode != belief.before.core.mode
        core.protection = PROTECTED_TICKS if mode < belief.before.core.mode else 0
    mario.x, mario.y, mario.grounded = x, y, grounded
    core.mode, core.may_jump, core.status, core.clock = mode, may_jump, layout.RUNNING, 30_000


@kernel
def match_enemies(belief: Belief, sight: Sight) -> None:
    """Pair each observed (kind, x, y) with an imagined body, surest matches first. The rest are new."""
    state, (is_known, is_real) = belief.state, (belief.matched[0], belief.matched[1])
    for i in range(layout.MAX_BODIES):
        is_known[i] = is_real[i] = False
    for care in (EXACT, PREDICTABLE, NEARBY):
        for i in range(sight.enemy_count):
            kind, x, y = int64(sight.enemies[i].kind), sight.enemies[i].x, sight.enemies[i].y
            j = -1 if is_known[i] else _closest(belief, kind, x, y, care)
            if j >= 0:
                is_known[i] = is_real[j] = True
                if care != EXACT:
                    _correct(belief, state.bodies[j], x, y)
    for j in range(state.core.count):  # fireballs and flowers are never listed, so they stay
        state.bodies[j].removed = not is_real[j] and state.bodies[j].kind <= MUSHROOM
    settle(state)
    for i in range(sight.enemy_count):
        if not is_known[i]:
            _add_newcomer(belief, int64(sight.enemies[i].kind), sight.enemies[i].x, sight.enemies[i].y)
    settle(state)


@kernel
def _closest(belief: Belief, kind: int, x: float, y: float, care: int) -> int:
    """A predictable error is a wall or a floor that had not been seen."""
    best, least = -1, np.inf
    for j in range(belief.state.core.count):
        body = belief.state.bodies[j]
        dx, dy = abs(body.x - x), abs(body.y - y)
        is_exact, is_slip = dx + dy == 0, dx <= SLIP_X and dy <= SLIP_Y
        fits = (is_exact, is_slip, dx + dy <= NEARBY_PIXELS)[care]
        if fits and body.kind == kind and not belief.matched[1, j] and dx + dy < least:
            best, least = j, dx + dy
    return best


@kernel
def _latest_step(belief: Belief, kind: int, x: float, y: float) -> tuple[float, float]:
    """From the nearest body of this kind, as it was a tick ago."""
    dx, dy, least = float32(0), float32(0), np.inf
    for j in range(belief.before.core.count):
        was = belief.before.bodies[j]
        if was.kind == kind and abs(x - was.x) + abs(y - was.y) < least:
            dx, dy, least = x - was.x, y - was.y, abs(x - was.x) + abs(y - was.y)
    return dx, dy


@kernel
def _correct(belief: Belief, body: Body, x: float, y: float) -> None:
    """Put a body where it was seen, with the velocity that took it there."""
    dx, dy = _latest_step(belief, body.kind, x, y)
    body.x, body.y, body.vx, body.fate = x, y, dx * FRICTION, layout.ALIVE
    if body.kind == PIRANHA:
        body.vy = dy * 0.9 + 0.1
    elif body.grip == layout.FREE:
        stride = (
            1.7 if layout.IS_WALKER[body.kind] else 1
        )  # a shorter step means that it met a wall, and turned
        way = 1 if dx > 0 else -1 if dx < 0 else body.facing
        body.facing = 0 if body.kind == SHELL and dx == 0 else way if abs(dx) >= stride else -way
        body.grounded = y % CELL == CELL - 1 and dy >= 0
        flying = -10 if body.grounded else dy * WING_DRAG + 0.6
        body.vy = flying if body.winged else 2 if body.grounded else dy * AIR_DRAG + 2


@kernel
def _add_newcomer(belief: Belief, kind: int, x: float, y: float) -> None:
    """A newcomer has made only its first move, and creatures start out facing Mario."""
    state = belief.state
    facing = -1 if x > state.core.mario.x else 1
    if kind == PIRANHA:
        body = state.bodies[hatch_piranha(state, cell_of(x), int64(0), facing)]
        body.rest_y += CELL * round((y - body.y) / CELL)
    else:
        body = state.bodies[
            create(state, kind, x, y, 0 if kind == SHELL else 1 if kind == MUSHROOM else facing)
        ]
        body.vy, body.age = 0 if kind == layout.BULLET else 0.6 if body.winged else 2, 1
    body.x, body.y = x, y


@kernel
def is_in_gap(belief: Belief, state: State) -> bool:
    mario = state.core.mario
    rim = belief.rim[min(cell_of(mario.x), MAX_COLUMNS - 1)]
    return bool(rim > 0 and mario.y > rim and not mario.grounded)


@kernel
def imagine_wall(belief: Belief, setback: int, height: int) -> None:
    """Put a wall this many columns out of sight. The next `map_tiles` takes it away."""
    column = min(cell_of(belief.state.core.mario.x) + VIEW // 2 + setback, MAX_COLUMNS - 1)
    floor = _floor_of(belief.level, column) if not belief.rim[column] else belief.rim[column] // CELL
    for row in range(floor):
        if not belief.seen[column, row]:
            belief.level.sites[column, row].tile = layout.SOLID if row >= floor - height else layout.AIR
