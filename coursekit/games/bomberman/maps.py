"""Small seeded boards to think about."""

from random import Random

from coursekit.games.bomberman.files import Board, classic


def puzzle(seed: int, size: int = 9, choppers: int = 1, crates: int = 4) -> Board:
    """The hero starts with room to hide from a bomb, and the choppers start out of its reach."""
    rng, empty = Random(seed), classic(size)
    cells = [(x, y) for y in range(size) for x in range(size) if empty.is_open((x, y))]
    prey = rng.sample([(x, y) for x, y in cells if x + y >= size - 1], choppers)
    return classic(
        size, choppers=prey, crates=rng.sample([c for c in cells if sum(c) > 5 and c not in prey], crates)
    )
