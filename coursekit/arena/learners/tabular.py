"""The learner of any game that has none of its own: Q-learning, with a row for each observation."""

import dataclasses
import hashlib
from collections.abc import Sequence
from enum import Enum
from random import Random
from statistics import fmean
from typing import Any, ClassVar, Self

from coursekit.algorithms.adapters import as_world
from coursekit.algorithms.rl import Step, Table, epsilon_greedy, q_update, sarsa_update
from coursekit.core import learner
from coursekit.core.agent import PerGame
from coursekit.core.arguments import finite_number
from coursekit.core.chance import Chance, derive_seed
from coursekit.core.errors import InputError, unknown
from coursekit.core.game import Action, Game, Player
from coursekit.core.learner import Figures, Learner, setting, uninterrupted
from coursekit.core.packed import Packed
from coursekit.core.spec import GameSpec

ROUND, EXPLORATION = 50, 0.1  # games, and ε
MAX_ENTRIES = 2_000_000


@dataclasses.dataclass(frozen=True)
class Settings(learner.Settings):
    games: int = setting("Train until it has played this many in all.", 2000, low=0)
    opponent: str = setting("Who takes the other seats.", "random")
    map: Game | None = setting("The map to learn on.")  # type: ignore[type-arg]  # noqa: RUF009
    ticks: int | None = setting("Stop each game after this many.", low=1)
    rule: str = setting("Learn from the best next action, or the one taken.", "q", choices=("q", "sarsa"))


class TabularLearner(Learner):
    """Q-learning or SARSA with a table, which suits a game with few states."""

    names, unit, measures, kind = ("table",), "games", ("lead",), "table"
    field_types: ClassVar = {"game": str, "map": str, "games": int, "values": list}
    Settings, save_seconds = Settings, 30
    spec: ClassVar[GameSpec]

    def __init__(self, rules: Game[Any]) -> None:
        self.rules, self.games = rules, 0
        self.Q: Table = {}  # by `fingerprint` of the observation, and the action's text

    @classmethod
    def new(cls, name: str, settings: Any) -> Self:
        return cls(settings.map or cls.spec.game())

    @property
    def done(self) -> int:
        return self.games

    def prepare(self, settings: Any) -> int:
        if settings.map and settings.map.map != self.rules.map:
            raise InputError("This table was learnt on another map. Choose another file.")
        self._world(settings, game=0)  # which refuses an unsuitable game
        return int(settings.games)

    def round(self, settings: Any, left: int, jobs: int) -> Figures:
        if len(self.Q) > MAX_ENTRIES:
            raise InputError(
                f"The table has passed {MAX_ENTRIES:,} entries. {self.game} has too many states."
            )
        return {"lead": fmean(self._episode(settings) for _ in range(min(left, ROUND)))}

    def _world(self, settings: Any, game: int) -> Any:
        seats = 1 if self.spec.has_sides else len(self.rules.players)
        seat, seed = game % seats, derive_seed(settings.seed, game)
        return as_world(
            self.rules,
            self._rival(settings.opponent, int(not seat)),
            seat=seat,
            describe=fingerprint,
            seed=seed,
            ticks=settings.ticks,
        )

    def _rival(self, given: Any, seat: Player) -> Any:
        agents = self.spec.agents_for(seat, self.rules)
        if isinstance(given, str) and given not in agents:
            raise unknown(f"{self.game} agent", given, agents)
        return agents[given] if isinstance(given, str) else given

    def _episode(self, settings: Any) -> float:
        """Play a game, and then learn from it last step first, so that its result reaches its start."""
        world, rng, steps = (
            self._world(settings, self.games),
            Random(f"{settings.seed} {self.games}"),
            list[Step](),
        )
        state, actions = world.reset()
        while actions:
            action = self._choose(state, actions, EXPLORATION, rng)
            reward, following, actions = world.step(action)
            steps.append((state, repr(action), reward, following, list(map(repr, actions))))
            state = following
        with uninterrupted():
            taken_next = None
            for step in reversed(steps):
                if settings.rule == "sarsa":
                    sarsa_update(self.Q, (*step[:4], taken_next))
                else:
                    q_update(self.Q, step)
                taken_next = step[1]
            self.games += 1
        return float(sum(reward for _, _, reward, _, _ in steps))

    def _choose(self, state: str, actions: Sequence[Action], epsilon: float, rng: Random) -> Action:
        return epsilon_greedy({a: self.Q.get((state, repr(a)), 0.0) for a in actions}, epsilon, rng)

    @property
    def agent(self) -> PerGame:
        rules, state_type = self.rules, type(self.rules.start(Chance.seeded(0)))

        def choose(seen: Any, rng: Random) -> Action:
            actions: Any = rules.legal_actions(
                seen, rules.to_move(seen)[0] if isinstance(seen, state_type) else 0
            )
            return self._choose(fingerprint(seen), actions, 0, rng)

        return PerGame(lambda rng, budget: lambda seen: choose(seen, rng), rules)

    def stored(self) -> dict[str, Any]:
        values = [[*key, value] for key, value in sorted(self.Q.items()) if value]
        return {"game": self.game, "map": self.rules.map, "games": self.games, "values": values}

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Self:
        if fields["game"] != cls.game:
            raise ValueError(f"it is for {fields['game']:.40}, and not {cls.game}")
        table = cls(cls.spec.game(fields["map"]))
        table.games = fields["games"]
        table.Q = {
            (state, action): finite_number("A value", value) for state, action, value in fields["values"]
        }
        return table


def fingerprint(observation: Any) -> str:
    """The same for equal observations in every process, as `hash` is not, so that a table can be stored."""
    return hashlib.blake2b(_spelled(observation).encode(), digest_size=10).hexdigest()


def _spelled(value: Any) -> str:
    match value:
        case str() | bytes() | int() | float() | Enum() | None:
            return repr(value)
        case Packed():
            return value.data.hex()
        case tuple() | list():
            return f"({','.join(map(_spelled, value))})"
        case set() | frozenset():
            return _spelled(sorted(map(_spelled, value)))
        case dict():
            return _spelled(sorted(map(_spelled, value.items())))
        case _ if dataclasses.is_dataclass(value):
            return _spelled(
                [getattr(value, field.name) for field in dataclasses.fields(value) if field.compare]
            )
        case _ if hasattr(value, "tolist"):
            return _spelled(value.tolist())
    raise InputError(
        f"A table cannot tell one {type(value).__name__} from another. Make what a player observes of "
        "numbers, text, tuples, sets and dataclasses."
    )
