"""Each game in numbers. `observation` is given only what the game shows that player."""

import math
from abc import ABC, abstractmethod
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiDiscrete, Space

from coursekit.core.game import Action, Player
from coursekit.games.bomberman import files as boards
from coursekit.games.mario import layout as mario
from coursekit.games.pacman import layout as pacman
from coursekit.games.pacman.files import CELL
from coursekit.games.racing import layout as racing


def fractions(*shape: int, low: float = 0) -> Box:
    return Box(low, 1, shape, np.float32)


def planes(shape: tuple[int, int], *layers: Any) -> Any:
    """A picture for each collection of (x, y), with a 1 in those cells."""
    stack = np.zeros((len(layers), *shape), np.float32)
    for plane, cells in zip(stack, layers, strict=True):
        x, y = np.array(list(cells), int).reshape(-1, 2).T
        plane[y, x] = 1
    return stack


class Encoding(ABC):
    """One player's side of a game."""

    opponent: ClassVar[str] = "random"  # by default, if there are other players
    takes_turns: ClassVar[bool] = False

    def __init__(self, game: Any, player: Player) -> None:
        self.game, self.player = game, player
        self.observation_space, self.action_space = self.spaces()

    @abstractmethod
    def spaces(self) -> tuple[Space[Any], Space[Any]]: ...

    @abstractmethod
    def observation(self, seen: Any) -> Any: ...

    def hints(self, seen: Any) -> dict[str, Any]:
        """What a policy needs besides the observation."""
        return {}

    def action(self, chosen: Any) -> Action:
        """The game's own form of a member of the action space."""
        return int(chosen)

    def earned(self, state: Any) -> float:
        """A reward is a change in this."""
        return float(self.game.scores(state)[self.player])

    def has_finished(self, state: Any) -> bool:
        return bool(self.game.is_over(state))


class Bomberman(Encoding):
    opponent = "article"

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        size = self.game.settings.size
        return fractions(5 + boards.FUSE, size, size), Discrete(len(boards.COMMANDS))

    def observation(self, seen: str) -> Any:
        board = boards.read_board(seen)
        bombs = ([c for c, left in board.bombs.items() if left == fuse + 1] for fuse in range(boards.FUSE))
        hero = [board.hero] if board.hero else []
        shape = board.size, board.size
        return planes(shape, board.walls, board.crates, board.choppers, hero, board.rivals, *bombs)

    def action(self, chosen: Any) -> Action:
        return boards.COMMANDS[int(chosen)]


class Football(Encoding):
    """Orange's pitch and directions are turned round, so that one policy can play at either end."""

    opponent, takes_turns = "careful", True

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        self.shape = self.game.pitch.height + 3, self.game.pitch.width + 1
        return fractions(9, *self.shape), Discrete(8)

    def observation(self, seen: Any) -> Any:
        state = seen.turned() if self.player else seen
        points = state.position()["free"][: math.prod(self.shape)].reshape(1, *self.shape)
        x, y = state.ball
        free = np.unpackbits(points, axis=0, bitorder="little")
        return np.concatenate([free, planes(self.shape, [(x, y + 1)])])

    def hints(self, seen: Any) -> dict[str, Any]:
        moves = seen.moves if seen.player == self.player else ()
        return {"action_mask": np.array([self.action(d) in moves for d in range(8)], np.int8)}

    def action(self, chosen: Any) -> Action:
        return (int(chosen) + 4 * self.player) % 8

    def earned(self, state: Any) -> float:
        return 0.0 if state.winner is None else 1.0 if state.winner == self.player else -1.0


