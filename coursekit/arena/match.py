"""Playing one game between agents."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from numbers import Integral
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from coursekit import games
from coursekit.arena.reel import Frame, Reel
from coursekit.arena.seats import Seat, TimedSeat, made
from coursekit.core.agent import Agent, Decision, PerGame
from coursekit.core.arguments import finite_number
from coursekit.core.budget import Budget
from coursekit.core.chance import Chance, derive_seed
from coursekit.core.errors import Breakdown, InputError
from coursekit.core.game import Action, Game, IllegalAction, Player, Ranges
from coursekit.core.program import Program, Running
from coursekit.core.progress import progress
from coursekit.core.record import Record
from coursekit.core.scene import Scene, Shape
from coursekit.views.replay import Replay, first_overlay

MAX_FILMED = 4000  # pictures for which a match keeps its agents' thinking
QUICK_SECONDS = 0.1
MAX_PICTURES = 50_000  # a replay that would have more skips ticks


class Forfeit(NamedTuple):
    player: Player
    reason: str


@dataclass(frozen=True, repr=False)
class Match:
    """A game that has been played. A notebook displays it as its replay.

    Attributes:
        game: The rules and the map.
        record: The map, the seed and the actions, which can be saved.
        state: The last one.
        scores: For each seat.
        winner: A seat, or None.
        finished: False if the time limit stopped a game that was not over.
        cpu_ms_per_decision: For each seat.
        notes: For each seat, the means of the notes in its decisions.
        forfeit: The `player` and the `reason`, if an outside program's fault ended the game.
    """

    game: Game[Any]
    record: Record
    state: Any
    scores: tuple[float, ...]
    winner: Player | None
    finished: bool
    cpu_ms_per_decision: tuple[float, ...]
    notes: tuple[dict[str, float], ...] = ()
    frames: Sequence[Frame] = field(default=(), compare=False)
    title: str = ""
    forfeit: Forfeit | None = None

    @property
    def ticks(self) -> int:
        """How many were played."""
        return len(self.record.actions)

    @property
    def states(self) -> list[Any]:
        """The first state, and the state after each tick."""
        return [state for state, _ in self._all_frames()]

    @cached_property
    def scenes(self) -> list[Scene]:
        """A picture of each state, with the first agent's thinking, or if it shows none, another's."""
        return list(self._reel(1))

    def replay(self, title: str = "") -> Replay:
        """A player for the match. Its `save` writes a page that opens in any browser."""
        spec = games.spec(self.game)
        stride = spec.replay_stride * math.ceil((self.ticks + 1) / (spec.replay_stride * MAX_PICTURES))
        reel, thoughts = self._reel(stride), [thinking for _, thinking in self.frames[::stride]]
        shown = min(len(reel), MAX_FILMED)
        thoughts += [()] * (shown - len(thoughts))
        later = range(shown // 3, shown)  # the still is the most thoughtful, or else halfway
        return Replay(
            reel,
            title or self.title or spec.title,
            per_second=self.game.ticks_per_second / stride,
            autoplay=True,
            poster=max(later, key=lambda i: (len(thoughts[i]), -abs(2 * i - shown))),
            overlays=first_overlay([*thoughts, reel[0].shapes]),
        )

    def _reel(self, stride: int) -> Reel:
        def frames() -> Iterator[Frame]:
            yield from islice(self._all_frames(), 0, self.ticks, stride)
            yield self.state, ()

        return Reel(self.game, frames, math.ceil(self.ticks / stride) + 1, self._ending())

    def _all_frames(self) -> Iterator[Frame]:
        yield from self.frames
        if len(self.frames) == self.ticks:
            yield self.state, ()
        else:
            yield from (
                (state, ()) for state in islice(self.record.states(self.game), len(self.frames), None)
            )

    def __repr__(self) -> str:
        scores = ", ".join(
            f"{name} {score:g}" for name, score in zip(self.game.players, self.scores, strict=False)
        )
        title = self.title or self.game.name
        return f"<{title}, {self.ticks:,} ticks. {scores}. {self._ending()}>"

    def _ending(self) -> str:
        return ending(self.game, self.state, self.forfeit)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, str], dict[str, Any]]:
        return self.replay()._repr_mimebundle_()


class Runner:
    """A match in progress. The same seed and the same decisions give the same game.

    With `film`, it keeps each state, with the first agent's thinking, or if that moves and shows none,
    with another's. Pictures are drawn only when they are asked for.
    """

    def __init__(
        self,
        game: Game[Any],
        agents: Sequence[Agent | PerGame],
        seed: int,
        budget: Budget,
        film: bool,
        ticks: int | None = None,
    ) -> None:
        if len(agents) != len(game.players):
            raise InputError(f"{game.name} needs {len(game.players)} agents, not {len(agents)}.")
        seed = int(seed) if isinstance(seed, Integral) else seed  # numpy's would give other luck
        self.game, self.seed = game, seed
        self.limit = game.time_limit if ticks is None else ticks
        self.filmed = MAX_FILMED * games.spec(game).replay_stride if film else 0
        self.programs: dict[Player, Running] = {}
        self.forfeit: Forfeit | None = None
        try:
            self.seats = [self._seated(agent, player, budget) for player, agent in enumerate(agents)]
        except BaseException:
            self.close()
            raise
        self.chance = Chance.seeded(seed)
        self.state = game.start(self.chance)
        self.earlier = deque[Any](maxlen=2)  # the two states before it
        self.history: list[tuple[Action, ...]] = []
        self.frames: list[Frame] = []

    def _seated(self, agent: Agent | PerGame, player: Player, budget: Budget) -> Seat:
        if isinstance(agent := _suited(agent, self.game), PerGame):
            rng = Random(derive_seed(self.seed, "agent", player))
            if isinstance(agent, Program):
                agent = self.programs[player] = agent.start(games.spec(self.game), player, rng, budget)
            else:
                agent = made(agent, rng, budget)
        if self.game.idle_actions and math.isfinite(budget.milliseconds):
            return TimedSeat(agent, budget, self.game.idle_actions[player])
        return Seat(agent)

    def close(self) -> None:
        """End any outside programs. That happens by itself when the game ends or fails."""
        for program in self.programs.values():
            program.close()

    def is_done(self, ticks: int | None = None) -> bool:
        is_late = len(self.history) >= (self.limit if ticks is None else ticks)
        return is_late or self.forfeit is not None or self.game.is_over(self.state)

    def tick(self) -> None:
        """If a program forfeits, this raises its `Breakdown`."""
        try:
            self._tick()
        except BaseException:
            self.close()
            raise
        if self.programs and self.is_done():
            self.close()

    def _tick(self) -> None:
        game, state, actions = self.game, self.state, []
        thinking: Sequence[Shape] = ()
        players, filming = game.to_move(state), len(self.frames) < self.filmed
        for player in players:
            try:
                action = self.seats[player].decide(game.observe(state, player))
                if isinstance(action, Decision):
                    if filming and not thinking and 0 in players:
                        thinking = tuple(action.sketch())
                    action = action.action
                actions.append(_legal(game, state, player, action))
            except (Breakdown, IllegalAction) as error:
                if player not in self.programs:
                    raise
                self.forfeit = Forfeit(player, str(error))
                raise Breakdown(self.ending()) from None
        self.history.append(chosen := tuple(actions))
        if filming:
            self.frames.append((state, thinking))
        self.earlier.append(state)
        self.state = game.step(state, chosen, self.chance)

    def finish(self, ticks: int | None = None) -> Match:
        """Play on to the end, or until `ticks`, with a bar if that is slow."""
        limit = self.limit if ticks is None else ticks
        self.run(limit, seconds=QUICK_SECONDS)
        if not self.is_done(limit):  # to make a bar takes longer than many a game
            with progress(total=limit, initial=len(self.history), unit="tick") as bar:
                while not self.is_done(limit):
                    self.run(limit, seconds=QUICK_SECONDS)
                    bar.update(len(self.history) - bar.n)
        return self.result()

    def run(self, limit: float, seconds: float = math.inf) -> None:
        """Play on to the end, or to tick `limit`, or until the time has passed."""
        is_over, deadline = self.game.is_over, perf_counter() + seconds
        try:
            while len(self.history) < limit and not is_over(self.state):
                self.tick()
                if perf_counter() > deadline:
                    return
        except Breakdown:
            if not self.forfeit:
                raise

    def scene(self) -> Scene:
        return self._scene_of(*list(self.earlier)[-1:], self.state)

    def _scene_of(self, *states: Any) -> Scene:
        return self.game.scene_after(*states) if len(states) > 1 else self.game.scene(*states)

    def ending(self) -> str:
        return ending(self.game, self.state, self.forfeit)

    @property
    def scores(self) -> tuple[float, ...]:
        return self.game.scores(self.state)

    @property
    def winner(self) -> Player | None:
        if not self.forfeit:
            return self.game.winner(self.state)
        others = {seat: score for seat, score in enumerate(self.scores) if seat != self.forfeit.player}
        leaders = [seat for seat, score in others.items() if score == max(others.values())]
        return leaders[0] if len(leaders) == 1 else None

    @property
    def record(self) -> Record:
        return Record(self.game.name, self.game.map, self.seed, tuple(self.history))

    def latest_scenes(self) -> list[Scene]:
        """Before and after the latest tick."""
        return [self._scene_of(*self.earlier), self.scene()] if self.earlier else [self.scene()]

    def replay(self, title: str = "") -> Replay:
        return self.result().replay(title)

    def result(self) -> Match:
        """The match, if it stopped here."""
        game, state = self.game, self.state
        return Match(
            game=game,
            record=self.record,
            state=state,
            scores=self.scores,
            winner=self.winner,
            finished=game.is_over(state),
            cpu_ms_per_decision=tuple(seat.cpu_ms_per_decision() for seat in self.seats),
            frames=tuple(self.frames),
            notes=tuple(seat.mean_notes() for seat in self.seats),
            forfeit=self.forfeit,
        )


def play(
    game: Game[Any],
    agents: Sequence[Agent | PerGame],
    *,
    seed: int = 0,
    ticks: int | None = None,
    budget: Budget | None = None,
    film: bool = False,
) -> Match:
    """Play to the end, or for at most `ticks`. With `film`, the match keeps its agents' thinking."""
    if ticks is not None:
        finite_number("ticks", ticks)
    runner = Runner(game, agents, seed, budget or Budget(), film, ticks)
    with closing(runner):
        runner.run(runner.limit)
    return runner.result()


