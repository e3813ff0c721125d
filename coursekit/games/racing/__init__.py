"""Racing, with the four drivers of Márquez's thesis and a champion."""

from functools import cache
from pathlib import Path
from typing import Any

from coursekit.core.agent import Agent, PerGame
from coursekit.core.learner import read
from coursekit.core.spec import Contest, GameSpec
from coursekit.core.warming import play_briefly
from coursekit.games.racing.agents import neural
from coursekit.games.racing.agents.behaviours import (
    by_stretch,
    erratic,
    keep_clear,
    safe_speed,
    seek,
    steering,
    steering_for,
    stretch,
)
from coursekit.games.racing.agents.dagger import DAgger
from coursekit.games.racing.agents.imitation import Imitator
from coursekit.games.racing.agents.neural import BehaviourCloning, instructor
from coursekit.games.racing.agents.pupils import Pupils
from coursekit.games.racing.agents.state_machine import Memory, StateMachine, piloting
from coursekit.games.racing.drill import DRILL
from coursekit.games.racing.game import Racing
from coursekit.games.racing.maps import track_names
from coursekit.games.racing.state import State

__all__ = [
    "AGENTS",
    "SPEC",
    "Memory",
    "Racing",
    "State",
    "instructor",
    "keep_clear",
    "neural",
    "new_game",
    "piloting",
    "safe_speed",
    "seek",
    "shipped",
    "steering",
    "steering_for",
    "warm_up",
]

PATIENCE = 3  # an experiment stops at this many times the centre line's time


@cache
def shipped(name: str) -> Imitator:
    """The trained "neural" or "champion"."""
    learner: Imitator = read(Path(__file__).with_name(f"{name}.json"), DAgger, BehaviourCloning)
    return learner


new_game = Racing
AGENTS: dict[str, Agent | PerGame] = {
    "random": erratic,
    "steering": steering,
    "states": piloting(by_stretch, label=stretch),
    "neural": PerGame(lambda rng, budget: shipped("neural").driver),
    "hybrid": PerGame(lambda rng, budget: StateMachine(shipped("neural").driver)),
    "champion": PerGame(lambda rng, budget: StateMachine(shipped("champion").driver)),
}


def warm_up() -> None:
    """Compile the rules and the champion, or load them from the cache."""
    play_briefly(Racing("oval cars=2"), piloting(by_stretch), piloting(shipped("champion").driver))


def _lap_time(match: Any, seat: int) -> float:
    return float(min(PATIENCE, match.state.cars[seat].best_lap / match.game.track.centre_line_seconds()))


def _points(game: Any, end: Any) -> float:
    return float(100 * game.scores(end)[0] * game.track.centre_line_seconds() / game.track.length)


SPEC = GameSpec(
    Racing,
    "Racing",
    agents=AGENTS,
    maps=track_names(),
    trial_maps=("seed={seed} length=900",),
    trial_ticks=5000,
    measures={
        "Lap time (the centre line is 1)": _lap_time,
        "Times off the road": lambda match, seat: match.state.cars[seat].off_track,
    },
    panel=f"{__name__}.lab.driving:panel",
    encoding=f"{__name__}.env:RacingEncoding",
    contest=Contest(
        roles=("racing_agent",),
        yardsticks=("hybrid", "steering", "champion"),
        maps=("seed={seed} length=1200 laps=1",),
        games=6,
        counted=(State.after,),
        work=2000,
        lines=400_000,
        measure="mean speed, as per cent of the centre line's flying lap",
        points=_points,
    ),
    learners=(DAgger, BehaviourCloning, Pupils),
    drill=DRILL,
    replay_stride=3,
    warm_up=warm_up,
)
