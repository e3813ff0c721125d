"""What every game's lab needs."""

from functools import cache
from importlib import import_module

from tqdm.auto import tqdm

from coursekit import games
from coursekit.arena.match import Match, Runner
from coursekit.core.agent import Agent, PerGame
from coursekit.core.errors import unknown

Player = Agent | PerGame | str


@cache
def get_ready(game: str) -> None:
    """Compile a game, with a word of explanation while that lasts."""
    with tqdm(
        total=1, leave=False, bar_format="Compiling the game. Only the first time is slow…{bar}"
    ) as progress:
        import_module(f"{games.__name__}.{game}").warm_up()
        progress.update()


def finish(runner: Runner, ticks: int) -> Match:
    """Play to the end or for this many ticks, with a bar."""
    for _ in tqdm(range(ticks), unit="tick", leave=False):
        if not runner.is_done():
            runner.tick()
    return runner.result()


def agent_for(game: str, player: Player, seat: int = 0) -> Agent | PerGame:
    """One of the game's own agents if `player` is a name."""
    agents = games.agents(game, seat)
    if isinstance(player, str) and player not in agents:
        raise unknown("agent", player, agents)
    return agents[player] if isinstance(player, str) else player
