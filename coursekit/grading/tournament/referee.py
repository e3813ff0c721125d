"""Playing games under a contest's rules, in which a fault forfeits one game."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from random import Random
from typing import Any

from coursekit import games
from coursekit.arena.match import Runner
from coursekit.core.agent import Agent, PerGame, final_answer
from coursekit.core.budget import Budget
from coursekit.core.chance import derive_seed
from coursekit.core.game import Game, IllegalAction
from coursekit.core.spec import Contest
from coursekit.grading import players
from coursekit.grading.exercise import Wrong
from coursekit.grading.feedback import printable
from coursekit.grading.judge import BY_A_CLOCK, Questioner
from coursekit.grading.tournament.seats import seats

Bout = tuple[int, int, float]  # two entrants, and the first one's share of the point
AgentFactory = Callable[
    [int], AbstractContextManager[Agent | PerGame]
]  # given a seat, a fresh agent for one game

STAND_IN = "random"
CRASH, ILLEGAL, OVERRUN = "crash", "illegal move", "overrun"


@dataclass(frozen=True)
class Setup:
    """What one game is played on."""

    map: str
    seed: int


@dataclass
class Played:
    seats: list[int]  # who sat where, by place in the fixture
    map: str
    seed: int
    scores: list[float]
    actions: list[Any] = field(repr=False)
    forfeit: int | None = None  # the seat
    kind: str = ""
    reason: str = ""
    by_the_clock: bool = False


class Forfeit(Exception):
    def __init__(self, seat: int, wrong: Wrong) -> None:
        self.seat, self.wrong = seat, wrong


def draw_setups(contest: Contest, seed: int) -> list[Setup]:
    """A pair plays at each twice, once from each seat."""
    setups = []
    for number in range(contest.games):
        leg = number // len(contest.roles)
        level = str(derive_seed(seed, "level", leg) % 10**15)
        setups.append(
            Setup(contest.maps[leg % len(contest.maps)].replace("{seed}", level), derive_seed(seed, leg))
        )
    return setups


def play_setups(
    contest: Contest, factories: Sequence[AgentFactory], setups: Sequence[Setup]
) -> Iterator[Played]:
    """A pair changes seats after each game."""
    for number, setup in enumerate(setups):
        order = list(range(len(factories)))[:: -1 if number % 2 else 1]
        played = _play(contest, factories, order, setup)
        # A busy machine can make a sound agent late, so that forfeit stands only if it happens again.
        yield _play(contest, factories, order, setup) if played.by_the_clock else played


def new_game(contest: Contest, map: str) -> Game[Any]:
    game: Game[Any] = games.spec(contest.game).game(map)
    return game.with_opponents() if len(contest.roles) > 1 else game


def _play(contest: Contest, factories: Sequence[AgentFactory], order: list[int], setup: Setup) -> Played:
    game = new_game(contest, setup.map)
    played = Played(order, setup.map, setup.seed, [0.0] * len(order), [])
    with ExitStack() as stack:
        agents = [_blamed(stack.enter_context(factories[who](seat)), seat) for seat, who in enumerate(order)]
        try:
            runner = Runner(game, agents, setup.seed, Budget(), film=False)
            played.actions = runner.history
            while not runner.is_done(contest.ticks):
                runner.tick()
            played.scores = (
                [contest.points(game, runner.state)] if contest.points else [*game.scores(runner.state)]
            )
        except IllegalAction as error:
            played.forfeit, played.kind, played.reason = error.player, ILLEGAL, printable(str(error))
        except Forfeit as error:
            wrong = error.wrong
            played.forfeit, played.by_the_clock = error.seat, wrong.fault in BY_A_CLOCK
            played.kind = OVERRUN if wrong.fault in ("budget", "runaway", *BY_A_CLOCK) else CRASH
            played.reason = printable(wrong.finding) or "It has not been written."
    return played


def _blamed(agent: Agent | PerGame, seat: int) -> PerGame:
    """The same agent, but its failures say which seat they came from."""

    def attempt(action: Callable[[], Any]) -> Any:
        try:
            return action()
        except Wrong as wrong:
            raise Forfeit(seat, wrong) from None

    def make(rng: Random, budget: Budget) -> Agent:
        made = attempt(lambda: agent.make(rng, budget)) if isinstance(agent, PerGame) else agent
        return lambda seen: attempt(lambda: final_answer(made(seen)))

    return PerGame(make)


def ours(contest: Contest, name: str) -> AgentFactory:
    return lambda seat: nullcontext(games.spec(contest.game).agents_for(seat)[name])


def theirs(
    contest: Contest, roles: Sequence[str], connect: Callable[[Any], AbstractContextManager[Any]]
) -> AgentFactory:
    """`connect` reaches the code for a role. One of ours stands in for any role that is not filled."""
    exercises = {exercise.name: exercise for exercise in seats(contest.game, contest.roles)}

    @contextmanager
    def factory(seat: int) -> Iterator[Agent | PerGame]:
        if (role := contest.roles[seat]) not in roles:
            yield games.spec(contest.game).agents_for(seat)[STAND_IN]
            return
        with connect(exercises[role]) as transport, ExitStack() as ending:
            answer = Questioner(exercises[role], transport)
            yield players.player(answer, contest.lines, contest.work, seat, ending)

    return factory


def bouts(contest: Contest, pair: tuple[int, ...], played: Sequence[Played]) -> Iterator[Bout]:
    """One for each game. If the sides differ, one for each game with its return: the better total wins."""
    size = 2 if contest.has_sides else 1
    for start in range(0, len(played), size):
        merit = [[0.0, 0.0], [0.0, 0.0]]  # a forfeit outweighs any score
        for game in played[start : start + size]:
            for seat, who in enumerate(game.seats):
                merit[who][0] -= game.forfeit == seat
                merit[who][1] += game.scores[seat]
        if merit[0][0] or merit[1][0]:
            merit[0][1] = merit[1][1]
        yield pair[0], pair[1], 0.5 if merit[0] == merit[1] else float(merit[0] > merit[1])
