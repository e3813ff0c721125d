"""Paper football, by the rules of CodinGame's Paper Soccer and of kurnik."""

from coursekit.core.drill import Drill
from coursekit.core.spec import Contest, GameSpec
from coursekit.core.warming import play_briefly
from coursekit.games.football.agents.alphabeta import ADVANCE, RETREAT, minimax, minimax_agent
from coursekit.games.football.agents.baselines import BASELINES
from coursekit.games.football.agents.direct import Direct
from coursekit.games.football.agents.qlearning import Practice
from coursekit.games.football.agents.selfplay import ValueNetwork, best_first_agent, champion
from coursekit.games.football.codingame import codingame
from coursekit.games.football.game import Football
from coursekit.games.football.outlook import BOARD
from coursekit.games.football.qtable import QTable
from coursekit.games.football.state import Pitch, Refereed, State
from coursekit.games.football.stored import LEARNERS

__all__ = [
    "ADVANCE",
    "AGENTS",
    "BOARD",
    "RETREAT",
    "SPEC",
    "Direct",
    "Football",
    "Pitch",
    "Practice",
    "QTable",
    "Refereed",
    "State",
    "ValueNetwork",
    "best_first_agent",
    "minimax_agent",
    "new_game",
    "warm_up",
]

new_game = Football
AGENTS = BASELINES | {"minimax": minimax, "champion": champion}


def _ready_players() -> None:
    """All that a match needs. What trains a table can wait until that is asked for."""
    play_briefly(Football(), minimax, champion)
    play_briefly(Football(), BASELINES["careful"], BASELINES["simple"])
    QTable().values(Pitch().kickoff())


def warm_up() -> None:
    """Compile the rules, the searches and the tables, or load them from the cache."""
    _ready_players()
    BOARD.inputs(Pitch().kickoff())
    table = QTable()
    table.train("simple", 1)
    table.learn_from(Pitch().kickoff().play("000000"))


SPEC = GameSpec(
    Football,
    "Paper football",
    agents=AGENTS,
    maps=("8x10", "6x8", "6x6", "4x4"),
    trial_maps=("8x10 opening=2",),
    protocols={"codingame": codingame},
    panel=f"{__name__}.lab.panel:open_panel",
    encoding=f"{__name__}.env:FootballEncoding",
    contest=Contest(
        roles=("football_agent", "football_agent"),
        aliases=("football_searcher", "football_learner"),
        yardsticks=("random", "careful", "minimax", "champion"),
        maps=("8x10 opening=2",),
        games=4,
        counted=(State.after, State.can_score, State.reach),
        work=15_000,
        lines=3_000_000,
    ),
    learners=LEARNERS,
    drill=Drill(maps=("4x6 opening=2",), board=BOARD),
    warm_up=_ready_players,
)
