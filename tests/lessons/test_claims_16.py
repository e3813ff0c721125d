"""What lesson 16 says about its demonstrations."""

from itertools import accumulate

import pytest

from coursekit.algorithms import action_value, bellman_backup, greedy_policy, value_iteration
from coursekit.games.ice import read_rink
from tests.exercises.answers_16 import LAZY
from tests.support import from_lesson, mark_source


def best_route(rink):
    return rink.route(greedy_policy(rink, value_iteration(rink)))


@pytest.mark.parametrize(("name", "sweeps"), [("pond", 5), ("lake", 19)])
def test_the_start_first_rises_when_the_news_arrives(name, sweeps):
    rink = read_rink(name)
    tables = accumulate(
        range(30), lambda v, _: bellman_backup(rink, v), initial=dict.fromkeys(rink.states, 0)
    )
    starts = [values[rink.start] for values in tables]
    assert next(k for k in range(1, 30) if starts[k] > starts[k - 1]) == sweeps


def test_the_routes():
    pond = read_rink("pond")
    assert greedy_policy(pond, value_iteration(pond))[3, 2] == "down"
    assert (8, 4) in best_route(read_rink("lake noise=0")) and (8, 4) not in best_route(read_rink("lake"))
    assert best_route(read_rink("shore cost=15")) == [(2, 2), (2, 3)]


def test_q_learning_finds_the_true_value_and_sarsa_practises_better():
    practise, *learners = from_lesson("16", "practise", "q_learning", "sarsa")
    pond, cliff = read_rink("pond"), read_rink("cliff")
    off, on = (max(practise(pond, f, 2000, 0.5)[0][pond.start, a] for a in ("up", "right")) for f in learners)
    assert off == pytest.approx(value_iteration(pond)[pond.start], abs=0.15) and on < off - 1
    off, on = (sum(practise(cliff, f, 3000, 0.1)[1][-1000:]) / 1000 for f in learners)
    assert on > off + 1


def test_at_20_the_dice_are_even():
    pig = from_lesson("16", "Pig")()
    assert action_value(pig, value_iteration(pig), 20, "roll") == pytest.approx(20)


@pytest.mark.full
@pytest.mark.parametrize("source", LAZY["before_the_thaw"], ids=range(3))
def test_a_plan_that_ignores_the_clock_earns_at_most_a_point(source):
    assert mark_source("before_the_thaw", source).score <= 1
