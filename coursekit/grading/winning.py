"""Marking a whole agent by the games that it wins."""

import math
from collections.abc import Sequence
from itertools import count, islice
from random import Random
from typing import Any

from coursekit.arena.maps import MapLike, make
from coursekit.arena.match import Runner
from coursekit.arena.players import AgentLike, agent_for
from coursekit.core.agent import PerGame
from coursekit.core.budget import Budget
from coursekit.core.game import Game, IllegalAction, Player
from coursekit.games import GameLike, spec
from coursekit.grading.challenges import FORFEITS, OUTPLAYED
from coursekit.grading.exercise import LINES, Answer, Credit, Judge, Mistake, Wrong, ladder
from coursekit.grading.players import player


def wins(
    game: GameLike,
    against: AgentLike,
    games: int,
    rungs: Sequence[float],
    *,
    map: MapLike = None,
    seat: Player | None = None,
    ticks: int | None = None,
    margin: float | None = None,
    work: float = math.inf,
    lines: int = LINES,
    outplayed: Mistake = OUTPLAYED,
    forfeits: Mistake = FORFEITS,
) -> Judge:
    """A judge for a whole agent: a point for each rung that its number of wins reaches.

    Two like seats are swapped after each game, on the same seed, unless `seat` is given. An error, an illegal
    move or an overrun of `work` or `lines` forfeits one game.
    """

    def judge(answer: Answer, rng: Random) -> Credit:
        rules, entry = make(game, map).with_opponents(), player(answer, lines, work)
        swaps = seat is None and spec(rules).swaps_seats(rules)
        seeds = (rng.getrandbits(64) for _ in count())
        deals = ((seed, mine) for seed in seeds for mine in ((0, 1) if swaps else (seat or 0,)))
        outcomes = [_try_game(rules, entry, against, *deal, ticks) for deal in islice(deals, games)]
        won, lost = outcomes.count(True), [outcome for outcome in outcomes if isinstance(outcome, Wrong)]
        summary = f"It won {won} of {games}."
        if lost:
            summary += (
                f" It forfeited {len(lost)}, and the first went like this. {lost[0].finding.rstrip('.')}."
            )
        credit = ladder(won, rungs, summary, forfeits if lost else outplayed, margin)
        if lost and not credit.confirms:
            lost[0].finding, lost[0].mistake = summary, forfeits
            raise lost[0]
        return credit

    return judge


def _try_game(
    game: Game[Any], entry: PerGame, against: AgentLike, seed: int, seat: Player, ticks: int | None
) -> bool | Wrong:
    """Whether the entry won, or why it forfeited."""
    agents = [entry if i == seat else agent_for(game, against, i) for i in range(len(game.players))]
    runner = None
    try:
        runner = Runner(game, agents, seed, Budget(), film=False, ticks=ticks)
        while not runner.is_done():
            runner.tick()
        return game.winner(runner.state) == seat
    except IllegalAction as error:
        if error.player != seat:
            raise RuntimeError(f"The exercise's own opponent is at fault. {error}") from error
        forfeit = Wrong(str(error))
    except Wrong as wrong:
        if wrong.fault not in ("error", "budget", "runaway"):
            raise
        forfeit = wrong
    forfeit.scene = runner.scene() if runner else None
    return forfeit
