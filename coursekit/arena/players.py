"""Turning whatever was given as an agent into one, for a seat in a game."""

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from coursekit import games
from coursekit.arena.loading import load
from coursekit.core.agent import Agent, PerGame
from coursekit.core.errors import InputError, unknown
from coursekit.core.files import read_text
from coursekit.core.game import Game, Player
from coursekit.core.learner import Learner
from coursekit.core.own_games import MAX_MEGABYTES, run_file
from coursekit.core.program import JSON_LINES, Program
from coursekit.core.progress import progress
from coursekit.core.spec import GameSpec
from coursekit.games import GameLike

ME = "me"  # the person at the keyboard or the mouse

AgentLike = Any  # a name, a function, a PerGame, a learner, a file, "file.py:function" or "program:command"


def agent_for(game: GameLike, given: AgentLike, seat: Player = 0) -> Agent | PerGame:
    spec, rules = games.spec(game), game if isinstance(game, Game) else None
    agent = _from_text(spec, str(given), seat, rules) if isinstance(given, str | Path) else given
    if isinstance(agent, Learner):
        require_own_learner(spec, agent)
    agent = agent if callable(agent) else getattr(agent, "agent", agent)
    if isinstance(agent, type) or not (callable(agent) or isinstance(agent, PerGame)):
        raise InputError(
            f"An agent is a name, a function, a PerGame, a learner or a file, not {given!r:.60}."
            + " Give each seat's agent as an argument of its own." * isinstance(given, list | tuple)
        )
    if callable(agent) and not takes(agent, 1):
        raise _wrong_arguments(agent)
    if isinstance(agent, PerGame) and not takes(agent.make, 2):
        raise InputError("`PerGame` is for a maker that takes `rng` and `budget`, and returns an agent.")
    if spec.has_sides and not isinstance(given, str):
        _require_seat(spec, agent, seat)
    return agent  # type: ignore[no-any-return]


def seated(game: Game[Any], given: Sequence[AgentLike]) -> tuple[Game[Any], list[AgentLike]]:
    """The game for this many players, and who plays. By default that is the champion against `random`."""
    game = game.with_players(len(given)) if len(given) > len(game.players) else game
    if len(given) > len(game.players):
        seats = f"{len(game.players)} seats" if len(game.players) > 1 else "one seat"
        raise InputError(f"{game.name} has {seats} ({', '.join(game.players)}), but got {len(given)} agents.")
    given = given or [best_agent(game)]
    return game, [*given, *["random"] * (len(game.players) - len(given))]


def is_me(given: AgentLike) -> bool:
    return isinstance(given, str) and given == ME


def best_agent(game: GameLike) -> str:
    return "champion" if "champion" in games.spec(game).agents_for(0) else "random"


def name_of(given: AgentLike) -> str:
    """For titles and tables."""
    if isinstance(given, str | Path):
        return Path(given).name
    if isinstance(given, Learner | Program):
        return given.name
    name = getattr(given.make if isinstance(given, PerGame) else given, "__name__", "<")
    return "your agent" if name.startswith("<") or name in ("agent", "make") else name


def get_ready(game: GameLike) -> None:
    """Compile a game, with a word of explanation while that lasts."""
    if warm_up := games.spec(game).warm_up:
        _run_once(warm_up)


@cache
def _run_once(warm_up: Any) -> None:
    with_a_word(warm_up)


def with_a_word(compile_it: Callable[[], object]) -> None:
    with progress(
        total=1, delay=0, bar_format="Compiling the game. Only the first time is slow…{bar}"
    ) as bar:
        compile_it()
        bar.update()


def _from_text(spec: GameSpec, text: str, seat: Player, game: Game[Any] | None) -> Any:
    agents = spec.agents_for(seat, game)
    file, _, function = text.rpartition(":")
    if text in agents:
        return agents[text]
    kind, _, command = text.partition(":")
    if kind in ("program", *spec.protocols):
        return Program(command, JSON_LINES if kind == "program" else kind)
    if file.lower().endswith(".py"):
        return _from_script(Path(file), function)
    if text.lower().endswith(".py"):
        raise InputError(f"Say which function of the file plays, as in {text}:my_agent.")
    if Path(text).suffix or Path(text).is_file():
        return _from_trained_file(spec, Path(text))
    if text == ME:
        raise InputError(f'"{ME}" can play only in a notebook, through `coursekit.play`.')
    if spec.has_sides:
        _require_seat(spec, text, seat)
    raise unknown(f"{spec.name} agent", text, agents)


def _from_trained_file(spec: GameSpec, file: Path) -> Learner:
    learner = load(file)
    if not isinstance(learner, Learner):
        raise InputError(f"{file}: this is the record of a game, and not a trained learner.")
    require_own_learner(spec, learner, f"{file}: ")
    return learner


def require_own_learner(spec: GameSpec, learner: Learner, source: str = "") -> None:
    if learner.game != spec.name:
        raise InputError(
            f"{source}{'this' if source else 'This'} learner plays {learner.game}, not {spec.name}."
        )


def _from_script(file: Path, function: str) -> Any:
    home: dict[str, Any] = {"__name__": "<agent>", "__file__": str(file)}
    run_file(file, read_text(file, MAX_MEGABYTES), home)
    if function not in home:
        known = [name for name, value in home.items() if callable(value) or isinstance(value, PerGame)]
        raise InputError(f"{file}: {unknown('function', function, known)}")
    return home[function]


def takes(function: Any, count: int) -> bool:
    """Whether it can be called with this many arguments. Only a plain function is looked into."""
    try:
        if inspect.isfunction(function):
            inspect.signature(function, follow_wrapped=False).bind(*range(count))
    except TypeError:
        return False
    return callable(function)


def _wrong_arguments(agent: Agent) -> InputError:
    signature = inspect.signature(agent)
    problem = f"An agent must take one argument, the observation, but {name_of(agent)} takes {signature}."
    advice = " To make an agent for each game, put `@coursekit.PerGame` above it."
    return InputError(problem + advice * ("rng" in signature.parameters))


def _require_seat(spec: GameSpec, agent: Any, seat: Player) -> None:
    """Refuse one of the game's own agents, or its name, that belongs to another side."""
    seats = range(len(spec.agents))
    names = {
        other: name for other in seats for name, own in spec.agents_for(other).items() if agent in (name, own)
    }
    if names and min(seat, seats[-1]) not in names:
        (other, name), players = names.popitem(), spec.game().players
        raise InputError(
            f"{name!r} plays {players[other]}, but is in the seat of {players[seat]}. The agents go in the "
            f"order: {', '.join(players)}. In `compare`, give `seat={other}`. "
            f"For this seat there are: {', '.join(spec.agents_for(seat))}."
        )
