"""Training a learner into a file, as `coursekit train football` does."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from coursekit.core.errors import InputError, unknown
from coursekit.games.football import selfplay, stored
from coursekit.games.football.files import Log
from coursekit.games.football.qtable import ROUND, VIEWS, QTable, opponent_code
from coursekit.games.football.selfplay import ValueNetwork
from coursekit.games.football.state import Pitch
from coursekit.games.football.stored import NETWORK, Learner

NETWORK_GAMES, TABLE_GAMES = 32_000, 99_000
SAVE_SECONDS = 10  # a table is saved this often, and a network after every round


class Round(NamedTuple):
    games: int  # so far, including those that were in the file
    result: float  # a table's share of wins, or a network's mean squared error


def resume(path: Path, learner: str | None = None, pitch: Pitch | None = None, seed: int = 0) -> Learner:
    """The learner in the file, which must be of any kind and pitch that are given, or else a new one."""
    if learner not in (None, NETWORK, *VIEWS):
        raise unknown("learner", learner, (NETWORK, *VIEWS))
    if not path.exists():
        pitch = pitch or Pitch()
        return QTable(learner, pitch) if learner in VIEWS else ValueNetwork.untrained(pitch, seed)
    found = stored.load(path)
    if learner not in (None, stored.name_of(found)) or pitch not in (None, found.pitch):
        raise InputError(
            f"{path}: this holds a {stored.name_of(found)} learner for the {found.pitch} pitch. "
            "Choose another file for a different one."
        )
    return found


def usual_games(learner: Learner) -> int:
    return TABLE_GAMES if isinstance(learner, QTable) else NETWORK_GAMES


def train(
    learner: Learner,
    path: Path,
    games: int,
    opponent: str = "simple",
    examples: Sequence[Log] = (),
    seed: int = 0,
    jobs: int = -1,
) -> Iterator[Round]:
    """Train up to `games` in all. A table first learns from those `examples` that have a winner."""
    if isinstance(learner, QTable):
        yield from _drill(learner, path, games, opponent, examples, seed)
        return
    if examples:
        raise InputError("The network learns only by self-play. Logs are for the tables.")
    stored.save(learner, path)  # find out now if the file cannot be written
    while count := max(0, min(selfplay.ROUND, games - learner.games)):
        error = learner.practise(count, seed, jobs)
        stored.save(learner, path)
        yield Round(learner.games, error)


def _drill(
    table: QTable, path: Path, games: int, opponent: str, examples: Sequence[Log], seed: int
) -> Iterator[Round]:
    opponent_code(opponent)  # refuse an unknown one before the file is touched
    for game, winner in examples:
        if winner is not None:
            table.learn_from(game, winner)
    stored.save(table, path)
    saved = time.monotonic()
    try:
        while table.games < games:
            (wins,) = table.train(opponent, min(ROUND, games - table.games), seed)
            if time.monotonic() - saved > SAVE_SECONDS:
                stored.save(table, path)
                saved = time.monotonic()
            yield Round(table.games, wins)
    finally:
        stored.save(table, path)
