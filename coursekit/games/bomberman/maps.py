"""Small seeded boards to think about."""

from random import Random

from coursekit.core.arguments import whole_number
from coursekit.games.bomberman.files import Board, classic


def puzzle(seed: int, size: int = 9, choppers: int = 1, crates: int = 4) -> Board:
    """The hero starts with room to hide from a bomb, and the choppers start out of its reach."""
    rng, empty = Random(seed), classic(size)
    cells = [(x, y) for y in range(empty.size) for x in range(empty.size) if empty.is_open((x, y))]
    far = [(x, y) for x, y in cells if x + y >= size - 1]
    prey = rng.sample(far, whole_number("choppers", choppers, 0, len(far)))
    spare = [cell for cell in cells if sum(cell) > 5 and cell not in prey]
    return classic(
        size, choppers=prey, crates=rng.sample(spare, whole_number("crates", crates, 0, len(spare)))
    )
