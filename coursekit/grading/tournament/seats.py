"""What an entry's sandbox is told about a contest: the names to look for, and how to call them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from random import Random
from typing import Any, NoReturn

from coursekit import games
from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.core.chance import Chance
from coursekit.core.errors import InputError
from coursekit.core.game import any_action
from coursekit.core.program import Program
from coursekit.grading import players
from coursekit.grading.borrowing import THE_WHOLE_LIBRARY
from coursekit.grading.exercise import Exercise

GAME_SECONDS = 900  # a backstop, since the real limit is counted in calls


def seats(game: str, roles: Sequence[str]) -> list[Exercise]:
    """To a sandbox, each role is an exercise."""
    terms: Any = {
        "allowed": [THE_WHOLE_LIBRARY],
        "counted": games.spec(game).terms.counted,
        "seconds": GAME_SECONDS,
        "warm_up": partial(_load_rules, game),
    }
    return [
        Exercise(role, role, (), driver=lambda entry: _driver(game, entry), **terms)
        for role in dict.fromkeys(roles)
    ]


def seats_file(game: str, roles: Sequence[str]) -> bytes:
    return f"from {__name__} import seats\n\nEXERCISES = seats({game!r}, {roles!r})\n".encode()


def _load_rules(name: str) -> None:
    """Once for all of an entry's games. An agent that plays alone is given no state to step."""
    if len(games.spec(name).terms.roles) > 1:
        game, chance = games.spec(name).game(games.spec(name).terms.maps[0]), Chance.seeded(0)
        state = game.start(chance)
        legal = (game.legal_actions(state, player) for player in game.to_move(state))
        game.step(state, [any_action(actions, Random(0)) for actions in legal], chance)


def _driver(game: str, entry: Any) -> Callable[..., Any]:
    if isinstance(entry, Program):
        return _program_driver(game, entry)
    host = players.driver(entry)
    ours = [
        agent
        for seat in (0, 1)
        for agent in games.spec(game).agents_for(seat).values()
        if isinstance(agent, PerGame)
    ]

    def ask(*request: Any) -> Any:
        with _withheld(ours):
            return host(*request)

    return ask


def _program_driver(game: str, program: Program) -> Callable[..., Any]:
    """Unlike a function, a program must be told its seat, and that the game is over."""
    seat, running = 0, ExitStack()

    def start(rng: Random, budget: Budget) -> Agent:
        return running.enter_context(closing(program.start(games.spec(game), seat, rng, budget)))

    host = players.driver(PerGame(start))

    def ask(request: players.Request) -> Any:
        nonlocal seat
        if request.kind == players.END:
            return running.close()
        seat = request.seat
        answers = host(request)
        return players.END if request.kind == players.BEGIN else answers

    return ask


@contextmanager
def _withheld(agents: list[PerGame]) -> Iterator[None]:
    """An entry may be built from any part of the library, but may not just be one of its players."""
    makers = [agent.make for agent in agents]
    try:
        for agent in agents:
            vars(agent)["make"] = _refuse
        yield
    finally:
        for agent, make in zip(agents, makers, strict=True):
            vars(agent)["make"] = make


def _refuse(*arguments: Any) -> NoReturn:
    raise InputError("An entry may not be, or call, one of the course's own players.")
