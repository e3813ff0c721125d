"""All that generic code knows of a game. Only the game's class is required."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any

from coursekit.core.agent import Agent, PerGame
from coursekit.core.drill import Drill
from coursekit.core.errors import InputError
from coursekit.core.game import Action, Game, Player, any_action
from coursekit.core.learner import Learner
from coursekit.core.program import Protocol

Agents = Mapping[str, Agent | PerGame]
Measure = Callable[[Any, Player], float]  # of a match, for one seat. True and False make a share
ReadKeys = Callable[[], list[str]]  # any of "left", "right", "up", "down" and "action", newest last


@dataclass(frozen=True)
class Keys:
    """How a person plays by keyboard, against the clock."""

    help: str
    agent: Callable[[ReadKeys], Agent]
    is_ready: Callable[[Any, int], bool] = lambda state, tick: (
        True
    )  # until then, a new game runs on by itself


@dataclass(frozen=True)
class Contest:
    """The terms of a tournament. What is left out is filled in from the game."""

    roles: tuple[str, ...] = ()  # for each seat, the name under which an entry defines its agent
    aliases: tuple[str, ...] = ()  # other names for the first role, which count if an entry lacks that
    yardsticks: tuple[str, ...] = ()  # the game's own agents, weakest first
    maps: tuple[str, ...] = ()  # taken in turn. {seed} becomes a private number
    games: int = 4  # for each pairing, or for each entrant if it plays alone
    counted: tuple[Any, ...] = ()  # functions or properties, such as `State.after`
    work: int = 10_000  # calls of those, for each decision
    lines: int = 3_000_000  # calls and passes of loops, after which a decision is a runaway
    ticks: int | None = None
    measure: str = ""  # for agents that play alone: what `points` gives
    points: Callable[[Any, Any], float] | None = None  # of the game and its last state
    game: str = ""
    title: str = ""

    @property
    def has_sides(self) -> bool:
        """Whether the seats are so unlike that a game means something only beside its return game."""
        return len(set(self.roles)) > 1

    def plain(self) -> dict[str, Any]:
        """The terms that are not code, to send to a process that has loaded the game for itself."""
        return {name: value for name, value in vars(self).items() if name not in ("counted", "points")}

    def adjusted(self, games: int | None, work: int | None, lines: int | None) -> "Contest":
        """With whichever terms are given. A larger budget moves the runaway limit away in proportion."""
        work = work or self.work
        lines = lines or max(self.lines, self.lines * work // self.work)
        return replace(self, games=games or self.games, work=work, lines=lines)


@dataclass(frozen=True)
class GameSpec:
    """A game's class, and whatever else it has to offer.

    Attributes:
        game: The `Game` subclass, which takes a map's text.
        title: The name in headings.
        agents: Named agents. If the seats differ, a table for each. Every seat gets a `random`.
        maps: Names that the class understands in place of a map's text.
        trial_maps: Where `compare` plays, in turn. `{seed}` becomes the game's seed.
        trial_ticks: Where `compare` stops each game.
        measures: What `compare` reports. The default is wins between two like seats, or else the score.
        keys: Live play by keyboard. Without it, a person gets a button for each legal action.
        panel: `module:function` for live play of the game's own, given the game, the players and a seed.
        encoding: The `Encoding` subclass for batches and Gymnasium, or `module:name` to load it on demand.
        contest: The terms of a tournament.
        learners: The `Learner` subclasses that `train` and `load` know. The first is the default.
        drill: How the networks that can learn any game practise this one.
        replay_stride: A replay keeps one tick in this many, and glides between them.
        warm_up: Compiles the game's kernels, or loads them from the cache.
        protocols: Ways to talk with a `Program`, besides the one that every game has.
    """

    game: type[Game[Any]]
    title: str = ""
    agents: Agents | Sequence[Agents] = field(default_factory=dict)
    maps: Collection[str] = ()
    trial_maps: Sequence[str] = ()
    trial_ticks: int | None = None
    measures: Mapping[str, Measure] = field(default_factory=dict)
    keys: Keys | None = None
    panel: str = ""
    encoding: Any = None
    contest: Contest = Contest()
    learners: Sequence[type[Learner]] = ()
    replay_stride: int = 1
    warm_up: Callable[[], object] | None = None
    protocols: Mapping[str, Protocol] = field(default_factory=dict)
    drill: Drill = field(default_factory=Drill)

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.title or self.name.capitalize())

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def has_sides(self) -> bool:
        """Whether an agent for one seat is of no use in another."""
        return len(self._tables) > 1

    def swaps_seats(self, game: Game[Any]) -> bool:
        """Whether a fair trial plays each deal twice, once from each of two like seats."""
        return len(game.players) == 2 and not self.has_sides

    def agents_for(self, seat: Player, game: Game[Any] | None = None) -> Agents:
        table = self._tables[min(seat, len(self._tables) - 1)]
        return (
            table if "random" in table else {"random": uniformly_random(game or self.game(), seat), **table}
        )

    @cached_property
    def _tables(self) -> Sequence[Agents]:
        return [self.agents] if isinstance(self.agents, Mapping) else self.agents

    @cached_property
    def terms(self) -> Contest:
        """The contest, with nothing left out."""
        contest = replace(self.contest, game=self.name, title=self.title)
        if not contest.maps:
            contest = replace(contest, maps=(self.game().with_opponents().map,))
        if not contest.roles:
            players = (
                self.game(contest.maps[0]).players
                if self.contest.maps
                else self.game().with_opponents().players
            )
            sides = [f"_{seat + 1}" * self.has_sides for seat in range(len(players))]
            contest = replace(contest, roles=tuple(f"{self.name}_agent{side}" for side in sides))
        if len(contest.roles) == 1 and not contest.points:
            contest = replace(contest, measure="score", points=lambda game, end: game.scores(end)[0])
        if not contest.yardsticks:
            tables = [self.agents_for(seat) for seat in range(len(contest.roles))]
            contest = replace(contest, yardsticks=tuple(n for n in tables[0] if all(n in t for t in tables)))
        return contest


def uniformly_random(game: Game[Any], seat: Player) -> PerGame:
    """It finds the legal actions from what it observes, so a game that hides them names its own `random`."""

    def choose(seen: Any, rng: Random) -> Action:
        try:
            legal = game.legal_actions(seen, seat)
        except (TypeError, AttributeError, LookupError, ValueError) as error:
            raise InputError(
                f"`random` cannot find the legal actions of {game.name} from an observation ({error}). "
                'Give the game a "random" of its own in AGENTS.'
            ) from error
        return any_action(legal, rng)

    return PerGame(lambda rng, budget: lambda seen: choose(seen, rng))
