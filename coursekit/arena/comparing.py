"""`coursekit.compare`: several agents on the same games, with how sure each figure is."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from typing import Any, NamedTuple

from coursekit import games as registry
from coursekit.arena import match
from coursekit.arena.maps import MapLike, load_games
from coursekit.arena.players import AgentLike, agent_for, name_of, takes
from coursekit.arena.playing import prepared
from coursekit.core.arguments import is_number, whole_number
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError, brief
from coursekit.core.game import Game, Player
from coursekit.core.output import bounded_output
from coursekit.core.picture import Picture, Pictured
from coursekit.core.progress import progress
from coursekit.core.spec import Measure
from coursekit.core.stats import Estimate, estimate
from coursekit.games import GameLike
from coursekit.views import charts

MAX_GAMES = 1_000_000
WON: Mapping[str, Measure] = {"Won": lambda played, seat: played.winner == seat}
SCORE: Mapping[str, Measure] = {"Score": lambda played, seat: played.scores[seat]}

Agents = AgentLike | Sequence[AgentLike] | Mapping[str, AgentLike]


@dataclass(frozen=True, repr=False)
class Comparison(Pictured):
    """What `compare` found. It prints as a table, and a notebook displays it as a chart.

    Attributes:
        samples: For each measure and each agent, the value in every game.
    """

    samples: Mapping[str, Mapping[str, Sequence[float]]]

    @cached_property
    def table(self) -> dict[str, dict[str, Estimate]]:
        """For each agent and each measure, the `mean` and its 95% interval, `low` to `high`."""
        names = next(iter(self.samples.values()))
        return {name: {measure: estimate(of[name]) for measure, of in self.samples.items()} for name in names}

    def __repr__(self) -> str:
        rows = [["", *self.samples], *([name, *map(str, row.values())] for name, row in self.table.items())]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def _picture(self) -> Picture:
        return charts.compare(self.samples, intervals=True)._picture()


class Trial(NamedTuple):
    game: Game[Any]
    seed: int
    seat: Player


@brief
def compare(
    game: GameLike,
    agents: Agents,
    against: Agents = None,
    *,
    games: int = 20,
    map: MapLike | Sequence[MapLike] = None,
    seed: int = 0,
    ticks: int | None = None,
    budget: Budget | None = None,
    seat: Player | None = None,
    measures: Mapping[str, Measure] | None = None,
) -> Comparison:
    """Play each agent on the same maps and seeds, and give a `Comparison`.

    Args:
        game: As for `make`.
        agents: A list of agents, or a dictionary that names them.
        against: Who takes the other seats. Several give a column each. The default is `random`, or nobody
            in a game that can be played alone.
        games: For each agent and each opponent.
        map: One, or several to take in turn. `{seed}` in a map's text becomes each game's seed.
        seed: Of the first game.
        ticks: Stop each game after this many.
        budget: What each decision may spend.
        seat: Where the agents sit. By default, two like seats are swapped after each game, on the same seed.
        measures: Named functions of a `Match` and a seat, in place of the game's own.
    """
    spec, count = registry.spec(game), whole_number("games", games, 1, MAX_GAMES)
    seed = whole_number("seed", seed, -(2**64), 2**64)
    if measures and not (isinstance(measures, Mapping) and all(takes(one, 2) for one in measures.values())):
        raise InputError('Give `measures` as in {"Score": lambda match, seat: match.scores[seat]}.')
    ours, rivals = _named(agents), _named("random" if against is None else against)
    if map is None and not isinstance(game, Game):
        map, ticks = spec.trial_maps or None, spec.trial_ticks if ticks is None else ticks
    trials = list(_trials(game, map, against is not None, count, seed, seat))
    budget, first = prepared(trials[0].game, seed, ticks, budget), trials[0].game
    measures = measures or spec.measures or (WON if spec.swaps_seats(first) else SCORE)
    seats = {trial.seat for trial in trials}
    others = {other for t in trials for other in range(len(t.game.players)) if other != t.seat}
    mine = {(name, s): agent_for(first, ours[name], s) for name, s in product(ours, seats)}
    theirs = {(name, s): agent_for(first, rivals[name], s) for name, s in product(rivals, others)}
    samples: dict[str, dict[str, list[float]]] = {}
    forfeits: dict[str, list[float]] = {name: [] for name in ours}
    with bounded_output():
        for rival, name, trial in progress(list(product(rivals, ours, trials)), unit="game"):
            field = [
                mine[name, s] if s == trial.seat else theirs[rival, s] for s in range(len(trial.game.players))
            ]
            played = match.play(trial.game, field, seed=trial.seed, ticks=ticks, budget=budget)
            if played.forfeit and not any(forfeits[name]):
                culprit = name if played.forfeit.player == trial.seat else rival
                print(f"{culprit} forfeits on seed {trial.seed}. {played.forfeit.reason}", file=sys.stderr)
            forfeits[name].append(played.forfeit is not None)
            for title, measure in measures.items():
                column = (
                    f"{title} against {rival}" if len(rivals) > 1 or (title == "Won" and others) else title
                )
                samples.setdefault(column, {}).setdefault(name, []).append(
                    _number(title, measure(played, trial.seat))
                )
    if any(any(ended) for ended in forfeits.values()):  # such a game's score says little, so this must show
        samples["Ended by a forfeit"] = forfeits
    return Comparison(samples)


def _number(title: str, value: Any) -> Any:
    value = value.item() if hasattr(value, "item") and not getattr(value, "ndim", 0) else value
    if not is_number(value):
        raise InputError(f"The measure {title!r} must give a number, True or False, not {value!r:.40}.")
    return value


def _named(agents: Agents) -> dict[str, AgentLike]:
    named = dict(agents) if isinstance(agents, Mapping) else _by_own_names(agents)
    if not named:
        raise InputError("There are no agents to compare.")
    return {str(name): agent for name, agent in named.items()}


def _by_own_names(agents: AgentLike | Sequence[AgentLike]) -> dict[str, AgentLike]:
    named: dict[str, AgentLike] = {}
    for agent in agents if isinstance(agents, list | tuple) else [agents]:
        name = name_of(agent)
        named[f"{name} {len(named) + 1}" if name in named else name] = agent
    return named


def _trials(
    game: GameLike,
    maps: MapLike | Sequence[MapLike],
    opposed: bool,
    count: int,
    seed: int,
    seat: Player | None,
) -> Iterator[Trial]:
    spec, boards = registry.spec(game), list[Game[Any] | str]()
    for one in (maps or [None]) if isinstance(maps, list | tuple) else [maps]:
        is_pattern = isinstance(one, str) and "{seed}" in one
        boards += [one] if is_pattern else [board for _, board in load_games(game, one)]  # type: ignore[arg-type,list-item]

    @cache  # both games of a deal share a map, which may be slow to generate
    def set_up(number: int) -> Game[Any]:
        board = boards[number % len(boards)]
        board = spec.game(board.replace("{seed}", str(seed + number))) if isinstance(board, str) else board
        return board.with_opponents() if opposed else board

    players = set_up(0).players
    if opposed and len(players) == 1:
        raise InputError(f"{spec.name} is played alone, so there is nobody to play against.")
    seats = (
        (0, 1)
        if seat is None and spec.swaps_seats(set_up(0))
        else (whole_number("seat", seat or 0, 0, len(players) - 1),)
    )
    for number in range(count):
        deal, turn = divmod(number, len(seats))
        yield Trial(set_up(deal), seed + deal, seats[turn])
