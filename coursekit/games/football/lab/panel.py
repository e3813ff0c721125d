"""A pitch to play on by mouse, and to run matches on."""

from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import partial
from typing import Any, ClassVar

import ipywidgets

from coursekit.arena import players, playing
from coursekit.arena.match import Runner
from coursekit.arena.players import ME, AgentLike, agent_for, is_me, name_of
from coursekit.core.arguments import limit
from coursekit.core.budget import Budget
from coursekit.core.scene import Point
from coursekit.games.football import AGENTS, Football
from coursekit.games.football.draw import move_overlay
from coursekit.games.football.lab.scoreboard import Scoreboard
from coursekit.games.football.state import PLAYERS, State, step
from coursekit.views.cells import current_cell, on_rerun
from coursekit.views.clock import Clock, sleep
from coursekit.views.patience import MOMENT, PATIENCE, NoAnswer, in_background, patiently, why_stopped
from coursekit.views.replay import Replay
from coursekit.views.stage import Explorer, button

PERSON = "a person"
PAUSES = {"slow": 0.6, "normal": 0.25, "fast": 0.04, "results only": 0.0}  # seconds after each segment
PAUSE_BETWEEN_GAMES = 5  # times as long
MAX_GAMES = 9999
GLIDES_PER_SECOND = 7

get_ready = partial(players.get_ready, "football")


def play(opponent: AgentLike = "careful", on: str = "8x10") -> Any:
    """Play by mouse. A `QTable` learns from each game that you finish against it."""
    return playing.play("football", ME, opponent, map=on)


def open_panel(game: Football, given: Sequence[AgentLike], seed: int) -> "MatchPanel":
    """What `coursekit.play` gives when "me" is in a seat."""
    names = [PERSON if is_me(one) else name_of(one) for one in given]
    extras = {name: one for name, one in zip(names, given, strict=True) if name != PERSON}
    return MatchPanel(names[0], names[1], extras, game.map, games=1, seed=seed)


