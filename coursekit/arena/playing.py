"""`coursekit.play`: one game, between any agents and people."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from coursekit import games
from coursekit.arena import match
from coursekit.arena.maps import MapLike, load_games, make
from coursekit.arena.match import Match, Runner
from coursekit.arena.players import AgentLike, agent_for, best_agent, get_ready, is_me, name_of, seated
from coursekit.core.arguments import whole_number
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError, brief
from coursekit.core.game import Game
from coursekit.core.output import bounded_output
from coursekit.core.progress import in_notebook, progress
from coursekit.games import GameLike

MAX_TICKS = 10**9


@brief
def play(
    game: GameLike,
    *agents: AgentLike,
    map: MapLike = None,
    seed: int = 0,
    ticks: int | None = None,
    budget: Budget | None = None,
    title: str = "",
) -> Any:
    """Play one game, and give its `Match`, which a notebook displays as a replay.

    Args:
        game: As for `make`.
        agents: One for each seat, in order: a name, a function, a `PerGame`, a `Program`, a learner, a
            trained file or `"file.py:function"`. With none, the champion plays. Empty seats go to `random`.
            With `"me"` in a seat, the result is a panel for playing by keyboard or mouse, whose `match` is
            the game so far.
        map: As for `make`.
        seed: The same seed and the same decisions give the same game.
        ticks: Stop after this many. The default is the game's own time limit.
        budget: What each decision may spend.
        title: Of the replay.
    """
    rules, given = seated(make(game, map), agents)
    players = [None if is_me(one) else agent_for(rules, one, seat) for seat, one in enumerate(given)]
    budget = prepared(rules, seed, ticks, budget)
    if None in players:
        from coursekit.arena.live import live_play  # widgets are slow to import

        return live_play(rules, given, seed, ticks, budget)
    field = [player for player in players if player is not None]
    with bounded_output(), closing(Runner(rules, field, seed, budget, film=True, ticks=ticks)) as runner:
        return replace(runner.finish(), title=title or _title(rules, given))


def play_series(
    game: GameLike,
    agent: AgentLike,
    opponent: AgentLike,
    map: MapLike,
    count: int,
    seed: int,
    ticks: int | None,
    budget: Budget,
    film: bool,
) -> Iterator[tuple[str, Match]]:
    """On each map, games on consecutive seeds, as the command plays them. Only the first is filmed."""
    boards = load_games(game, map)
    prepared(boards[0][1], seed, ticks, budget)
    with progress(total=count * len(boards), unit="game") as bar:
        for name, board in boards:
            rules = board.with_opponents() if opponent else board
            given = [agent or best_agent(rules), *[opponent or "random"] * (len(rules.players) - 1)]
            agents = [agent_for(rules, one, seat) for seat, one in enumerate(given)]
            for number in range(count):
                played = match.play(rules, agents, seed=seed + number, ticks=ticks, budget=budget, film=film)
                yield name, replace(played, title=_title(rules, given))
                film = False
                bar.update()


def _title(game: Game[Any], given: Sequence[AgentLike]) -> str:
    return f"{games.spec(game).title}: {' against '.join(dict.fromkeys(name_of(one) for one in given))}"


def prepared(game: Game[Any], seed: int, ticks: int | None, budget: Budget | None) -> Budget:
    """Check the settings, and compile first wherever a pause would be puzzling or on the clock."""
    whole_number("seed", seed, -(2**64), 2**64)
    if ticks is not None:
        whole_number("ticks", ticks, 1, MAX_TICKS)
    if not isinstance(budget := Budget() if budget is None else budget, Budget):
        raise InputError(
            f"A budget is given as coursekit.Budget(work=…) or (milliseconds=…), not {budget!r:.40}."
        )
    if in_notebook() or math.isfinite(budget.milliseconds):
        get_ready(game)
    return budget
