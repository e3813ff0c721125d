"""Pictures of values and policies on the ice, and a rink to paint."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets

from coursekit.algorithms import mdp
from coursekit.algorithms.mdp import Policy, Values
from coursekit.core.cells import Cell, centre
from coursekit.core.output import bounded_output
from coursekit.core.palette import NIGHT
from coursekit.core.scene import Legend, Line, Point, Scene
from coursekit.games.ice import art, draw
from coursekit.games.ice.maps import read_rink
from coursekit.games.ice.rules import HOLE, ICE, ROCK, START, Rink
from coursekit.views.replay import Replay
from coursekit.views.stage import Explorer, button

BRUSHES = {"a hole": HOLE, "a rock": ROCK, "2 fish": "2", "9 fish": "9", "the start": START}
SLIDERS = {"noise": (0, 0.9, 0.05), "cost": (-1, 3, 0.05), "discount": (0.1, 0.99, 0.01)}

rink = read_rink


def show(
    on: Rink, values: Mapping[Cell, float] | None = None, policy: Policy | None = None, caption: str = ""
) -> Scene:
    """A rink with any values. With a policy, a line shows where it leads if the penguin never slips."""
    picture = draw.chart(on, values or {}, policy or {}, caption)
    if not policy:
        return picture
    way = on.route(policy)
    line = Line(tuple(map(centre, way)), stroke=NIGHT, thickness=0.5, alpha=0.16)
    legend = Legend("its way if it never slips", "line", fill=NIGHT, ground=art.FROST)
    return picture.plus([line, legend] * (len(way) > 1), alt=f"{picture.alt} The policy leads to {way[-1]}.")


def watch_sweeps(on: Rink, backup: Callable[[Rink, Values], Values], sweeps: int, poster: int = -1) -> Replay:
    """A frame for each sweep of `backup`, from zeros."""
    tables = [dict.fromkeys(on.states, 0.0)]
    while len(tables) <= sweeps:
        tables.append(backup(on, tables[-1]))
    frames = [show(on, values, caption=f"Sweeps so far: {i}.") for i, values in enumerate(tables)]
    return Replay(frames, "Values, sweep by sweep", per_second=2, poster=poster)


def watch_policies(on: Rink, policies: Sequence[Policy]) -> Replay:
    """A frame for each policy, with its exact values."""
    frames = [
        show(on, mdp.evaluate_policy(on, policy), policy, f"Improvements so far: {i}.")
        for i, policy in enumerate(policies)
    ]
    return Replay(frames, "Policy iteration", per_second=0.7, poster=min(1, len(frames) - 1))


def show_table(on: Rink, Q: Mapping[tuple[Cell, str], float], caption: str = "") -> Scene:
    """What a learner believes: each cell's best action, and that action's value."""
    options = {cell: {a: Q.get((cell, a), 0.0) for a in on.actions(cell)} for cell in on.states}
    policy = {cell: max(worth, key=worth.__getitem__) for cell, worth in options.items() if worth}
    return show(on, {cell: options[cell][action] for cell, action in policy.items()}, policy, caption)


class Painter(Explorer):
    """Click or drag to paint, and move the sliders. `rink` is the map as it stands."""

    def __init__(
        self,
        on: Rink,
        solve: Callable[[Rink], Values] = mdp.value_iteration,
        choose: Callable[[Rink, Values], Policy] = mdp.greedy_policy,
    ) -> None:
        self.rink, self.first, self.solve, self.choose = on, on, solve, choose
        self.pointer_start, self.holding = centre(on.start), ""
        self.brush = ipywidgets.Dropdown(description="Paint", options=list(BRUSHES))
        self.sliders = {name: _slider(name, getattr(on, name)) for name in SLIDERS}
        super().__init__(
            [*self.sliders.values(), self.brush, button("Restore the map", self.restore)], self.point
        )

    def restore(self) -> None:
        self.rink = self.first
        self.refresh()

    def point(self, kind: str, point: Point) -> None:
        """A stroke that begins on a tile like the brush's erases."""
        x, y = int(point[0] // 1), int(point[1] // 1)
        is_inside = 0 <= y < len(self.rink.rows) and 0 <= x < len(self.rink.rows[0])
        tile, brush = self.rink.rows[y][x] if is_inside else None, BRUSHES[self.brush.value]
        if kind == "down":
            self.holding = ICE if tile == brush != START else brush
        if self.holding and tile not in (None, START, self.holding):
            rows = [row.replace(START, ICE) if self.holding == START else row for row in self.rink.rows]
            rows[y] = rows[y][:x] + self.holding + rows[y][x + 1 :]
            self.rink = self.rink.but(rows=tuple(rows))
            self.refresh()
        if kind == "up":
            self.holding = ""

    @bounded_output()
    def draw(self) -> Replay:
        self.rink = on = self.rink.but(**{name: round(one.value, 2) for name, one in self.sliders.items()})
        values = self.solve(on)
        return Replay([show(on, values, self.choose(on, values))], "Click to paint, and click again to erase")


def _slider(name: str, value: float) -> Any:
    low, high, step = SLIDERS[name]
    return ipywidgets.FloatSlider(
        value, min=min(low, value), max=max(high, value), step=step, description=name, continuous_update=False
    )
