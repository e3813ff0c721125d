"""Luck. The match runner owns it, so no state or observation reveals the future."""

import hashlib
from bisect import bisect
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate, chain, islice, repeat
from random import Random
from typing import TypeVar

from coursekit.core.errors import InputError

DRAW_BITS = 62  # fits a kernel's int64, and makes the bias of `draw % n` negligible
FINENESS = 2**32  # of a chance

T = TypeVar("T")


def derive_seed(seed: int, *purpose: object) -> int:
    """An independent seed for one purpose. Whoever holds it cannot work back to `seed`."""
    return int.from_bytes(hashlib.sha256(repr((seed, *purpose)).encode()).digest()[:16])


def _stream(seed: int) -> Iterator[int]:
    return map(Random(derive_seed(seed, "chance")).getrandbits, repeat(DRAW_BITS))


class Chance:
    """A stream of whole numbers, either seeded or recorded from an original engine."""

    def __init__(self, draws: Iterable[int]) -> None:
        self._draws = iter(draws)
        self._ahead: deque[int] = deque()

    @classmethod
    def seeded(cls, seed: int) -> "Chance":
        # Seeding costs as much as several ticks, so it waits for a first draw, which many games never make.
        return cls(chain.from_iterable(map(_stream, [seed])))

    def below(self, n: int) -> int:
        """One of 0 to n - 1. A recorded draw is already in range, so it comes back unchanged."""
        return self.take(1)[0] % n

    def pick(self, chances: Mapping[T, float]) -> T:
        """One of the keys, each with its chance."""
        bounds = list(accumulate(chances.values()))
        return list(chances)[bisect(bounds[:-1], bounds[-1] * self.below(FINENESS) / FINENESS)]

    def peek(self, count: int) -> list[int]:
        """Up to `count` coming draws. Compiled rules get these, then `take` as many as they used."""
        self._ahead.extend(islice(self._draws, max(0, count - len(self._ahead))))
        return list(islice(self._ahead, count))

    def take(self, count: int) -> list[int]:
        if len(self.peek(count)) < count:
            raise InputError("The recorded draws ran out.")
        return [self._ahead.popleft() for _ in range(count)]
