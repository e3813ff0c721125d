"""All that lessons show of paper football."""

from coursekit.games.football.lab.experiment import Experiment
from coursekit.games.football.lab.learning import demonstrations, heat_map, marathon, race, self_play, wins
from coursekit.games.football.lab.panel import MatchPanel, get_ready, play
from coursekit.games.football.lab.pictures import show, side_by_side, watch_turns
from coursekit.games.football.lab.pupils import CoachedTable, LinearPupil, TablePupil
from coursekit.games.football.lab.truth import against_the_truth, tiny_position
from coursekit.views.growth import show_tree, watch_tree

LEARNERS = (TablePupil, LinearPupil, Experiment)  # for `coursekit.load`

__all__ = [
    "CoachedTable",
    "LinearPupil",
    "MatchPanel",
    "TablePupil",
    "against_the_truth",
    "demonstrations",
    "get_ready",
    "heat_map",
    "marathon",
    "play",
    "race",
    "self_play",
    "show",
    "show_tree",
    "side_by_side",
    "tiny_position",
    "watch_tree",
    "watch_turns",
    "wins",
]
