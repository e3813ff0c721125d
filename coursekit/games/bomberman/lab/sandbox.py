"""Bomberman's sandbox: edit a board, move the costs, and see what an agent would plan."""

from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets

from coursekit.arena.players import get_ready
from coursekit.core.budget import Budget, Meter
from coursekit.core.cells import Cell, centre
from coursekit.core.scene import Point
from coursekit.games.bomberman import draw
from coursekit.games.bomberman.agents import astar
from coursekit.games.bomberman.agents.astar import Weights
from coursekit.games.bomberman.agents.champion import SHOWN_TICKS, Plan, Prices, best_plan
from coursekit.games.bomberman.files import FUSE, MAX_CHOPPERS, Board, classic
from coursekit.games.bomberman.lab.demonstrations import STEPS_PER_SECOND, rest_of_plan, states_along
from coursekit.games.bomberman.rules import MAX_BOMBS
from coursekit.games.bomberman.state import State, still
from coursekit.views.replay import Replay
from coursekit.views.stage import Explorer, button

BRUSHES = ("crate", "wall", "chopper", "bomb", "hero")
EXPANSIONS = 4000
EXAMPLE = classic(11, (3, 3), choppers=[(9, 3), (5, 9)], crates=[(5, 3), (3, 6), (7, 7), (1, 5)])


def _slider(label: str, value: float, low: float, high: float, step: float = 1) -> Any:
    look = {"description": label, "readout_format": ".0f" if step >= 1 else ".2f"}
    return ipywidgets.FloatSlider(value, min=low, max=high, step=step, continuous_update=False, **look)


class Sandbox(Explorer):
    """A click or Enter puts down what the brush holds, or takes away what is there. `board` is the result."""

    def __init__(self, planner: str = "article", board: Board = EXAMPLE) -> None:
        get_ready("bomberman")
        self.board, self.refusal = board, ""
        self.pointer_start = centre((board.size // 2, board.size // 2))
        self.brush = ipywidgets.Dropdown(description="Click to add or remove a", options=BRUSHES)
        self.sliders = {
            "article": {
                "step": _slider("A step", Weights.step, 0, 20),
                "near_bomb": _slider("Near a bomb", Weights.near_bomb, 0, 60),
                "far_from_chopper": _slider("Bombing from far away", Weights.far_from_chopper, 0, 300, 10),
            },
            "champion": {
                "tick": _slider("A tick", Prices.tick, 0, 30),
                "death": _slider("A death", Prices.death, 10, 20_000, 10),
                "undodged": _slider("Fear of the future", Prices.undodged, 0.1, 1, 0.05),
            },
        }
        self.planner = ipywidgets.Dropdown(description="Planner", options=list(self.sliders), value=planner)
        sliders = [slider for group in self.sliders.values() for slider in group.values()]
        self.reset = button("Reset the board", partial(self.use, board))
        super().__init__([self.brush, self.planner, self.reset, *sliders], self.click)

    def use(self, board: Board) -> None:
        self.board = board
        self.refresh()

    def click(self, kind: str, point: Point) -> None:
        cell = int(point[0]), int(point[1])
        if kind == "down":
            self.refusal = _objection(self.board, cell, self.brush.value)
            self.use(self.board if self.refusal else edited(self.board, cell, self.brush.value))
            self.refusal = ""  # it is said once

    def draw(self) -> Replay:
        for planner, group in self.sliders.items():
            for slider in group.values():
                slider.layout.display = None if planner == self.planner.value else "none"
        reloading = max(self.board.bombs.values(), default=0)
        plan = best_plan(self.board, {}, Prices(**self._settings("champion")), reloading)
        if self.planner.value == "champion":
            return self._acted_out(plan.commands, plan)
        commands, cost = _by_article(self.board, Weights(**self._settings("article")))
        return self._acted_out(commands, replace(plan, cost=cost))

    def _settings(self, planner: str) -> dict[str, float]:
        return {name: slider.value for name, slider in self.sliders[planner].items()}

    def _acted_out(self, commands: list[str], plan: Plan) -> Replay:
        """Each tick of the plan. The danger is what real choppers would do, whoever made the plan."""
        frozen = self.planner.value == "article"
        states = states_along(still(self.board if frozen else replace(self.board, choppers=())), commands)
        stats = ("ticks", str(len(commands))), ("cost", f"{plan.cost:.0f}")
        self.commands, scenes = commands, []
        for t, state in enumerate(states):
            picture = draw.state_scene(state if t or frozen else still(self.board), states[max(0, t - 1)])
            marks = [
                *draw.last_seen(self.board.choppers if t and not frozen else ()),
                *draw.danger_overlay(plan.danger(t + 1, t + SHOWN_TICKS)),
                *draw.timing_overlay(_blast_timing(states[t + 1 :])),
                *rest_of_plan(states[t:], commands[t:]),
            ]
            caption = self.refusal or _to_do(commands, t)
            scenes.append(picture.overlaid(marks).plus(caption=caption, stats=stats))
        return Replay(scenes, "Sandbox", per_second=STEPS_PER_SECOND, poster=0, overlays=("plan",))


def _to_do(commands: list[str], done: int) -> str:
    if not commands:
        return "No plan. Is there a chopper within reach?"
    return " ".join(commands[done:]) or "That is the end of the plan."


def _objection(board: Board, cell: Cell, brush: str) -> str:
    """Why the brush cannot be used on this cell, or nothing if it can."""
    if not all(0 < n < board.size - 1 for n in cell):
        return "The border cannot be changed."
    if cell == board.hero:
        return "The hero is there. To move it, choose the hero in the list, and then another cell."
    is_full = {"chopper": len(board.choppers) == MAX_CHOPPERS, "bomb": len(board.bombs) == MAX_BOMBS}
    is_empty = board.is_open(cell) and cell not in (*board.choppers, *board.bombs)
    return f"The board cannot hold another {brush}." if is_empty and is_full.get(brush) else ""


def edited(board: Board, cell: Cell, brush: str) -> Board:
    cleared = replace(
        board,
        walls=board.walls - {cell},
        crates=board.crates - {cell},
        choppers=tuple(other for other in board.choppers if other != cell),
        bombs={other: fuse for other, fuse in board.bombs.items() if other != cell},
    )
    if brush == "hero":
        return replace(cleared, hero=cell)
    if cleared != board:
        return cleared
    additions: dict[str, dict[str, Any]] = {
        "crate": {"crates": board.crates | {cell}},
        "wall": {"walls": board.walls | {cell}},
        "chopper": {"choppers": (*board.choppers, cell)},
        "bomb": {"bombs": {**board.bombs, cell: FUSE - 1}},
    }
    return replace(board, **additions[brush])


def _by_article(board: Board, weights: Weights) -> tuple[list[str], float]:
    steps = astar.plan(still(board), weights, Meter(Budget(work=EXPANSIONS))) if board.choppers else []
    cost = sum(astar.step_cost(command, state, weights) for command, state in steps)
    return [command for command, _ in steps], cost


def _blast_timing(coming: list[State]) -> dict[Cell, int]:
    latest_first = reversed(list(enumerate(coming, start=1)))
    return {cell: ticks for ticks, state in latest_first for cell in state.blast}
