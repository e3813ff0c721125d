"""Mario, by the rules of the 2009 Mario AI Competition's engine."""

from pathlib import Path

from coursekit.core.agent import Agent, PerGame
from coursekit.core.warming import play_briefly
from coursekit.games.mario.baselines import forward, masher, reflex
from coursekit.games.mario.champion import champion
from coursekit.games.mario.game import Mario
from coursekit.games.mario.planner import luigi
from coursekit.games.mario.selector import always, nearest_first, selecting

__all__ = ["AGENTS", "Mario", "load_agent", "new_game", "selecting", "warm_up"]

SELECTORS = Path(__file__).with_name("selectors")


def load_agent(path: Path) -> PerGame:
    """The player in a file that `coursekit train mario` wrote."""
    from coursekit.games.mario import stored

    return selecting(stored.load(path).champion)


def _shipped(name: str) -> PerGame:
    """Its file is not read until it plays."""
    return PerGame(lambda rng, budget: load_agent(SELECTORS / f"{name}.json").make(rng, budget))


new_game = Mario
AGENTS: dict[str, Agent | PerGame] = {
    "random": masher,
    "forward": forward,
    "reflex": reflex,
    "luigi": luigi,
    "champion": champion,
    "speed": selecting(always("speed")),
    "nearest": selecting(nearest_first),
    "collector": _shipped("collector"),
    "hunter": _shipped("hunter"),
}


def warm_up() -> None:
    """Compile the rules and the planners, or load them from the cache."""
    play_briefly(Mario(), champion)
