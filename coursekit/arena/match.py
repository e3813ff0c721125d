"""Playing one game between agents."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from random import Random
from typing import Any

from coursekit.arena.seats import Seat, TimedSeat
from coursekit.core.agent import Agent, PerGame
from coursekit.core.arguments import finite_number
from coursekit.core.budget import Budget
from coursekit.core.chance import Chance, derive_seed
from coursekit.core.errors import InputError
from coursekit.core.game import Action, Game, Player, Ranges
from coursekit.core.record import Record
from coursekit.core.scene import Scene


class IllegalAction(InputError):
    def __init__(self, game: Game[Any], player: Player, action: Action, legal: object) -> None:
        super().__init__(
            f"The {game.players[player]} agent chose {action!r:.80}, which is not in {legal!r:.200}."
        )
        self.player = player


@dataclass(frozen=True)
class Match:
    record: Record
    state: Any  # the last one
    scores: tuple[float, ...]
    winner: Player | None
    finished: bool  # False if the time limit stopped a game that was not over
    cpu_ms_per_decision: tuple[float, ...]
    scenes: list[Scene]  # empty unless the match was filmed
    notes: tuple[dict[str, float], ...] = ()  # for each player, the means of its decisions' notes

    @property
    def ticks(self) -> int:
        return len(self.record.actions)


class Runner:
    """A match in progress. The same seed and the same decisions give the same game.

    With `film`, it keeps a scene of every tick, overlaid with the first agent's thinking, or if it moves
    and shows none, with another's.
    """

    def __init__(
        self, game: Game[Any], agents: Sequence[Agent | PerGame], seed: int, budget: Budget, film: bool
    ) -> None:
        if len(agents) != len(game.players):
            raise InputError(f"{game.name} needs {len(game.players)} agents, not {len(agents)}.")
        seed = int(seed) if isinstance(seed, Integral) else seed  # numpy's would give other luck
        self.game, self.seed, self.film = game, seed, film
        rngs = [Random(derive_seed(seed, "agent", i)) for i in range(len(agents))]
        timed = game.idle_actions and math.isfinite(budget.milliseconds)
        self.seats = [
            TimedSeat(agent, rngs[i], budget, game.idle_actions[i]) if timed else Seat(agent, rngs[i], budget)
            for i, agent in enumerate(agents)
        ]
        self.chance = Chance.seeded(seed)
        self.state = game.start(self.chance)
        self.history: list[tuple[Action, ...]] = []
        self.scenes: list[Scene] = []

    def is_done(self, ticks: int | None = None) -> bool:
        return self.game.is_over(self.state) or len(self.history) >= (
            self.game.time_limit if ticks is None else ticks
        )

    def tick(self) -> None:
        game, state = self.game, self.state
        decisions = {
            player: self.seats[player].decide(game.observe(state, player)) for player in game.to_move(state)
        }
        self.history.append(
            tuple(_legal(game, state, p, decision.action) for p, decision in decisions.items())
        )
        if self.film:
            sketches = (list(decision.sketch()) for decision in decisions.values() if 0 in decisions)
            self.scenes.append(game.scene(state).overlaid(next(filter(None, sketches), ())))
        self.state = game.step(state, self.history[-1], self.chance)

    def scene(self) -> Scene:
        return self.game.scene(self.state)

    def result(self) -> Match:
        """The match, if it stopped here."""
        game, state = self.game, self.state
        return Match(
            record=Record(game.name, game.map, self.seed, tuple(self.history)),
            state=state,
            scores=game.scores(state),
            winner=game.winner(state),
            finished=game.is_over(state),
            cpu_ms_per_decision=tuple(
                1000 * seat.cpu_seconds / max(1, seat.decisions) for seat in self.seats
            ),
            scenes=[*self.scenes, game.scene(state).plus(caption=_ending(game, state))] if self.film else [],
            notes=tuple(seat.mean_notes() for seat in self.seats),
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
    """Play to the end, or for at most `ticks`."""
    if ticks is not None:
        finite_number("ticks", ticks)
    runner = Runner(game, agents, seed, budget or Budget(), film)
    while not runner.is_done(ticks):
        runner.tick()
    return runner.result()


def _legal(game: Game[Any], state: Any, player: Player, action: Action) -> Action:
    """The game's own form of the action, so that a list or a numpy number is recorded plainly."""
    legal = game.legal_actions(state, player)
    action = action.tolist() if hasattr(action, "tolist") else action
    action = game.read_action(tuple(action) if isinstance(action, list) else action)
    if action not in legal:
        raise IllegalAction(game, player, action, legal)
    return tuple(map(float, action)) if isinstance(legal, Ranges) else legal[legal.index(action)]


def _ending(game: Game[Any], state: Any) -> str:
    winner = game.winner(state)
    if len(game.players) == 1 and not game.is_over(state):
        return "Time is up."
    result = (
        "Nobody wins."
        if winner is None
        else f"{game.players[winner][0].upper()}{game.players[winner][1:]} wins."
    )
    return result if game.is_over(state) else f"Time is up. {result}"
