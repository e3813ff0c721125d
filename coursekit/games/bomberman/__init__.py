"""Bomberman, by the rules of the Codenjoy engine of February 2014."""

from coursekit.core.agent import Agent, PerGame
from coursekit.core.warming import play_briefly
from coursekit.games.bomberman.article import article
from coursekit.games.bomberman.baselines import blunderer
from coursekit.games.bomberman.champion import champion
from coursekit.games.bomberman.game import Bomberman

__all__ = ["AGENTS", "Bomberman", "new_game", "warm_up"]

new_game = Bomberman
AGENTS: dict[str, Agent | PerGame] = {"random": blunderer, "article": article, "champion": champion}


def warm_up() -> None:
    """Compile the rules and the champion, or load them from the cache."""
    play_briefly(Bomberman("size=7"), champion)
