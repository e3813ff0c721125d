"""Who meets whom. A small field plays everyone. A large one plays Swiss rounds, against its near equals."""

from collections import Counter
from collections.abc import Collection, Sequence
from random import Random

Pair = tuple[int, int]


def round_robin(count: int) -> list[list[Pair]]:
    """Rounds in which everyone meets everyone, by the circle method. In an odd field, one sits each out."""
    circle = list(range(count + count % 2))
    rounds = []
    for _ in range(len(circle) - 1):
        facing = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
        rounds.append([(min(pair), max(pair)) for pair in facing if count not in pair])
        circle.insert(1, circle.pop())
    return rounds


def swiss_round(form: Sequence[float], met: Collection[tuple[int, ...]], rng: Random) -> list[Pair]:
    """From the top down, each meets the next in `form` whom it has not met. The lower number comes first."""
    waiting = sorted(rng.sample(range(len(form)), len(form)), key=lambda who: -form[who])
    played = Counter(who for pair in met for who in pair)
    if len(waiting) % 2:  # the lowest of those who have played most sits out
        waiting.remove(max(reversed(waiting), key=played.__getitem__))
    pairs = []
    while waiting:
        first = waiting.pop(0)
        fresh = (other for other in waiting if (min(first, other), max(first, other)) not in met)
        if (second := next(fresh, None)) is not None:
            waiting.remove(second)
            pairs.append((min(first, second), max(first, second)))
    return pairs
