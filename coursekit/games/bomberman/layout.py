"""How Bomberman lies in memory, for the compiled rules. A cell is one number, `y * size + x`."""

import numpy as np

from coursekit.games.bomberman.files import COMMANDS, FUSE, MAX_CHOPPERS, MAX_HEROES, MAX_SIZE, MOVES

LEFT, RIGHT, UP, DOWN, NOWHERE = range(5)
NO_BOMB, BOMB_FIRST, BOMB_AFTER = range(3)
HIT_CRATE, HIT_CHOPPER, KILL, DEATH = range(4)
POINTS = np.array([10, 100, 1000, -50])
NOBODY = -1
MAX_BOMBS = MAX_HEROES * FUSE
MAX_EVENTS = 320  # every bomb hitting a chopper and a hero in five places, and every hero eaten

# What each of COMMANDS does.
COMMAND_WAY = np.array([next((i for i, move in enumerate(MOVES) if move in c), NOWHERE) for c in COMMANDS])
COMMAND_BOMB = np.array(
    [BOMB_FIRST if c[:3] == "ACT" else BOMB_AFTER if "ACT" in c else NO_BOMB for c in COMMANDS]
)

WORLD = np.dtype(
    [
        *((name, np.int64) for name in ("size", "heroes", "choppers", "crates", "bombs_each")),
        ("still", np.bool_),  # choppers stand where they are and nothing comes back: a planner's world
        ("wall", np.uint8, MAX_SIZE**2),
    ]
)
CELL_SET = (np.uint8, (MAX_SIZE**2 + 7) // 8)
HERO = np.dtype([("cell", np.int16), ("alive", np.int16)])
CHOPPER = np.dtype([("cell", np.int16), ("heading", np.int8), ("serial", np.uint8)])
BOMB = np.dtype([("cell", np.int16), ("fuse", np.int8), ("owner", np.int8)])
EVENT = np.dtype([("player", np.int8), ("kind", np.int8)])
STATE = np.dtype(
    [
        ("chopper_count", np.int16),
        ("bomb_count", np.int16),
        ("heroes", HERO, MAX_HEROES),
        ("choppers", CHOPPER, MAX_CHOPPERS),  # oldest first, as are the bombs; unused ones are zero
        ("bombs", BOMB, MAX_BOMBS),
        ("crates", *CELL_SET),
        ("blast", *CELL_SET),
        # The rest is bookkeeping, and does not make one position different from another.
        ("crate_count", np.int16),
        ("scores", np.int32, MAX_HEROES),
        ("tallies", np.int32, (MAX_HEROES, len(POINTS))),
        ("draws_used", np.int32),
        ("next_serial", np.int16),
        ("event_count", np.int16),
        ("events", EVENT, MAX_EVENTS),
    ]
)
KEY_BYTES = STATE.fields["crate_count"][1]  # type: ignore[index]