class MatchPanel(Explorer):
    """Either side may be a person or an agent, and they take turns to kick off.

    `extras` adds your own agents by name. A `QTable` among them learns from every game that it finishes.
    An agent that thinks for more than `patience` seconds about one segment is stopped.
    `match` is the game in progress, and `finished` lists the final states.
    """

    _latest: ClassVar["MatchPanel | None"] = None  # the only one that may be running

    def __init__(
        self,
        blue: str = "minimax",
        orange: str = "careful",
        extras: Mapping[str, AgentLike] | None = None,
        on: str = "8x10",
        games: int = 9,
        seed: int = 0,
        patience: float = PATIENCE,
    ) -> None:
        get_ready()
        limit("patience", patience)
        self.contestants: dict[str, Any] = {PERSON: None, **AGENTS, **(extras or {})}
        self.map, self.seed, self.patience, self.cell = Football(on).map, seed, patience, current_cell()
        self.clock: Clock | None = None
        self.sides = [
            self._chooser(colour, name) for colour, name in zip(PLAYERS, (blue, orange), strict=True)
        ]
        self.games = ipywidgets.BoundedIntText(games, min=1, max=MAX_GAMES, description="Games")
        self.speed = ipywidgets.Dropdown(description="Speed", options=list(PAUSES), value="normal")
        actions = {"Start": self.start, "Pause": self.pause, "New match": self.restart, "Undo": self.undo}
        buttons = [button(label, action) for label, action in actions.items()]
        self._new_match()
        self._take_over()
        self.shown = self.state
        super().__init__([*self.sides, self.games, self.speed, *buttons], self.point)

    def _chooser(self, colour: str, name: str) -> Any:
        if name not in self.contestants:
            agent_for("football", name)  # says what there is to choose from
        chooser = ipywidgets.Dropdown(
            description=colour.capitalize(), options=list(self.contestants), value=name
        )
        chooser.observe(lambda _: self._attempt(self._new_match), names="value")
        return chooser

    @property
    def state(self) -> State:
        return self.match.state  # type: ignore[no-any-return]

    def start(self) -> None:
        """Carry on from where the match is. If it cannot go on, begin another."""
        if self.failure or self._board().is_over:
            self._attempt(self._new_match)
        elif not self.state.moves:
            self._attempt(self._new_game)
        self._resume()

    def pause(self) -> None:
        """An agent that is thinking finishes its segment first."""
        self.playing = False
        self.refresh()

    def restart(self) -> None:
        self._attempt(self._new_match)
        self._resume()

    def undo(self) -> None:
        """Take back a person's last segment, and any reply to it."""
        if self.earlier:
            self._stop_clock()
            if not self.state.moves:
                self.finished.pop()
            self.match, self.failure = self.earlier.pop(), ""
            self.refresh()

    def point(self, kind: str, point: Point) -> None:
        if kind != "down" or self.failure:
            return
        ends = {step(self.state.ball, move): move for move in self.state.moves}
        spot = round(point[0]), round(point[1])
        if self._waits_for_click() and spot in ends:
            self._draw_segment(ends[spot])
        elif not self.state.moves and self._has_person():
            self._attempt(self._new_game)
            self.games.value = max(self.games.value, len(self.finished) + 1)
        self._resume()

    def _draw_segment(self, move: int) -> None:
        self.earlier.append(copy(self.match))
        self.earlier[-1].history, self.clicked = [*self.match.history], move
        self.match.tick()
        self._note_ending()

    def _attempt(self, action: Callable[[], None]) -> None:
        try:
            action()
        except Exception as error:  # an agent may be the learner's own, and a widget would swallow this
            self.failure = why_stopped(error)

    def _new_match(self) -> None:
        self._stop_clock()
        self.finished: list[State] = []
        self.seed += MAX_GAMES  # each game of each match has a seed of its own
        self._new_game()

    def _new_game(self) -> None:
        self.earlier: list[Runner] = []  # before each of a person's segments
        self.failure = ""
        chosen = [self.contestants[side.value] for side in self.sides]
        agents = [
            (lambda state: self.clicked) if one is None else agent_for("football", one) for one in chosen
        ]
        swap = len(self.finished) % 2 and "\n" not in self.map  # a given position has its own mover
        other = ("=blue", "=orange") if "=blue" in self.map else ("=orange", "=blue")
        game = Football(self.map.replace(*other) if swap else self.map)
        seed = self.seed + len(self.finished)
        self.match = patiently(lambda: Runner(game, agents, seed, Budget(), film=False), self.patience)

    def _note_ending(self) -> None:
        if not self.state.moves:
            self.finished.append(self.state)
            for name in {side.value for side in self.sides}:
                if hasattr(self.contestants[name], "learn_from"):
                    self.contestants[name].learn_from(self.state)

    def _has_person(self) -> bool:
        return any(side.value == PERSON for side in self.sides)

    def _waits_for_click(self) -> bool:
        return bool(self.state.moves) and not self.failure and self.sides[self.state.player].value == PERSON

    def _can_run(self) -> bool:
        waits = self._waits_for_click() if self.state.moves else self._board().is_over or self._has_person()
        return self.playing and not (self.failure or waits)

    def _take_over(self) -> None:
        if MatchPanel._latest and MatchPanel._latest is not self:
            MatchPanel._latest._halt()
        MatchPanel._latest = self

    def _halt(self) -> None:
        if self.clock:
            self._stop_clock()
            self.refresh()

    def _resume(self) -> None:
        self.playing = True
        if not self.clock and self._can_run():
            self._take_over()
            self.clock = self.stage.start(self._run(), MOMENT / 4)
        self.refresh()

    def _stop_clock(self) -> None:
        if self.clock:
            self.clock.cancel()  # which also stops an agent that is thinking
        self.clock, self.playing = None, False

    async def _run(self) -> None:
        with on_rerun(self.cell, self._halt):
            while self._can_run():
                pause = PAUSES[self.speed.value]
                await sleep(pause if self.state.moves else PAUSE_BETWEEN_GAMES * pause + 0.05)
                if self._can_run():
                    await self._advance()
                if pause or not self.state.moves:
                    self.refresh()
        self.clock = None
        self.refresh()

    async def _advance(self) -> None:
        """An agent's next segment, or else the next game."""
        if not self.state.moves:
            return self._attempt(self._new_game)
        try:
            await in_background(self.match.tick, self.patience)
            self._note_ending()
        except NoAnswer as error:
            mover = self._board().name(self.state.player)
            self.failure = f"{mover} did not move. {error} A MatchPanel's `patience` sets the time."
        except Exception as error:  # an agent may be the learner's own, and a task would swallow this
            self.failure = why_stopped(error)

    def _board(self) -> Scoreboard:
        return Scoreboard([side.value for side in self.sides], self.finished, self.games.value, self.state)

    def _advice(self) -> str:
        if self._waits_for_click():
            return "Click a ring."
        if not self.state.moves and self._has_person():
            return f"Click the pitch for {'one more' if self._board().is_over else 'the next'} game."
        if self._board().is_over:
            return "Press New match to play again."
        if self.clock and self.playing:
            return ""
        return "Paused. Press Start to carry on." if self.finished or self.match.history else "Press Start."

    def draw(self) -> Replay:
        """The ball rolls along a segment that is new."""
        state, before, board = self.state, self.shown, self._board()
        is_next = state.history and state.history[:-1] == before.history
        pictures = [before.scene()] if is_next and PAUSES[self.speed.value] else []
        pictures.append(state.scene().overlaid(move_overlay(state) if self._waits_for_click() else ()))
        caption = self.failure or f"{board.news()} {self._advice()}".strip()
        frames = [one.plus(caption=caption, stats=board.stats(), table=board.table()) for one in pictures]
        return Replay(frames, board.title(), per_second=GLIDES_PER_SECOND, autoplay=True, overlays=())

    def refresh(self) -> None:
        self.pointer_start = self.state.ball
        self.stage.show(self.draw(), live=True)
        self.shown = self.state
