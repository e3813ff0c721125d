"""Playing several games between agents that are given by name, as `coursekit play` does."""

import logging
import math
import re
import runpy
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from coursekit import games
from coursekit.arena.match import Match, play
from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError, InputWarning, unknown
from coursekit.core.files import read_text
from coursekit.core.game import Game

MAX_MEGABYTES, MAX_MAPS = 5, 1000


def load_game(name: str, map_file: Path | None = None) -> Game[Any]:
    """The game on a map file, or on a folder of them if its maps can be joined."""
    new_game: Callable[..., Game[Any]] = games.package(name).new_game
    if map_file is None:
        return new_game()
    if map_file.is_dir() and (separator := games.package(name).new_game.map_separator):
        return new_game(f"\n{separator}\n".join(load_game(name, file).map for file in map_files(map_file)))
    text = read_text(map_file, MAX_MEGABYTES)
    try:
        with warnings.catch_warnings(record=True, action="always", category=InputWarning) as doubts:
            game = new_game(text)
    except InputError as error:
        raise InputError(f"{map_file}, {error}") from error
    for doubt in doubts:
        logging.getLogger(__name__).warning(f"{map_file}, {doubt.message}")
    return game


def load_games(name: str, path: Path | None) -> list[tuple[str, Game[Any]]]:
    """Each game with its map's name. A folder means one for each file, unless the maps can be joined."""
    if path and path.is_dir() and not games.package(name).new_game.map_separator:
        return [(file.name, load_game(name, file)) for file in map_files(path)]
    return [(path.name if path else "default", load_game(name, path))]


def map_files(folder: Path) -> list[Path]:
    """In order of name, with numbers in their natural order, and without notes or hidden files."""
    notes = re.compile(r"\.|readme|licen[cs]e|copyright|thumbs\.db|desktop\.ini", re.IGNORECASE)
    found = [path for path in folder.iterdir() if path.is_file() and not notes.match(path.name)]
    if not 0 < len(found) <= MAX_MAPS:
        raise InputError(f"{folder}: a folder of maps holds from 1 to {MAX_MAPS:,} files.")
    return sorted(
        found, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(12), path.name.lower())
    )


def load_agent(game: str, name: str, seat: int = 0) -> Agent | PerGame:
    """One of the game's own agents, `file.py:function`, or a trained file."""
    file, _, function = name.rpartition(":")
    if not file.lower().endswith(".py"):
        return _named_or_trained(game, name, seat)
    try:
        agent: Agent | PerGame | None = runpy.run_path(file).get(function)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from error
    except OSError as error:
        raise InputError(f"{file}: {error}.") from error
    if agent is None or not (callable(agent) or isinstance(agent, PerGame)):
        raise InputError(f"{file}: there is no function called {function!r}.")
    return agent


def _named_or_trained(game: str, name: str, seat: int) -> Agent | PerGame:
    package, agents = games.package(game), games.agents(game, seat)
    if name in agents:
        return agents[name]
    if hasattr(package, "load_agent") and (Path(name).suffix or Path(name).is_file()):
        trained: PerGame = package.load_agent(Path(name))
        return trained
    raise unknown(f"{game} agent", name, agents)


def play_series(
    game: Game[Any],
    agent: str,
    opponent: str,
    count: int,
    seed: int,
    ticks: int | None,
    film_first: bool,
    budget: Budget | None = None,
) -> Iterator[Match]:
    """Games on consecutive seeds. `agent` takes the first seat, and `opponent` all the others."""
    agents = [load_agent(game.name, opponent if seat else agent, seat) for seat in range(len(game.players))]
    if budget and math.isfinite(budget.milliseconds):
        getattr(games.package(game.name), "warm_up", list)()  # so that nobody compiles on the clock
    for i in range(count):
        yield play(game, agents, seed=seed + i, ticks=ticks, budget=budget, film=film_first and i == 0)


def summary(game: Game[Any], match: Match) -> dict[str, Any]:
    """How the game went for the first seat."""
    return {
        "seed": match.record.seed,
        "score": match.scores[0],
        "won": match.winner == 0,
        "ticks": match.ticks,
        "cpu_ms_per_decision": match.cpu_ms_per_decision[0],
        **game.report(match.state, 0),
        **{f"mean_{name}": _first_note(match, name) for name in game.noted},
    }


def _first_note(match: Match, name: str) -> float | None:
    """The first seat's, or if it notes none, an opponent's."""
    return next((notes[name] for notes in match.notes if name in notes), None)
