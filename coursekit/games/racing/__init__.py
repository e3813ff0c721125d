"""Racing, with the four drivers of Márquez's thesis and a champion."""

from functools import cache
from pathlib import Path

from coursekit.core.agent import Agent, PerGame
from coursekit.core.warming import play_briefly
from coursekit.games.racing import stored
from coursekit.games.racing.baselines import erratic, states
from coursekit.games.racing.behaviours import steering
from coursekit.games.racing.game import Racing
from coursekit.games.racing.machine import Pilot, piloting

__all__ = ["AGENTS", "Racing", "load_agent", "new_game", "piloting", "shipped", "warm_up"]


@cache
def shipped(learner: str) -> stored.Pupil:
    return stored.load(Path(__file__).with_name(f"{learner}.json"))


def _in_traffic(learner: str) -> PerGame:
    """A shipped network under the state machine, which takes over to overtake and to recover."""
    return PerGame(lambda rng, budget: Pilot(shipped(learner).driver))


new_game = Racing
AGENTS: dict[str, Agent | PerGame] = {
    "random": erratic,
    "steering": steering,
    "states": states,
    "neural": PerGame(lambda rng, budget: shipped(stored.NEURAL).driver),
    "hybrid": _in_traffic(stored.NEURAL),
    "champion": _in_traffic(stored.CHAMPION),
}


def load_agent(path: Path) -> PerGame:
    """The network in a file that `coursekit train racing` wrote, under the state machine."""
    return piloting(stored.load(path).driver)


def warm_up() -> None:
    """Compile the rules, or load them from the cache."""
    play_briefly(Racing("oval"), states)
