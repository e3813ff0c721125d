"""Plans, forecasts and walks to step through."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import Any

from coursekit.algorithms.search import astar, steps_along
from coursekit.algorithms.trace import Search, Watched
from coursekit.arena import players, playing
from coursekit.core.cells import Cell
from coursekit.core.problem import Heuristic
from coursekit.core.progress import progress
from coursekit.core.scene import Scene, Shape
from coursekit.games.bomberman import draw, threats
from coursekit.games.bomberman.files import Board
from coursekit.games.bomberman.problem import Hunt
from coursekit.games.bomberman.state import State
from coursekit.views import charts
from coursekit.views.replay import Replay

STEPS_PER_SECOND = 2
FADED = "A faded chopper shows where one began."

get_ready = partial(players.get_ready, "bomberman")


def play(*rivals: players.AgentLike, on: str = "small", seed: int = 0) -> Any:
    """Play by keyboard, alone or against up to three agents."""
    return playing.play("bomberman", "me", *rivals, map=on, seed=seed)


def states_along(start: State, commands: Sequence[str]) -> list[State]:
    return list(accumulate(commands, State.after, initial=start))


def rest_of_plan(states: Sequence[State], commands: Sequence[str]) -> list[Shape]:
    walk = [state.hero for state in states]
    sites = [walk[t + command.endswith(",ACT")] for t, command in enumerate(commands) if "ACT" in command]
    return draw.plan_overlay(walk, sites)


def _outcome(states: Sequence[State]) -> str:
    last = states[-1]
    if not last.alive:
        end = next(state for state in states if not state.alive)
        return (
            "The hero is caught in the blast." if end.hero in end.blast else "A chopper has eaten the hero."
        )
    return "A chopper is bombed, and the hero is safe." if last.bombed else "There are no more commands."


def act_out(start: State, commands: Sequence[str], title: str = "") -> Replay:
    """Step through these commands in a still world."""
    states, scenes = states_along(start, commands), []
    for t, caption in enumerate([*(f"Next: {command}" for command in commands), _outcome(states)]):
        picture = draw.ruled(draw.state_scene(states[t], states[max(0, t - 1)]))
        picture = picture.overlaid(rest_of_plan(states[t:], commands[t:]))
        scenes.append(picture.plus(caption=caption, stats=(("tick", str(t)),)))
    return Replay(scenes, title, per_second=STEPS_PER_SECOND)


def solve(problem: Hunt, h: Heuristic[State] = lambda state: 0, search: Search = astar) -> Replay:
    """Search for a plan, and step through it."""
    watched = Watched(problem)
    path = search(watched, h)
    steps = steps_along(problem, list(path or ()))
    found = f"{len(steps)} ticks, cost {sum(cost for _, cost in steps):g}" if path else "No plan"
    commands = [command for command, _ in steps]
    return act_out(problem.start, commands, f"{found} ({len(watched.expanded):,} expansions)")


def compare_heuristics(
    problems: Sequence[Hunt], heuristics: Mapping[str, Heuristic[State]], search: Search = astar
) -> charts.Chart:
    work: dict[str, list[float]] = {name: [] for name in heuristics}
    excess: dict[str, list[float]] = {name: [] for name in heuristics}
    for problem in progress(problems, unit="board"):
        costs = {}
        for name, h in heuristics.items():
            watched = Watched(problem)
            costs[name] = sum(cost for _, cost in steps_along(problem, list(search(watched, h) or ())))
            work[name].append(len(watched.expanded))
        for name, cost in costs.items():
            excess[name].append(cost - min(costs.values()))
    return charts.compare({"States expanded": work, "Cost above the cheapest plan": excess})


def foreseen(board: Board, ticks: int, blast: Sequence[Cell] = (), came_from: Cell | None = None) -> Scene:
    """The board some ticks ahead, when all that is known of the choppers is where they began."""
    if not ticks:
        return draw.board_scene(board)
    picture = draw.board_scene(replace(board, choppers=()), blast, came_from)
    return picture.overlaid(draw.last_seen(board.choppers)).plus(caption=FADED)


def watch_forecast(
    board: Board,
    headings: Mapping[Cell, threats.Heading],
    spread: Callable[..., Any] = threats.spread,
    ticks: int = 12,
) -> Replay:
    scenes = []
    for t, chances in enumerate(threats.forecast(board, headings, ticks, spread)):
        picture = draw.with_chances(foreseen(board, t), chances)
        stats = ("ticks ahead", str(t)), ("best guess", f"{max(chances.values()):.0%}")
        scenes.append(picture.plus(stats=stats))
    return Replay(scenes, "Where will it be?", per_second=STEPS_PER_SECOND, poster=min(5, ticks))


def _always(overlay: list[Shape]) -> list[Shape]:
    """As part of the picture, with no switch."""
    return [replace(shape, layer="") for shape in overlay]


def watch_walk(
    board: Board, chances: Sequence[Mapping[Cell, float]], chance: float, walk: Sequence[Cell]
) -> Replay:
    """A walk, tick by tick, with the forecast and the bombs as they will then stand."""
    scenes = []
    for t, cell in enumerate(walk):
        bombs = {site: fuse - t for site, fuse in board.bombs.items() if fuse > t}
        burning = [site for fuse, zone in threats.blast_times(board) if fuse == t for site in zone]
        picture = foreseen(replace(board, hero=cell, bombs=bombs), t, burning, walk[max(0, t - 1)])
        picture = draw.with_chances(picture, chances[t]).overlaid(_always(draw.plan_overlay(walk[t:])))
        scenes.append(picture.plus(stats=(("ticks ahead", str(t)),)))
    return Replay(scenes, f"Chance of living: {chance:.0%}", per_second=STEPS_PER_SECOND, poster=2)
