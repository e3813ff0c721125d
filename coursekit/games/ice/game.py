"""Thin ice behind the game interface."""

from collections.abc import Sequence

from coursekit.core.chance import Chance
from coursekit.core.game import Game, Player
from coursekit.core.scene import Scene
from coursekit.games.ice import draw, maps
from coursekit.games.ice.rules import HOLE, MOVES, PRIZES, State, View


class Ice(Game[State]):
    time_limit = 200
    ticks_per_second = 3
    players = ("penguin",)

    def __init__(self, map: str = "lake") -> None:
        self.rink = maps.read_rink(map)
        self.map = str(self.rink)

    def start(self, chance: Chance) -> State:
        return State(self.rink.start)

    def to_move(self, state: State) -> tuple[Player, ...]:
        return (0,)

    def legal_actions(self, state: State, player: Player) -> list[str]:
        return list(MOVES)

    def step(self, state: State, actions: Sequence[str], chance: Chance) -> State:
        outcomes = self.rink.outcomes(state.cell, actions[0])
        _, reward, cell = outcomes[chance.pick({i: outcome.chance for i, outcome in enumerate(outcomes)})]
        return State(cell, round(state.score + reward, 9))

    def is_over(self, state: State) -> bool:
        return not self.rink.actions(state.cell)

    def scores(self, state: State) -> tuple[float, ...]:
        return (state.score,)

    def winner(self, state: State) -> Player | None:
        return 0 if PRIZES.get(self.rink.tiles[state.cell], 0) > 0 else None

    def observe(self, state: State, player: Player) -> View:
        return View(self.rink, state.cell)

    def encode(self, view: View) -> list[list[bool]]:
        """For Gymnasium: a picture of where the penguin is."""
        return [[(x, y) == view.cell for x in range(len(row))] for y, row in enumerate(self.rink.rows)]

    def scene(self, state: State) -> Scene:
        return draw.skating(self.rink, state)

    def ending(self, state: State) -> str:
        if not self.is_over(state):
            return "Time is up."
        tile = self.rink.tiles[state.cell]
        return "Splash! It has fallen in." if tile == HOLE else f"It has found {tile} fish."
