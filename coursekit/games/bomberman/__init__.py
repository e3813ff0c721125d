"""Bomberman, by the rules of the Codenjoy engine of February 2014."""

from coursekit.core.agent import Agent, PerGame
from coursekit.games.bomberman.article import article
from coursekit.games.bomberman.baselines import blunderer
from coursekit.games.bomberman.champion import champion
from coursekit.games.bomberman.game import Bomberman

new_game = Bomberman
AGENTS: dict[str, Agent | PerGame] = {"random": blunderer, "article": article, "champion": champion}


def warm_up() -> None:
    """Compile the rules and the champion, or load them from the cache."""
    from random import Random

    from coursekit.core.budget import Budget
    from coursekit.core.chance import Chance

    game = Bomberman("size=7")
    state = game.step(game.start(Chance([])), ["STOP"], Chance.seeded(0))
    champion.make(Random(), Budget())(state.board())
