"""Playing several games between agents that are given by name, as `coursekit play` does."""

import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from coursekit import games
from coursekit.arena.match import Match, play
from coursekit.core.agent import Agent, PerGame
from coursekit.core.errors import InputError, unknown
from coursekit.core.files import read_text
from coursekit.core.game import Game


def load_game(name: str, map_file: Path | None = None) -> Game[Any]:
    new_game = games.package(name).new_game
    if map_file is None:
        return new_game()
    text = read_text(map_file, max_megabytes=5)
    try:
        return new_game(text)
    except InputError as error:
        raise InputError(f"{map_file}, {error}") from error


def load_agent(game: str, name: str) -> Agent | PerGame:
    """One of the game's own agents, `file.py:function`, or a trained file."""
    file, _, function = name.rpartition(":")
    if not file.lower().endswith(".py"):
        return _named_or_trained(game, name)
    try:
        agent: Agent | PerGame | None = runpy.run_path(file).get(function)
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}.") from error
    except OSError as error:
        raise InputError(f"{file}: {error}.") from error
    if agent is None or not (callable(agent) or isinstance(agent, PerGame)):
        raise InputError(f"{file}: there is no function called {function!r}.")
    return agent


def _named_or_trained(game: str, name: str) -> Agent | PerGame:
    package = games.package(game)
    if name in package.AGENTS:
        return package.AGENTS[name]
    if hasattr(package, "load_agent") and (Path(name).suffix or Path(name).is_file()):
        trained: PerGame = package.load_agent(Path(name))
        return trained
    raise unknown(f"{game} agent", name, package.AGENTS)


def play_series(
    game: Game[Any], agent: str, opponent: str, count: int, seed: int, ticks: int | None, film_first: bool
) -> Iterator[Match]:
    """Games on consecutive seeds. `agent` takes the first seat, and `opponent` all the others."""
    agents = [load_agent(game.name, name) for name in [agent] + [opponent] * (len(game.players) - 1)]
    for i in range(count):
        yield play(game, agents, seed=seed + i, ticks=ticks, film=film_first and i == 0)


def summary(game: Game[Any], match: Match) -> dict[str, Any]:
    """How the game went for the first seat."""
    return {
        "seed": match.record.seed,
        "score": match.scores[0],
        "won": match.winner == 0,
        "ticks": match.ticks,
        "cpu_ms_per_decision": match.cpu_ms_per_decision[0],
        **game.report(match.state, 0),
    }
