"""Pac-Man, by the rules of the Ms Pac-Man versus Ghosts competition at WCCI 2012."""

from coursekit.core.agent import Agent
from coursekit.core.spec import Contest, GameSpec, Keys, ReadKeys
from coursekit.core.warming import play_briefly
from coursekit.games.pacman.agents import samples
from coursekit.games.pacman.agents.flood import flood
from coursekit.games.pacman.agents.greentea import Settings, greentea
from coursekit.games.pacman.agents.rollouts import Rollouts
from coursekit.games.pacman.agents.searcher import Restrictions, Searcher
from coursekit.games.pacman.champion import champion, champion_ghosts, searching
from coursekit.games.pacman.drill import DRILL
from coursekit.games.pacman.files import FULL_SIZE, TEACHING
from coursekit.games.pacman.game import PacMan
from coursekit.games.pacman.maps import Direction, Maze, maze_of
from coursekit.games.pacman.plain import Ordered, hungriest_first, in_danger
from coursekit.games.pacman.rules import NONE
from coursekit.games.pacman.state import Ghost, Position, State

__all__ = [
    "AGENTS",
    "OPPONENTS",
    "SPEC",
    "Ghost",
    "Maze",
    "Ordered",
    "PacMan",
    "Position",
    "Restrictions",
    "Searcher",
    "Settings",
    "State",
    "greentea",
    "hungriest_first",
    "in_danger",
    "maze_of",
    "new_game",
    "searching",
    "warm_up",
]

ARROWS = ("up", "right", "down", "left")

new_game = PacMan
AGENTS = samples.SAMPLE_PLAYERS | {"greentea": greentea(she=True), "champion": champion}
OPPONENTS = samples.SAMPLE_TEAMS | {
    "flood": flood,
    "greentea": greentea(she=False),
    "champion": champion_ghosts,
}


def _at_the_keys(read_keys: ReadKeys) -> Agent:
    """The latest arrow stands until another is pressed, so that a turn can be asked for early."""
    wish = NONE

    def agent(state: State) -> Direction:
        nonlocal wish
        wish = next((ARROWS.index(key) for key in reversed(read_keys()) if key in ARROWS), wish)
        return wish

    return agent


def warm_up() -> None:
    """Compile the rules and the players, or load them from the cache."""
    game = PacMan("theta")
    for her, them in (("starter", "starter"), ("greentea", "flood"), ("champion", "champion")):
        state = play_briefly(game, AGENTS[her], OPPONENTS[them])
    state.position.after(*game.idle_actions)
    Rollouts().values(state)  # she needs them only after the first level


SPEC = GameSpec(
    PacMan,
    "Pac-Man",
    agents=(AGENTS, OPPONENTS),
    maps=FULL_SIZE + TEACHING,
    trial_maps=[" ".join(FULL_SIZE[first:] + FULL_SIZE[:first]) for first in range(len(FULL_SIZE))],
    trial_ticks=3000,
    measures={
        "Her score": lambda match, seat: match.scores[0],
        "Ticks that she lasts": lambda match, seat: match.ticks,
    },
    keys=Keys("You are the firefly. Arrow keys steer.", _at_the_keys),
    encoding=f"{__name__}.env:PacManEncoding",
    contest=Contest(
        roles=("pacman_agent", "ghosts_agent"),
        yardsticks=("random", "starter", "champion"),
        maps=("harbour", "foundry", "orchard", "citadel"),
        games=2,
        counted=(Position.after, State.step),
        work=5000,
        lines=1_000_000,
        ticks=1500,
    ),
    drill=DRILL,
    warm_up=warm_up,
)
