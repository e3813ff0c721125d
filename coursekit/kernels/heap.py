"""A binary min-heap of whole-number items, in an array that the caller owns and keeps big enough."""

from typing import Any

import numpy as np

from coursekit.kernels.jit import kernel

ENTRY = np.dtype([("priority", np.float64), ("item", np.int64)])

Heap = Any  # an array of ENTRY, of which the first `size` are in use


def new_heap(capacity: int) -> Heap:
    return np.empty(capacity, ENTRY).view(np.recarray)


@kernel
def push(heap: Heap, size: int, priority: float, item: int) -> int:
    """Add an item and return the new size."""
    _rise(heap, size, priority, item)
    return size + 1


@kernel
def pop(heap: Heap, size: int) -> int:
    """Remove `heap[0]`, which has the lowest priority, and return the new size."""
    size -= 1
    # The last entry almost always belongs near the bottom. So sink the hole all the way, which
    # needs no branch that the processor could mispredict, and let that entry rise from there.
    hole, child = 0, 1
    while child < size:
        child += heap[child + 1].priority < heap[child].priority
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    _rise(heap, hole, heap[size].priority, heap[size].item)
    return size


@kernel
def _rise(heap: Heap, hole: int, priority: float, item: int) -> None:
    while hole > 0:
        parent = (hole - 1) >> 1
        if heap[parent].priority <= priority:
            break
        heap[hole] = heap[parent]
        hole = parent
    heap[hole].priority = priority
    heap[hole].item = item
