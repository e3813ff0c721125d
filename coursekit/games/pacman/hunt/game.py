"""The ghost hunt behind the game interface."""

import re
from collections.abc import Sequence

from coursekit.core.cells import Cell
from coursekit.core.chance import Chance
from coursekit.core.fields import Fields, numbered_lines
from coursekit.core.game import Game, Player
from coursekit.core.scene import Scene
from coursekit.games.pacman.hunt import draw
from coursekit.games.pacman.hunt.rules import MOVES, PER_GHOST, State, View, night_of
from coursekit.games.pacman.rules import GHOSTS

SETTING = re.compile(r"\bghosts[ \t]*=[ \t]*\S*", re.IGNORECASE)
USUAL_GHOSTS = 3


class Hunt(Game[State]):
    time_limit = 300
    ticks_per_second = 3
    players = ("Pac-Man",)

    def __init__(self, map: str = "yard") -> None:
        settings = (
            (number, found) for number, line in numbered_lines(map) for found in SETTING.findall(line)
        )
        self.ghosts = Fields(settings, ["ghosts"]).whole("ghosts", USUAL_GHOSTS, 1, GHOSTS)
        self.night = night_of(SETTING.sub("", map).rstrip())
        self.map = f"{self.night.text}\nghosts={self.ghosts}"

    def start(self, chance: Chance) -> State:
        """The ghosts are dealt, and then move and sound as in any tick."""
        ghosts = [chance.pick(self.night.anywhere()) for _ in range(self.ghosts)]
        return self._haunted(self.night.start, ghosts, chance)

    def to_move(self, state: State) -> tuple[Player, ...]:
        return (0,)

    def legal_actions(self, state: State, player: Player) -> tuple[str, ...]:
        return MOVES

    def step(self, state: State, actions: Sequence[str], chance: Chance) -> State:
        then = self._haunted(self.night.after(state.her, actions[0]), state.ghosts, chance)
        return then._replace(ticks=state.ticks + 1, heading=MOVES.index(actions[0]))

    def _haunted(self, her: Cell, ghosts: Sequence[Cell | None], chance: Chance) -> State:
        moved = [
            chance.pick(self.night.ghost_moves(ghost, her)) if ghost and ghost != her else None
            for ghost in ghosts
        ]
        sounds = [ghost and chance.pick(self.night.sounds(ghost, her)) for ghost in moved]
        return State(her, tuple(moved), tuple(sounds))

    def is_over(self, state: State) -> bool:
        return not any(state.ghosts)

    def scores(self, state: State) -> tuple[int, ...]:
        return (PER_GHOST * state.ghosts.count(None) - state.ticks,)

    def winner(self, state: State) -> Player | None:
        return 0 if self.is_over(state) else None

    def observe(self, state: State, player: Player) -> View:
        return View(self.night, state.her, state.sounds)

    def encode(self, view: View) -> list[int]:
        """For Gymnasium: her cell, and each sound. That of a ghost that is caught is -1."""
        return [*view.me, *(-1 if sound is None else sound for sound in view.sounds)]

    def scene(self, state: State) -> Scene:
        return draw.listening(self.night, state).plus(stats=draw.stats(state, self.scores(state)[0]))

    def ending(self, state: State) -> str:
        if self.is_over(state):
            return f"She has caught every ghost, in {state.ticks} ticks."
        return f"Time is up. She has caught {state.ghosts.count(None)} of {self.ghosts}."
