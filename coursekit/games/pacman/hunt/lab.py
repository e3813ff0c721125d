"""Pictures of beliefs, and replays in which the ghosts can be seen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from coursekit.algorithms.filtering import Belief
from coursekit.arena import players, playing
from coursekit.arena.match import play as play_match
from coursekit.arena.players import AgentLike
from coursekit.core.agent import Agent, PerGame
from coursekit.core.budget import Budget
from coursekit.core.cells import Cell
from coursekit.core.scene import Scene
from coursekit.games.pacman.hunt import Hunt, Night, View, draw, night_of
from coursekit.games.pacman.hunt.agents import filtered
from coursekit.views.replay import Replay

Listen = Callable[[dict[int, Belief], View], dict[int, Belief]]

maze = night_of
get_ready = partial(players.get_ready, "hunt")


def show(
    night: Night, her: Cell, belief: Mapping[Cell, float], ghost: Cell | None = None, caption: str = ""
) -> Scene:
    """One belief, and perhaps where the ghost really is."""
    peak = max(belief, key=belief.__getitem__)
    picture = draw.alone(night, her).plus(draw.revealed([ghost])).overlaid(draw.belief_overlay({0: belief}))
    return picture.plus(
        caption=caption, alt=f"{picture.alt} The highest chance is {belief[peak]:.2f}, at {peak}."
    )


def film(frames: Sequence[Scene], title: str, poster: int = -1) -> Replay:
    return Replay(frames, title, per_second=1.5, poster=poster)


def watch(
    agent: AgentLike, listen: Listen = filtered, on: str = "yard", seed: int = 0, title: str = ""
) -> Replay:
    """A hunt with the ghosts revealed, under the beliefs that `listen` forms from what she hears."""
    match, beliefs, frames = playing.play("hunt", agent, map=on, seed=seed, ticks=80), dict[int, Belief](), []
    for state in match.states:
        beliefs = listen(beliefs, match.game.observe(state, 0))
        picture = match.game.scene(state).plus(draw.revealed(state.ghosts))
        frames.append(picture.overlaid(draw.belief_overlay(beliefs)))
    frames[-1] = replace(frames[-1], caption=match.game.ending(match.state))
    return Replay(
        frames, title or "She cannot see them, but you can", per_second=3, poster=min(6, len(frames) - 1)
    )


@PerGame
def _stroller(rng: Random, budget: Budget) -> Agent:
    """She never turns back, and takes no notice of what she hears."""
    last = None

    def agent(view: View) -> str:
        nonlocal last
        exits = view.night.exits(view.me)
        onward, last = [move for move, cell in exits.items() if cell != last], view.me
        return rng.choice(onward or list(exits))

    return agent


def stroll(on: str = "yard", ticks: int = 25, seed: int = 0) -> list[tuple[View, Cell]]:
    """What she observes on a walk with one ghost, and where it really is. It ends before any capture."""
    match = play_match(game := Hunt(f"{on} ghosts=1"), [_stroller], seed=seed, ticks=ticks)
    return [(game.observe(state, 0), state.ghosts[0]) for state in match.states if state.ghosts[0]]
