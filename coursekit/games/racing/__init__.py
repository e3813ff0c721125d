"""Racing, with the four drivers of Márquez's thesis and a champion."""

from functools import cache
from pathlib import Path
from random import Random

from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.core.chance import Chance
from coursekit.games.racing import stored
from coursekit.games.racing.behaviours import by_stretch, steering, stretch
from coursekit.games.racing.game import Racing
from coursekit.games.racing.machine import Pilot, piloting

__all__ = ["AGENTS", "Racing", "load_agent", "new_game", "piloting", "shipped", "warm_up"]


@cache
def shipped(learner: str) -> stored.Pupil:
    return stored.load(Path(__file__).with_name(f"{learner}.json"))


@PerGame
def erratic(rng: Random, budget: Budget) -> Agent:
    return lambda seen: (rng.uniform(-1, 1), rng.uniform(0, 30))


def _in_traffic(learner: str) -> PerGame:
    """A shipped network under the state machine, which takes over to overtake and to recover."""
    return PerGame(lambda rng, budget: Pilot(shipped(learner).driver))


new_game = Racing
AGENTS: dict[str, Agent | PerGame] = {
    "random": erratic,
    "steering": steering,
    "states": piloting(by_stretch, label=stretch),
    "neural": PerGame(lambda rng, budget: shipped(stored.NEURAL).driver),
    "hybrid": _in_traffic(stored.NEURAL),
    "champion": _in_traffic(stored.CHAMPION),
}


def load_agent(path: Path) -> PerGame:
    """The network in a file that `coursekit train racing` wrote, under the state machine."""
    return piloting(stored.load(path).driver)


def warm_up() -> None:
    """Compile the rules, or load them from the cache."""
    Racing("oval").start(Chance.seeded(0)).after((0.0, 0.0)).observe()