class PacMan(Encoding):
    opponent = "starter"

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        mazes = self.game.world.mazes
        self.cells = {maze: (np.array(maze.points) + CELL // 2) // CELL for maze in mazes}
        self.size = np.vstack(list(self.cells.values())).max(axis=0) + 1
        width, height = self.size.tolist()
        seen = Dict(
            maze=fractions(6, height, width), pieces=fractions(1 + pacman.GHOSTS, 8), counters=fractions(3)
        )
        return seen, MultiDiscrete([5] * pacman.GHOSTS) if self.player else Discrete(5)

    def observation(self, seen: Any) -> Any:
        position, cells = seen.position, self.cells[seen.maze]
        hunting = [ghost.node for ghost in position.ghosts if not ghost.lair and not ghost.edible]
        edible = [ghost.node for ghost in position.ghosts if ghost.edible]
        corridors = np.arange(len(cells)) != seen.maze.graph.lair
        layers = corridors, seen.pills, position.power_pills, [position.pacman], hunting, edible
        pieces = (position.pacman, position.heading, 0, 0), *position.ghosts
        counters = (
            seen.lives / (pacman.LIVES + 1),
            seen.level / pacman.LEVELS,
            seen.level_tick / pacman.LEVEL_TICKS,
        )
        return {
            "maze": planes(tuple(self.size[::-1]), *(cells[nodes] for nodes in layers)),
            "pieces": np.array([self._piece(seen.maze, *piece) for piece in pieces], np.float32).clip(0, 1),
            "counters": np.array(counters, np.float32),
        }

    def _piece(self, maze: Any, node: int, heading: int, edible: int, lair: int) -> list[float]:
        place = np.divide(maze.points[node], CELL * self.size)
        clocks = edible / pacman.EDIBLE_TICKS.max(), lair / pacman.LAIR_TICKS.max()
        return [*place, *(heading == direction for direction in range(4)), *clocks]

    def action(self, chosen: Any) -> Action:
        return tuple(map(int, chosen)) if self.player else int(chosen)


class Mario(Encoding):
    # The competition's codes, at the level of detail where a goomba stands for all that can be stomped.
    TILES = (-10, 20), (-11,), (mario.LOOK_BRICK,), (mario.LOOK_QUESTION,)
    BODIES = (mario.GOOMBA,), (mario.SPIKY,), (mario.MUSHROOM, mario.FLOWER)

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        return Dict(view=fractions(8, mario.VIEW, mario.VIEW), mario=fractions(7)), Discrete(32)

    def observation(self, seen: Any) -> Any:
        tiles, bodies = seen.tiles(1), seen.bodies(1)
        view = [
            *(np.isin(tiles, codes) for codes in self.TILES),
            seen.tiles(0) == mario.LOOK_COIN,
            *(np.isin(bodies, codes) for codes in self.BODIES),
        ]
        place = seen.x / mario.CELL % 1, seen.y / mario.CELL % 1, seen.y / (mario.CELL * mario.ROWS)
        own = *place, seen.mode / mario.FIERY, seen.on_ground, seen.may_jump, seen.carrying
        return {"view": np.array(view, np.float32), "mario": np.array(own, np.float32).clip(0, 1)}


class Racing(Encoding):
    opponent = "states"
    ROWS = (1, 2, 3, 4, 6, 8, 12, 16)  # of the road, whose bearings are given
    RIVALS, WIDE, TIGHT = 4, 15.0, 0.05  # and the metres across and the curvature that count as 1

    def spaces(self) -> tuple[Space[Any], Space[Any]]:
        size = 7 + len(self.ROWS) + racing.POINTS + 4 * self.RIVALS
        return fractions(size, low=-1), fractions(2, low=-1)

    def observation(self, seen: Any) -> Any:
        own = seen.speed / racing.TOP_SPEED, seen.steering / racing.LOCK, seen.angle / math.pi, seen.touching
        across = np.array([seen.offset, *seen.edges()]) / self.WIDE
        bearings = np.arctan2(seen.road[self.ROWS, racing.ASIDE], seen.road[self.ROWS, racing.AHEAD])
        bends = seen.road[:, racing.CURVATURE] / self.TIGHT
        rivals = np.zeros((self.RIVALS, 4))
        nearest = sorted(seen.rivals, key=lambda rival: abs(rival.gap))
        for row, (gap, offset, speed) in zip(rivals, nearest, strict=False):
            row[:] = 1, gap / racing.RIVAL_SIGHT, offset / self.WIDE, speed / racing.TOP_SPEED
        return np.concatenate([own, across, bearings, bends, rivals.ravel()], dtype=np.float32).clip(-1, 1)

    def action(self, chosen: Any) -> Action:
        steering, pedal = map(float, chosen)
        return steering, abs(pedal) * (racing.TOP_SPEED if pedal >= 0 else racing.REVERSE_SPEED)

    def earned(self, state: Any) -> float:
        """Metres, because the score is a mean speed, to which each tick matters less than the last."""
        return float(state.cars[self.player].distance)

    def has_finished(self, state: Any) -> bool:
        return bool(state.cars[self.player].finished)


ENCODINGS: dict[str, type[Encoding]] = {
    "bomberman": Bomberman,
    "football": Football,
    "pacman": PacMan,
    "mario": Mario,
    "racing": Racing,
}
