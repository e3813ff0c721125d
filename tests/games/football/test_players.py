from random import Random

import pytest

from coursekit.algorithms.minimax import alphabeta
from coursekit.arena.match import play
from coursekit.core.budget import Budget
from coursekit.games.football import (
    ADVANCE,
    AGENTS,
    RETREAT,
    Football,
    Pitch,
    best_first_agent,
    minimax_agent,
)
from coursekit.games.football.agents.alphabeta import Searcher
from coursekit.games.football.agents.best_first import BestFirstSearch
from coursekit.games.football.agents.selfplay import WEIGHTS, ValueNetwork
from coursekit.games.football.agents.solver import solve
from coursekit.games.football.cases import wander
from coursekit.games.football.lab import wins


@pytest.mark.parametrize("forward", [ADVANCE, RETREAT])
@pytest.mark.parametrize(
    ("segments", "deepest"),
    [(3, 2), pytest.param(10, 2, marks=pytest.mark.full), pytest.param(10, 3, marks=pytest.mark.slow)],
)
def test_the_compiled_search_has_the_plain_value(forward, segments, deepest):
    def evaluate(state):
        if state.sure_winner is not None:
            return 1000 if state.sure_winner == 0 else -1000
        return forward * (4 - state.ball[1])

    rng = Random(forward)
    for _ in range(40):
        state, depth = wander(rng, Pitch(6, 8), rng.randint(0, segments)), rng.randint(1, deepest)
        depth -= depth == 3 and len(state.history) > 2  # the plain search would be slow
        plan = Searcher(forward, rng.getrandbits(32), slots=4096).plan(state, Budget(), depth)
        value = max(-1000, min(1000, plan.value)) * (1 - 2 * state.player)
        assert (
            value
            == alphabeta(state, depth, evaluate)
            == alphabeta(state.play(plan.turn), depth - 1, evaluate)
        )


def test_both_searches_prove_what_the_solver_does():
    rng, pitch = Random(0), Pitch(4, 4)
    searcher = BestFirstSearch(pitch, ValueNetwork.untrained(pitch).network)
    for _ in range(30):
        state = wander(rng, pitch, rng.randint(6, 14))
        truth = 1 if solve(state) == state.player else -1
        assert Searcher().plan(state, Budget()).outcome == truth
        assert truth * searcher.search(state, Budget(work=100_000))[0].value > 1


def crowded():
    """A position with a vast number of turns: a big pitch, drawn over in rows."""
    state = Pitch(20, 20).kickoff()
    for move in [7] * 8 + ([2] * 16 + [4] + [6] * 16 + [4]) * 7:
        state = state.after(move if move in state.moves else 3)
    return state


@pytest.mark.parametrize("name", AGENTS)
def test_a_position_with_countless_turns_stalls_no_agent(name):
    state = crowded()
    assert Searcher().plan(state, Budget(work=20_000)).work <= 20_000
    game = Football(f"20x20\n{state.history}")
    assert play(game, [AGENTS[name]] * 2, ticks=8, budget=Budget(work=20_000)).ticks > 0


def test_a_deadline_stops_an_unlimited_search():
    for name in ("minimax", "champion"):
        assert play(Football(), [AGENTS[name]] * 2, ticks=3, budget=Budget(milliseconds=5)).ticks == 3


@pytest.mark.full
def test_the_champion_beats_a_shallow_minimax():
    assert wins(best_first_agent(work=100), minimax_agent(depth=3), games=20) >= 13


def test_the_champion_beats_careful_with_hardly_any_search_and_is_small():
    assert wins(best_first_agent(work=10), "careful", games=10) >= 8
    assert WEIGHTS.stat().st_size < 1_500_000


@pytest.mark.slow
def test_the_champion_at_full_strength():
    assert wins("champion", "minimax", 200, "opening=4") >= 190
    assert wins("champion", "noisy", 200, "opening=4") >= 196
