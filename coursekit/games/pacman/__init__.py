"""Pac-Man, by the rules of the Ms Pac-Man versus Ghosts competition at WCCI 2012."""

from coursekit.games.pacman.baselines import PACMEN, TEAMS
from coursekit.games.pacman.champion import champion, champion_ghosts
from coursekit.games.pacman.game import PacMan
from coursekit.games.pacman.greentea import flood, greentea

__all__ = ["AGENTS", "OPPONENTS", "PacMan", "new_game", "warm_up"]

new_game = PacMan
AGENTS = PACMEN | {"greentea": greentea(she=True), "champion": champion}
OPPONENTS = TEAMS | {"flood": flood, "greentea": greentea(she=False), "champion": champion_ghosts}


def warm_up() -> None:
    """Compile the rules and the players, or load them from the cache."""
    from random import Random

    import numpy as np

    from coursekit.core.agent import final_answer
    from coursekit.core.budget import Budget
    from coursekit.core.chance import Chance
    from coursekit.games.pacman import ambush

    game = PacMan("theta")
    state = game.step(game.start(Chance([])), game.idle_actions, Chance.seeded(0))
    state.position.after(*game.idle_actions)
    ambush.improve(
        game.world.records, state.record(), np.zeros(1, ambush.WORK)[0], 0, np.zeros(1, np.int64), 1
    )
    for player in (*AGENTS.values(), *OPPONENTS.values()):
        final_answer(player.make(Random(), Budget(work=1000))(state)).sketch()
