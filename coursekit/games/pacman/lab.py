"""Live play, pictures and experiments for Pac-Man."""

import cProfile
import pstats
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any

from coursekit.arena import players, playing
from coursekit.arena.match import play as play_match
from coursekit.arena.players import AgentLike, agent_for
from coursekit.core.agent import PerGame, final_answer
from coursekit.core.budget import Budget
from coursekit.core.progress import progress
from coursekit.core.scene import Scene
from coursekit.games.pacman import AGENTS, OPPONENTS, PacMan, Position, cases, draw, plain
from coursekit.games.pacman.files import FULL_SIZE
from coursekit.games.pacman.hunt import lab as hunting
from coursekit.games.pacman.maps import Node
from coursekit.views import Replay, charts

FULL = " ".join(FULL_SIZE)

get_ready = partial(players.get_ready, "pacman")
hunt = hunting  # the lab of the ghost hunt


def play(ghosts: AgentLike = "starter", on: str = FULL, seed: int = 0) -> Any:
    """Play by keyboard against any ghost team."""
    return playing.play("pacman", "me", ghosts, map=on, seed=seed)


def watch(
    her: AgentLike, ghosts: AgentLike, on: str = FULL, ticks: int = 400, seed: int = 0, **options: Any
) -> Any:
    """The replay of a short game. The options are those of `coursekit.play`."""
    return playing.play("pacman", her, ghosts, map=on, ticks=ticks, seed=seed, **options).replay()


def compare_depths(teams: Mapping[str, AgentLike], budget: Budget, ticks: int = 150) -> charts.Chart:
    """How deep each team searches on this budget, in the same positions, with four ghosts on the loose."""
    match = play_match(PacMan(), [AGENTS["starter"], OPPONENTS["random"]], ticks=3000)
    loose = (s for s in match.states if not any(ghost.lair or ghost.edible for ghost in s.position.ghosts))
    states, depths = list(islice(loose, ticks)), dict[str, list[float]]()
    for name, team in progress(teams.items(), unit="team"):
        player = agent_for("pacman", team, seat=1)
        agent = player.make(Random(0), budget) if isinstance(player, PerGame) else player
        notes = (final_answer(agent(state)).notes for state in states)
        depths[name] = [note["depth"] for note in notes if note] or [0]
    return charts.compare({"Ticks searched ahead": depths})


def survivals(evaluation: plain.Evaluation, she: bool, chases: int = 40) -> list[bool]:
    """Whether she lives through each chase in the yard, if one side searches 4 ticks with this evaluation.

    Her opponents are those of the challenge. The ghosts' opponent only avoids the captures that she sees.
    """
    rng = Random(0)
    hers = partial(plain.her_move, depth=4, evaluate=evaluation if she else lambda maze, position: 0)
    theirs = cases.pursuers() if she else partial(plain.their_move, depth=4, evaluate=evaluation)
    return [cases.survives(cases.fair_start(rng), hers, theirs) for _ in range(chases)]


def compare_evaluations(evaluations: Mapping[str, plain.Evaluation]) -> charts.Chart:
    """The share of chases that each side wins with each evaluation."""
    escapes, captures = dict[str, list[bool]](), dict[str, list[bool]]()
    for name, evaluation in progress(evaluations.items(), unit="evaluation"):
        escapes[name] = survivals(evaluation, she=True)
        captures[name] = [not lives for lives in survivals(evaluation, she=False)]
    return charts.compare({"Ghosts use it, and catch her": captures, "She uses it, and escapes": escapes})


def show(
    position: Position,
    territory: Iterable[Node] = (),
    times: Mapping[Node, int] | None = None,
    line: Sequence[Position] = (),
    caption: str = "",
) -> Scene:
    """A position, with any of: her territory, the ghosts' times, and a line of play."""
    scene, ground = position.scene(), set(territory)
    if times:
        scene = draw.with_times(scene, position, times)
    marks = draw.territory_overlay(position.maze, ground) if ground else []
    return scene.overlaid(marks + (draw.line_overlay(line) if line else [])).plus(caption=caption)


def show_values(learner: Any, on: str = "yard", ticks: int = 300, seed: int = 0) -> Any:
    """The replay of a DQN learner against `starter`, with its value for each open way beside her."""
    match, side = (
        playing.play("pacman", learner, "starter", map=on, ticks=ticks, seed=seed),
        learner.seating.side,
    )
    frames = [
        state.scene().plus(
            draw.value_overlay(state.position, learner.network(side.observation(state)).tolist())
        )
        for state in match.states
    ]
    return Replay(frames, "What the network thinks", per_second=PacMan.ticks_per_second / 2)


def profile(work: Callable[[], Any], top: int = 6) -> charts.Chart:
    """Run it under Python's profiler, and chart the functions in whose own lines the time went."""
    with cProfile.Profile() as profiler:
        work()
    seconds: Counter[str] = Counter()
    for (file, _, name), (_, _, own, _, _) in pstats.Stats(profiler).stats.items():  # type: ignore[attr-defined]
        is_nameless = name == "<lambda>" and Path(file).name == "packed.py"
        name = "reading fields" if is_nameless else name
        seconds[re.sub(r"<method '(\w+).*|<built-in method (?:\w+\.)*(\w+).*", r"\1\2", name)] += own
    shares = {name: [100 * own / seconds.total()] for name, own in seconds.most_common(top)}
    return charts.compare({"% of the time": shares})
