"""Matches that are played in Python, with some or all of the players moved from outside."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Any

from coursekit.arena.envs.setting import Seating, Setting
from coursekit.arena.match import Runner
from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.core.chance import Chance, derive_seed
from coursekit.core.errors import InputError
from coursekit.core.game import Action, Player
from coursekit.core.program import Program
from coursekit.core.record import Record
from coursekit.core.scene import Scene
from coursekit.kernels.batch import following

Outcome = tuple[Any, float, bool, bool, dict[str, Any]]  # observation, reward, terminated, truncated, info

UNPLAYABLE = "On this map the game ends before your first move."


class Table:
    """Every player is moved from outside. A seed means here what it does in `coursekit play`."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.seed: int | None = None

    def begin(self, seed: int | None) -> None:
        """With no seed, the episode follows from the last."""
        if seed is None and self.seed is not None:
            self.seed, board = following(self.seed, len(self.setting.games))
        else:
            self.seed, board = self.setting.deal(seed)
        self.game, self.sides = self.setting.games[board], self.setting.sides[board]
        self._limit = self.setting.limits[board]
        self._offender: Player | None = None
        self._history: list[tuple[Action, ...]] = []
        self.state = self._start(self.seed)
        self._arrive(self.state)
        self._paid = [side.earned(self.state) for side in self.sides]

    def _start(self, seed: int) -> Any:
        self._chance = Chance.seeded(seed)
        return self.game.start(self._chance)

    def _next(self, orders: Mapping[Player, Action]) -> Any:
        self._history.append(tuple(map(orders.__getitem__, self.to_move())))
        return self.game.step(self.state, self._history[-1], self._chance)

    def _arrive(self, state: Any) -> None:
        self._before, self.state, self._scores = self.state, state, self.game.scores(state)
        self._is_done = len(self._history) >= self._limit or self.game.is_over(state)

    def to_move(self) -> tuple[Player, ...]:
        return self.game.to_move(self.state)

    def tick(self, chosen: Mapping[Player, Any]) -> None:
        """A masked action loses the game, since many learners cannot be told about masks."""
        game, state, sides = self.game, self.state, self.sides
        orders = {player: sides[player].action(sides[player].read(one)) for player, one in chosen.items()}
        for player, action in orders.items():
            if action not in game.legal_actions(state, player):
                self._offender, self._offence = player, sides[player].offence(state, chosen[player])
                return
        self._arrive(self._next(orders))

    def ending(self, player: Player) -> tuple[bool, bool]:
        """(terminated, truncated)"""
        finished = self._offender is not None or self.sides[player].has_finished(self.state)
        return finished, not finished and self._is_done

    def outcome(self, player: Player) -> Outcome:
        observation, hints = self.sides[player].look(self.state)
        return observation, *self.verdict(player, hints)

    def verdict(self, player: Player, hints: Mapping[str, Any]) -> tuple[float, bool, bool, dict[str, Any]]:
        """All of an outcome but the observation."""
        terminated, truncated = self.ending(player)
        info = {"score": float(self._scores[player]), **hints}
        if terminated or truncated:
            winner = self.game.winner(self.state) if self._offender is None else 1 - self._offender
            info |= {"won": winner == player, "report": dict(self.game.report(self.state, player))}
        if player == self._offender:
            info["illegal_action"] = self._offence
        return self._pay(player), terminated, truncated, info

    def _pay(self, player: Player) -> float:
        """What the player has earned since it was last paid."""
        before, self._paid[player] = self._paid[player], self.sides[player].earned(self.state)
        if self._offender is not None:
            return -1.0 if player == self._offender else 1.0
        return self._paid[player] - before

    def record(self) -> Record:
        return Record(self.game.name, self.game.map, self.seed or 0, tuple(self._history))

    def scene(self) -> Scene:
        return (
            self.game.scene_after(self._before, self.state) if self._history else self.game.scene(self.state)
        )


class Solo(Table):
    """One learner's episodes, in any game and against any opponent, whom the arena's own runner asks."""

    def __init__(self, seating: Seating) -> None:
        super().__init__(seating)
        self.seat, self._opponents = seating.seat, seating.opponents

    def reset(self, seed: int | None) -> Outcome:
        """With no seed, the opponents' luck runs on."""
        if seed is not None or self.seed is None:
            seed = self.setting.deal(seed)[0]
            self._rngs = {seat: Random(derive_seed(seed, "agent", seat)) for seat in self._opponents}
        self.begin(seed)
        self._await_turn()
        if any(self.ending(self.seat)):
            raise InputError(UNPLAYABLE)
        observation, hints = self.sides[self.seat].look(self.state)
        return observation, 0.0, False, False, {"score": float(self._scores[self.seat]), **hints}

    def step(self, action: Any) -> Outcome:
        self.tick({self.seat: action})
        self._await_turn()
        return self.outcome(self.seat)

    def mask(self) -> Any:
        return self.sides[self.seat].look(self.state)[1]["action_mask"]

    def _await_turn(self) -> None:
        while self.seat not in self.to_move() and not any(self.ending(self.seat)):
            self.tick({})

    def _start(self, seed: int) -> Any:
        agents = [self._agent(side.player) for side in self.sides]
        self._runner = Runner(self.game, agents, seed, Budget(), film=False, ticks=self._limit)
        self._history = self._runner.history
        return self._runner.state

    def _agent(self, player: Player) -> Agent | PerGame:
        agent = self._opponents.get(player, lambda seen: self._orders[player])
        if not isinstance(agent, PerGame) or isinstance(agent, Program):
            return agent
        return replace(agent, make=lambda _, budget: agent.make(self._rngs[player], budget))

    def _next(self, orders: Mapping[Player, Action]) -> Any:
        self._orders = orders
        self._runner.tick()
        return self._runner.state
