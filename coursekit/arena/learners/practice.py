"""A batch of games as a network practises them, by the game's `Drill`."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from coursekit import games
from coursekit.algorithms.worlds import Stepped
from coursekit.arena.envs.batching import Batch
from coursekit.arena.envs.setting import Seating
from coursekit.core.game import Game
from coursekit.games import GameLike
from coursekit.kernels.batch import SEEDS


@lru_cache(maxsize=8)
def seating(game: type[Game[Any]], maps: tuple[str, ...]) -> Seating:
    """Each map is first read as text, so that one from a stored learner cannot name a file."""
    return Seating(game, [game(text).map for text in maps], None, 0, games.spec(game).drill.ticks, "features")


class Practice:
    """The `world` that a learning loop is given.

    Attributes:
        seen: What the learner observes now, with a row for each game.
        steps: How many actions have been played, in all the games together.
    """

    def __init__(self, game: GameLike, size: int, seed: int, maps: Sequence[str]) -> None:
        spec = games.spec(game)
        self._drill = spec.drill
        self._batch = Batch(seating(spec.game, tuple(maps)), size, seed % (SEEDS // 2))
        self.seen, self.steps = self._batch.seen, 0
        self._scores, self._is_first = np.zeros(size), np.ones(size, bool)

    @property
    def score(self) -> float:
        """The mean of the game's own score, in each one's first episode."""
        return float(self._scores.mean())

    def step(self, actions: Any) -> Stepped:
        whole = self._tick(actions)
        for _ in range(self._drill.hold - 1):
            whole = _joined(whole, self._tick(actions))
        self.seen, self.steps = self._batch.seen, self.steps + len(self.seen)
        return whole

    def _tick(self, actions: Any) -> Stepped:
        before, step = self._batch.seen, self._batch.step(actions)
        rewards, terminal = self._drill.reward(before, step)
        np.copyto(self._scores, step.score, where=self._is_first)
        self._is_first &= ~(ended := step.ended)
        return Stepped(rewards.astype(np.float32), step.reached, terminal, terminal | ended)

    def __repr__(self) -> str:
        return f"<{len(self.seen):,} practice games>"


def _joined(first: Stepped, then: Stepped) -> Stepped:
    """What comes after the end of an episode belongs to the next, and is left out."""
    if not first.ended.any():
        return then._replace(rewards=first.rewards + then.rewards)
    goes_on = ~first.ended
    return Stepped(
        first.rewards + goes_on * then.rewards,
        np.where(goes_on[:, None], then.reached, first.reached),
        first.terminal | (goes_on & then.terminal),
        first.ended | then.ended,
    )
