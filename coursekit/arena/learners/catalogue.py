"""Which learners a game has."""

from collections.abc import Sequence
from functools import cache
from pkgutil import resolve_name
from typing import Any

from coursekit import games
from coursekit.arena.learners.tabular import TabularLearner
from coursekit.core.game import Game
from coursekit.core.learner import Learner
from coursekit.core.spec import GameSpec

# Found on demand: they bring the batches with them, whose opponents may in turn be stored learners.
NETWORKS = [f"{__package__}.{name}" for name in ("batched:DQN", "batched:PPO", "selfplay:AlphaZero")]
KINDS = ("table", "network")  # of the files that name their game


def usual_learners(spec: GameSpec) -> Sequence[type[Learner]]:
    """Those that may be chosen without being named."""
    return spec.learners or [_for_game(TabularLearner, spec.game)]


def learners_of(spec: GameSpec) -> Sequence[type[Learner]]:
    """A network needs a game in numbers. One that does not suit the game says why when it is made."""
    has_numbers = spec.encoding or hasattr(spec.game, "encode")
    return [
        *usual_learners(spec),
        *(_for_game(resolve_name(one), spec.game) for one in NETWORKS if has_numbers),
    ]


@cache
def _for_game(general: type[Learner], game: type[Game[Any]]) -> type[Learner]:
    fields = {"game": game.name, "spec": games.spec(game), "__doc__": general.__doc__}
    return type(general.__name__, (general,), fields)
