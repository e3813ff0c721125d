"""Monte Carlo tree search, against minimax."""

import math
from random import Random

import pytest

import coursekit
from coursekit import Budget, InputError
from coursekit.algorithms import as_tree, guided_search, mcts, mcts_agent, minimax


def true_value(position):
    return minimax.minimax(position, math.inf, mcts.outcome)


def endgame(seed):
    rng, position = Random(seed), as_tree(coursekit.make("boxes", "2x2"))
    while len(position.moves) > 5:
        position = position.after(rng.choice(position.moves))
    return position


@pytest.mark.parametrize("seed", range(12))
def test_with_enough_simulations_both_searches_play_as_minimax_does(seed):
    def no_idea(position):
        return dict.fromkeys(position.moves, 1 / len(position.moves)), 0

    position = endgame(seed)
    for root in mcts.uct(position, 800, Random(seed)), guided_search(position, no_idea, 800):
        assert true_value(position.after(mcts.most_visited(root))) == true_value(position)


def test_ucb_regret_grows_ever_more_slowly():
    rng = Random(0)
    few, many = (mcts.play_bandit(lambda arm: rng.random() < (0.3, 0.7)[arm], 2, n)[0] for n in (500, 8000))
    assert 0 < few < many < 3 * few


@pytest.mark.parametrize(("game", "map"), [("boxes", "3x2"), ("football", "6x6")])
def test_the_agent_beats_random_from_both_seats_and_keeps_to_its_budget(game, map):
    agent = mcts_agent(rules := coursekit.make(game, map))
    table = coursekit.compare(rules, {"uct": agent}, games=8, budget=Budget(work=60)).table
    assert table["uct"]["Won against random"].mean > 0.7
    for work in (1, 25):
        decision = agent.make(Random(0), Budget(work=work))(as_tree(rules).state)
        assert decision.notes == {"simulations": work}


def test_an_unsuitable_game_is_refused():
    with pytest.raises(InputError, match="simultaneous"):
        mcts_agent(coursekit.make("gems"))