def _suited(agent: Agent | PerGame, game: Game[Any]) -> Agent | PerGame:
    """One that was made for another map may well manage. If it fails, that is the likely cause."""
    own = agent.made_for if isinstance(agent, PerGame) else None
    if own and own.name != game.name:
        raise InputError(f"This agent was made for {own.name}, not {game.name}.")
    if not isinstance(agent, PerGame) or not own or own.map == game.map:
        return agent

    def ask(player: Agent, seen: Any) -> Action:
        try:
            return player(seen)
        except (LookupError, InputError) as error:
            raise InputError(
                f"This agent was made for another map, {own.map!r:.60}, and failed: {error}"
            ) from error

    return PerGame(lambda rng, budget: partial(ask, agent.make(rng, budget)))


def _legal(game: Game[Any], state: Any, player: Player, action: Action) -> Action:
    """The game's own form of the action, so that a list or a numpy number is recorded plainly."""
    legal = game.legal_actions(state, player)
    if not isinstance(legal, Ranges):
        try:  # nearly always it is legal as it stands
            return legal[legal.index(action)]
        except (ValueError, LookupError, TypeError):
            pass
    elif _is_plainly_within(action, legal):
        return action
    chosen = action.tolist() if hasattr(action, "tolist") else action
    action = game.read_action(tuple(chosen) if isinstance(chosen, list) else chosen)
    if action not in legal:
        raise IllegalAction(game, state, player, chosen, _advice(game, state, player, action))
    return tuple(map(float, action)) if isinstance(legal, Ranges) else legal[legal.index(action)]


def _is_plainly_within(action: Action, legal: Ranges) -> bool:
    if type(action) is not tuple or len(action) != len(legal.bounds):
        return False
    for value, (low, high) in zip(action, legal.bounds, strict=False):
        if type(value) is not float or not low <= value <= high:
            return False
    return True


def _advice(game: Game[Any], state: Any, player: Player, action: Action) -> str:
    if action is None:
        return " Does it end with a `return`?"
    if games.spec(game).has_sides:
        for other in game.to_move(state):
            if action in game.legal_actions(state, other):
                order = ", ".join(game.players)
                return f" That is a move for {game.players[other]}. The agents go in the order: {order}."
    return ""


def ending(game: Game[Any], state: Any, forfeit: Forfeit | None = None) -> str:
    if forfeit:
        name = game.players[forfeit.player]
        return f"{name[0].upper()}{name[1:]} forfeits. {forfeit.reason}"
    if own := game.ending(state):
        return own
    winner = game.winner(state)
    if len(game.players) == 1 and not game.is_over(state):
        return "Time is up."
    result = (
        "Nobody wins."
        if winner is None
        else f"{game.players[winner][0].upper()}{game.players[winner][1:]} wins."
    )
    return result if game.is_over(state) else f"Time is up. {result}"
