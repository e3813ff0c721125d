"""What the competition told a player, and nothing else."""

import struct
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coursekit.core.arguments import whole_number
from coursekit.core.packed import cached
from coursekit.core.tables import Table
from coursekit.games.mario import layout
from coursekit.games.mario.layout import SIGHT, VIEW


class Thing(NamedTuple):
    kind: int  # the competition's code
    x: float
    y: float


def _by_detail(middle: dict[int, int], default: int, coarse: Any) -> Any:
    codes = np.arange(256).astype(np.int8)
    plain = np.array([middle.get(int(code), default or code) for code in codes])
    return np.array([codes, plain, coarse(codes, plain)], np.int8)


TILE_CODES = _by_detail(
    dict.fromkeys((0, layout.LOOK_COIN, layout.LOOK_SCENERY), 0)
    | dict.fromkeys((10, 11, 26, 27, 14, 30, 46), 20)
    | {layout.LOOK_PLATFORM: -11, layout.LOOK_BRICK: 16, layout.LOOK_QUESTION: 21},
    -10,
    lambda codes, plain: plain != 0,
)
BODY_CODES = _by_detail(
    dict.fromkeys((*range(2, 9), 13), 2) | dict.fromkeys((9, 10, 12), 9),
    0,
    lambda codes, plain: (codes > 0) & (codes <= layout.SHELL),
)


def _level(detail: int) -> int:
    return whole_number("The detail", detail, 0, len(TILE_CODES) - 1)


def _start(name: str) -> int:
    return int(SIGHT.fields[name][1])  # type: ignore[index]


def _number(name: str, code: str = "") -> Any:
    unpack, start = struct.Struct(code or SIGHT[name].char).unpack_from, _start(name)
    return cached(lambda seen: unpack(seen.data, start)[0])


def _numbers(name: str, code: str) -> Any:
    unpack, start = struct.Struct(code).unpack_from, _start(name)
    return cached(lambda seen: unpack(seen.data, start))


def _records(name: str, count: str, code: str, make: Any) -> Any:
    """The first `count` records of an array."""
    row, start, counted = struct.Struct(code), _start(name), _start(count)
    return cached(
        lambda seen: tuple(
            map(make, row.iter_unpack(seen.data[start : start + row.size * seen.data[counted]]))
        )
    )


@dataclass(frozen=True, init=False)
class Observation:
    """Grids are 22 × 22, by row and column, with his feet at [11, 11]. Fields are read on demand."""

    x: float = _number("x")
    y: float = _number("y")
    mode: int = _number("mode")
    on_ground: bool = _number("on_ground")
    may_jump: bool = _number("may_jump")
    carrying: bool = _number("carrying")
    kills: tuple[int, ...] = _numbers("kills", "4h")  # in all, by stomping, by fire and by shell
    # With mushrooms, and with the dying, which look no different.
    enemies: tuple[Thing, ...] = _records("enemies", "enemy_count", "iff", Thing._make)
    _tiles: bytes = _number("tiles", f"{VIEW * VIEW}s")
    _marks: tuple[tuple[int, int, int], ...] = _records("marks", "mark_count", "3b", tuple)

    def __init__(self, data: bytes) -> None:
        self.__dict__["data"] = data  # a record of SIGHT

    def record(self) -> Any:
        """A copy, as compiled code takes it."""
        return np.frombuffer(bytearray(self.__dict__["data"]), SIGHT)[0]

    def tiles(self, detail: int = 1) -> Any:
        return (
            TILE_CODES[_level(detail)][np.frombuffer(self._tiles, np.uint8)].reshape(VIEW, VIEW).view(Table)
        )

    def bodies(self, detail: int = 0) -> Any:
        grid, codes = np.zeros((VIEW, VIEW), np.int8), BODY_CODES[_level(detail)]
        for row, column, kind in self._marks:
            grid[row, column] = codes[kind]
        return grid.view(Table)

    def merged(self, tile_detail: int = 1, body_detail: int = 0) -> Any:
        grid, codes = self.tiles(tile_detail), BODY_CODES[_level(body_detail)]
        for row, column, kind in self._marks:
            if codes[kind] and grid[row, column] != layout.MUSHROOM:
                grid[row, column] = codes[kind]
        return grid

    def as_json(self) -> dict[str, Any]:
        """For an outside program."""
        own = ("x", "y", "mode", "on_ground", "may_jump", "carrying", "kills")
        return {name: getattr(self, name) for name in own} | {
            "enemies": [enemy._asdict() for enemy in self.enemies],
            "tiles": self.tiles(1),
            "tile_codes": self.tiles(0),
            "bodies": self.bodies(0),
        }

    def __repr__(self) -> str:
        return f"<observation: Mario at ({self.x:.1f}, {self.y:.1f}), {len(self.enemies)} enemies>"
