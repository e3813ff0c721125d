"""What lesson 17 says about its demonstrations."""

from random import Random

import pytest

from coursekit.algorithms import flat_monte_carlo, mcts, most_visited, uct
from tests.exercises.answers_17 import LAZY
from tests.support import from_lesson, mark_source


@pytest.mark.parametrize("seed", range(2))
def test_the_trap_catches_flat_monte_carlo_and_not_uct(seed):
    trap = from_lesson("17", "trap")
    blunder = trap.after(flat_monte_carlo(trap, 2000, Random(seed)))
    assert blunder.sure_winner == 1
    assert not trap.after(most_visited(uct(trap, 2000, Random(seed)))).can_score


@pytest.mark.full
def test_some_curiosity_has_the_least_regret():
    rng, chances = Random(0), [0.2, 0.3, 0.4, 0.5, 0.7]

    def winnings(c):
        plays = [mcts.play_bandit(lambda arm: rng.random() < chances[arm], 5, 1000, c) for _ in range(30)]
        return sum(n * chance for tries in plays for n, chance in zip(tries, chances, strict=True))

    assert max((0, 0.5, 1.4, 10), key=winnings) == 0.5


@pytest.mark.full
@pytest.mark.parametrize("source", LAZY["in_the_dark"], ids=range(3))
def test_a_lazy_answer_to_the_challenge_earns_at_most_a_point(source):
    assert mark_source("in_the_dark", source).score <= 1
