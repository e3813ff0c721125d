"""New levels, made by the recipe of the competition's generator. Nothing checks that one can be finished."""

from random import Random

from coursekit.core.arguments import whole_number
from coursekit.games.mario.layout import ROWS

DIFFICULTIES, LENGTHS = (0, 30), (100, 1500)
TYPES = ("overground", "underground", "castle")
HOME_STRAIGHT = 64


def generate(seed: int, difficulty: int, length: int, kind: str = "overground") -> list[str]:
    """The level's rows. It is a run of independent stretches, each with flat ground of its own."""
    difficulty = whole_number("The difficulty", difficulty, *DIFFICULTIES)
    length = whole_number("The length", length, *LENGTHS)
    builder = Builder(Random(f"{seed} {difficulty} {length} {kind}"), difficulty)
    weights = {
        builder.plain: 20,
        builder.hills: 10 * (kind == "overground"),
        builder.pipes: 2 + difficulty,
        builder.pit: 2 * difficulty,
        builder.cannons: max(0, 5 * difficulty - 10),
    }
    builder.ground(builder.between(10, 14))
    while len(builder.columns) < length - HOME_STRAIGHT:
        builder.rng.choices(list(weights), list(weights.values()))[0]()
    start, floor = builder.ground(length - len(builder.columns))
    builder.columns[start + 8][floor - 1], builder.columns[2][0] = "F", "M"
    if kind != "overground":
        builder.roof()
    return ["".join(row) for row in zip(*builder.columns, strict=True)]


class Builder:
    def __init__(self, rng: Random, difficulty: int) -> None:
        self.rng, self.between, self.difficulty = rng, rng.randint, difficulty
        self.columns: list[list[str]] = []

    def ground(self, length: int) -> tuple[int, int]:
        """Add flat ground. Returns its first column and its top row."""
        start, floor = len(self.columns), ROWS - self.between(1, 4)
        self.columns += [list("-" * floor + "X" * (ROWS - floor)) for _ in range(length)]
        return start, floor

    def fill(self, columns: range, rows: range, symbol: str, over: str = "-|") -> None:
        for x in columns:
            for y in rows:
                if 0 <= y < ROWS and self.columns[x][y] in over:
                    self.columns[x][y] = symbol

    def plain(self) -> None:
        start, floor = self.ground(length := self.between(2, 11))
        if length > 5:
            self.patrol(range(start + 1, start + length - 1), floor)
            self.furnish(start, start + length, floor)

    def hills(self) -> None:
        start, floor = self.ground(length := self.between(10, 19))
        self.patrol(range(start + 1, start + length - 1), floor)
        top, ends = floor, set[int]()
        while (top := top - self.between(2, 4)) > 0:
            width = self.between(3, 7)
            left = start + self.between(1, length - width - 2)
            if ends & {left - 1, left, left + width, left + width + 1}:
                return
            ends |= {left, left + width}
            self.fill(range(left, left + width), range(top, top + 1), "%")
            self.fill(range(left, left + width), range(top + 1, floor), "|", over="-")
            self.patrol(range(left, left + width), top)
            if self.rng.random() < 1 / 4:
                self.furnish(left - 1, left + width + 1, top)
                return

    def pipes(self) -> None:
        start, floor = self.ground(length := self.between(5, 14))
        x = start + self.between(1, 4)
        while x < start + length - 2:
            haunted = self.rng.random() < (self.difficulty + 1) / 11
            self.fill(range(x, x + 2), range(floor - self.between(2, 3), floor), "T" if haunted else "t")
            x += self.between(3, 6)

    def pit(self) -> None:
        bank, gap = self.between(2, 5), self.between(2, 3)
        start, floor = self.ground(2 * bank + gap)
        self.fill(range(start + bank, start + bank + gap), range(ROWS), "-", over="X")
        for step in range(bank if self.rng.random() < 1 / 3 else 0):
            for x in (start + step, start + 2 * bank + gap - 1 - step):
                self.fill(range(x, x + 1), range(floor - step + 1, floor), "#")

    def cannons(self) -> None:
        start, floor = self.ground(length := self.between(2, 11))
        x = start + self.between(1, 4)
        while x < start + length - 1:
            top = floor - self.between(1, 4)
            self.fill(range(x, x + 1), range(top, top + 1), "B")
            self.fill(range(x, x + 1), range(top + 1, floor), "b")
            x += self.between(2, 5)

    def patrol(self, columns: range, floor: int) -> None:
        kinds = "g" if self.difficulty == 0 else "grk" if self.difficulty < 3 else "grky"
        for x in columns:
            if self.rng.random() < (self.difficulty + 1) / 35:
                kind, winged = self.rng.choice(kinds), self.rng.random() < self.difficulty / 35
                self.fill(range(x, x + 1), range(floor - 1, floor), kind.upper() if winged else kind)

    def furnish(self, start: int, end: int, floor: int) -> None:
        coins, blocks = (range(start + self.between(1, 4), end - self.between(1, 4)) for _ in range(2))
        self.fill(coins if len(coins) >= 2 else range(0), range(floor - 2, floor - 1), "o")
        for x in blocks if len(blocks) >= 3 else ():
            question = x not in (start + 1, end - 2) and self.rng.random() < 1 / 3
            prize, power = question or self.rng.random() < 1 / 4, self.rng.random() < 1 / 4
            symbol = "S" if not prize else ("?" if power else "Q") if question else "U" if power else "C"
            self.fill(range(x, x + 1), range(floor - 4, floor - 3), symbol)

    def roof(self) -> None:
        self.fill(range(1), range(ROWS), "X")
        x = 5
        while x < len(self.columns):
            end = min(len(self.columns), x + self.between(5, 8))
            self.fill(range(x, end), range(self.between(1, 4)), "X")
            x = end
