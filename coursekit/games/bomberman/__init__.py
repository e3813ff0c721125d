"""Bomberman, by the rules of the Codenjoy engine of February 2014."""

from coursekit.core.agent import Agent, PerGame
from coursekit.core.cells import steps_apart
from coursekit.core.program import JSON_LINES
from coursekit.core.spec import Contest, GameSpec, Keys, Measure, ReadKeys
from coursekit.core.warming import play_briefly
from coursekit.games.bomberman import maps
from coursekit.games.bomberman.agents import random_hero
from coursekit.games.bomberman.agents.astar import article
from coursekit.games.bomberman.agents.champion import Prices, champion, priced
from coursekit.games.bomberman.files import (
    ACTIONS,
    MOVES,
    Board,
    classic,
    command_for,
    read_board,
    read_command,
)
from coursekit.games.bomberman.game import Bomberman
from coursekit.games.bomberman.problem import Hunt, first_step
from coursekit.games.bomberman.protocol import strict_json_lines
from coursekit.games.bomberman.state import State, still
from coursekit.games.bomberman.threats import Memory, danger_zone, forecast, risks_ahead

__all__ = [
    "ACTIONS",
    "AGENTS",
    "MOVES",
    "SPEC",
    "Board",
    "Bomberman",
    "Hunt",
    "Memory",
    "Prices",
    "State",
    "article",
    "champion",
    "classic",
    "command_for",
    "danger_zone",
    "first_step",
    "forecast",
    "maps",
    "new_game",
    "priced",
    "read_board",
    "risks_ahead",
    "steps_apart",
    "still",
    "warm_up",
]

new_game = Bomberman
AGENTS: dict[str, Agent | PerGame] = {"random": random_hero, "article": article, "champion": champion}


def warm_up() -> None:
    """Compile the rules and the champion, or load them from the cache."""
    play_briefly(Bomberman("size=5 heroes=2 crates=0"), champion, champion)


def _at_the_keys(read_keys: ReadKeys) -> Agent:
    def agent(board: str) -> str:
        keys = read_keys()
        return read_command("ACT " * ("action" in keys) + " ".join(key for key in keys if key != "action"))

    return agent


def _rate(event: str) -> Measure:
    return lambda match, seat: 100 * match.state.tally(seat)[event] / match.ticks


SPEC = GameSpec(
    Bomberman,
    "Bomberman",
    agents=AGENTS,
    maps=maps.MAPS,
    trial_maps=["small"],
    trial_ticks=100,
    measures={"Choppers per 100 ticks": _rate("chopper"), "Deaths per 100 ticks": _rate("death")},
    keys=Keys(
        "You are the blue mole. Arrow keys move, and Space places a bomb.",
        _at_the_keys,
        lambda state, tick: tick > 0,  # the choppers and crates appear in the first
    ),
    protocols={JSON_LINES: strict_json_lines},
    encoding=f"{__name__}.env:BombermanEncoding",
    contest=Contest(
        roles=("bomberman_agent", "bomberman_agent"),
        yardsticks=("random", "article", "champion"),
        maps=("size=15 heroes=2 choppers=4",),
        games=2,
        counted=(State.after, State.step),
        work=20_000,
        lines=3_000_000,
        ticks=200,
    ),
    warm_up=warm_up,
)
