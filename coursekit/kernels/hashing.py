"""Hash keys, and a table that holds them."""

from typing import Any

import numpy as np

from coursekit.kernels.jit import kernel

EMPTY = 0  # the mark of an unused slot, which no key may equal
# The constants of SplitMix64, from Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators".
GOLDEN, FIRST, SECOND = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)

Keys = Any  # an int64 array, with a power of two of slots, that the caller keeps from filling up


@kernel
def scramble(number: int) -> int:
    """A positive key that looks unrelated to `number`, or to the key of any other."""
    bits = np.uint64(number) + GOLDEN
    bits = (bits ^ (bits >> np.uint64(30))) * FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * SECOND
    return max(1, int(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1))))


@kernel
def slot_of(keys: Keys, key: int) -> int:
    """Where the key is, or else the empty slot where it belongs."""
    last = len(keys) - 1
    slot = key & last
    while keys[slot] != key and keys[slot] != EMPTY:
        slot = (slot + 1) & last
    return slot


@kernel
def place_all(keys: Keys, newcomers: Any, slots: Any) -> None:
    """Add many keys, and write down the slot of each."""
    for i, key in enumerate(newcomers):
        slots[i] = slot_of(keys, key)
        keys[slots[i]] = key
