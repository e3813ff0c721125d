"""Mario, by the rules of the 2009 Mario AI Competition's engine."""

from pathlib import Path
from typing import Any

from coursekit.core.agent import Agent, PerGame
from coursekit.core.learner import read
from coursekit.core.spec import Contest, GameSpec, Keys, ReadKeys
from coursekit.core.warming import play_briefly
from coursekit.games.mario.agents.champion import champion
from coursekit.games.mario.agents.evolution import Evolution, Weights, try_out
from coursekit.games.mario.agents.imagination import believe
from coursekit.games.mario.agents.plain import free_step, plan
from coursekit.games.mario.agents.reflex import forward, random_buttons, reflex
from coursekit.games.mario.agents.rollout import Outcome
from coursekit.games.mario.agents.selector import always, constant, nearest_first, selecting
from coursekit.games.mario.game import Mario
from coursekit.games.mario.layout import DOWN, JUMP, LEFT, RIGHT, RUN
from coursekit.games.mario.maps import benchmark_names, short_levels
from coursekit.games.mario.planner import LUIGI, luigi, planning
from coursekit.games.mario.state import State, course
from coursekit.games.mario.strategies import HIGH, LOW, RANGES, Senses, Strategy

__all__ = [
    "AGENTS",
    "DOWN",
    "HIGH",
    "JUMP",
    "LEFT",
    "LOW",
    "LUIGI",
    "RANGES",
    "RIGHT",
    "RUN",
    "SPEC",
    "Evolution",
    "Mario",
    "Outcome",
    "Senses",
    "State",
    "Strategy",
    "Weights",
    "always",
    "believe",
    "course",
    "free_step",
    "new_game",
    "plan",
    "planning",
    "selecting",
    "warm_up",
]

SELECTORS = Path(__file__).with_name("selectors")
BUTTONS = {"left": LEFT, "right": RIGHT, "down": DOWN, "up": JUMP, "action": RUN}
LANDING_TICKS = 24  # he starts above the picture


def _shipped(name: str) -> PerGame:
    """Its file is not read until it plays."""
    return PerGame(lambda rng, budget: read(SELECTORS / f"{name}.json", Evolution).agent.make(rng, budget))


new_game = Mario
AGENTS: dict[str, Agent | PerGame] = {
    "random": random_buttons,
    "forward": forward,
    "reflex": reflex,
    "luigi": luigi,
    "champion": champion,
    "speed": selecting(always("speed")),
    "nearest": selecting(nearest_first),
    "collector": _shipped("collector"),
    "hunter": _shipped("hunter"),
}


def _warm_up_players() -> None:
    play_briefly(Mario(), champion)
    play_briefly(Mario(), selecting(constant("speed")))


def warm_up() -> None:
    """Compile the rules, the search and the rollouts, or load them from the cache."""
    _warm_up_players()
    try_out([constant("speed")], ["length=100"])


def _at_the_keys(read_keys: ReadKeys) -> Agent:
    return lambda seen: sum({BUTTONS[key] for key in read_keys()})


def _pace(match: Any, seat: int) -> float:
    return float(match.state.x / match.ticks if match.state.won else 0)


def _points(game: Any, end: Any) -> float:
    return float(100 + end.time_left if end.won else 100 * end.x / game.level.exit_x)


SPEC = GameSpec(
    Mario,
    "Mario",
    agents=AGENTS,
    maps=benchmark_names(),
    trial_maps=short_levels(),
    trial_ticks=350,
    measures={
        "Pixels a tick (0 if he fails)": _pace,
        "Simulations a tick": lambda match, seat: match.notes[seat].get("simulations", 0),
    },
    keys=Keys(
        "Arrows move, Up jumps, and Space runs and shoots.",
        _at_the_keys,
        is_ready=lambda state, tick: bool(state.may_jump) or tick >= LANDING_TICKS,
    ),
    encoding=f"{__name__}.env:MarioEncoding",
    contest=Contest(
        roles=("mario_agent",),
        yardsticks=("forward", "reflex", "luigi", "champion"),
        maps=tuple(f"seed={{seed}} difficulty={level} length=200 time=100" for level in (0, 3, 5, 10)),
        games=8,
        counted=(State.after,),
        work=5000,
        lines=1_000_000,
        measure="per cent of the way, plus the seconds left at the exit",
        points=_points,
    ),
    learners=(Evolution,),
    warm_up=_warm_up_players,
)
