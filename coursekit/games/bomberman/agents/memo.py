"""A transposition table, so that a search values each position once."""

from typing import Any, NamedTuple

import numpy as np

from coursekit.kernels.hashing import scramble, slot_of
from coursekit.kernels.jit import kernel

SLOTS = 2**15
SPARE = SLOTS  # one more value, always 0, for the positions that come when the table is half full


class Memo(NamedTuple):
    keys: Any
    values: Any
    used: Any  # one number

    @classmethod
    def empty(cls) -> "Memo":
        values = np.empty(SLOTS + 1)
        values[SPARE] = 0
        return cls(np.zeros(SLOTS, np.int64), values, np.zeros(1, np.int64))


@kernel
def recall(memo: Memo, position: int) -> tuple[int, bool]:
    """The position's slot, and whether its value is there. If it is not, the caller must fill it in."""
    key = scramble(position)
    slot = slot_of(memo.keys, key)
    if memo.keys[slot] == key:
        return slot, True
    if 2 * memo.used[0] >= SLOTS:
        return SPARE, True
    memo.keys[slot] = key
    memo.used[0] += 1
    return slot, False
